"""`diana` of R's cluster package: divisive clustering by splinter groups.

The object with the greatest sum of distances starts a splinter group. Then, as long as there is
one, the object moves over whose mean distance to the rest most exceeds that to the splinter. The
first among equals is taken, and sums run in the order of the data, which decides near ties.

Summing afresh for every move takes cubic time. Running sums are kept instead, and only the objects
that their rounding error leaves in doubt are summed afresh.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from rbridge_dendro.cluster.slots import position
from rbridge_dendro.core.arrays import Bools, Floats, Ints
from rbridge_dendro.core.banner import Diana
from rbridge_dendro.core.condensed import row_bases
from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.distance.as_dist import given_dist
from rbridge_dendro.distance.extent import NOISE_SHARE, proximity_extent
from rbridge_dendro.errors import InputError
from rbridge_dendro.runtime.intrinsics import observe, publish
from rbridge_dendro.runtime.jit import helper, int64, kernel
from rbridge_dendro.runtime.threads import DONE, STOP, run_watched
from rbridge_dendro.trees.measures import banner_coefficient

_EPSILON = 2.0**-52


class _Work(NamedTuple):
    """The distances, and scratch space by position within the cluster being split."""

    distances: Floats
    bases: Ints
    totals: Floats
    to_splinter: Floats
    excess: Floats
    moved: Bools
    spare: Ints


def diana(d: Any) -> Diana:
    """Divisive analysis of a `Dist` or condensed vector exactly as in R, ties included.

    The height of a split is the diameter of the cluster that is split.
    """
    d = given_dist(d)
    n, extent = d.size, proximity_extent(d, "d", NOISE_SHARE)
    if extent.greatest * n == math.inf:
        raise InputError("d holds values so large that their sums overflow; scale them down")
    sums, moved, spare = np.empty((3, n)), np.empty(n, np.bool_), np.empty(n, np.int64)
    work = _Work(d.values, row_bases(n), sums[0], sums[1], sums[2], moved, spare)
    order, banner = np.arange(n), np.full(n, np.nan)
    run_watched(lambda signals: _divide(work, order, banner, signals), n, n**3, "diana")
    pairs, heights = _merges(order, banner[:-1])
    dc = banner_coefficient(pairs, heights)
    return Diana.from_pairs(pairs, heights, labels=d.labels, dist_method=d.method, dc=dc)


def _merges(order: Ints, banner: Floats) -> tuple[Ints, Floats]:
    """As in R, the merges are read off the banner: from low to high, and ties from the right."""
    gaps = len(banner) - 1 - np.argsort(banner[::-1], kind="stable")
    along_banner = Hclust.from_joins(gaps, gaps + 1, banner[gaps])
    pairs, n = along_banner.children.reshape(-1, 2), len(order)
    inside = np.concatenate([np.arange(n), gaps])  # One place of the banner within each node.
    pairs = np.take_along_axis(pairs, np.argsort(inside[pairs], axis=1, kind="stable"), axis=1)
    return np.concatenate([order, np.arange(n, 2 * n - 1)])[pairs], along_banner.node_heights


@helper
def _sum_rows(w: _Work, cluster: Ints, signals: Ints) -> tuple[float, float]:
    """Set the totals, and return the least distance and the diameter."""
    # As in R, only a pair can have a negative diameter.
    least, diameter = math.inf, -math.inf if len(cluster) == 2 else 0.0
    for i in range(len(cluster)):
        w.totals[i], w.to_splinter[i], w.moved[i] = 0.0, 0.0, False
    for i in range(len(cluster)):
        if observe(signals, STOP):
            break
        base, total = w.bases[cluster[i]], w.totals[i]
        later, totals = cluster[i + 1 :], w.totals[i + 1 :]
        for j in range(len(later)):
            value = w.distances[np.uint64(base + later[j])]
            totals[j] += value
            total += value
            least, diameter = min(least, value), max(diameter, value)
        w.totals[i] = total
    return least, diameter


@helper
def _between(w: _Work, a: int, b: int) -> float:
    value: float = w.distances[position(w.bases, a, b)] if a != b else 0.0
    return value


@helper
def _exact_excess(w: _Work, cluster: Ints, i: int, n_moved: int) -> float:
    to_rest = to_splinter = 0.0
    for j in range(len(cluster)):
        value = _between(w, cluster[i], cluster[j])
        to_splinter += value if w.moved[j] else 0.0
        to_rest += 0.0 if w.moved[j] else value
    return to_rest / (len(cluster) - n_moved - 1) - to_splinter / n_moved


@helper
def _next_to_move(w: _Work, cluster: Ints, last: int, n_moved: int, doubt: float) -> int:
    """Take in the move of `last`, and find the next, or -1. No sum is off by more than `doubt`."""
    n_rest, best = len(cluster) - n_moved - 1, -math.inf
    for i in range(len(cluster)):
        w.excess[i] = -math.inf
        if not w.moved[i]:
            w.to_splinter[i] += _between(w, cluster[i], cluster[last])
            w.excess[i] = (w.totals[i] - w.to_splinter[i]) / n_rest - w.to_splinter[i] / n_moved
            best = max(best, w.excess[i])
    margin = 2 * (doubt / n_rest + doubt / n_moved)
    chosen, most = -1, 0.0
    for i in range(len(cluster)):
        if w.excess[i] >= max(best, 0.0) - margin:
            excess = _exact_excess(w, cluster, i, n_moved) if doubt else w.excess[i]
            if excess > most:
                chosen, most = i, excess
    return chosen


@helper
def _split(w: _Work, cluster: Ints, least: float, whole: bool, signals: Ints) -> int:
    """Put the side of the first object first, each side in order, and return its size."""
    size, mover = len(cluster), int64(0)
    for i in range(size):
        if w.totals[i] > w.totals[mover]:
            mover = i
    magnitude = w.totals[mover] - 2 * size * min(least, 0.0)  # No sum of absolute values is more.
    doubt = 0.0 if whole and magnitude < 1 / _EPSILON else 4 * size * _EPSILON * magnitude
    for n_moved in range(1, size):
        w.moved[mover] = True
        if n_moved == size - 1 or observe(signals, STOP):
            break
        mover = _next_to_move(w, cluster, mover, n_moved, doubt)
        if mover < 0:
            break
    n_left = 0
    for i in range(size):
        if w.moved[i] == w.moved[0]:
            cluster[n_left] = cluster[i]
            n_left += 1
        else:
            w.spare[i - n_left] = cluster[i]
    for i in range(n_left, size):
        cluster[i] = w.spare[i - n_left]
    return n_left


@kernel
def _divide(w: _Work, order: Ints, banner: Floats, signals: Ints) -> None:
    """`banner[i]` is NaN as long as `order[i]` and the next are in one cluster."""
    whole = True  # Sums of whole numbers have no rounding error.
    for at in range(len(w.distances)):
        whole &= w.distances[at] == np.floor(w.distances[at])
    start, banner[-1] = 0, 0.0
    while start < len(order) and not observe(signals, STOP):
        stop = start + 1
        while math.isnan(banner[stop - 1]):
            stop += 1
        cluster = order[start:stop]
        least, diameter = _sum_rows(w, cluster, signals)
        if diameter > 0 or least < 0:
            banner[start + _split(w, cluster, least, whole, signals) - 1] = diameter
            continue
        for at in range(start, stop - 1):
            banner[at] = 0.0
        start = stop
        publish(signals, DONE, start)
