"""Between the neutral R value and Python's objects. Files and rpy2 both come through here."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain, count
from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.bridge import r_tables, r_trees
from rbridge_dendro.bridge.r_dendrogram import dendrogram_from_r, dendrogram_to_r
from rbridge_dendro.bridge.r_dist import dist_from_r, dist_to_r
from rbridge_dendro.bridge.r_lists import list_from_r, list_to_r
from rbridge_dendro.core import r_value as r
from rbridge_dendro.core.as_tree import tree_from_scipy
from rbridge_dendro.core.banner import Agnes, Diana
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.core.r_value import RValue
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.core.unwind import Steps, unwind
from rbridge_dendro.errors import InputError, InputTypeError
from rbridge_dendro.trees.convert import as_dendrogram
from rbridge_dendro.trees.splice import Branches

READERS: dict[str, Callable[[RValue], Any]] = {
    "hclust": r_trees.hclust_from_r,
    "dendrogram": dendrogram_from_r,
    "agnes": r_trees.banner_from_r,
    "diana": r_trees.banner_from_r,
    "linkage": r_trees.linkage_from_r,
    "dist": dist_from_r,
    "dissimilarity": dist_from_r,
}
_PLAIN_LISTS = {"list", "dendlist", "AsIs"}
_SEARCHED_LEVELS = 3


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Say in the message of any error where it arose."""
    try:
        yield
    except (InputError, InputTypeError) as error:
        raise type(error)(f"{place}: {error}") from None


def from_neutral(value: Any) -> Any:
    """The Python counterpart. What has none, such as a function, stays an `RValue`."""
    path: list[Any] = []
    return _located(_from_neutral(value, path), path)


def to_neutral(obj: Any) -> Any:
    path: list[Any] = []
    return _located(_to_neutral(obj, path, set()), path)


def _located(steps: Steps, path: list[Any]) -> Any:
    try:
        return unwind(steps)
    except (InputError, InputTypeError) as error:
        place = "".join(f"[{key!r}]" for key in path[-10:])
        raise type(error)(f"element {place}: {error}" if path else str(error)) from None


def _from_neutral(value: Any, path: list[Any]) -> Steps:
    if not isinstance(value, RValue):
        return value
    classes = value.texts("class")
    if known := [name for name in classes if name in READERS]:
        with naming(f"not a valid {known[0]}"):
            return READERS[known[0]](value)
    if r_tables.is_vector(value):
        return r_tables.vector_from_r(value)
    if r_tables.is_frame(value):
        return r_tables.frame_from_r(value)
    if value.kind != r.LIST or "data.frame" in classes:
        return value
    if not _PLAIN_LISTS.issuperset(classes) and not _holds_tree(value):
        return value
    items = []
    for key, item in zip(chain(value.texts("names"), count()), value.data, strict=False):
        path.append(key)
        items.append((yield _from_neutral(item, path)))
        path.pop()
    return list_from_r(value, items)


def _holds_tree(result: RValue) -> bool:
    """Results such as pheatmap's and pvclust's keep their trees or distances in a field."""
    level = [result]
    for _ in range(_SEARCHED_LEVELS):
        lists = (value.data for value in level if value.kind == r.LIST)
        level = [part for part in chain.from_iterable(lists) if isinstance(part, RValue)]
        if any(not READERS.keys().isdisjoint(part.texts("class")) for part in level):
            return True
    return False


def _to_neutral(obj: Any, path: list[Any], enclosing: set[int]) -> Steps:
    names: Any = None
    if isinstance(obj, Mapping):
        names, items = list(obj), list(obj.values())
    elif isinstance(obj, list | tuple | Branches):
        names, items = getattr(obj, "_fields", None), list(obj)
    elif isinstance(obj, pd.Series) and obj.dtype == object and not all(map(_is_scalar, obj)):
        names, items = obj.index, obj.tolist()
    else:
        return _single_to_neutral(obj)
    if id(obj) in enclosing:
        raise InputError("it contains itself")
    enclosing.add(id(obj))
    parts = []
    for key, item in zip(range(len(items)) if names is None else names, items, strict=True):
        path.append(key)
        parts.append((yield _to_neutral(item, path, enclosing)))
        path.pop()
    enclosing.remove(id(obj))
    return list_to_r(obj, names, parts)


def _is_scalar(obj: Any) -> bool:
    return isinstance(obj, bool | int | float | complex | str | bytes | np.generic) or (
        obj is None or obj is pd.NA
    )


def _single_to_neutral(obj: Any) -> Any:
    obj = _tree_if_scipy(obj)
    if obj is None or type(obj) in (RValue, bool, str):
        return obj
    if isinstance(obj, Agnes | Diana):
        return r_trees.banner_to_r(obj)
    if isinstance(obj, Hclust):
        return r_trees.hclust_to_r(obj)
    if isinstance(obj, Tree):
        return dendrogram_to_r(as_dendrogram(obj))
    if isinstance(obj, Dist):
        return dist_to_r(obj)
    if isinstance(obj, pd.DataFrame):
        return r_tables.frame_to_r(obj)
    if isinstance(obj, pd.Series):
        vector, names = r_tables.vector_to_r(obj), r_tables.names_to_r(obj.index)
        vector.attributes.update({} if names is None else {"names": names})
        return vector
    if isinstance(obj, pd.Index | pd.api.extensions.ExtensionArray):
        return r_tables.vector_to_r(obj)
    if isinstance(obj, np.ndarray | range) or _is_scalar(obj):
        return r_tables.array_to_r(np.asanyarray(obj))
    raise InputTypeError(
        f"a {type(obj).__name__} cannot go to R; trees, distances, arrays, Series, DataFrames, "
        "numbers, text, and lists and dicts of these can"
    )


def _tree_if_scipy(obj: Any) -> Any:
    """A ClusterNode, or a matrix that is a valid linkage down to its counts, is a tree."""
    if hasattr(type(obj), "get_left"):
        return tree_from_scipy(obj, "obj")
    if type(obj) is np.ndarray and obj.dtype == np.float64 and obj.shape[1:] == (4,):
        with suppress(InputError):
            return tree_from_scipy(obj, "obj")
    return obj


def counterpart(value: Any) -> Any:
    """`from_neutral` for a whole file or argument, which has to have a counterpart."""
    obj = from_neutral(value)
    if isinstance(obj, RValue):
        raise InputError(
            f"it holds an R object of class {obj.class_name!r}, which has no counterpart in "
            "Python; in R, take out the tree, distances or table that you need"
        )
    return obj
