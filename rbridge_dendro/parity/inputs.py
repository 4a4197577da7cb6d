"""Telling what `compare` was given: a tree, distances or a cluster assignment."""

import os
from typing import Any

import numpy as np
import pandas as pd

import rbridge_dendro as rd
from rbridge_dendro.core.as_tree import as_tree
from rbridge_dendro.core.condensed import size_for
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.numeric import comes_from
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.distance.as_dist import given_dist
from rbridge_dendro.errors import InputError, InputTypeError


def comparable_pair(a: Any, b: Any) -> tuple[Any, Any]:
    """Two trees, two `Dist`s, or two Series of clusters."""
    a, b = _native(a), _native(b)
    a, b = _comparable(a, b, "a"), _comparable(b, a, "b")
    if _kind(a) != _kind(b):
        raise InputTypeError(
            f"cannot compare {_kind(a)} (a) with {_kind(b)} (b); "
            "cutree turns a tree into clusters, and cophenetic into distances"
        )
    return a, b


def source_distances(dist: Any) -> Dist:
    return given_dist(_native(dist), "dist")


def _native(given: Any) -> Any:
    """Read files, and convert other libraries' objects."""
    if isinstance(given, str | os.PathLike):
        from rbridge_dendro.files.objects import load

        return load(given)
    if comes_from("rpy2", given):
        return rd.from_r(given)
    if comes_from("sklearn", given):
        return rd.from_sklearn(given)
    if type(given).__module__.startswith("rbridge_dendro.mode"):
        return pd.Series(given.labels)
    return given


def _comparable(given: Any, other: Any, argument: str) -> Any:
    if isinstance(given, Tree | Dist):
        return given
    if isinstance(given, pd.DataFrame) and given.shape[1] == 1:
        given = given.iloc[:, 0]
    if isinstance(given, pd.Series):
        return _assignment(given, argument)
    if not isinstance(given, np.ndarray | list | tuple | pd.DataFrame | pd.Categorical | pd.Index):
        if hasattr(given, "get_left"):
            return as_tree(given, argument)
        raise InputTypeError(
            f"{argument} must be a tree, a Dist, a cluster assignment or the path of a file, "
            f"not {type(given).__name__}"
        )
    try:
        array = np.asarray(given)
    except ValueError:
        raise InputError(f"the rows of {argument} differ in length") from None
    if array.ndim == 1 or array.shape[1:] == (1,):
        return _vector(array.ravel(), other, argument)
    if array.shape[1:] != (4,):
        raise InputTypeError(
            f"{argument} has shape {array.shape}, so it is no linkage matrix; call as_dist on a "
            "square matrix of distances, or take one column of a table of clusters"
        )
    return as_tree(array, argument)


def _vector(values: Any, other: Any, argument: str) -> Any:
    """Beside a `Dist` it is condensed, and beside a Series it is clusters; else its type tells."""
    if isinstance(other, Dist):
        return given_dist(values, argument)
    if values.dtype.kind != "f" or isinstance(other, pd.Series):
        return _assignment(pd.Series(values), argument)
    if _has_fractions(values):
        return given_dist(values, argument)
    try:
        size_for(len(values))
    except InputError:
        return _assignment(pd.Series(values), argument)
    partner = np.asarray(other, dtype=object).ravel()
    if pd.api.types.infer_dtype(partner) != "floating":
        return _assignment(pd.Series(values), argument)
    if _has_fractions(partner.astype(np.float64)):
        return given_dist(values, argument)
    raise InputError(
        f"{argument} holds whole numbers as floats, which could be clusters or distances; "
        "convert clusters to integers, or call as_dist on distances"
    )


def _has_fractions(values: Any) -> bool:
    return bool(((values > np.floor(values)) | np.isinf(values)).any())


def _assignment(clusters: pd.Series, argument: str) -> pd.Series:
    if clusters.empty:
        raise InputError(f"{argument} is empty")
    if clusters.isna().any():
        row = clusters.index.tolist()[int(clusters.isna().to_numpy().argmax())]
        raise InputError(f"{argument} has no cluster for {row!r}; drop that object or give it one")
    if clusters.dtype.kind == "f" and _has_fractions(clusters.to_numpy(np.float64)):
        raise InputError(
            f"{argument} holds fractions or infinities, so it is no cluster assignment; "
            "call as_dist on it if it holds distances"
        )
    return clusters


def _kind(comparable: Any) -> str:
    if isinstance(comparable, Tree):
        return "a tree"
    return "distances" if isinstance(comparable, Dist) else "clusters"
