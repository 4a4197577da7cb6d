"""To and from scipy's linkage matrices, ClusterNodes and condensed vectors."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.as_tree import as_tree, tree_from_scipy
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.core.numeric import as_floats
from rbridge_dendro.distance.as_dist import as_dist
from rbridge_dendro.errors import InputError
from rbridge_dendro.runtime.jit import kernel
from rbridge_dendro.trees.convert import as_hclust, ground_level


def to_scipy(obj: Any) -> Floats:
    """A tree as a linkage matrix whose `leaves_list` is its `order`; a `Dist` as a vector.

    scipy holds no labels: pass `obj.labels` to it, or back to `from_scipy`. Nor does it hold
    similarities: each becomes its distance below the leaves, which is usually 1 - similarity.
    """
    if hasattr(obj, "rclass"):  # An object of rpy2, which is imported only if it is in use.
        from rbridge_dendro.bridge.live import from_r

        obj = from_r(obj)
    if isinstance(obj, Dist):
        return obj.values.copy()
    tree = as_hclust(as_tree(obj, "obj"))
    heights = ground_level(tree) - tree.node_heights if tree.similarity else tree.node_heights
    if heights.min() < -tree.rounding_noise:
        raise InputError(
            f"obj has the negative height {heights.min():.7g}, which scipy does not allow"
        )
    z = np.empty((tree.n_inner, 4))
    z[:, :2] = _pairs_in_leaf_order(tree)
    z[:, 2] = np.maximum(heights, 0)
    z[:, 3] = tree.layout.size[tree.n_leaves :]
    return z


def from_scipy(z: Any, labels: Iterable[Any] | None = None) -> Any:
    """An `Hclust` from a linkage matrix or ClusterNode; a `Dist` from a condensed vector."""
    if isinstance(z, np.ndarray | list | tuple) and as_floats(z, "z").ndim == 1:
        return as_dist(z, labels)
    tree = tree_from_scipy(z, "z")
    return tree if labels is None else tree.with_labels(labels)


def _pairs_in_leaf_order(tree: Hclust) -> Ints:
    pairs = tree.children.reshape(-1, 2)
    if tree.own_order is None:
        return pairs
    place = np.empty(2 * tree.n_leaves - 1, np.int64)
    place[tree.own_order] = np.arange(tree.n_leaves)
    turned = pairs.copy()
    _turn_leftmost_first(turned, place)
    return turned


@kernel
def _turn_leftmost_first(pairs: Ints, place: Ints) -> None:
    for row in range(len(pairs)):
        left, right = pairs[row, 0], pairs[row, 1]
        if place[right] < place[left]:
            pairs[row, 0], pairs[row, 1] = right, left
        place[len(pairs) + 1 + row] = place[pairs[row, 0]]
