"""Single linkage through a minimum spanning tree, with no working copy of the distances.

Prim's algorithm visits each cluster's members one after another. So the path in the order of the
visits, with each step as high as the edge that was taken, has the same clusters as the tree.
"""

import math
from typing import Any

import numpy as np

from rbridge_dendro.cluster.close_pairs import NO_PAIRS, ClosePairs, close_pairs, close_points
from rbridge_dendro.cluster.contraction import contract, lower_to_row
from rbridge_dendro.cluster.scan import drop_at, first_minimum, prefetch_ahead, rank_of
from rbridge_dendro.cluster.single_ties import Pool, drop_from_pool, new_pool, order_ties
from rbridge_dendro.core.arrays import Bools, Floats, Ints
from rbridge_dendro.core.condensed import row_bases
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.unions import flatten, unite_pairs
from rbridge_dendro.distance.as_dist import require_finite, unusable_distance
from rbridge_dendro.distance.dist import Observations
from rbridge_dendro.distance.metrics import BLOCK, distances_from
from rbridge_dendro.runtime.intrinsics import observe, publish
from rbridge_dendro.runtime.jit import Variant, int64, kernel
from rbridge_dendro.runtime.threads import DONE, STOP, run_watched

# With more groups than this, their distances cost more time and memory than they save.
_MOST_GROUPS, _MOST_SHARE_OF_GROUPS = 8192, 0.4


def single_linkage(source: Observations | Dist) -> tuple[Ints, Floats]:
    """A member of each of the two clusters of each fusion, and its height, in R's order."""
    close = NO_PAIRS
    if isinstance(source, Dist):
        close = close_pairs(source)
        pairs, heights = _span_stored(source, close)
    elif _space_helps(source):
        pairs, heights = _search_by_space(source)
        close = close_points(source.rows, heights)
    else:
        pairs, heights = _sorted_path(*_visit_points(source))
    tied = (heights[1:] == heights[:-1]).any()
    return order_ties(source, close, pairs, heights) if tied else pairs, heights


def _span_stored(d: Dist, close: ClosePairs) -> tuple[Ints, Floats]:
    """The close pairs join the objects into groups, and Prim's algorithm joins the groups."""
    if len(close.first):
        groups, joins = np.arange(d.size), np.empty(len(close.first), np.bool_)
        unite_pairs(groups, close.first, close.second, joins)
        if d.size - joins.sum() <= min(_MOST_GROUPS, _MOST_SHARE_OF_GROUPS * d.size):
            flatten(groups)
            pieces, members = contract(d, groups)
            pairs, heights = _sorted_path(*_visit_stored(pieces))
            near, far = (
                np.column_stack([close.first[joins], close.second[joins]]),
                heights > close.limit,
            )
            return np.r_[near, members[pairs[far]]], np.r_[close.distances[joins], heights[far]]
    return _sorted_path(*_visit_stored(d))


def _sorted_path(visits: Ints, heights: Floats) -> tuple[Ints, Floats]:
    by_height = np.argsort(heights)
    return visits[by_height[:, np.newaxis] + (0, 1)], heights[by_height]


def _space_helps(data: Observations) -> bool:
    """A spatial search prunes little unless the points are many for their dimension."""
    n, width = data.rows.shape
    if data.metric != "euclidean" or n < 50 * 2.5 ** min(width, 30):
        return False
    with np.errstate(all="ignore"):
        return bool(np.isfinite(np.square(np.ptp(data.rows, axis=0)).sum()))


def _search_by_space(data: Observations) -> tuple[Ints, Floats]:
    from rbridge_dendro.spatial.spanning_tree import spanning_tree

    first, second, heights = spanning_tree(data.rows)
    return np.column_stack([first, second]), heights


def _visit_stored(d: Dist) -> tuple[Ints, Floats]:
    n = d.size
    visits, heights = np.zeros(n, np.int64), np.empty(n - 1)
    state = np.full(n, np.inf), np.ones(n, np.bool_), np.arange(n, dtype=np.uint32)
    arguments = d.values, row_bases(n), *state, visits, heights
    if not run_watched(lambda signals: _prim_stored(*arguments, signals), n, n * n, "hclust"):
        require_finite(d)
    return visits, heights


def _visit_points(data: Observations) -> tuple[Ints, Floats]:
    n = len(data.rows)
    visits, heights = np.zeros(n, np.int64), np.empty(n - 1)
    pool = new_pool(n, data.rows.T.copy())
    arguments = *data.measure, data.rows, pool, np.full(n, np.inf), visits, heights
    made = run_watched(
        lambda signals: _prim_points(*arguments, signals), n, n * data.rows.size, "hclust"
    )
    if made < n - 1:
        raise unusable_distance(heights[made], (visits[made], visits[made + 1]), data.labels, "x")
    return visits, heights


@kernel
def _prim_stored(
    d: Floats,
    bases: Ints,
    gaps: Floats,
    waiting: Bools,
    queue: Any,
    visits: Ints,
    heights: Floats,
    signals: Ints,
) -> bool:
    """Prim's algorithm on a condensed vector. False means that a value is not finite."""
    n, zero = len(bases), int64(0)
    for step in range(n):
        publish(signals, DONE, step)
        point = visits[step]
        finite = lower_to_row(d, bases, point, gaps)
        if step == n - 1 or not finite or observe(signals, STOP):
            return finite
        earlier = queue[: rank_of(queue, n - step, point)]
        for at in range(len(earlier)):
            prefetch_ahead(d, bases, earlier, at, point)
            k = earlier[at]
            value = d[np.uint64(bases[k] + point)]
            gaps[k] = value if value < gaps[k] else gaps[k]
        waiting[point] = False
        drop_at(queue, n - step, len(earlier))
        visits[step + 1], heights[step] = first_minimum(gaps, zero, waiting, zero, n, -math.inf)
        if visits[step + 1] < 0:
            break
    return False


@kernel
def _prim_points(
    metric: Variant,
    counted: Variant,
    p: float,
    rows: Floats,
    pool: Pool,
    gaps: Floats,
    visits: Ints,
    heights: Floats,
    signals: Ints,
) -> int:
    """Prim's algorithm. Return the number of edges made; if short, the next is not finite."""
    at = 0
    for step in range(len(heights)):
        publish(signals, DONE, step)
        if observe(signals, STOP):
            return step
        point, count = pool.points[at], len(heights) - step
        drop_from_pool(pool, at, count)
        gaps[at] = gaps[count]
        for left in range(0, count, BLOCK):
            out = pool.distances[: min(BLOCK, count - left)]
            distances_from(metric, counted, p, rows[point], pool.columns, left, out, pool.used)
            block_gaps, finite = gaps[left:], True
            for j in range(len(out)):
                finite &= out[j] < math.inf
                block_gaps[j] = out[j] if out[j] < block_gaps[j] else block_gaps[j]
            for j in range(0 if finite else len(out)):
                if not out[j] < math.inf:
                    visits[step + 1], heights[step] = pool.points[left + j], out[j]
                    return step
        at, heights[step] = first_minimum(gaps, int64(0), pool.alive, int64(0), count, -math.inf)
        visits[step + 1] = pool.points[at]
    return len(heights)
