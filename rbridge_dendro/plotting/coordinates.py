"""Where R puts the nodes of a tree. Leaves stand at 1, 2, ... n along the leaf axis."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rbridge_dendro.core.arguments import as_number
from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.dendrogram import Dendrogram
from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.core.walk import centred_midpoints
from rbridge_dendro.trees.convert import ground_level
from rbridge_dendro.trees.rearrange import node_widths

_HCLUST_HANG = 0.1


class Coordinates(NamedTuple):
    """The place along the leaf axis, the height and the parent of every node, leaves first."""

    x: Floats
    y: Floats
    parent: Ints

    def elbows(self) -> Floats:
        """For every node but the root, three points: its parent, the corner, and itself."""
        x, y, parent = self.x, self.y, self.parent[:-1]
        points = [x[parent], y[parent], x[:-1], y[parent], x[:-1], y[:-1]]
        return np.stack(points, axis=1).reshape(-1, 3, 2)


def coordinates(tree: Tree, hang: float | None = None) -> Coordinates:
    """`hang` defaults to what R uses for that class of tree."""
    heights = np.concatenate([_leaf_heights(tree, hang), tree.node_heights])
    return Coordinates(_places(tree), heights, tree.layout.parent)


def _places(tree: Tree) -> Floats:
    if isinstance(tree, Dendrogram):
        return np.asarray(1 + _starts(tree) + tree.midpoints)
    if isinstance(tree, Hclust) and tree.own_order is not None:
        places = (np.argsort(tree.own_order) + 1.0).tolist()
        for left, right in tree.children.reshape(-1, 2).tolist():
            places.append((places[left] + places[right]) / 2)
        return np.array(places)
    return np.asarray(1 + tree.layout.start + centred_midpoints(tree))


def _starts(dend: Dendrogram) -> Floats | Ints:
    """The stumps that `cut` leaves keep the width of the branches that they stand for."""
    if "x.member" not in dend.columns:
        return dend.layout.start
    starts, children, width = [0.0] * dend.n_nodes, dend.children.tolist(), node_widths(dend)
    for row, (first, stop) in reversed(list(enumerate(pairwise(dend.offsets.tolist())))):
        place = starts[dend.n_leaves + row]
        for child in children[first:stop]:
            starts[child], place = place, place + width[child]
    return np.array(starts)


def _leaf_heights(tree: Tree, hang: float | None) -> Floats:
    if hang is None and isinstance(tree, Dendrogram):
        return tree.leaf_heights
    if hang is None:
        hang = _HCLUST_HANG if isinstance(tree, Hclust) else -1
    n, heights = tree.n_leaves, tree.node_heights
    if as_number(hang, "hang") < 0 or n == 1:
        return np.full(n, ground_level(tree))
    # Where all fusions are level, R's leaves would have no length at all.
    span = heights[-1] - heights[0] or heights[-1] - ground_level(tree)
    return np.asarray(heights[tree.layout.parent[:n] - n] - hang * span)


def node_clusters(tree: Tree, clusters: Ints) -> Ints:
    """For every node the cluster that holds it, counted from the left; 0 above the cut."""
    along = clusters[tree.layout.leaves]
    runs = np.cumsum(np.diff(along, prepend=0) != 0)
    first, last = runs[tree.layout.start], runs[tree.layout.start + tree.layout.size - 1]
    return np.where(first == last, first, 0)


def cut_height(tree: Tree, k: int) -> float:
    """Halfway between the fusion that leaves `k` clusters and the next."""
    levels = np.concatenate([[ground_level(tree)], tree.node_heights])
    levels = np.append(levels, levels[-1] + 0.04 * (levels[-1] - levels[0]))
    done = int(np.searchsorted(-tree.cluster_counts, -k))
    return float(levels[done : done + 2].mean())


def shared_nodes(tree: Tree, other: Tree, counterparts: Ints) -> Ints:
    """For every node the node of `other` that has the same leaves, or -1."""
    low = other.layout.start[counterparts].tolist() + [tree.n_leaves] * tree.n_inner
    high = other.layout.start[counterparts].tolist() + [-1] * tree.n_inner
    for node, parent in enumerate(tree.layout.parent[:-1].tolist()):
        low[parent], high[parent] = min(low[parent], low[node]), max(high[parent], high[node])
    spans = zip(other.layout.start.tolist(), other.layout.size.tolist(), strict=True)
    nodes = {(start, start + size - 1, size): node for node, (start, size) in enumerate(spans)}
    keys = zip(low, high, tree.layout.size.tolist(), strict=True)
    return np.array([nodes.get(key, -1) for key in keys])
