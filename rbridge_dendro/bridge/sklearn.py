"""From scikit-learn's fitted agglomerative models."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.core.labels import as_labels
from rbridge_dendro.errors import InputError, InputTypeError

_R_METRICS = {
    "l2": "euclidean",
    "l1": "manhattan",
    "cityblock": "manhattan",
    "chebyshev": "maximum",
}


def from_sklearn(model: Any, labels: Iterable[Any] | None = None) -> Hclust:
    """The tree of a fitted `AgglomerativeClustering` or `FeatureAgglomeration`."""
    if not hasattr(model, "compute_distances"):
        raise InputTypeError(
            f"model must be an AgglomerativeClustering, not {type(model).__name__}"
        )
    if not hasattr(model, "children_"):
        raise InputError("model is not fitted; call its fit method first")
    if not hasattr(model, "distances_") or len(model.children_) != model.n_leaves_ - 1:
        raise InputError(
            "model holds no whole tree with heights; "
            "fit it with compute_distances=True and compute_full_tree=True"
        )
    named = isinstance(model.metric, str) and model.metric != "precomputed"
    return Hclust.from_pairs(
        np.array(model.children_, np.int64),
        np.array(model.distances_, np.float64),
        labels=as_labels(labels, model.n_leaves_),
        method="ward.D2" if model.linkage == "ward" else model.linkage,
        dist_method=_R_METRICS.get(model.metric, model.metric) if named else None,
    )
