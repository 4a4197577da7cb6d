"""Groups of points, and the closest points of two groups."""

import math
from typing import NamedTuple

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.runtime.jit import helper, kernel
from rbridge_dendro.runtime.threads import run_tasks
from rbridge_dendro.spatial.batches import STEPS_PER_BLOCK, Block, uneven_blocks
from rbridge_dendro.spatial.geometry import SAME_ROOT, squared_distance, squared_gap
from rbridge_dendro.spatial.kdtree import STACK_SIZE, KdTree, build_tree, node_minima

_LEAF_SIZE = 8


class Groups(NamedTuple):
    """Points in groups numbered from 0, with a k-d tree for each."""

    forest: KdTree
    lowest_rows: Floats  # of each node
    size: int  # the number of groups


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
    pairs, first, second, steps = _light_pieces(groups.forest, first, second)
    gaps, (ours, theirs) = limits[pairs], np.empty((2, len(pairs)), np.int64)

    def measure(block: Block) -> None:
        at, nodes, node_gaps = (
            slice(*block),
            np.empty((2, STACK_SIZE), np.int64),
            np.empty(STACK_SIZE),
        )
        _find_closest(
            groups, nodes, node_gaps, first[at], second[at], gaps[at], ours[at], theirs[at]
        )

    run_tasks(measure, uneven_blocks(steps), "closest points")
    if len(pairs) == len(limits):
        return gaps, ours, theirs
    order = np.lexsort((theirs, ours, gaps, pairs))
    best = order[np.searchsorted(pairs[order], np.arange(len(limits)))]
    return gaps[best], ours[best], theirs[best]


def _light_pieces(forest: KdTree, first: Ints, second: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Cut pairs of trees into pairs of subtrees that fit a batch: owners, both nodes, and costs."""
    pairs, width = np.arange(len(first)), forest.points.shape[1]
    while True:
        ours, theirs = (forest.stop[nodes] - forest.start[nodes] for nodes in (first, second))
        fewer, more = np.minimum(ours, theirs), np.maximum(ours, theirs)
        steps = width * fewer * np.minimum(more, 2 ** min(width + 3, 32))
        heavy = np.flatnonzero((steps > STEPS_PER_BLOCK) & (more > _LEAF_SIZE))
        if not len(heavy):
            return pairs, first, second, steps
        opens = ours[heavy] >= theirs[heavy]
        a = np.where(opens, forest.left[first[heavy]], first[heavy])
        b = np.where(opens, second[heavy], forest.left[second[heavy]])
        pairs = np.append(pairs, pairs[heavy])
        first, second = np.append(first, a + opens), np.append(second, b + ~opens)
        first[heavy], second[heavy] = a, b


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
    groups: Groups,
    nodes: Ints,
    node_gaps: Floats,
    first: Ints,
    second: Ints,
    gaps: Floats,
    ours: Ints,
    theirs: Ints,
) -> None:
    """Walk both trees at once, nearer pairs of nodes first."""
    forest, lowest_rows, our_nodes, their_nodes = (
        groups.forest,
        groups.lowest_rows,
        nodes[0],
        nodes[1],
    )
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
