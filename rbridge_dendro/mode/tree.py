"""The hierarchy of mode clusters over all radii."""

from typing import Any

import numpy as np

from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.errors import InputError
from rbridge_dendro.mode.arguments import Cloud, as_cloud, as_threshold
from rbridge_dendro.spatial.kdtree import build_tree
from rbridge_dendro.spatial.neighbours import kth_distances
from rbridge_dendro.spatial.spanning_tree import span


def mode_tree(points: Any, threshold: int) -> Hclust:
    """The tree whose cut at `h=R` has the clusters of `mode_cluster` at radius R, under "nn".

    Points that are not dense at R stand alone in that cut.
    """
    return hierarchy(as_cloud(points), as_threshold(threshold))[0]


def hierarchy(cloud: Cloud, threshold: int) -> tuple[Hclust, Floats]:
    """The tree, and the least radius at which each point is dense."""
    n = len(cloud.points)
    if threshold >= n:
        raise InputError(
            f"threshold must be under the number of points, {n}, or none is dense at any radius; "
            f"it is {threshold}"
        )
    index = build_tree(cloud.points)
    floors, entry = kth_distances(index, np.arange(n), threshold), np.empty(n)
    entry[index.rows] = floors
    edges = span(index, floors)
    tree = Hclust.from_joins(*edges, labels=cloud.row_names, method="mode", dist_method="euclidean")
    return tree, entry
