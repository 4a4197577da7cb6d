"""R's `cutree`, for every kind of tree."""

from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.core.arguments import as_number, as_whole_number
from rbridge_dendro.core.arrays import Ints
from rbridge_dendro.core.as_tree import as_tree
from rbridge_dendro.core.labels import index_of
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.errors import InputError
from rbridge_dendro.runtime.jit import kernel
from rbridge_dendro.runtime.memory import require_memory


def cutree(tree: Any, k: Any = None, h: Any = None) -> Any:
    """Cut a tree into `k` clusters, or at the height `h`. If both are given `k` counts, as in R.

    Clusters are numbered from 1 in order of first appearance in the data. A fusion at exactly `h`
    has happened. One value gives a Series, several a DataFrame with a column each.
    """
    tree = as_tree(tree)
    cuts: list[Any]
    if k is not None:
        cuts = [as_whole_number(value, "k") for value in _listed(k, "k")]
        fusions = _fusions_for_counts(tree, cuts)
    elif h is not None:
        cuts = [as_number(value, "h") for value in _listed(h, "h")]
        fusions = _fusions_for_heights(tree, cuts)
    else:
        raise InputError("give either k, the number of clusters, or h, the height of the cut")
    clusters = clusters_after(tree, fusions)
    index = index_of(tree.labels, tree.n_leaves)
    if len(cuts) == 1:
        return pd.Series(clusters[0], index=index, name="cluster", copy=False)
    return pd.DataFrame(clusters.T, index=index, columns=cuts, copy=False)


def clusters_after(tree: Tree, fusions: Ints) -> Ints:
    """A row of cluster numbers for each count of inner nodes that have fused."""
    require_memory(8 * len(fusions) * tree.n_leaves, f"a table of {len(fusions):,} cuts")
    clusters = np.empty((len(fusions), tree.n_leaves), np.int64)
    top, number = np.empty((2, len(tree.layout.parent)), np.int64)
    _number_clusters(tree.layout.parent, fusions, top, number, clusters)
    return clusters


def _listed(values: Any, argument: str) -> list[Any]:
    listed: list[Any] = np.asarray(values, dtype=object).ravel().tolist()
    if not listed:
        raise InputError(f"{argument} is empty; give at least one value")
    return listed


def _fusions_for_counts(tree: Tree, wanted: list[int]) -> Ints:
    for k in wanted:
        if not 1 <= k <= tree.n_leaves:
            raise InputError(f"k must be between 1 and {tree.n_leaves}, not {k}")
    stages = tree.stages
    counts = tree.cluster_counts[stages]
    steps = np.searchsorted(-counts, np.negative(wanted))
    for k, step in zip(wanted, steps, strict=True):
        if counts[step] != k:
            raise InputError(
                f"this tree never has k={k} clusters: tied fusions take it at once from "
                f"{counts[step - 1]} to {counts[step]}; use one of those, "
                "or as_hclust to break the tie arbitrarily"
            )
    return stages[steps]


def _fusions_for_heights(tree: Tree, wanted: list[float]) -> Ints:
    heights = tree.rising_heights
    highest_so_far = np.maximum.accumulate(heights)
    inverted = highest_so_far - heights > tree.rounding_noise
    if inverted.any():
        step = inverted.argmax()
        raise InputError(
            f"cannot cut at h: the tree has an inversion, with a fusion at "
            f"{tree.node_heights[step]:.7g} after one at {tree.node_heights[step - 1]:.7g}; "
            "cut by k instead"
        )
    limits = np.negative(wanted) if tree.similarity else wanted
    return np.searchsorted(highest_so_far, limits, side="right")


@kernel
def _number_clusters(parent: Ints, fusions: Ints, top: Ints, number: Ints, clusters: Ints) -> None:
    n = clusters.shape[1]
    for cut in range(len(fusions)):
        existing = n + fusions[cut]
        for node in range(existing - 1, -1, -1):
            top[node] = top[parent[node]] if 0 <= parent[node] < existing else node
            number[node] = 0
        count = 0
        for leaf in range(n):
            if number[top[leaf]] == 0:
                count += 1
                number[top[leaf]] = count
            clusters[cut, leaf] = number[top[leaf]]
