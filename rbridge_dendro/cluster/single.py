"""Single linkage from points, through a minimum spanning tree and with no distance matrix."""

import math

import numpy as np

from rbridge_dendro.cluster.scan import first_minimum
from rbridge_dendro.cluster.single_ties import Pool, drop_from_pool, new_pool, order_ties
from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.distance.as_dist import unusable_distance
from rbridge_dendro.distance.dist import Observations
from rbridge_dendro.distance.metrics import BLOCK, distances_from
from rbridge_dendro.runtime.intrinsics import observe, publish
from rbridge_dendro.runtime.jit import Variant, kernel
from rbridge_dendro.runtime.threads import DONE, STOP, run_watched


def single_linkage(data: Observations) -> tuple[Ints, Floats]:
    """A member of each of the two clusters of each fusion, and its height, in R's order."""
    pairs, heights = _search_by_space(data) if _space_helps(data) else _compare_all_pairs(data)
    tied = (heights[1:] == heights[:-1]).any()
    return order_ties(data, pairs, heights) if tied else pairs, heights


def _space_helps(data: Observations) -> bool:
    """A spatial search prunes little unless the points are many for their dimension."""
    n, width = data.rows.shape
    if data.metric != "euclidean" or n < 50 * 2.5 ** min(width, 30):
        return False
    with np.errstate(all="ignore"):
        return bool(np.isfinite(np.square(np.ptp(data.rows, axis=0)).sum()))


def _search_by_space(data: Observations) -> tuple[Ints, Floats]:
    from rbridge_dendro.spatial.spanning_tree import spanning_tree

    first, second, heights = spanning_tree(data.rows, np.zeros(len(data.rows)))
    return np.column_stack([first, second]), heights


def _compare_all_pairs(data: Observations) -> tuple[Ints, Floats]:
    n = len(data.rows)
    pool, gaps, nearest = new_pool(data.rows), np.full(n, np.inf), np.zeros(n, np.int64)
    pairs, heights = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    arguments = *data.measure, data.rows, pool, gaps, nearest, pairs, heights
    made = run_watched(lambda signals: _grow(*arguments, signals), n, "hclust")
    if made < n - 1:
        raise unusable_distance(heights[made], tuple(pairs[made]), data.labels, "x")
    by_height = np.argsort(heights)
    return pairs[by_height], heights[by_height]


@kernel
def _grow(
    metric: Variant,
    counted: Variant,
    p: float,
    rows: Floats,
    pool: Pool,
    gaps: Floats,
    nearest: Ints,
    pairs: Ints,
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
        gaps[at], nearest[at] = gaps[count], nearest[count]
        for left in range(0, count, BLOCK):
            out = pool.distances[: min(BLOCK, count - left)]
            distances_from(metric, counted, p, rows[point], pool.columns, left, out, pool.used)
            block_gaps, block_nearest, finite = gaps[left:], nearest[left:], True
            for j in range(len(out)):
                finite &= out[j] < math.inf
                if out[j] < block_gaps[j]:
                    block_gaps[j], block_nearest[j] = out[j], point
            for j in range(0 if finite else len(out)):
                if not out[j] < math.inf:
                    pairs[step, 0], pairs[step, 1] = point, pool.points[left + j]
                    heights[step] = out[j]
                    return step
        at, heights[step] = first_minimum(
            gaps, np.int64(0), pool.alive, np.int64(0), count, -math.inf
        )
        pairs[step, 0], pairs[step, 1] = nearest[at], pool.points[at]
    return len(heights)
