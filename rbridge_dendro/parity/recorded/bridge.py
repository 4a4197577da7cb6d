"""R's files, and R's results for the operations on dendrograms."""

import json
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from rbridge_dendro.bridge.newick import to_newick
from rbridge_dendro.bridge.r_files import read_rds
from rbridge_dendro.core.dendrogram import Dendrogram
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.parity.cases import Case, Check
from rbridge_dendro.trees.convert import as_dendrogram, as_hclust
from rbridge_dendro.trees.cophenetic import cophenetic
from rbridge_dendro.trees.rearrange import order_dendrogram, reorder, rev
from rbridge_dendro.trees.splice import cut, merge

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "read_rds": lambda obj: obj,
    "as_hclust": as_hclust,
    "as_dendrogram": as_dendrogram,
    "to_newick": lambda tree: to_newick(tree.with_labels(None)),
    "rev": rev,
    "branch": lambda dend, branch: dend[branch],
    "reorder": lambda dend, wts, how: reorder(dend, wts, how),
    "cut": lambda dend, h, lower=None: cut(dend, h).lower[lower] if lower else cut(dend, h).upper,
    "merge": lambda dend, others, height=None: merge(dend, *others, height=height),
    "cophenetic": cophenetic,
    "outline": Dendrogram.outline,
    "repr": repr,
}
_METHODS = {"branch", "outline", "repr"}


def records(folder: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, (folder / "cases.jsonl").read_bytes().splitlines()))


def cases(folder: Path) -> Iterator[Case]:
    objects = cache(partial(read_rds, folder / "objects.rds"))
    for number, record in enumerate(records(folder), 1):
        operation = record["operation"][0]
        function = f"Dendrogram {operation}" if operation in _METHODS else operation
        yield Case(function, f"{record['source'][0]} {number}", partial(_checks, record, objects))


def result(record: dict[str, Any], objects: dict[str, Any]) -> Any:
    """Our answer to the call that a record describes."""
    given = dict(record["arguments"])
    arguments = {name: value if name == "wts" else value[0] for name, value in given.items()}
    if "others" in given:
        arguments["others"] = [objects[name] for name in given["others"]]
    return _OPERATIONS[record["operation"][0]](objects[record["source"][0]], **arguments)


def _checks(record: dict[str, Any], objects: Callable[[], dict[str, Any]]) -> Iterator[Check]:
    for field, ours in _described(result(record, objects())).items():
        expected = record["expected"][field]
        yield Check(field, ours, np.array(expected, float) if field == "values" else expected)


def _described(obj: Any) -> dict[str, Any]:
    if isinstance(obj, str):
        return {"text": obj.splitlines()}
    if isinstance(obj, Dist):
        labelled = obj.labels is not None and obj.labels.dtype.kind != "i"
        return {"values": obj.values, **({"labels": obj.labels} if labelled else {})}
    if not isinstance(obj, Dendrogram):
        return {"merge": obj.merge.ravel(), "height": obj.height, "order": obj.order + 1}
    return {
        "members": obj.walk.members,
        "height": obj.walk.heights,
        "midpoint": obj.walk.midpoints,
        "order": order_dendrogram(obj) + 1,
        "labels": list(map(str, obj.walk.r_labels)),
    }
