"""R's `dendrogram`: nested lists, with the attributes of each node on its list or leaf."""

from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.bridge import r_fields as f
from rbridge_dendro.bridge.r_tables import vector_to_r
from rbridge_dendro.core import r_value as r
from rbridge_dendro.core.arrays import Bools, Floats, Ints
from rbridge_dendro.core.dendrogram import Dendrogram
from rbridge_dendro.core.r_value import RValue, boxed, plain
from rbridge_dendro.core.unwind import Steps, unwind
from rbridge_dendro.core.walk import (
    LEAF_VALUE,
    OWN_ATTRIBUTES,
    Form,
    Walk,
    steps_by_height,
)
from rbridge_dendro.errors import InputError


def dendrogram_from_r(root: RValue) -> Dendrogram:
    nodes, parents, is_leaf = _flattened(root)
    tables = [node.attributes for node in nodes]
    names = dict.fromkeys(chain(chain.from_iterable(tables), OWN_ATTRIBUTES, ["label"]))
    stored = {name: _objects([table.get(name) for table in tables]) for name in names}
    forms = {name: np.full(len(nodes), None) for name in (LEAF_VALUE, "label")}
    heights, forms["height"] = _numbers(stored.pop("height"), "height", float, True)
    members, forms["members"] = _numbers(stored.pop("members"), "members", int, True)
    stored_midpoints = stored.pop("midpoint")
    midpoints, forms["midpoint"] = _numbers(stored_midpoints, "midpoint", float, ~is_leaf)
    needless = is_leaf & (midpoints == 0)
    forms["midpoint"][needless] = stored_midpoints[needless]
    forms["leaf"] = _objects([None if flag is True else flag for flag in stored.pop("leaf")])
    forms["class"] = stored.pop("class")
    similarity = root.attributes.get("similarity") is True
    if similarity:
        stored["similarity"][0] = None
    if np.isnan(heights[~is_leaf]).any():
        raise InputError("height is missing at an inner node")
    leaves = [nodes[row] for row in np.flatnonzero(is_leaf).tolist()]
    values, forms[LEAF_VALUE][is_leaf] = _leaf_values(leaves)
    labels, forms["label"][is_leaf] = _labels(stored["label"][is_leaf].tolist(), values)
    stored["label"][is_leaf] = None
    walk = Walk(
        parents=parents,
        heights=np.nan_to_num(heights),
        midpoints=np.where(is_leaf, np.nan_to_num(midpoints), midpoints),
        steps=steps_by_height(parents, -heights if similarity else heights),
        values=values,
        labels=labels,
        similarity=similarity,
        columns=stored,
        r_forms=forms,
    )
    if (wrong := np.abs(members - walk.members) > 0).any():
        raise InputError(
            f"members is {members[wrong][0]:g} at a node with {walk.members[wrong][0]} leaves; "
            "dendextend::fix_members_attr.dendrogram repairs that"
        )
    return Dendrogram.from_walk(walk)


def _flattened(root: RValue) -> tuple[list[RValue], Ints, Bools]:
    nodes: list[RValue] = []
    parents, is_leaf, pending = [], [], [(root, -1)]
    while pending:
        node, parent = pending.pop()
        flag = node.attributes.get("leaf") if type(node) is RValue else None
        leaf = flag is True or (flag is not None and plain(flag) is True)
        if not leaf:
            if type(node) is not RValue or node.kind != r.LIST or not node.data:
                raise InputError("a node is neither a list of branches nor marked as a leaf")
            row = len(nodes)
            for child in reversed(node.data):
                pending.append((child, row))
        nodes.append(node)
        parents.append(parent)
        is_leaf.append(leaf)
    return nodes, np.array(parents), np.array(is_leaf)


def _objects(items: list[Any]) -> Any:
    return np.fromiter(items, object, len(items))


def _numbers(stored: Any, name: str, usual: type, expected: Any) -> tuple[Floats, Any]:
    """An attribute with NaN where it is absent, and the forms of it that are not the usual one."""
    items = stored.tolist()
    absent = np.array([item is None for item in items])
    odd = np.array([type(item) is not usual for item in items])
    forms = np.full(len(items), None)
    forms[odd] = stored[odd]
    forms[absent & expected] = Form.ABSENT
    numbers = np.where(odd, 0, stored).astype(np.float64)
    numbers[odd & ~absent] = [f.number(item, name) for item in stored[odd & ~absent]]
    if not np.isfinite(numbers).all():
        raise InputError(f"{name} must be finite, but is {numbers[~np.isfinite(numbers)][0]}")
    numbers[absent] = np.nan
    return numbers, forms


def _leaf_values(leaves: list[RValue]) -> tuple[Ints, Any]:
    """Leaves hold their rows. If they hold anything else, they count from left to right."""
    if all(leaf.kind in (r.INTEGER, r.DOUBLE) and len(leaf.data) == 1 for leaf in leaves):
        numbers = np.array([leaf.data[0] for leaf in leaves], np.float64)
        if ((np.abs(numbers) < -r.NA_INTEGER) & (numbers == np.rint(numbers))).all():
            forms = [None if leaf.kind == r.INTEGER else float(leaf.data[0]) for leaf in leaves]
            return numbers.astype(np.int64) - 1, forms
    return np.arange(len(leaves)), _objects([RValue(leaf.kind, leaf.data) for leaf in leaves])


def _labels(stored: list[Any], values: Ints) -> tuple[pd.Index | None, Any]:
    if set(map(type, stored)) == {str}:
        return pd.Index(stored), None
    pairs = zip(stored, (values + 1).tolist(), strict=True)
    if all(label is None or (type(label) is int and label == row) for label, row in pairs):
        return None, [Form.ABSENT if label is None else None for label in stored]
    forms = [Form.ABSENT if x is None else None if type(x) is str else x for x in stored]
    return pd.Index(list(map(_label, stored))), _objects(forms)


def _label(stored: Any) -> Any:
    """The label of a leaf, or None if R has something other than one value there."""
    label = plain(stored)
    return label if isinstance(label, str | bytes | int | float) else None


def dendrogram_to_r(dend: Dendrogram) -> RValue:
    walk = dend.walk
    is_leaf, count = walk.is_leaf, len(walk.parents)
    own = {
        LEAF_VALUE: _at_leaves(is_leaf, walk.values + 1),
        "members": walk.members.astype(object),
        "midpoint": np.where(is_leaf & (walk.midpoints == 0), None, walk.midpoints),  # type: ignore[call-overload]
        "height": walk.heights.astype(object),
        "label": _at_leaves(is_leaf, _labels_to_r(walk)),
        "leaf": _at_leaves(is_leaf, True),
        "class": np.full(count, None),
    }
    own["class"][0] = "dendrogram"
    for name, forms in walk.r_forms.items():
        fields = _at_leaves(is_leaf, _objects(walk.r_labels)) if name == "label" else own[name]
        for row, form in enumerate(forms.tolist()):
            if form is not None and _still_fits(name, form, fields[row], walk):
                own[name][row] = None if form is Form.ABSENT else form
    for name, column in walk.columns.items():
        further = _objects([_attribute_to_r(value) for value in column.tolist()])
        own[name] = np.where(is_leaf, own[name], further) if name == "label" else further
    if dend.similarity:
        own.setdefault("similarity", np.full(count, None))[0] = True
    return _nested(walk.parents.tolist(), own.pop(LEAF_VALUE).tolist(), own)


def _at_leaves(is_leaf: Bools, values: Any) -> Any:
    column = np.full(len(is_leaf), None)
    column[is_leaf] = values
    return column


def _labels_to_r(walk: Walk) -> Any:
    if walk.labels is None:
        return walk.values + 1
    texts = boxed(f.strings(walk.labels)).data
    return _objects([x if type(x) is str else RValue(r.STRING, (x,)) for x in texts])


def _still_fits(name: str, form: Any, field: Any, walk: Walk) -> bool:
    """Whether what R stored would still be read as the present value of the field."""
    if name in ("class", "leaf") or (name == LEAF_VALUE and isinstance(form, RValue)):
        return True
    if name == "label":
        label = None if form is Form.ABSENT else _label(form)
        if f.is_missing(label):
            return f.is_missing(field) or (form is Form.ABSENT and walk.labels is None)
        return not f.is_missing(field) and bool(label == field)
    if form is Form.ABSENT:
        return name != "height" or field == 0
    return f.number(form, name) == (field or 0)


def _attribute_to_r(value: Any) -> Any:
    if value is None or type(value) in (RValue, bool, int, float, str):
        return value
    return unwind(_plain_to_r(value))


def _plain_to_r(value: Any) -> Steps:
    """What `with_attribute` was given: a dict is a list, and a list of scalars a vector."""
    if isinstance(value, dict):
        fields = {}
        for name, part in value.items():
            fields[name] = yield _plain_to_r(part)
        return f.named_list(fields)
    if isinstance(value, RValue | bool | int | float | str):
        return value
    return vector_to_r(pd.Series(value if isinstance(value, list) else [value], dtype=object))


def _nested(parents: list[int], leaves: list[Any], columns: dict[str, Any]) -> RValue:
    tables: list[dict[str, Any]] = [{} for _ in parents]
    for name, column in columns.items():
        for table, value in zip(tables, column.tolist(), strict=True):
            if value is not None:
                table[name] = value
    nodes: list[RValue] = []
    for parent, leaf, table in zip(parents, leaves, tables, strict=True):
        if leaf is None:
            node = RValue(r.LIST, [], table)
        elif type(leaf) is int:
            node = RValue(r.INTEGER, (leaf,), table)
        else:
            node = RValue(boxed(leaf).kind, boxed(leaf).data, table)
        if parent >= 0:
            nodes[parent].data.append(node)
        nodes.append(node)
    return nodes[0]
