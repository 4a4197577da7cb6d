"""Accepting any tree: one of ours, or scipy's linkage matrix or ClusterNode."""

from typing import Any

import numpy as np

from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.core.numeric import as_floats
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.errors import InputError, InputTypeError


def as_tree(tree: Any, argument: str = "tree") -> Tree:
    """Every function that takes a tree starts here."""
    if isinstance(tree, Tree):
        return tree
    return tree_from_scipy(tree, argument)


def tree_from_scipy(z: Any, argument: str) -> Hclust:
    """The tree of a linkage matrix or ClusterNode, with its merges and child order as they are."""
    if hasattr(z, "get_left"):
        return _from_matrix(_matrix_of_nodes(z, argument), argument)
    if not isinstance(z, np.ndarray | list | tuple) and not hasattr(z, "to_numpy"):
        raise InputTypeError(
            f"{argument} must be a tree or a scipy linkage matrix, not {type(z).__name__}; "
            "hclust makes a tree from distances, and from_r converts one from R"
        )
    return _from_matrix(as_floats(z, argument), argument)


def looks_like_linkage(array: Any) -> bool:
    """Four columns, whose last counts all the leaves at the end, and whose first two are whole."""
    shaped = array.ndim == 2 and array.shape[1] == 4 and len(array) and array.dtype.kind in "iuf"
    counted = shaped and array[-1, 3] == len(array) + 1
    return bool(counted and np.array_equal(array[:, :2], np.rint(array[:, :2])))


def _from_matrix(z: Floats, argument: str) -> Hclust:
    problem = f"{argument} is not a valid linkage matrix"
    if z.ndim != 2 or z.shape[1] != 4 or len(z) == 0:
        raise InputError(f"{problem}: it needs four columns and a row per merge, not {z.shape}")
    pairs = z[:, :2]
    numbered = (pairs == np.rint(pairs)) & (pairs >= 0) & (pairs < 2 * len(z))
    if not numbered.all():
        row, side = np.argwhere(~numbered)[0]
        raise InputError(f"{problem}: row {row} joins {pairs[row, side]:g}, which is no cluster")
    if (z[:, 2] < 0).any():
        raise InputError(f"{problem}: row {np.argmax(z[:, 2] < 0)} has a negative height")
    try:
        tree = Hclust.from_pairs(pairs.astype(np.int64), z[:, 2].copy())
    except InputError as error:
        raise InputError(f"{problem}: {error}") from None
    sizes = tree.layout.size[tree.n_leaves :]
    if (sizes != z[:, 3]).any():
        row = np.argmax(sizes != z[:, 3])
        raise InputError(f"{problem}: row {row} joins {sizes[row]} leaves but says {z[row, 3]:g}")
    return tree


def _matrix_of_nodes(root: Any, argument: str) -> Floats:
    """Node ids are ranked, so that a subtree is a tree too, with its leaves in the data's order."""
    nodes, ids = [root], {root.id}
    for node in nodes:
        for child in () if node.is_leaf() else (node.left, node.right):
            if child.id in ids:
                raise InputError(f"{argument} is not a tree: the id {child.id} occurs twice")
            ids.add(child.id)
            nodes.append(child)
    nodes.sort(key=lambda node: (not node.is_leaf(), node.id))
    rank = {node.id: number for number, node in enumerate(nodes)}
    inner = [node for node in nodes if not node.is_leaf()]
    rows = [(rank[node.left.id], rank[node.right.id], node.dist, node.count) for node in inner]
    return np.array(rows, np.float64).reshape(-1, 4)
