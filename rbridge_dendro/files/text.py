"""Writing CSV in which numbers keep their bits and a spreadsheet takes no label for a formula."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.core.condensed import row_bases
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.files.numbers import format_numbers
from rbridge_dendro.runtime.memory import require_memory
from rbridge_dendro.runtime.progress import progress

_FORMULA = re.compile(r"'*\s*(?![-+][\d.]+$)[-+=@].", re.DOTALL)
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n|]')
_CELLS_PER_CHUNK = 2**17
_NUMBER_BYTES = 24


def guarded(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    """The inverse of `guarded`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def csv_chunks(frame: pd.DataFrame, *, header: bool = True, sep: str = ",") -> Iterator[str]:
    """The columns of `frame`, without its index, as pieces of CSV text."""
    if header:
        yield sep.join(_fields(frame.columns)) + "\n"
    columns = [np.asarray(column) for _, column in frame.items()]
    floats = [number for number, column in enumerate(columns) if column.dtype.kind == "f"]
    block = frame.iloc[:, floats].to_numpy(np.float64)
    step = max(1, _CELLS_PER_CHUNK // len(columns))
    with progress("write", len(frame)) as report:
        for start in range(0, len(frame), step):
            rows = slice(start, start + step)
            texts = format_numbers(block[rows].ravel()) if floats else []
            done = {number: texts[i :: len(floats)] for i, number in enumerate(floats)}
            cells = [done.get(number) or _fields(c[rows]) for number, c in enumerate(columns)]
            yield "\n".join(map(sep.join, zip(*cells, strict=True))) + "\n"
            report(min(start + step, len(frame)))


def square_chunks(d: Dist, names: pd.Index) -> Iterator[str]:
    """The full square of distances as CSV. Each is formatted once, though it is written twice."""
    require_memory(_NUMBER_BYTES * len(d), f"writing the distances among {d.size:,} objects")
    labels, bases = list(_fields(names)), row_bases(d.size)
    texts = np.empty(len(d), f"S{_NUMBER_BYTES}")
    yield ",".join(["", *labels]) + "\n"
    with progress("write", d.size) as report:
        for row, label in enumerate(labels):
            own = slice(bases[row] + row + 1, bases[row] + d.size)
            texts[own] = after = format_numbers(d.values[own])
            before = b",".join([*texts[bases[:row] + row].tolist(), b"0"]).decode()
            yield ",".join([label, before, *after]) + "\n"
            report(row + 1)


def _fields(values: Any) -> Iterable[str]:
    if values.dtype.kind in "iu":
        return map(str, values.tolist())
    texts = ("NA" if pd.isna(value) is True else guarded(str(value)) for value in values)
    return ['"' + t.replace('"', '""') + '"' if _NEEDS_QUOTES.search(t) else t for t in texts]
