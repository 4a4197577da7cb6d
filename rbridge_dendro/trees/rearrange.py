"""The order of a dendrogram's leaves: reading it, and turning branches to change it."""

import statistics
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.core.arguments import match_name
from rbridge_dendro.core.arrays import Ints
from rbridge_dendro.core.as_tree import as_tree
from rbridge_dendro.core.dendrogram import Dendrogram
from rbridge_dendro.core.labels import index_of
from rbridge_dendro.core.numeric import as_floats
from rbridge_dendro.core.r_value import NA_INTEGER
from rbridge_dendro.errors import InputError, InputTypeError
from rbridge_dendro.trees.convert import as_dendrogram

_EXTENDED_ZERO = np.longdouble(0)


def order_dendrogram(dend: Any) -> Ints:
    """The leaves from left to right, as 0-based rows of the original data, for a branch too."""
    tree = as_tree(dend, "dend")
    return tree.leaf_values[tree.order] if isinstance(tree, Dendrogram) else tree.order.copy()


def labels(dend: Any) -> pd.Index:
    """The labels of the leaves from left to right; their 0-based rows if they have none."""
    tree = as_tree(dend, "dend")
    return index_of(tree.labels, tree.n_leaves)[tree.order]


def rev(dend: Any) -> Dendrogram:
    """The mirror image."""
    dend = as_dendrogram(as_tree(dend, "dend"))
    mirrored = np.repeat(dend.offsets[:-1] + dend.offsets[1:] - 1, dend.arity)
    children = dend.children[mirrored - np.arange(len(mirrored))]
    return with_new_midpoints(replace(dend, children=children))


def reorder(dend: Any, wts: Any, agglo_fun: Callable[[Any], Any] | str = sum) -> Dendrogram:
    """Put the branches of every node in rising order of weight. Ties stay, and NaN goes last.

    `wts` has a weight for each row of the original data. A node weighs `agglo_fun` of its children:
    `sum`, `np.mean`, `min` and `max`, or their names, give R's bits; any other function gets an
    array. As in R, each node keeps its weight as the attribute `value`.
    """
    dend = as_dendrogram(as_tree(dend, "dend"))
    combine, weights = _combiner(agglo_fun), _leaf_weights(dend, wts)
    children = dend.children.tolist()
    for start, stop in pairwise(dend.offsets.tolist()):
        if stop - start == 2:
            left, right = children[start], children[start + 1]
            a, b = weights[left], weights[right]
            if b < a or (a != a and b == b):
                children[start], children[start + 1], a, b = right, left, b, a
            weights.append(combine([a, b]))
        else:
            below = children[start:stop]
            below = [below[i] for i in np.argsort([weights[c] for c in below], kind="stable")]
            children[start:stop] = below
            weights.append(combine([weights[child] for child in below]))
    columns = {**dend.columns, "value": np.array(weights, object)}
    return with_new_midpoints(replace(dend, children=np.array(children, np.int64), columns=columns))


def _leaf_weights(dend: Dendrogram, wts: Any) -> list[Any]:
    weights = as_floats(wts, "wts")
    if dend.leaf_values[0] < 0:
        raise InputError("dend has leaf values that are not rows, so wts cannot be matched to them")
    if weights.ndim != 1 or len(weights) <= dend.leaf_values[-1]:
        raise InputError(
            f"wts must have a weight for each of the {dend.leaf_values[-1] + 1} rows of the data, "
            f"but has shape {weights.shape}"
        )
    if isinstance(wts, pd.Series) and dend.walk.labels is not None:
        _require_same_rows(wts.index, dend.walk.labels, dend.walk.values)
    whole = np.asarray(wts).dtype.kind in "iu" and (np.abs(weights) < -NA_INTEGER).all()
    listed: list[Any] = weights[dend.leaf_values].astype(int if whole else float).tolist()
    return listed


def _require_same_rows(given: pd.Index, names: pd.Index, rows: Ints) -> None:
    """Weights go by position, as in R, so a sorted Series would weigh the wrong leaves."""
    if not given[rows].equals(names) and names.isin(given).all():
        raise InputError(
            "wts lists the objects in another order than the data of dend; reindex it, "
            "or pass its to_numpy() to go by position"
        )


def _sum(values: list[float]) -> float:
    """R adds in extended precision, and one bit can turn a branch."""
    return float(sum(values, _EXTENDED_ZERO))


def _mean(values: list[float]) -> float:
    mean = sum(values, _EXTENDED_ZERO) / len(values)
    if mean - mean == 0:
        mean += sum([value - mean for value in values]) / len(values)
    return float(mean)


# The values arrive sorted, with any NaN last.
_COMBINERS: dict[str, tuple[Callable[[list[float]], float], tuple[Any, ...]]] = {
    "sum": (_sum, (sum, np.sum)),
    "mean": (_mean, (np.mean, statistics.mean, statistics.fmean)),
    "min": (lambda v: float(v[0] if v[-1] == v[-1] else v[-1]), (min, np.min)),
    "max": (lambda v: float(v[-1]), (max, np.max)),
}


def _combiner(agglo_fun: Any) -> Callable[[list[float]], float]:
    if not callable(agglo_fun):
        return _COMBINERS[match_name(agglo_fun, _COMBINERS, "agglo_fun")][0]
    for combine, functions in _COMBINERS.values():
        if agglo_fun in functions:
            return combine

    def call(values: list[float]) -> float:
        weight = agglo_fun(np.array(values, np.float64))
        if not isinstance(weight, int | float | np.number):
            raise InputTypeError(f"agglo_fun must return one number, not {type(weight).__name__}")
        return float(weight)

    return call


def node_widths(dend: Dendrogram) -> list[Any]:
    """The number of leaves of each node. Above a `cut`, R counts those that were cut off."""
    sizes: list[Any] = dend.layout.size.tolist()
    if "x.member" not in dend.columns:
        return sizes
    pairs = zip(dend.attribute("x.member"), sizes, strict=True)
    return [former if isinstance(former, int | float) else size for former, size in pairs]


def with_new_midpoints(dend: Dendrogram) -> Dendrogram:
    """Midpoints as R renews them: half of the first child's width and all the children's midpoints.

    That centres a binary node, and only a binary one.
    """
    widths = node_widths(dend)
    midpoints, children = dend.midpoints[: dend.n_leaves].tolist(), dend.children.tolist()
    for start, stop in pairwise(dend.offsets.tolist()):
        first = children[start]
        a, b = midpoints[first], midpoints[children[stop - 1]]
        total = a + b
        if stop - start != 2 or total - a != b or total - b != a:  # An exact sum needs no more.
            total = _sum([midpoints[child] for child in children[start:stop]])
        midpoints.append((widths[first] + total) / 2)
    forms = {name: form for name, form in dend.r_forms.items() if name not in ("class", "midpoint")}
    return replace(dend, midpoints=np.array(midpoints), r_forms=forms)
