"""All pairs of objects up to some distance, a few for each object.

They hold most of a spanning tree and most of its ties, and are found by reading the distances in
order, which is many times quicker than walking down their columns.
"""

import math
from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.condensed import row_bases
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.runtime.threads import run_tasks

_LEAST_OBJECTS, _LEAST_TIES = 2000, 30_000
# Pairs for each object: as many as are aimed at, and the most that ties or chance may make of it.
_WANTED, _MOST = 24, 64
_WANTED_IN_SAMPLE = 64
_VALUES_PER_TASK = 2**19


class ClosePairs(NamedTuple):
    """Every pair whose distance is at most `limit`, nearest first."""

    first: Ints
    second: Ints
    distances: Floats
    limit: float


NO_PAIRS = ClosePairs(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0), -math.inf)


def close_pairs(d: Dist) -> ClosePairs:
    """There are none if the objects are few, or too many pairs tie for the least distance."""
    n, values = d.size, d.values
    if n < _LEAST_OBJECTS or (limit := _limit(values, n)) is None:
        return NO_PAIRS
    counts: list[int] = []

    def search(start: int) -> Ints:
        if sum(counts) > 2 * _MOST * n:
            return NO_PAIRS.first
        found = start + np.flatnonzero(values[start : start + _VALUES_PER_TASK] <= limit)
        counts.append(len(found))
        return found

    starts = range(0, len(values), _VALUES_PER_TASK)
    positions = np.concatenate(run_tasks(search, starts, "hclust: reading"))
    if len(positions) > 2 * _MOST * n:
        return NO_PAIRS
    bases, distances = row_bases(n), values[positions]
    row_ends = np.searchsorted(positions, bases + n)
    first = np.repeat(np.arange(n), np.diff(row_ends, prepend=0))
    order = np.argsort(distances)
    return ClosePairs(first[order], (positions - bases[first])[order], distances[order], limit)


def close_points(rows: Floats, heights: Floats) -> ClosePairs:
    """The same for Euclidean points in few dimensions, given their spanning tree's `heights`."""
    n, tied = len(rows), heights[1:][heights[1:] == heights[:-1]]
    if len(tied) < _LEAST_TIES:
        return NO_PAIRS
    from scipy.spatial import KDTree

    tree, tied = KDTree(rows), np.unique(tied)
    sample = rows[np.random.default_rng(0).integers(0, n, _WANTED_IN_SAMPLE)]

    def too_far(height: float) -> bool:
        return bool(tree.query_ball_point(sample, height, return_length=True).mean() > 2 * _WANTED)

    allowed = bisect_left(tied, True, key=too_far)
    limit = float(tied[allowed - 1])
    reach = limit * (1 + 1e-9)  # scipy's last bits are not ours.
    if not allowed or tree.count_neighbors(tree, reach) > 2 * _MOST * n:
        return NO_PAIRS
    first, second = tree.query_pairs(reach, output_type="ndarray").T.astype(np.int64)
    distances = np.sqrt(sum(np.square(column[first] - column[second]) for column in rows.T))
    order = np.argsort(distances)[: np.count_nonzero(distances <= limit)]
    return ClosePairs(first[order], second[order], distances[order], limit)


def _limit(values: Floats, n: int) -> float | None:
    size = _WANTED_IN_SAMPLE * len(values) // (_WANTED * n)
    sample = np.sort(values[np.random.default_rng(0).integers(0, len(values), size)])
    too_far = sample[min(size - 1, _WANTED_IN_SAMPLE * _MOST // _WANTED)]
    allowed = sample[:_WANTED_IN_SAMPLE][sample[:_WANTED_IN_SAMPLE] < too_far]
    return float(allowed[-1]) if len(allowed) else None
