"""R's trees that are lists of fields: `hclust`, `agnes`, `diana` and mdendro's `linkage`.

What came from R is kept in `r_extras`. On the way back each field that still reads the same goes
as it came, in whatever type R had it, and so does everything that Python has no field for.
"""

from typing import Any

import numpy as np

from rbridge_dendro.bridge import r_fields as f
from rbridge_dendro.core import r_value as r
from rbridge_dendro.core.banner import Agnes, Banner, Diana
from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.core.multidendrogram import Multidendrogram
from rbridge_dendro.core.r_value import RValue, boxed
from rbridge_dendro.core.tree import children_from_signed
from rbridge_dendro.errors import InputError

_MEASURES = ("cor", "sdr", "ac", "cc", "tb")


def _updated(source: RValue, changes: dict[str, Any]) -> RValue:
    names, data = source.texts("names"), list(source.data)
    for name, value in changes.items():
        if name in names:
            data[names.index(name)] = value
        elif value is not None:
            names.append(name)
            data.append(value)
    return RValue(r.LIST, data, {**source.attributes, "names": f.strings(names)}, source.bits)


def _merges(fields: dict[str, Any]) -> tuple[Any, Any, Any]:
    """`merge`, `height` and the 0-based `order`, which trees made by hand may lack."""
    shape = f.dimensions(boxed(fields.get("merge")), "merge")
    if len(shape) != 2 or shape[1] != 2:
        raise InputError("merge must be a matrix of two columns")
    height = f.numbers(fields.get("height"), "height", shape[0])
    merge = f.numbers(fields["merge"], "merge").reshape(shape, order="F")
    order = fields.get("order")
    return merge, height, None if order is None else f.numbers(order, "order", shape[0] + 1) - 1


def hclust_from_r(value: RValue) -> Hclust:
    fields = f.elements(value)
    merge, height, order = _merges(fields)
    return Hclust.from_merge(
        merge,
        height,
        order,
        labels=f.labels_from_r(fields.get("labels"), "labels", len(merge) + 1),
        method=f.text(fields.get("method")),
        dist_method=f.text(fields.get("dist.method")),
        similarity=fields.get("similarity") is True,
        r_extras={"hclust": value},
    )


def _hclust_fields(tree: Hclust) -> dict[str, Any]:
    return {
        "merge": tree.merge,
        "height": tree.height,
        "order": tree.order,
        "labels": tree.labels,
        "method": tree.method,
        "call": None,
        "dist.method": tree.dist_method,
        "similarity": tree.similarity,
    }


def hclust_to_r(tree: Hclust) -> RValue:
    now = _hclust_fields(tree)
    if (source := tree.r_extras.get("hclust")) is not None:
        return _updated(source, f.encoded(now, _hclust_fields(hclust_from_r(source))))
    fields = f.encoded(now)
    if not tree.similarity:
        del fields["similarity"]
    if tree.method is None:  # As R's as.hclust marks a tree of unknown origin.
        del fields["method"], fields["dist.method"]
        fields |= {"method": f.NA_TEXT, "dist.method": tree.dist_method or f.NA_TEXT}
    return f.named_list(fields, "hclust")


def banner_from_r(value: RValue) -> Banner:
    fields = f.elements(value)
    merge, banner, order = _merges(fields)
    tree = Hclust.from_merge(merge, banner, order)
    if tree.own_order is not None:
        raise InputError("order is not the order in which merge lists the objects")
    in_order = f.labels_from_r(fields.get("order.lab"), "order.lab", tree.n_leaves)
    described = boxed(fields.get("diss")).attributes
    # Without `diss`, which R keeps only below 100 objects, the call alone names the metric.
    described = described or {"Metric": _named_arguments(fields.get("call")).get("metric")}
    metric = f.text(described.get("method")) or f.text(described.get("Metric"))
    kind, coefficient = (Agnes, "ac") if "agnes" in value.texts("class") else (Diana, "dc")
    return kind.from_fusions(
        tree.children,
        banner[tree.layout.start[tree.children[1::2]] - 1],
        labels=None if in_order is None else in_order[tree.layout.start[: tree.n_leaves]],
        method=f.text(fields.get("method")),
        dist_method=None if metric == "unspecified" else metric,
        r_extras={"twins": value},
        **{coefficient: f.number(fields.get(coefficient), coefficient)},
    )


def _banner_fields(tree: Agnes | Diana) -> dict[str, Any]:
    return {
        "order": tree.order,
        "height": tree.height,
        **({"ac": tree.ac} if isinstance(tree, Agnes) else {"dc": tree.dc}),
        "merge": tree.merge,
        "diss": None,
        "call": None,
        **({"method": tree.method} if isinstance(tree, Agnes) else {}),
        "order.lab": None if tree.labels is None else tree.labels[tree.order],
    }


def banner_to_r(tree: Agnes | Diana) -> RValue:
    now = _banner_fields(tree)
    then: Any = banner_from_r(source) if (source := tree.r_extras.get("twins")) else None
    if type(then) is type(tree):
        changes = f.encoded(now, _banner_fields(then))
        if "order.lab" in changes:
            changes |= _relabelled(f.elements(boxed(source)), f.strings(tree.labels))
        return _updated(boxed(source), changes)
    if tree.labels is None:
        del now["order.lab"]
    name = "agnes" if isinstance(tree, Agnes) else "diana"
    if tree.dist_method is not None:
        metric = RValue(r.PAIRLIST, [RValue(r.SYMBOL, "metric"), tree.dist_method, None])
        now["call"] = RValue(r.CALL, [None, RValue(r.SYMBOL, name), metric])
    return f.named_list(f.encoded(now), name, "twins")


def _relabelled(fields: dict[str, Any], labels: RValue | None) -> dict[str, Any]:
    """R falls back on the labels of `diss` and `data`, so these must not go stale."""
    diss, data = boxed(fields.get("diss")), boxed(fields.get("data"))
    axes = boxed(data.attributes.get("dimnames"))
    changes = {}
    if diss.kind in r.DTYPES:
        changes["diss"] = RValue(diss.kind, diss.data, diss.attributes | {"Labels": labels})
        if labels is None:
            del changes["diss"].attributes["Labels"]
    if axes.kind == r.LIST:
        dimnames = RValue(r.LIST, [labels, *axes.data[1:]])
        changes["data"] = RValue(data.kind, data.data, data.attributes | {"dimnames": dimnames})
    return changes


def linkage_from_r(value: RValue) -> Multidendrogram:
    fields = f.elements(value)
    merger = boxed(fields.get("merger"))
    if merger.kind != r.LIST or not merger.data:
        raise InputError("merger must be a list with the children of each node")
    height = f.numbers(fields.get("height"), "height", len(merger.data))
    rows = [f.numbers(row, "merger") for row in merger.data]
    signed = np.concatenate(rows)
    n = len(signed) + 1 - len(rows)
    digits = f.number(fields.get("digits"), "digits")
    if not digits.is_integer():
        raise InputError(f"digits must be a whole number, not {digits}")
    # Only the call says what the proximities were. Where it does not spell that out, the heights
    # tell: on distances they fall throughout only by the inversions of centroid or flexible.
    arguments = _named_arguments(fields.get("call"))
    kind, method, group = (f.text(arguments.get(name)) for name in ("type.prox", "method", "group"))
    inverts = "type.prox" not in arguments and (method or "").startswith(("ce", "f"))
    falling = bool(height[-1] < height[0] and (height[1:] <= height[:-1]).all()) and not inverts
    measures: dict[str, Any] = {name: f.number(fields.get(name), name) for name in _MEASURES}
    return Multidendrogram(
        offsets=np.cumsum([0, *map(len, rows)]),
        children=children_from_signed(signed, n, "merger"),
        node_heights=height,
        labels=f.labels_from_r(boxed(fields.get("coph")).attributes.get("Labels"), "Labels", n),
        similarity=falling if kind is None else kind.startswith("s"),
        range=f.numbers(fields.get("range"), "range", len(rows)),
        digits=int(digits),
        method=method,
        group="pair" if group and group.startswith("p") else "variable",
        **measures,
    )


def _named_arguments(call: Any) -> dict[str, Any]:
    arguments = {}
    while (cell := boxed(call)).kind in (r.CALL, r.PAIRLIST):
        tag, argument, call = cell.data
        if boxed(tag).kind == r.SYMBOL:
            arguments[tag.data] = argument
    return arguments
