"""Searches between groups of points: which groups are near each other, and where."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.runtime.jit import helper, kernel
from rbridge_dendro.spatial.geometry import SAME_ROOT, squared_distance, squared_gap
from rbridge_dendro.spatial.kdtree import KdTree, build_tree, new_stack, node_minima

_LEAF_SIZE = 8


class Groups(NamedTuple):
    """Points in groups numbered from 0, with a k-d tree for each."""

    forest: KdTree
    lowest_rows: Floats  # of each node
    count: int


def index_groups(points: Floats, sizes: Ints) -> Groups:
    """Index points that are listed group by group."""
    forest = build_tree(points, sizes=sizes, leaf_size=_LEAF_SIZE)
    return Groups(forest, node_minima(forest, forest.rows), len(sizes))


def closest_pairs(
    groups: Groups, first: Ints, second: Ints, limits: Floats
) -> tuple[Floats, Ints, Ints]:
    """The least distance between each two groups, and the rows of the points that have it.

    Among equals the lowest row of `first` counts, and then that of `second`. Where no distance is
    under the limit, the limit stands and the rows are -1.
    """
    gaps, (ours, theirs) = limits.copy(), np.empty((2, len(limits)), np.int64)
    stacks = new_stack(), new_stack(), new_stack().view(np.float64)
    _find_closest(groups.forest, groups.lowest_rows, first, second, *stacks, gaps, ours, theirs)
    return gaps, ours, theirs


def overlap_finder(groups: Groups, margins: Floats) -> Callable[[int, int], tuple[Ints, Ints]]:
    """A function that lists, for a range of groups, the later ones that may be near.

    It includes every pair whose distance is under the sum of their `margins`.
    """
    lower, upper = groups.forest.lower[: groups.count], groups.forest.upper[: groups.count]
    tree = build_tree((lower + upper) / 2, leaf_size=1)
    tree = tree._replace(
        lower=np.column_stack([node_minima(tree, side[tree.rows]) for side in lower.T]),
        upper=np.column_stack([-node_minima(tree, -side[tree.rows]) for side in upper.T]),
    )
    widest, latest = -node_minima(tree, -margins[tree.rows]), -node_minima(tree, -tree.rows)

    def overlaps(first: int, stop: int) -> tuple[Ints, Ints]:
        needed, pairs = 32 * (stop - first), np.empty((2, 0), np.int64)
        while needed > pairs.shape[1]:
            pairs = np.empty((2, needed), np.int64)
            boxes = lower, upper, margins
            needed = _list_overlaps(tree, widest, latest, *boxes, first, stop, new_stack(), pairs)
        return pairs[0, :needed], pairs[1, :needed]

    return overlaps


@kernel
def _list_overlaps(
    tree: KdTree,
    widest: Floats,
    latest: Floats,
    lower: Floats,
    upper: Floats,
    margins: Floats,
    first: int,
    stop: int,
    stack: Ints,
    pairs: Ints,
) -> int:
    """Count the pairs, and write as many as there is room for."""
    count = 0
    for group in range(first, stop):
        stack[0], top = 0, 1
        while top:
            top -= 1
            node = stack[top]
            gap = math.sqrt(squared_gap(tree.lower, tree.upper, node, lower, upper, group))
            if latest[node] <= group or gap >= margins[group] + widest[node]:
                continue
            if tree.left[node]:
                stack[top], stack[top + 1] = tree.left[node], tree.left[node] + 1
                top += 2
                continue
            if count < pairs.shape[1]:
                pairs[0, count], pairs[1, count] = group, tree.rows[tree.start[node]]
            count += 1
    return count


@helper
def _comes_first(gap: float, a: float, b: float, best: float, best_a: int, best_b: int) -> bool:
    return gap < best or (gap == best and (a < best_a or (a == best_a and b < best_b)))


@helper
def _breadth(tree: KdTree, node: int) -> float:
    """How much is gained by opening a node."""
    axis = tree.axis[node]
    return float(tree.upper[node, axis] - tree.lower[node, axis]) if tree.left[node] else -1.0


@kernel
def _find_closest(
    forest: KdTree,
    lowest_rows: Floats,
    first: Ints,
    second: Ints,
    our_nodes: Ints,
    their_nodes: Ints,
    node_gaps: Floats,
    gaps: Floats,
    ours: Ints,
    theirs: Ints,
) -> None:
    """Walk both trees at once, nearer pairs of nodes first."""
    points, rows, lower, upper = forest.points, forest.rows, forest.lower, forest.upper
    for pair in range(len(first)):
        best, our_row, their_row = gaps[pair], -1, -1
        bound = best * best * SAME_ROOT
        our_nodes[0], their_nodes[0], node_gaps[0], top = first[pair], second[pair], 0.0, 1
        while top:
            top -= 1
            a, b, gap = our_nodes[top], their_nodes[top], node_gaps[top]
            if gap > bound or not _comes_first(
                math.sqrt(gap), lowest_rows[a], lowest_rows[b], best, our_row, their_row
            ):
                continue
            if forest.left[a] or forest.left[b]:
                ours_opens = 1 if _breadth(forest, a) >= _breadth(forest, b) else 0
                a, b = (forest.left[a], b) if ours_opens else (a, forest.left[b])
                near = squared_gap(lower, upper, a, lower, upper, b)
                far = squared_gap(lower, upper, a + ours_opens, lower, upper, b + 1 - ours_opens)
                left, right = (top, top + 1) if far < near else (top + 1, top)
                our_nodes[left], their_nodes[left], node_gaps[left] = a, b, near
                our_nodes[right], their_nodes[right] = a + ours_opens, b + 1 - ours_opens
                node_gaps[right] = far
                top += 2
                continue
            for p in range(forest.start[a], forest.stop[a]):
                if squared_gap(lower, upper, b, points, points, p) > bound:
                    continue
                for q in range(forest.start[b], forest.stop[b]):
                    square = squared_distance(points, p, q)
                    if square <= bound and _comes_first(
                        math.sqrt(square), float(rows[p]), float(rows[q]), best, our_row, their_row
                    ):
                        best, bound = math.sqrt(square), square * SAME_ROOT
                        our_row, their_row = rows[p], rows[q]
        gaps[pair], ours[pair], theirs[pair] = best, our_row, their_row
