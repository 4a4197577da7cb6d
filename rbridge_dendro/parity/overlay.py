"""Laying one tree over another with the same leaves, in O(n log n) time and O(n) memory.

Everything follows from each node's *cover*: the smallest cluster of the other tree that holds all
its leaves. Nodes are counted here from 0, as in `Tree.node_heights`.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from rbridge_dendro.core.arrays import Bools, Floats, Ints
from rbridge_dendro.core.tree import Layout, Tree
from rbridge_dendro.parity.matching import names_of
from rbridge_dendro.parity.report import Merge
from rbridge_dendro.parity.tolerance import Tolerance
from rbridge_dendro.runtime.jit import kernel


@dataclass(frozen=True)
class Side:
    """One of the two trees. `exact` marks the nodes whose cover has no further leaves."""

    tree: Tree
    heights: Floats
    cover: Ints
    exact: Bools

    @classmethod
    def over(cls, tree: Tree, other: Tree) -> Self:
        n = tree.n_leaves
        cover = np.empty(tree.n_inner, np.int64)
        low, high = np.empty((2, len(tree.layout.parent)), np.int64)
        _find_covers(tree.layout, other.layout, low, high, np.zeros(2 * n, np.int64), cover)
        exact = other.layout.size[n + cover] == tree.layout.size[n:]
        return cls(tree, tree.node_heights, cover, exact)

    def merge(self, node: int) -> Merge:
        tree = self.tree
        children = tree.children[tree.offsets[node] : tree.offsets[node + 1]]
        joins = tuple(names_of(tree.labels, np.sort(leaves_of(tree, c))) for c in children)
        return Merge(node + 1, float(tree.node_heights[node]), joins)

    def count_held(self, leaves: Ints) -> Ints:
        """How many of `leaves` each node holds."""
        layout, n = self.tree.layout, self.tree.n_leaves
        before = np.cumsum(np.bincount(layout.start[leaves] + 1, minlength=n + 1))
        return np.asarray(before[layout.start[n:] + layout.size[n:]] - before[layout.start[n:]])


@dataclass(frozen=True)
class Overlay:
    a: Side
    b: Side
    tolerance: Tolerance

    @classmethod
    def of(cls, a: Tree, b: Tree, tolerance: Tolerance) -> Self:
        tolerance = tolerance.for_values(a.node_heights, b.node_heights)
        return cls(Side.over(a, b), Side.over(b, a), tolerance)

    def with_heights(self, a: Floats, b: Floats) -> Self:
        tolerance = self.tolerance.for_values(a, b)
        return type(self)(replace(self.a, heights=a), replace(self.b, heights=b), tolerance)

    def misfits(self) -> tuple[Bools, Bools]:
        """For each tree, the nodes whose leaves the other gathers at another height."""
        a, b, close = self.a, self.b, self.tolerance.close
        return ~close(a.heights, b.heights[a.cover]), ~close(b.heights, a.heights[b.cover])

    @property
    def same_tree(self) -> bool:
        """Whether every two leaves meet at the same height in both."""
        return not any(marks.any() for marks in self.misfits())

    @property
    def max_error(self) -> float:
        sides = ((self.a, self.b), (self.b, self.a))
        return max(float(np.abs(x.heights - y.heights[x.cover]).max()) for x, y in sides)

    def out_of_turn(self) -> Bools:
        """The nodes of `a` that `b` does not make at the same step."""
        return np.asarray(~self.a.exact | (self.a.cover != np.arange(len(self.a.cover))))

    def parting(self, in_a: Bools, in_b: Bools) -> tuple[int, int] | None:
        """The earliest marked node of either tree, and what the other does with its leaves."""
        if not in_a.any() and not in_b.any():
            return None
        if in_a.any() and (not in_b.any() or in_a.argmax() <= in_b.argmax()):
            node = int(in_a.argmax())
            return node, _counterpart(self.a, node, self.b, in_b)
        node = int(in_b.argmax())
        return _counterpart(self.b, node, self.a, in_a), node

    def agreeing_k(self) -> Ints:
        """Equally many clusters are the same if each of `a` lies within one of `b`."""
        counts_a, counts_b = self.a.tree.cluster_counts, self.b.tree.cluster_counts
        steps_b = np.searchsorted(-counts_b, -counts_a)
        needed = np.concatenate([[0], np.maximum.accumulate(self.a.cover) + 1])
        return np.asarray(counts_a[(counts_b[steps_b] == counts_a) & (needed <= steps_b)][::-1])


def _counterpart(side: Side, node: int, other: Side, marked: Bools) -> int:
    cover = int(side.cover[node])
    if side.exact[node]:
        return cover
    n = side.tree.n_leaves
    held = other.count_held(leaves_of(side.tree, n + node))
    rivals = (held > 0) & (marked | (held < other.tree.layout.size[n:]))
    rivals[cover] = True
    return int(rivals.argmax())


def renumbered(tree: Tree, rows: Ints, labels: pd.Index | None = None) -> Tree:
    """The bare tree with leaf `i` as leaf `rows[i]`, and without nodes that have only one child."""
    n, branching = tree.n_leaves, tree.arity > 1
    number = np.concatenate([rows, n - 1 + np.cumsum(branching)])
    for node in np.flatnonzero(~branching):
        number[n + node] = number[tree.children[tree.offsets[node]]]
    return Tree(
        offsets=np.concatenate([[0], np.cumsum(tree.arity[branching])]),
        children=number[tree.children[np.repeat(branching, tree.arity)]],
        node_heights=tree.node_heights[branching],
        labels=labels,
        similarity=tree.similarity,
    )


def leaves_of(tree: Tree, number: int) -> Ints:
    """The leaves under a node that is numbered as in `Tree.children`."""
    start = tree.layout.start[number]
    return tree.layout.leaves[start : start + tree.layout.size[number]]


def level_tops(tree: Tree, level_with_parent: Bools) -> Ints:
    """For each node, its highest ancestor at the same level. The marks leave out the root."""
    n, tops = tree.n_leaves, np.arange(tree.n_inner)
    tops[:-1][level_with_parent] = tree.layout.parent[n:-1][level_with_parent] - n
    while not np.array_equal(higher := tops[tops], tops):
        tops = higher
    return tops


@kernel
def _find_covers(
    ours: Layout, theirs: Layout, low: Ints, high: Ints, latest: Ints, cover: Ints
) -> None:
    """A run of leaves meets at the latest node with a gap in it. `latest` is a segment tree."""
    n = len(ours.leaves)
    for node in range(len(theirs.parent) - 1):
        parent = theirs.parent[node]
        if theirs.start[node] > theirs.start[parent]:
            latest[n + theirs.start[node] - 1] = parent - n
    for slot in range(n - 1, 0, -1):
        latest[slot] = max(latest[2 * slot], latest[2 * slot + 1])
    for node in range(len(low)):
        low[node], high[node] = (theirs.start[node], theirs.start[node]) if node < n else (n, 0)
    for node in range(len(low)):
        parent = ours.parent[node]
        if parent >= 0:
            low[parent], high[parent] = min(low[parent], low[node]), max(high[parent], high[node])
    for node in range(len(cover)):
        left, right, found = n + low[n + node], n + high[n + node], 0
        while left < right:
            found = max(found, latest[left], latest[right - 1])
            left, right = (left + 1) // 2, right // 2
        cover[node] = found
