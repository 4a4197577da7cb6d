"""Every cell of a file, read by pandas, before any meaning is given to rows and columns."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.core.arrays import Ints
from rbridge_dendro.errors import InputError
from rbridge_dendro.files import numbers
from rbridge_dendro.files.cells import read_cells, read_column
from rbridge_dendro.files.dialect import (
    Record,
    checked_separator,
    find_separator,
    records,
    with_plain_quotes,
)
from rbridge_dendro.files.numbers import EMPTY, TEXT, WHOLE, Kinds
from rbridge_dendro.files.source import (
    Source,
    as_utf8,
    is_workbook,
    name_of_source,
    option,
    read_bytes,
    sheet_as_csv,
)
from rbridge_dendro.files.text import unguarded

_FIRST_ROWS = 20
# In the `repr` of a cell, where spaces that do not break are escaped.
_THOUSANDS = re.compile(r"\d([ ,.']|\\xa0|\\u202f)\d{3}\b")


class Grid:
    """`values` and `kinds` have a row per row of the file, blank or not, padded to one width."""

    def __init__(self, data: bytes, sep: str, name: str) -> None:
        self.data, self.sep, self.name = data, sep, name
        self._records: list[Record] = []
        self._unread = records(data, sep)
        first_rows = islice(records(data, sep), _FIRST_ROWS)
        self.width = max(len(record.fields) for record in first_rows) or 1
        try:
            cells = read_cells(data, sep, self.width)
        except pd.errors.ParserError:  # A later row is longer, or a quote is never closed.
            self.width = int(self.lengths.max())
            try:
                cells = read_cells(data, sep, self.width)
            except pd.errors.ParserError:
                line = self.record(len(self.lengths) - 1).line
                raise InputError(f"a quote on line {line} is never closed") from None
        self.values, self.kinds = cells.values.T, cells.kinds.T
        self._first_column = cells.first_column

    @cached_property
    def filled_rows(self) -> Ints:
        return np.flatnonzero(self.kinds.any(axis=1))

    @cached_property
    def left(self) -> int:
        """The first column that holds anything."""
        return int(self.kinds.any(axis=0).argmax())

    @cached_property
    def lengths(self) -> Ints:
        """The number of fields in each row, empty ones included."""
        return np.array([len(record.fields) for record in records(self.data, self.sep)])

    def extents(self, rows: Any) -> Ints:
        """The number of fields in each of `rows`, up to the last that holds something."""
        return np.asarray(self.width - (self.kinds[rows, ::-1] != EMPTY).argmax(axis=-1))

    def record(self, row: int) -> Record:
        if row >= len(self._records) + _FIRST_ROWS:  # Wanted for a message only: not worth keeping.
            return next(islice(records(self.data, self.sep), row, None))
        self._records += islice(self._unread, max(0, row + 1 - len(self._records)))
        return self._records[row]

    def line_text(self, row: int) -> bytes:
        return next(islice(io.BytesIO(self.data), self.record(row).line - 1, None)).strip()

    def row_text(self, row: int) -> list[str]:
        """The cells of a row as names, padded to the full width."""
        fields = self.record(row).fields
        return [unguarded(field.strip()) for field in fields] + [""] * (self.width - len(fields))

    def column_text(self, column: int, rows: Ints) -> list[str]:
        """Some cells of a column, as they were typed."""
        if column == 0 and self._first_column is not None:
            texts = list(map(bytes.decode, self._first_column[rows].tolist()))
        else:
            texts = read_column(self.data, self.sep, self.width, column)[rows].tolist()
        return [unguarded(text) if "'" in text else text for text in map(str.strip, texts)]

    def describe(self, row: int, column: int, column_name: str | None = None) -> str:
        """How a message refers to a cell and what it holds."""
        where = column + 1 if not column_name else repr(column_name)
        text = self.row_text(row)[column]
        return f"line {self.record(row).line}, column {where} holds {text[:60]!r}"

    def require_numbers(
        self, rows: Ints, columns: Ints, names: list[str] | None, decimal: str | None
    ) -> None:
        """Name the first cell of a block that is no number, or whose decimal mark is in doubt."""
        kinds = block_of(self.kinds, rows, columns)

        def first(*wanted: int) -> str | None:
            found = np.logical_or.reduce([kinds == kind for kind in wanted])
            if not found.any():
                return None
            row, column = divmod(int(found.argmax()), len(columns))
            return self.describe(rows[row], columns[column], names[column] if names else None)

        if cell := first(TEXT):
            grouped = _THOUSANDS.search(cell.partition(" holds ")[2])
            fix = "remove the thousands separators" if grouped else "correct it, or write NA"
            raise InputError(f"{cell}, which is not a number; {fix}")
        marks = {
            ".": (numbers.POINT, numbers.POINT_GROUP),
            ",": (numbers.COMMA, numbers.COMMA_GROUP),
        }
        used = [mark for mark, (plain, group) in marks.items() if _has(kinds, plain, group)]
        if len(used) > 1:
            raise InputError(
                f"{first(*marks['.'])} but {first(*marks[','])}; "
                "use one decimal mark, and no thousands separators"
            )
        for mark in used:
            if decimal not in (None, mark):
                raise InputError(f"{first(*marks[mark])}, but the decimal mark is {decimal!r}")
            usual = "," if self.sep == ";" else "."
            if mark not in (decimal, usual) and not _has(kinds, marks[mark][0]):
                raise InputError(
                    f"{first(*marks[mark])}, in which {mark!r} could mark decimals or thousands; "
                    f"give {option('decimal')}, or remove the thousands separators"
                )


def _has(kinds: Kinds, *wanted: int) -> bool:
    return any((kinds == kind).any() for kind in wanted)


def block_of(cells: Any, rows: Ints, columns: Any) -> Any:
    """Some rows and columns of `values` or `kinds`. Rows with no gaps are much quicker to take."""
    unbroken = len(rows) and (np.diff(rows) == 1).all()
    return cells.T[:, slice(rows[0], rows[-1] + 1) if unbroken else rows][columns].T


def is_number(kinds: Kinds) -> Any:
    return kinds >= WHOLE


@contextmanager
def open_grid(
    source: Source,
    *,
    sep: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    skip: int = 0,
) -> Iterator[Grid]:
    """Read the cells of `source`. Errors within the block get its name put in front."""
    data, name = read_bytes(source), name_of_source(source)
    try:
        if is_workbook(data):
            data, sep = sheet_as_csv(data, sheet), ","
        elif sheet is not None:
            raise InputError(f"{option('sheet')} applies only to an .xlsx workbook")
        else:
            data = as_utf8(data, None if isinstance(source, io.TextIOBase) else encoding)
        if skip > 0:  # Blanked, so that line numbers stay true.
            data = b"\n" * min(skip, len(data)) + b"".join(data.split(b"\n", skip)[skip:])
        if not re.search(rb'[^\s,;"]', data):
            raise InputError("there is no data in it")
        sep = find_separator(data) if sep is None else checked_separator(sep)
        yield Grid(with_plain_quotes(data, sep), sep, name)
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None
