"""`agnes` of R's cluster package.

It differs from `hclust` in two ways that decide ties: the last of the nearest pairs in row order
fuses, and the formulas divide before they multiply.
"""

import math
from typing import Any

import numpy as np

from rbridge_dendro.cluster import formulas
from rbridge_dendro.cluster.batches import fuse_in_batches
from rbridge_dendro.cluster.scan import drop_at
from rbridge_dendro.cluster.slots import (
    Slots,
    least_value,
    load_slots,
    read_values,
    survivors,
    tighten,
    write_values,
)
from rbridge_dendro.core.arguments import match_name
from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.banner import Agnes
from rbridge_dendro.core.numeric import as_floats
from rbridge_dendro.distance.as_dist import given_dist
from rbridge_dendro.distance.extent import NOISE_SHARE, proximity_extent
from rbridge_dendro.errors import InputError
from rbridge_dendro.runtime.jit import helper, int64, kernel
from rbridge_dendro.trees.measures import banner_coefficient

METHODS = ("average", "single", "complete", "ward", "weighted", "flexible", "gaverage")
_AVERAGE, _SINGLE, _COMPLETE, _WARD, _WEIGHTED, _FLEXIBLE, _GAVERAGE = range(len(METHODS))
_DEFAULT_BETA = -0.1

Coefficients = tuple[float, float, float, float]


def agnes(d: Any, method: str = "average", par_method: Any = None) -> Agnes:
    """Agglomerative nesting of a `Dist` or condensed vector exactly as in R, ties included.

    `method` is average, single, complete, ward, weighted, flexible or gaverage. The last two take
    in `par_method` the Lance-Williams coefficients (alpha1, alpha2, beta) and optionally gamma, or
    one number: for flexible alpha, with beta = 1 - 2 alpha; for gaverage beta, by default -0.1,
    with alpha = 1 - beta.
    """
    method = match_name(method, METHODS, "method")
    coefficients, d = _coefficients(method, par_method), given_dist(d)
    proximity_extent(d, "d", NOISE_SHARE)
    n = d.size
    pairs, heights, scratch = np.empty((n - 1, 2), np.int64), np.empty(n - 1), np.empty((2, n))

    def fuse(s: Slots, count: int, goal: int) -> int:
        if not _fuse(METHODS.index(method), coefficients, s, count, goal, pairs, heights, scratch):
            raise InputError(
                f"the {method} formula gives a distance that is not finite; "
                + ("choose another par_method" if any(coefficients) else "scale d down")
            )
        return goal

    slots = load_slots(d, lambda values, out: np.copyto(out, values), "agnes")
    fuse_in_batches(slots, fuse, survivors, "agnes")
    ac = banner_coefficient(pairs, heights)
    return Agnes.from_fusions(
        pairs, heights, labels=d.labels, method=method, dist_method=d.method, ac=ac
    )


def _coefficients(method: str, par_method: Any) -> Coefficients:
    if method not in ("flexible", "gaverage"):
        if par_method is not None:
            raise InputError(f"par_method applies to flexible and gaverage, not to {method}")
        return 0.0, 0.0, 0.0, 0.0
    if par_method is None and method == "flexible":
        raise InputError("flexible needs par_method, such as 0.625 for beta = -0.25")
    given = as_floats(_DEFAULT_BETA if par_method is None else par_method, "par_method").ravel()
    if len(given) not in (1, 3, 4) or not np.isfinite(given).all():
        raise InputError(f"par_method must be 1, 3 or 4 finite numbers, not {given.tolist()}")
    first, *rest = given.tolist()
    if rest:
        return first, rest[0], rest[1], rest[2] if len(rest) > 2 else 0.0
    if method == "flexible":
        return first, first, 1 - 2 * first, 0.0
    return 1 - first, 1 - first, first, 0.0


@helper
def _fused_distance(
    method: int, c: Coefficients, x: float, y: float, e: float, p: float, q: float, r: float
) -> float:
    """The arguments are those of `formulas.fused_distance`."""
    if method == _SINGLE:
        return formulas.fused_distance(formulas.SINGLE, x, y, e, p, q, r)
    if method == _COMPLETE:
        return formulas.fused_distance(formulas.COMPLETE, x, y, e, p, q, r)
    if method == _WEIGHTED:
        return formulas.fused_distance(formulas.MCQUITTY, x, y, e, p, q, r)
    if method == _AVERAGE:
        return p / (p + q) * x + q / (p + q) * y
    if method == _WARD:
        all_ = p + q + r
        return math.sqrt((p + r) / all_ * x * x + (q + r) / all_ * y * y - r / all_ * e * e)
    if method == _FLEXIBLE:
        return c[0] * x + c[1] * y + c[2] * e + c[3] * abs(x - y)
    return c[0] * p / (p + q) * x + c[1] * q / (p + q) * y + c[2] * e + c[3] * abs(x - y)


@helper
def _last_nearest_pair(s: Slots, count: int, least: float) -> tuple[int, int]:
    """Positions in `living`."""
    for at_a in range(count - 2, -1, -1):
        a = int64(s.living[at_a])
        if s.gaps[a] == least:
            tighten(s, a)
        if s.gaps[a] == least:
            for at_b in range(count - 1, at_a, -1):
                if s.distances[s.bases[a] + s.living[at_b]] == least:
                    return at_a, at_b
    return 0, 1


@kernel
def _fuse(
    method: int,
    coefficients: Coefficients,
    s: Slots,
    count: int,
    goal: int,
    pairs: Ints,
    heights: Floats,
    scratch: Floats,
) -> bool:
    """Fuse until `goal` clusters remain. Return False if a distance is not finite."""
    n, xs, ys, zero = len(heights) + 1, scratch[0], scratch[1], int64(0)
    while count > goal:
        e = least_value(s)
        at_a, at_b = _last_nearest_pair(s, count, e)
        a, b = int64(s.living[at_a]), int64(s.living[at_b])
        drop_at(s.living, count, at_b)
        drop_at(s.living, count - 1, at_a)
        others, p, q, finite = s.living[: count - 2], s.sizes[a], s.sizes[b], True
        for slot, out in ((a, xs), (b, ys)):
            read_values(s, slot, others, zero, out)
        for at in range(len(others)):
            r = s.sizes[others[at]]
            xs[at] = _fused_distance(method, coefficients, xs[at], ys[at], e, p, q, r)
            finite &= abs(xs[at]) < math.inf
        if not finite:
            return False
        write_values(s, a, others, zero, xs)
        for at in range(count - 2, at_a, -1):
            s.living[at] = s.living[at - 1]
        step = n - count
        pairs[step, 0], pairs[step, 1], heights[step] = s.nodes[a], s.nodes[b], e
        s.living[at_a], s.nodes[a], s.sizes[a], s.alive[b] = a, n + step, p + q, False
        count -= 1
    return True
