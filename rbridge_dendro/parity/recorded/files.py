"""Files that R wrote, and the numbers that R reads from them."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from rbridge_dendro.files.table import read_dist, read_table
from rbridge_dendro.parity.cases import Case, Check


def cases(folder: Path) -> Iterator[Case]:
    for record in json.loads((folder / "cases.json").read_bytes()):
        yield Case(record["reader"], record["file"], partial(_read, folder, record))


def _read(folder: Path, record: dict[str, Any]) -> Iterator[Check]:
    if record["reader"] == "read_dist":
        d = read_dist(folder / record["file"])
        values, labels = d.values, d.labels
    else:
        table = read_table(folder / record["file"])
        values, labels = table.to_numpy().ravel("F"), table.index
    expected = [np.nan if text == "NA" else float(text) for text in record["values"]]
    yield Check("values", values, expected)
    if record["labels"] is not None:
        yield Check("labels", labels, record["labels"])
