"""Labels from the original `modecluster` program."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from rbridge_dendro.mode.cluster import mode_cluster
from rbridge_dendro.parity.cases import Case, Check


def cases(folder: Path) -> Iterator[Case]:
    records = [json.loads(line) for line in (folder / "cases.jsonl").read_bytes().splitlines()]
    points = {record["name"]: record["points"] for record in records if record["kind"] == "data"}
    for record in records:
        if record["kind"] == "case":
            name = "{data}, {merge}, radius {radius}, threshold {threshold}".format(**record)
            yield Case("mode_cluster", name, partial(_labels, points[record["data"]], record))


def _labels(points: Any, record: dict[str, Any]) -> Iterator[Check]:
    radius, threshold, merge = record["radius"], record["threshold"], record["merge"]
    found = mode_cluster(points, radius, threshold, merge=merge, strict=True)
    yield Check("labels", found.labels, record["labels"])
