"""Which points are within reach of which, on a k-d tree."""

import math

import numpy as np

from rbridge_dendro.core.arrays import Bools, Floats, Ints
from rbridge_dendro.core.unions import find, flatten, unite
from rbridge_dendro.runtime.jit import helper, kernel
from rbridge_dendro.runtime.threads import run_tasks
from rbridge_dendro.spatial.batches import Block, run_in_order
from rbridge_dendro.spatial.geometry import (
    SAME_ROOT,
    squared_distance,
    squared_gap,
    squared_limit,
    squared_span,
)
from rbridge_dendro.spatial.kdtree import (
    KdTree,
    new_stack,
    node_minima,
    push_children,
    query_blocks,
    start_walk,
)


def components(tree: KdTree, reach: float) -> Ints:
    """For each position, the lowest one that steps of at most `reach` lead to."""
    above, limit = np.arange(len(tree.points)), squared_limit(reach)
    united = np.zeros(len(tree.left), np.bool_)

    def join(block: Block) -> None:
        _join(tree, *block, limit, new_stack(), united, above)

    run_in_order(join, query_blocks(tree, len(above)), "clusters")
    flatten(above)
    return above


def nearest_earlier(tree: KdTree, turns: Ints, reaches: Floats) -> Ints:
    """For each position, the row of the nearest point in its reach that has an earlier turn.

    That is the lowest row among equals, and -1 if there is none.
    """
    nearest = np.empty(len(turns), np.int64)
    minima = node_minima(tree, turns), node_minima(tree, tree.rows)

    def look(block: Block) -> None:
        _find_earlier(tree, *block, turns, reaches, *minima, new_stack(), nearest)

    run_tasks(look, query_blocks(tree, len(turns)), "nearest points")
    return nearest


@kernel
def _join(
    tree: KdTree, first: int, stop: int, limit: float, stack: Ints, united: Bools, above: Ints
) -> None:
    """A node that is known to lie in one set is passed over, or joined, in one step."""
    points = tree.points
    for p in range(first, stop):
        top = start_walk(tree, 0, p, stack)
        while top:
            top -= 1
            node = stack[top]
            low, high = tree.start[node], min(tree.stop[node], p)
            if low >= p or squared_gap(tree.lower, tree.upper, node, points, points, p) > limit:
                continue
            united[node] = united[node] or (
                tree.stop[node] <= p and _is_united(tree, node, united, above)
            )
            if united[node] and find(above, low) == find(above, p):
                continue
            if not tree.left[node]:
                for q in range(low, high):
                    if squared_distance(points, p, q) <= limit:
                        unite(above, p, q)
            elif squared_span(tree.lower, tree.upper, node, points, p) <= limit:
                for q in range(low, low + 1 if united[node] else high):
                    unite(above, p, q)
                united[node] = True
            else:
                top = push_children(tree, node, p, stack, top)


@helper
def _is_united(tree: KdTree, node: int, united: Bools, above: Ints) -> bool:
    left, root = tree.left[node], find(above, tree.start[node])
    if left:
        return bool(united[left] and united[left + 1] and find(above, tree.stop[left]) == root)
    q = tree.start[node] + 1
    while q < tree.stop[node] and find(above, q) == root:
        q += 1
    return bool(q == tree.stop[node])


@kernel
def _find_earlier(
    tree: KdTree,
    first: int,
    stop: int,
    turns: Ints,
    reaches: Floats,
    first_turns: Floats,
    lowest_rows: Floats,
    stack: Ints,
    nearest: Ints,
) -> None:
    points, no_row = tree.points, 2**62
    for p in range(first, stop):
        best, row, turn = reaches[p], no_row, turns[p]
        bound = best * best * SAME_ROOT
        top = start_walk(tree, 0, p, stack)
        if p and squared_distance(points, p, p - 1) == 0:
            stack[0], top = 0, 1  # From the root, the first of many copies is met first.
        while top:
            top -= 1
            node = stack[top]
            gap = squared_gap(tree.lower, tree.upper, node, points, points, p)
            if (gap > bound) | (first_turns[node] >= turn):
                continue
            if lowest_rows[node] >= row and math.sqrt(gap) >= best:
                continue
            if tree.left[node]:
                top = push_children(tree, node, p, stack, top)
                continue
            for q in range(tree.start[node], tree.stop[node]):
                square = squared_distance(points, p, q)
                if (square <= bound) & (turns[q] < turn):
                    distance = math.sqrt(square)
                    if distance < best or (distance == best and tree.rows[q] < row):
                        best, row, bound = distance, tree.rows[q], square * SAME_ROOT
        nearest[p] = -1 if row == no_row else row
