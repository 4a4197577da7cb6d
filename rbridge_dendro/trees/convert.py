"""R's `as.dendrogram` and `as.hclust`, for every kind of tree."""

from dataclasses import replace
from typing import Any

import numpy as np

from rbridge_dendro.core.arguments import as_number
from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.as_tree import as_tree
from rbridge_dendro.core.banner import Banner
from rbridge_dendro.core.dendrogram import Dendrogram
from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.core.walk import centred_midpoints
from rbridge_dendro.errors import InputError


def as_dendrogram(tree: Any, hang: float = -1) -> Dendrogram:
    """Any tree as a `Dendrogram`. One that already is comes back unchanged, as in R.

    Leaves hang below their parents by `hang` times the root's height, or stand at 0 if `hang` is
    negative. As in R, the children lie as in `merge`, whatever a hand-made `order` says.
    """
    tree, hang = as_tree(tree), as_number(hang, "hang")
    if isinstance(tree, Dendrogram):
        return tree
    return Dendrogram(
        offsets=tree.offsets,
        children=tree.children,
        node_heights=tree.node_heights,
        labels=tree.labels,
        similarity=tree.similarity,
        leaf_values=np.arange(tree.n_leaves),
        leaf_heights=_leaf_heights(tree, hang),
        midpoints=centred_midpoints(tree),
    )


def ground_level(tree: Tree) -> float:
    """Where leaves stand: at 0, or for similarities at 1 or the power of ten above them all."""
    if not tree.similarity:
        return 0.0
    return float(10 ** np.ceil(np.log10(tree.node_heights.max(initial=1))))


def _leaf_heights(tree: Tree, hang: float) -> Floats:
    ground, n = ground_level(tree), tree.n_leaves
    if hang < 0 or n == 1:
        return np.full(n, ground)
    drop = hang * (tree.node_heights[-1] - ground)
    nearer = np.fmin if tree.similarity else np.fmax
    heights: Floats = nearer(tree.node_heights[tree.layout.parent[:n] - n] - drop, ground)
    return heights


def as_hclust(tree: Any) -> Hclust:
    """Any tree as an `Hclust`, with its leaves in the same order.

    A node of three or more children becomes binary merges at its height, from left to right, which
    keeps the ultrametric. A dendrogram's merges are sorted as R sorts them.
    """
    tree = as_tree(tree)
    fields: dict[str, Any] = {"labels": tree.labels, "similarity": tree.similarity}
    if isinstance(tree, Banner):
        fields.update(dist_method=tree.dist_method, own_order=tree.own_order)
    elif isinstance(tree, Hclust):
        return tree
    if tree.n_leaves < 2:
        raise InputError("tree is a single leaf, and an hclust needs at least two")
    if isinstance(tree, Dendrogram):
        tree = _sorted_as_in_r(tree)
    heights = np.repeat(tree.node_heights, tree.arity - 1)
    method = getattr(tree, "method", None)
    return Hclust.from_pairs(_binary_pairs(tree), heights, method=method, **fields)


def _sorted_as_in_r(dend: Dendrogram) -> Dendrogram:
    """By height, ties from right to left. With an inversion, which R refuses, the order stays."""
    walk = dend.walk
    rising = walk.rising_heights
    if ((rising > rising[walk.parents]) & ~walk.is_leaf)[1:].any():
        return dend
    return Dendrogram.from_walk(replace(walk, steps=rising, columns={}, r_forms={}))


def _binary_pairs(tree: Tree) -> Ints:
    n, arity = tree.n_leaves, tree.arity
    if tree.binary:
        return tree.children
    # Each node is stood for by the last of its merges, or by its child if it has only one.
    number = np.concatenate([np.arange(n), n - 1 + np.cumsum(arity - 1)])
    firsts = tree.children[tree.offsets[:-1]]
    for node in np.flatnonzero(arity == 1):
        number[n + node] = number[firsts[node]]
    left = np.arange(n - 1, 2 * n - 2)
    left[(n - tree.cluster_counts[:-1])[arity > 1]] = number[firsts[arity > 1]]
    return np.column_stack([left, number[np.delete(tree.children, tree.offsets[:-1])]])
