"""How many points are near each point, and how near the nearest are."""

import math

import numpy as np

from rbridge_dendro.core.arrays import Bools, Floats, Ints
from rbridge_dendro.runtime.jit import helper, kernel
from rbridge_dendro.runtime.threads import run_tasks
from rbridge_dendro.spatial.batches import Block, run_in_order
from rbridge_dendro.spatial.geometry import (
    squared_distance,
    squared_gap,
    squared_limit,
    squared_span,
)
from rbridge_dendro.spatial.kdtree import KdTree, new_stack, push_children, query_blocks, start_walk


def has_neighbours(tree: KdTree, positions: Ints, radius: float, k: int) -> Bools:
    """Whether at least `k` other points lie within `radius` of each position."""
    enough, limit = np.empty(len(positions), np.bool_), squared_limit(radius)

    def count(block: Block) -> None:
        _count(tree, positions[slice(*block)], limit, k, new_stack(), enough[slice(*block)])

    run_tasks(count, query_blocks(tree, len(positions), k), "density")
    return enough


def kth_distances(tree: KdTree, positions: Ints, k: int) -> Floats:
    """The distance from each position to its `k`-th nearest other point, which must exist."""
    squares = np.empty(len(positions))

    def measure(block: Block) -> None:
        part = slice(*block)
        _fill_kth(tree, positions[part], new_stack(), np.empty(k + 1), squares[part])

    run_tasks(measure, query_blocks(tree, len(positions), k), "nearest neighbours")
    return np.sqrt(squares)


def shortest_distances(forest: KdTree, n_groups: int, k: int) -> tuple[Floats, Ints]:
    """Each group's `k` shortest inner distances, or all if fewer: unsorted, and their counts."""
    sizes = forest.stop[:n_groups] - forest.start[:n_groups]
    counts = np.minimum(sizes * (sizes - 1) // 2, k)
    ends = np.concatenate([[0], np.cumsum(counts)])
    squares, groups = np.full(ends[-1], math.inf), np.repeat(np.arange(n_groups), sizes)

    def gather(block: Block) -> None:
        _gather_pairs(forest, groups, *block, ends, new_stack(), squares)

    run_in_order(gather, query_blocks(forest, len(groups), k), "shortest distances")
    return np.sqrt(squares), counts


@kernel
def _count(tree: KdTree, positions: Ints, limit: float, k: int, stack: Ints, enough: Bools) -> None:
    points = tree.points
    for i, p in enumerate(positions):
        count, top = 0, start_walk(tree, 0, p, stack)
        while top and count <= k:
            top -= 1
            node = stack[top]
            if squared_gap(tree.lower, tree.upper, node, points, points, p) > limit:
                continue
            if not tree.left[node]:
                for q in range(tree.start[node], tree.stop[node]):
                    count += squared_distance(points, p, q) <= limit
            elif squared_span(tree.lower, tree.upper, node, points, p) <= limit:
                count += tree.stop[node] - tree.start[node]
            else:
                top = push_children(tree, node, p, stack, top)
        enough[i] = count > k


@kernel
def _fill_kth(tree: KdTree, positions: Ints, stack: Ints, heap: Floats, squares: Floats) -> None:
    for i, p in enumerate(positions):
        for slot in range(len(heap)):
            heap[slot] = math.inf
        _gather(tree, 0, p, len(tree.points), stack, heap)
        squares[i] = heap[0]


@kernel
def _gather_pairs(
    forest: KdTree, groups: Ints, first: int, stop: int, ends: Ints, stack: Ints, heaps: Floats
) -> None:
    for p in range(first, stop):
        group = groups[p]
        if p > forest.start[group]:
            _gather(forest, group, p, p, stack, heaps[ends[group] : ends[group + 1]])


@helper
def _gather(tree: KdTree, root: int, p: int, before: int, stack: Ints, heap: Floats) -> None:
    """Keep in `heap` the least squared distances from `p` to the positions under `before`."""
    points = tree.points
    top = start_walk(tree, root, p, stack)
    while top:
        top -= 1
        node = stack[top]
        if tree.start[node] >= before:
            continue
        if squared_gap(tree.lower, tree.upper, node, points, points, p) >= heap[0]:
            continue
        if tree.left[node]:
            top = push_children(tree, node, p, stack, top)
            continue
        for q in range(tree.start[node], min(tree.stop[node], before)):
            square = squared_distance(points, p, q)
            if square < heap[0]:
                _replace_largest(heap, square)


@helper
def _replace_largest(heap: Floats, value: float) -> None:
    slot, last = 0, len(heap) - 1
    while 2 * slot < last:
        child = 2 * slot + 1
        child += 1 if heap[min(child + 1, last)] > heap[child] else 0
        if heap[child] <= value:
            break
        heap[slot] = heap[child]
        slot = child
    heap[slot] = value
