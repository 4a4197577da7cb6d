"""R's `hclust`, from distances or straight from a table."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.cluster.agglomerate import agglomerate
from rbridge_dendro.cluster.formulas import METHODS
from rbridge_dendro.cluster.single import single_linkage
from rbridge_dendro.core.arguments import match_name
from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.core.condensed import empty_condensed
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.core.labels import as_labels, in_another_order
from rbridge_dendro.core.numeric import as_floats
from rbridge_dendro.distance.as_dist import given_dist, require_two_objects
from rbridge_dendro.distance.dist import condensed_distances, observations
from rbridge_dendro.errors import InputError


def hclust(d: Any, method: str = "complete", members: Any = None) -> Hclust:
    """Cluster the objects of a `Dist` or condensed vector exactly as R does, ties included.

    `method` is ward.D, ward.D2, single, complete, average, mcquitty, median or centroid. As in R,
    only ward.D2 squares the distances: give median and centroid `d ** 2`. Where the objects are
    themselves clusters, `members` gives their sizes.
    """
    method = method_name(method)
    d = given_dist(d)
    sizes = _sizes(members, d)
    if method == "single":
        pairs, heights = single_linkage(d)
    else:
        pairs, heights = agglomerate(d, METHODS.index(method), sizes, empty_condensed(d.size), "d")
    return Hclust.from_joins(
        pairs[:, 0], pairs[:, 1], heights, labels=d.labels, method=method, dist_method=d.method
    )


def hclust_points(
    x: Any, method: str = "complete", metric: str = "euclidean", p: float = 2
) -> Hclust:
    """Exactly the tree of `hclust(dist(x, metric, p), method)`, in half the memory.

    Single linkage holds no distance matrix at all.
    """
    method = method_name(method)
    data = observations(x, metric, p, "metric")
    n, code = len(data.rows), METHODS.index(method)
    require_two_objects(n, "x")
    if method == "single":
        pairs, heights = single_linkage(data)
    else:
        work = condensed_distances(data)
        pairs, heights = agglomerate(Dist(work, n, data.labels), code, np.ones(n), work, "x")
    return Hclust.from_joins(
        pairs[:, 0],
        pairs[:, 1],
        heights,
        labels=data.labels,
        method=method,
        dist_method=data.metric,
    )


def method_name(method: str) -> str:
    """The full name of a linkage method of `hclust`."""
    if isinstance(method, str) and method == "ward":
        warnings.warn(
            'As in R, "ward" means "ward.D". For scipy\'s "ward", use "ward.D2".', stacklevel=3
        )
        return "ward.D"
    return match_name(method, METHODS, "method")


def _sizes(members: Any, d: Dist) -> Floats:
    n = d.size
    if members is None:
        return np.ones(n)
    sizes = as_floats(members, "members")
    if sizes.shape != (n,):
        raise InputError(f"members must have one number for each of the {n} objects")
    if isinstance(members, pd.Series):
        _require_same_order(as_labels(members.index, n), d.labels)
    valid = np.isfinite(sizes) & (sizes > 0)
    if not valid.all():
        raise InputError(
            f"members must be positive, but entry {valid.argmin()} is {sizes[~valid][0]}"
        )
    return sizes.copy()


def _require_same_order(given: pd.Index | None, labels: pd.Index | None) -> None:
    """R's `table` sorts by cluster, but pandas' `value_counts` by size."""
    if given is None:
        return
    if labels is not None and in_another_order(given, labels):
        raise InputError("members lists the objects in another order than d; reindex(d.labels)")
    if labels is None and given.dtype.kind in "iuf" and not given.is_monotonic_increasing:
        raise InputError(
            "members is numbered out of order, and d has no labels to match it by; "
            "use its sort_index(), or its to_numpy() if the order is that of d"
        )
