"""The correlation of two trees' cophenetic distances, without visiting the pairs.

The one hard sum is that of the products. Each heavy path of tree `a` is climbed from its leaf,
gathering the leaves of the light branches; so a leaf is gathered O(log n) times. Each newcomer
meets all those gathered before at one height in `a`, and the sum of the heights at which it meets
them in `b` is read from Fenwick trees along the O(log n) heavy paths of `b` above it.
"""

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.tree import Layout, Tree
from rbridge_dendro.runtime.jit import helper, kernel

# Columns of a table with a row per node: its heavy child, the top of its heavy path, its place
# on that path from 1, and for a top, where the path's Fenwick tree begins and how long it is.
_HEAVY, _TOP, _DEPTH, _BASE, _LENGTH = range(5)
_LEAVES_PER_BATCH = 2**17


def cophenetic_correlation(a: Tree, b: Tree) -> float:
    """Pearson's r, for trees whose heights are not all the same."""
    climbed = a.layout, a.offsets, a.children, _heavy_paths(a), _standardised(a)
    asked = b.layout.parent, _heavy_paths(b), _standardised(b)
    sums = np.zeros((len(b.layout.parent) + 1, 2))
    total, leaf = 0.0, 0
    while leaf < a.n_leaves:
        part, leaf = _sum_products(*climbed, *asked, sums, leaf)
        total += part
    return min(max(total, -1.0), 1.0)


def _standardised(tree: Tree) -> Floats:
    """A height for every node, with mean 0 and sum of squares 1 over all pairs.

    A last 0 stands for the root's parent, whose number is -1.
    """
    n, size = tree.n_leaves, tree.layout.size
    within_children = np.add.reduceat(size[tree.children] ** 2, tree.offsets[:-1])
    pairs = (size[n:] ** 2 - within_children) / 2
    heights = tree.node_heights - tree.node_heights[-1]
    heights /= np.abs(heights).max()
    heights -= (pairs * heights).sum() / pairs.sum()
    return np.concatenate([np.zeros(n), heights / np.sqrt((pairs * heights**2).sum()), [0.0]])


def _heavy_paths(tree: Tree) -> Ints:
    paths = np.zeros((len(tree.layout.parent), 5), np.int64)
    paths[:, _HEAVY] = -1
    _fill_paths(tree.layout, paths)
    return paths


@kernel
def _fill_paths(layout: Layout, paths: Ints) -> None:
    root = len(paths) - 1
    for node in range(root):
        heavy = paths[layout.parent[node], _HEAVY]
        if heavy < 0 or layout.size[node] > layout.size[heavy]:
            paths[layout.parent[node], _HEAVY] = node
    used = 0
    for top in range(root + 1):
        if top == root or paths[layout.parent[top], _HEAVY] != top:
            node, depth = top, 0
            while node >= 0:
                depth += 1
                paths[node, _TOP], paths[node, _DEPTH] = top, depth
                node = paths[node, _HEAVY]
            paths[top, _BASE], paths[top, _LENGTH] = used, depth
            used += depth


@helper
def _gather(leaf: int, parent: Ints, paths: Ints, heights: Floats, sums: Floats, keep: int) -> None:
    """Enter `leaf` on each path above it, or with `keep` 0 wipe what it has touched."""
    node = parent[leaf]
    while node >= 0:
        top = paths[node, _TOP]
        base, place = paths[top, _BASE], paths[node, _DEPTH]
        rise = heights[node] - heights[parent[top]]
        while place < paths[top, _LENGTH]:
            sums[base + place, 0] = keep * (sums[base + place, 0] + 1)
            sums[base + place, 1] = keep * (sums[base + place, 1] + rise)
            place += place & -place
        # The path's last slot is its leaf's, which is free to count all who entered.
        sums[base + paths[top, _LENGTH], 0] = keep * (sums[base + paths[top, _LENGTH], 0] + 1)
        node = parent[top]


@helper
def _meeting_sum(leaf: int, parent: Ints, paths: Ints, heights: Floats, sums: Floats) -> float:
    """Two leaves leave a shared path at the higher of their entries, and these rises add up."""
    total, node = 0.0, parent[leaf]
    while node >= 0:
        top = paths[node, _TOP]
        base, place = paths[top, _BASE], paths[node, _DEPTH]
        below = sums[base + paths[top, _LENGTH], 0]
        while place > 0:
            below -= sums[base + place, 0]
            total += sums[base + place, 1]
            place -= place & -place
        total += below * (heights[node] - heights[parent[top]])
        node = parent[top]
    return total


@kernel
def _sum_products(
    a: Layout,
    offsets: Ints,
    children: Ints,
    paths_a: Ints,
    heights_a: Floats,
    parent: Ints,
    paths: Ints,
    heights: Floats,
    sums: Floats,
    first: int,
) -> tuple[float, int]:
    """Climb a batch of paths, from the leaf `first` on. Return the sum and the next leaf."""
    total, gathered, n = 0.0, 0, len(a.leaves)
    for leaf in range(first, n):
        top = paths_a[leaf, _TOP]
        if top == leaf:
            continue
        if gathered > _LEAVES_PER_BATCH:
            return total, leaf
        gathered += a.size[top]
        _gather(leaf, parent, paths, heights, sums, 1)
        node = leaf
        while node != top:
            heavy, node = node, a.parent[node]
            for slot in range(offsets[node - n], offsets[node - n + 1]):
                branch = children[slot]
                if branch != heavy:
                    newcomers = a.leaves[a.start[branch] : a.start[branch] + a.size[branch]]
                    for other in newcomers:
                        met = _meeting_sum(other, parent, paths, heights, sums)
                        total += heights_a[node] * met
                    for other in newcomers:
                        _gather(other, parent, paths, heights, sums, 1)
        for at in range(a.start[top], a.start[top] + a.size[top]):
            _gather(a.leaves[at], parent, paths, heights, sums, 0)
    return total, n
