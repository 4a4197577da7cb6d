"""Getting the text of a table: from a path, standard input, an open file or a workbook."""

import codecs
import csv
import gzip
import io
import os
import re
import sys
import warnings
import zlib
from pathlib import Path
from typing import IO, Any

from rbridge_dendro.errors import InputError, InputTypeError

Source = str | os.PathLike[str] | IO[bytes] | IO[str]

_ZIP, _GZIP, _OLD_EXCEL = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"


def option(name: str) -> str:
    """How a message names an option of the reader, to users of the command and of the library."""
    return f"--{name} ({name}= in Python)"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def name_of_source(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else os.fspath(source)
    return str(getattr(source, "name", "the file"))


def read_bytes(source: Source) -> bytes:
    """All that `source` holds, unpacked if it is gzipped. "-" is standard input."""
    try:
        if isinstance(source, str | os.PathLike):
            data = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
        elif hasattr(source, "read"):
            content = source.read()
            data = content.encode() if isinstance(content, str) else content
        else:
            raise InputTypeError(f"source must be a path or a file, not {type(source).__name__}")
        return gzip.decompress(data) if data.startswith(_GZIP) else data
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {name_of_source(source)}: {cause}") from error


def is_workbook(data: bytes) -> bool:
    return data.startswith(_ZIP)


def as_utf8(data: bytes, encoding: str | None) -> bytes:
    """The text in UTF-8, with no byte-order mark and plain line ends."""
    if data.startswith(_OLD_EXCEL):
        raise InputError("this is an old or encrypted Excel file; save it as .xlsx or CSV")
    try:
        if encoding or not (data.isascii() or b"\0" in data):
            data = data.decode(encoding or "utf-8").encode()
    except LookupError:
        raise InputError(f"the encoding {encoding!r} is unknown") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"line {line} is not {encoding or 'UTF-8'} text; name the file's encoding, "
            f"such as cp1252 or utf-16, with {option('encoding')}"
        ) from None
    if b"\0" in data:
        raise InputError(f"this is not a text file; if it is UTF-16, give {option('encoding')}")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.removeprefix(codecs.BOM_UTF8)


def sheet_as_csv(data: bytes, sheet: str | None) -> bytes:
    """One sheet of an .xlsx workbook. A formula gives the value that was saved with it."""
    sheets = _filled_sheets(data, sheet)
    if len(sheets) > 1:  # A sheet of notes is no candidate.
        sheets = {title: rows for title, rows in sheets.items() if _has_numbers(rows)} or sheets
    if len(sheets) > 1:
        names = ", ".join(map(repr, sheets))
        raise InputError(f"the sheets {names} all hold data; choose one with {option('sheet')}")
    rows = next(iter(sheets.values()), [])
    width = max(map(len, rows), default=0)
    text = io.StringIO()
    csv.writer(text).writerows([*row, *[None] * (width - len(row))] for row in rows)
    return as_utf8(text.getvalue().encode(), None)


def _has_numbers(rows: list[Any]) -> bool:
    return any(re.fullmatch(r"[-+\d.,eE]*\d", str(cell)) for row in rows for cell in row)


def _filled_sheets(data: bytes, wanted: str | None) -> dict[str, list[Any]]:
    # pandas' `read_excel` would turn an error such as #DIV/0! into a missing value.
    from openpyxl import load_workbook

    sheets = {}
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles, which play no part.
            book: Any = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in book.worksheets:
                if sheet.title == wanted or (wanted is None and sheet.sheet_state == "visible"):
                    sheet.reset_dimensions()  # Some programs record them wrongly.
                    sheets[sheet.title] = _sheet_values(data, sheet)
    except Exception as error:  # A damaged workbook can fail in the zip, XML or cell layer.
        raise InputError(f"this is not a readable .xlsx workbook: {error}") from error
    if wanted is not None and wanted not in sheets:
        raise InputError(f"there is no sheet {wanted!r}; choose from {', '.join(book.sheetnames)}")
    return {
        title: rows
        for title, rows in sheets.items()
        if any(cell is not None for row in rows for cell in row)
    }


def _sheet_values(data: bytes, sheet: Any) -> list[list[Any]]:
    """A formula that was saved without a value stays as it was typed, and so is not missing."""
    from openpyxl import load_workbook

    rows, blanks = [], []
    for row in sheet.rows:
        rows.append([cell.value for cell in row])
        blanks += [c for c in row if c.value is None and c.data_type == "n" and hasattr(c, "row")]
    if blanks:
        typed: Any = load_workbook(io.BytesIO(data), read_only=True)[sheet.title]
        typed.reset_dimensions()
        formulas = list(typed.values)
        for cell in blanks:
            rows[cell.row - 1][cell.column - 1] = formulas[cell.row - 1][cell.column - 1]
    return rows
