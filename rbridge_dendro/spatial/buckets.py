"""Searches within a fixed radius on a grid of buckets, for few dimensions."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from rbridge_dendro.core.arrays import Bools, Floats, Ints
from rbridge_dendro.core.unions import find, flatten, unite
from rbridge_dendro.runtime.jit import helper, kernel
from rbridge_dendro.runtime.threads import run_tasks
from rbridge_dendro.spatial.batches import Block, blocks, run_in_order
from rbridge_dendro.spatial.geometry import squared_distance, squared_limit

GRID_AXES = 3
# Neighbours lie at most this many buckets apart along each axis.
_REACH = 2
# Two buckets cost the product of their sizes, so fuller ones are left to the k-d tree.
_MOST_IN_BUCKET = 512
# With no more buckets than this along an axis, rounding stays well inside the margin.
_MOST_ON_AXIS = 2**30
_MARGIN = 1 - 1e-5
_SMALLEST_RADIUS = 1e-140  # Below it, squares underflow.
_PAST_ALL_KEYS = 2**62


class Buckets(NamedTuple):
    """The occupied buckets, sorted so that neighbours along the last axis form a run."""

    points: Floats  # bucket by bucket; an index into it is a "position"
    rows: Ints  # the row of the input at each position
    keys: Ints  # each bucket's place in the grid, and then `_PAST_ALL_KEYS`
    start: Ints  # each bucket's first position, and then the number of points
    runs: Ints  # from a key to the middle of each run of its neighbours, nearest first
    tight: bool  # whether the points of a bucket are all within the radius of each other


def fill_buckets(points: Floats, radius: float) -> Buckets | None:
    """Sort points into buckets on their first three columns, or give None if that would not pay."""
    columns = points.T[:GRID_AXES]
    side = max(radius, _SMALLEST_RADIUS) / math.sqrt(len(columns)) * _MARGIN
    keys, sizes = np.zeros(len(points), np.int64), []
    for column in columns:
        lowest = column.min()
        extent = float(column.max() - lowest) / side
        sizes.append(int(min(extent, _MOST_ON_AXIS)) + 1 + _REACH)
        if extent > _MOST_ON_AXIS or math.prod(sizes) >= _PAST_ALL_KEYS // 8:
            return None
        keys *= sizes[-1]
        keys += ((column - lowest) / side).astype(np.int64)
    rows = np.argsort(keys)
    strides = [math.prod(sizes[axis:]) for axis in range(1, len(sizes))]
    steps = itertools.product(range(-_REACH, _REACH + 1), repeat=len(strides))
    runs = [np.dot(step, strides) for step in sorted(steps, key=lambda step: np.dot(step, step))]
    tight = points.shape[1] <= GRID_AXES and radius >= _SMALLEST_RADIUS
    buckets = _grouped(points.take(rows, axis=0), rows, keys[rows], np.array(runs, np.int64), tight)
    return buckets if _fullest(buckets) <= _MOST_IN_BUCKET else None


def _grouped(points: Floats, rows: Ints, keys: Ints, runs: Ints, tight: bool) -> Buckets:
    keys = np.concatenate([[-1], keys, [_PAST_ALL_KEYS]])
    start = np.flatnonzero(keys[1:] != keys[:-1])
    return Buckets(points, rows, keys[1:][start], start, runs, tight)


def _fullest(buckets: Buckets) -> int:
    return int(np.diff(buckets.start).max(initial=1))


def keep(buckets: Buckets, kept: Bools) -> Buckets:
    """The same grid with only some of its positions."""
    positions = np.flatnonzero(kept)
    keys = np.repeat(buckets.keys[:-1], np.diff(buckets.start))[positions]
    points = buckets.points.take(positions, axis=0)
    return _grouped(points, buckets.rows[positions], keys, buckets.runs, buckets.tight)


def _bucket_blocks(buckets: Buckets) -> list[Block]:
    pairs = _fullest(buckets) ** 2 * len(buckets.runs)
    return blocks(len(buckets.keys) - 1, pairs * buckets.points.shape[1] / 4)


def _cursors(buckets: Buckets, first: int) -> Ints:
    return np.searchsorted(buckets.keys, buckets.runs + int(buckets.keys[first]) - _REACH)


def has_neighbours(buckets: Buckets, radius: float, k: int) -> Bools:
    """Whether at least `k` other points lie within `radius` of each position."""
    counts, limit = np.zeros(len(buckets.points), np.int64), squared_limit(radius)

    def count(block: Block) -> None:
        _count(buckets, *block, _cursors(buckets, block[0]), limit, k, counts)

    run_tasks(count, _bucket_blocks(buckets), "density")
    return counts > k


def components(buckets: Buckets, reach: float) -> Ints:
    """For each position, the lowest one that steps of at most `reach` lead to."""
    above, limit = np.arange(len(buckets.points)), squared_limit(reach)
    if buckets.tight:
        above = np.repeat(buckets.start[:-1], np.diff(buckets.start))
    earlier = buckets._replace(runs=buckets.runs[buckets.runs <= 0])

    def join(block: Block) -> None:
        _join(earlier, *block, _cursors(earlier, block[0]), limit, above)

    run_in_order(join, _bucket_blocks(buckets), "clusters")
    flatten(above)
    return above


@helper
def _find_run(buckets: Buckets, bucket: int, run: int, cursors: Ints) -> tuple[int, int]:
    """The buckets in one run of neighbours. Keys only grow, so the cursors only move on."""
    middle, first = buckets.keys[bucket] + buckets.runs[run], cursors[run]
    first += buckets.keys[first] < middle - _REACH
    while buckets.keys[first] < middle - _REACH:
        first += 1
    cursors[run] = stop = first
    while buckets.keys[stop] <= middle + _REACH:
        stop += 1
    return first, stop


@kernel
def _count(
    buckets: Buckets, first: int, stop: int, cursors: Ints, limit: float, k: int, counts: Ints
) -> None:
    points, start = buckets.points, buckets.start
    for bucket in range(first, stop):
        short = start[bucket + 1] - start[bucket]
        if buckets.tight and short > k:
            for p in range(start[bucket], start[bucket + 1]):
                counts[p] = short
            continue
        for run in range(len(cursors)):
            low, high = _find_run(buckets, bucket, run, cursors)
            if low == high:
                continue
            for p in range(start[bucket], start[bucket + 1]):
                count = counts[p]
                if count <= k:
                    for q in range(start[low], start[high]):
                        count += squared_distance(points, p, q) <= limit
                    counts[p] = count
                    short -= count > k
            if not short:
                break


@kernel
def _join(
    buckets: Buckets, first: int, stop: int, cursors: Ints, limit: float, above: Ints
) -> None:
    start = buckets.start
    for bucket in range(first, stop):
        root = find(above, start[bucket])
        for run in range(len(cursors)):
            low, high = _find_run(buckets, bucket, run, cursors)
            for other in range(low, min(high, bucket + 1)):
                if not buckets.tight or (
                    above[start[other]] != root and find(above, start[other]) != root
                ):
                    _join_two(buckets, bucket, other, limit, above)
                    root = find(above, root)


@helper
def _join_two(buckets: Buckets, bucket: int, other: int, limit: float, above: Ints) -> None:
    for p in range(buckets.start[bucket], buckets.start[bucket + 1]):
        for q in range(buckets.start[other], min(buckets.start[other + 1], p)):
            if squared_distance(buckets.points, p, q) <= limit:
                unite(above, p, q)
                if buckets.tight:
                    return
