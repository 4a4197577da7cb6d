"""R's `scale`, `dist`, `hclust`, `cutree` and `cophenetic`, as r_fixtures/stats records them."""

import json
import math
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from rbridge_dendro import datasets
from rbridge_dendro.cluster.hclust import hclust, hclust_points
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.distance.as_dist import as_dist
from rbridge_dendro.distance.dist import dist
from rbridge_dendro.distance.scale import scale
from rbridge_dendro.errors import InputError
from rbridge_dendro.parity.cases import Case, Check
from rbridge_dendro.trees.cophenetic import cophenetic
from rbridge_dendro.trees.cutree import cutree

Record = dict[str, Any]

# R's own last bits vary with the processor and the C library.
_RTOL = 1e-12


def cases(folder: Path) -> Iterator[Case]:
    for line in (folder / "cases.jsonl").read_bytes().splitlines():
        record = json.loads(line)
        function, checks = _CALLS[record["call"]]
        name = record["name"]
        if function == "datasets":
            name = f"{record['call']} {name}"
        yield Case(function, name, partial(_run, checks, line, folder / "numbers.bin"))


def _run(checks: Callable[[Record], Iterator[Check]], line: bytes, numbers: Path) -> list[Check]:
    def with_arrays(fields: Record) -> Any:
        if "at" not in fields:
            return fields
        count = math.prod(fields["shape"])
        array = np.fromfile(numbers, fields["type"], count, offset=fields["at"])
        return array.reshape(fields["shape"], order="F")

    return list(checks(json.loads(line, object_hook=with_arrays)))


def _table(source: Record) -> Any:
    return scale(source["x"]) if source["scaled"] else source["x"]


def _distances(source: Record) -> Dist:
    if "d" in source:
        return as_dist(source["d"])
    return dist(_table(source), source["metric"], source["p"])


def _tree_of_r(record: Record) -> Hclust:
    return Hclust.from_merge(record["tree"]["merge"], record["tree"]["height"])


def _tree_checks(ours: Hclust, expected: Record) -> Iterator[Check]:
    yield Check("merge", ours.merge, expected["merge"])
    yield Check("order", ours.order + 1, expected["order"])
    yield Check("height", ours.height, expected["height"], _RTOL)


def _usarrests(record: Record) -> Iterator[Check]:
    yield Check("values", datasets.usarrests(), record["result"])
    yield Check("labels", datasets.usarrests().index, record["labels"])


def _eurodist(record: Record) -> Iterator[Check]:
    yield Check("values", datasets.eurodist(), record["result"])
    yield Check("labels", datasets.eurodist().labels, record["labels"])


def _scale(record: Record) -> Iterator[Check]:
    ours = scale(record["x"], record["center"], record["scale"])
    yield Check("values", ours, record["result"], _RTOL, atol=_RTOL)


def _dist(record: Record) -> Iterator[Check]:
    yield Check("values", _distances(record["input"]), record["result"], _RTOL)


def _power(record: Record) -> Iterator[Check]:
    yield Check("values", _distances(record["input"]) ** record["operand"], record["result"], _RTOL)


def _round(record: Record) -> Iterator[Check]:
    ours = round(_distances(record["input"]), record["operand"])
    yield Check("values", ours, record["result"], _RTOL)


def _hclust(record: Record) -> Iterator[Check]:
    ours = hclust(_distances(record["input"]), record["method"], record["members"])
    return _tree_checks(ours, record["tree"])


def _hclust_points(record: Record) -> Iterator[Check]:
    source = record["input"]
    ours = hclust_points(_table(source), record["method"], source["metric"], source["p"])
    return _tree_checks(ours, record["tree"])


def _refusal(record: Record) -> Iterator[Check]:
    d = _distances(record["input"])
    try:
        hclust(d, record["method"])
    except InputError:
        answer = "an error"
    else:
        answer = "a tree"
    yield Check("answer", answer, "an error")


def _cutree(record: Record) -> Iterator[Check]:
    yield Check("clusters", cutree(_tree_of_r(record), record["k"], record["h"]), record["result"])


def _cophenetic(record: Record) -> Iterator[Check]:
    yield Check("values", cophenetic(_tree_of_r(record)), record["result"])


_CALLS = {
    "usarrests": ("datasets", _usarrests),
    "eurodist": ("datasets", _eurodist),
    "scale": ("scale", _scale),
    "dist": ("dist", _dist),
    "power": ("Dist arithmetic", _power),
    "round": ("Dist arithmetic", _round),
    "hclust": ("hclust", _hclust),
    "refusal": ("hclust", _refusal),
    "hclust_points": ("hclust_points", _hclust_points),
    "cutree": ("cutree", _cutree),
    "cophenetic": ("cophenetic", _cophenetic),
}
