"""Which groups of points are near enough to each other to be worth measuring."""

import math
from collections.abc import Callable

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.runtime.jit import kernel
from rbridge_dendro.spatial.geometry import squared_gap
from rbridge_dendro.spatial.groups import Groups
from rbridge_dendro.spatial.kdtree import KdTree, build_tree, new_stack, node_minima


def overlap_finder(groups: Groups, margins: Floats) -> Callable[[int, int], tuple[Ints, Ints]]:
    """A function that lists, for a range of groups, the later ones that may be near.

    It includes every pair whose distance is under the sum of their `margins`.
    """
    lower, upper = groups.forest.lower[: groups.size], groups.forest.upper[: groups.size]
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
