"""Results on standard output or in a file, and messages on standard error."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import click
import numpy as np
import pandas as pd

from rbridge_dendro.errors import InputError
from rbridge_dendro.files.objects import write_text
from rbridge_dendro.files.text import csv_chunks

_ROWS_PER_CHUNK = 2**15


def say(message: str) -> None:
    click.echo(message, err=True)


def check_outputs(outputs: Iterable[str | None], inputs: Iterable[str | None]) -> None:
    """Before any work: each output can be written, and is no input and no other output."""
    sources = [_status(source) for source in inputs if source is not None]
    seen = set()
    for output in (output for output in outputs if output not in (None, "-")):
        path = Path(os.path.realpath(output or "."))
        if path.is_symlink():
            raise InputError(f"cannot write {output}: its links form a loop")
        if path.is_dir() or not path.parent.is_dir():
            cause = "it is a folder" if path.is_dir() else "its folder does not exist"
            raise InputError(f"cannot write {output}: {cause}")
        if path.is_file() and any(s and os.path.samestat(s, path.stat()) for s in sources):
            raise InputError(f"{output} is the input; write to another file")
        if path in seen:
            raise InputError(f"{output} is given for two outputs")
        seen.add(path)


def _status(source: str) -> os.stat_result | None:
    try:
        return os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
    except OSError:  # A built-in name, or a fault that reading will report.
        return None


def print_table(
    table: pd.DataFrame, as_json: bool = False, path: str | None = None, **csv_options: Any
) -> None:
    """Print the columns as CSV, or as a JSON list with an object per row; or write to `path`."""
    pieces = _json_chunks(table) if as_json else csv_chunks(table, **csv_options)
    if path is None or path == "-":
        sys.stdout.writelines(pieces)
    else:
        write_text(pieces, path)


def _json_chunks(table: pd.DataFrame) -> Iterator[str]:
    names = [str(name) for name in table.columns]
    yield "["
    for start in range(0, len(table), _ROWS_PER_CHUNK):
        part = table.iloc[start : start + _ROWS_PER_CHUNK]
        columns = [_json_values(column) for _, column in part.items()]
        rows = [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
        yield ", " * (start > 0) + json.dumps(rows, ensure_ascii=False, default=str)[1:-1]
    yield "]\n"


def _json_values(column: pd.Series) -> list[Any]:
    """JSON has no NaN or infinity."""
    known = np.isfinite(column) if column.dtype.kind == "f" else column.notna()
    return column.astype(object).where(known, None).tolist()
