"""Squared distances between points and boxes.

Squares are added from the first column to the last, as `dist` adds them. Rounding is monotone, so
a bound on boxes that is summed in the same order holds exactly, with no margin.
"""

import math
import sys

from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.runtime.jit import helper

# Squares further apart than this factor cannot have the same rounded root.
SAME_ROOT = 1 + 2.0**-50


def squared_limit(distance: float) -> float:
    """The largest square whose rounded root is at most `distance`."""
    limit = min(distance * distance, sys.float_info.max)
    while math.sqrt(limit) > distance:
        limit = math.nextafter(limit, 0)
    while math.sqrt(above := math.nextafter(limit, math.inf)) <= distance:
        limit = above
    return limit


@helper
def squared_distance(points: Floats, p: int, q: int) -> float:
    total = 0.0
    for column in range(points.shape[1]):
        gap = points[p, column] - points[q, column]
        total += gap * gap
    return total


@helper
def squared_gap(lower: Floats, upper: Floats, a: int, low: Floats, high: Floats, b: int) -> float:
    """The least squared distance between box `a` of one set and box `b` of another.

    A point is a box with equal corners.
    """
    total = 0.0
    for column in range(lower.shape[1]):
        gap = max(lower[a, column] - high[b, column], low[b, column] - upper[a, column], 0.0)
        total += gap * gap
    return total


@helper
def squared_span(lower: Floats, upper: Floats, box: int, points: Floats, p: int) -> float:
    """The greatest squared distance from a point to a box."""
    total = 0.0
    for column in range(lower.shape[1]):
        span = max(upper[box, column] - points[p, column], points[p, column] - lower[box, column])
        total += span * span
    return total
