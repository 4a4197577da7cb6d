"""The distances that a tree implies: the height at which each two leaves first meet."""

from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.as_tree import as_tree
from rbridge_dendro.core.condensed import empty_condensed, row_bases, row_blocks
from rbridge_dendro.core.dendrogram import Dendrogram
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.labels import index_of
from rbridge_dendro.core.tree import Layout, Tree
from rbridge_dendro.runtime.jit import helper, kernel
from rbridge_dendro.runtime.threads import run_tasks


def cophenetic(tree: Any) -> Dist:
    """R's `cophenetic`: in the order of the data, but in leaf order for a `Dendrogram`."""
    tree = as_tree(tree)
    if isinstance(tree, Dendrogram):
        leaves = tree.layout.leaves.copy()
        return _among(tree, leaves, index_of(tree.labels, tree.n_leaves)[leaves])
    return ultrametric(tree)


def ultrametric(tree: Any) -> Dist:
    """The cophenetic distances, in the order of the original data for every kind of tree."""
    tree = as_tree(tree)
    return _among(tree, np.arange(tree.n_leaves), tree.labels)


def _among(tree: Tree, leaves: Ints, labels: pd.Index | None) -> Dist:
    n, layout = tree.n_leaves, tree.layout
    values, bases = empty_condensed(n), row_bases(n)
    places = layout.start[leaves].astype(np.uint32)

    row_at = np.argsort(places)

    def fill(span: tuple[int, int]) -> None:
        _fill_rows(layout, tree.node_heights, row_at, places, *span, np.empty(n), bases, values)

    run_tasks(fill, row_blocks(n), "cophenetic")
    return Dist(values, n, labels)


@helper
def meeting_heights(
    layout: Layout, heights: Floats, leaf: int, by_place: Floats, follows: bool = False
) -> None:
    """Write the height at which `leaf` meets the leaf at each other position of the walk.

    With `follows`, `by_place` holds the result for the leaf on the left, and only what differs
    is written. Going from leaf to leaf so spares deep trees a climb to the root for each.
    """
    n = len(by_place)
    low = layout.start[leaf]
    high = low + 1
    node = layout.parent[leaf]
    while node >= 0 and not (follows and low < layout.start[leaf]):
        start, height = layout.start[node], heights[node - n]
        stop = start + layout.size[node]
        for place in range(np.uint64(start), np.uint64(low)):
            by_place[place] = height
        for place in range(np.uint64(high), np.uint64(stop)):
            by_place[place] = height
        low, high, node = start, stop, layout.parent[node]


@kernel
def _fill_rows(
    layout: Layout,
    heights: Floats,
    row_at: Ints,
    places: Any,
    first: int,
    stop: int,
    by_place: Floats,
    bases: Ints,
    values: Floats,
) -> None:
    n = len(places)
    for place in range(first, stop):
        meeting_heights(layout, heights, layout.leaves[place], by_place, place > first)
        i = row_at[place]
        row, later = values[bases[i] + i + 1 : bases[i] + n], places[i + 1 :]
        for j in range(len(row)):
            row[j] = by_place[later[j]]
