"""Multidendrograms and their measures from mdendro 1.0.1 and 2.2.3."""

import json
import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from rbridge_dendro.cluster.linkage import linkage
from rbridge_dendro.parity.cases import Case, Check
from rbridge_dendro.trees.cophenetic import ultrametric
from rbridge_dendro.trees.measures import cor, mae, ntb, sdr

# The two versions disagree on this case. We follow 2.2.3, whose record of it is checked.
_SUPERSEDED = "1.0.1 on usarrests_1dp, flexible 0.5, unweighted"
# For similarities 2.2.3 swaps these two, against its own manual, which we follow.
_SWAPPED = {"single": "complete", "complete": "single"}
# Here 2.2.3 reports the 15 digits that it inferred. We report the cap, which is what both use.
_CAPPED = {"usarrests_scaled": 14}
_TOLERANCE = {"rtol": 1e-12, "atol": 1e-12}


def cases(folder: Path) -> Iterator[Case]:
    for version, function, checks in (
        ("1.0.1", "measures", _measures),
        ("2.2.3", "linkage", _tree),
    ):
        lines = (folder / f"mdendro-{version}.jsonl").read_bytes().splitlines()
        records = [json.loads(line) for line in lines]
        data = {record["name"]: record["values"] for record in records if record["kind"] == "data"}
        for case in (record for record in records if record["kind"] == "case"):
            name = f"{version} on {case['data']}, {case['method']} {case['par_method']}, "
            name += "weighted" if case["weighted"] else "unweighted"
            name += f", {case['group']}" if "group" in case else ""
            if name != _SUPERSEDED:
                yield Case(function, name, partial(checks, data[case["data"]], case))


def _close(field: str, ours: Any, case: dict[str, Any]) -> Check:
    return Check(field, ours, math.nan if case[field] is None else case[field], **_TOLERANCE)


def _measures(prox: list[float], case: dict[str, Any]) -> Iterator[Check]:
    options = {name: case[name] for name in ("weighted", "par_method", "digits")}
    tree = linkage(prox, case["method"], **options)
    yield _close("ntb", ntb(tree), case)
    for measure in (cor, mae, sdr):
        yield _close(measure.__name__, measure(prox, ultrametric(tree)), case)


def _tree(prox: list[float], case: dict[str, Any]) -> Iterator[Check]:
    method = case["method"]
    if case["type_prox"] == "similarity":
        method = _SWAPPED.get(method, method)
    options = {name: case[name] for name in ("weighted", "par_method", "type_prox", "group")}
    tree = linkage(prox, method, round_heights=True, **options)
    yield Check("digits", tree.digits, _CAPPED.get(case["data"], case["digits"]))
    yield Check("binary", tree.binary, case["binary"])
    # The order of three or more children is an accident of mdendro's search.
    ours, theirs = ([_children(list(node)) for node in m] for m in (tree.merger, case["merger"]))
    yield Check("merger", ours, theirs)
    if tree.binary:
        yield Check("order", tree.order + 1, case["order"])
    for field in ("height", "range", "cor", "sdr", "ac", "cc", "tb"):
        yield _close(field, getattr(tree, field), case)


def _children(node: list[int]) -> str:
    return " ".join(map(str, node if len(node) == 2 else sorted(node)))
