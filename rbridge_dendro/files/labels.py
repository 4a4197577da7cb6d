"""Telling the columns that identify rows from those that measure them."""

import re
from collections.abc import Container

import numpy as np

from rbridge_dendro.core.arrays import Bools, Floats, Ints
from rbridge_dendro.errors import InputError
from rbridge_dendro.files.grid import Grid
from rbridge_dendro.files.layout import ID_NAME, SAMPLE_ROWS, UNIT_NAME, text_columns
from rbridge_dendro.files.numbers import CODE, POINT, TEXT, WHOLE
from rbridge_dendro.files.source import option

# Such as 12%, $5, <0.1 or 1 234, but not a date.
DRESSED_NUMBER = re.compile(
    r"[-+\u2212(<>≤≥~]?[$€£]?\s?-?\d+([.,'\s]\d{3}|,\d\d)*([.,]\d*)?\s?[%$€£*]?\)?"
)
_STAND_IN = re.compile(r"[-\u2013\u2014.?*]+|#.*[!?]|[TF]|(?i:n[./]?[ad]\.?|null|none|yes|no)")
_FEWEST_COUNTED = 5


def find_labels(
    grid: Grid, body: Ints, names: dict[int, str], header: bool, free: Container[int]
) -> int | None:
    """The column that holds the labels, among those that the user has left `free`."""
    first = next(iter(names))
    textual = [c for c in np.flatnonzero(text_columns(grid, body)).tolist() if c in free]
    wordy = first in textual or len(textual) == 1
    named = textual[0] if wordy and not _stands_for_numbers(grid, body, textual[0]) else None
    if first not in free or len(names) == 1:
        return named
    if header and names[first] == "":
        # R and pandas number the rows even where a column names them.
        numbered = named is not None and (grid.kinds[body, first] == WHOLE).all()
        return named if named and numbered and _is_distinct(grid, body, named) else first
    if first not in textual:
        kinds = grid.kinds[body, first]
        coded = (kinds == CODE).any() and not (kinds >= POINT).any()
        marked = ID_NAME.fullmatch(names[first]) or _only_it_is_quoted(grid, body[0])
        identifies = coded or (marked and np.isin(kinds, (WHOLE, TEXT)).all())
        if identifies and _is_distinct(grid, body, first):
            return first
    return named


def require_row_names(grid: Grid, header: int, body: Ints) -> None:
    """Under a header that is one field short, bare numbers may be no row names but data."""
    if text_columns(grid, body)[0] or grid.line_text(body[0]).startswith(b'"'):
        return
    plausible = not (grid.kinds[body, 0] >= POINT).any() and _is_distinct(grid, body, 0)
    if len(grid.record(header).fields) == 1:
        plausible &= grid.sep != "," and bool((np.diff(grid.values[body, 0]) > 0).all())
    if not plausible:
        line = grid.record(header).line
        raise InputError(
            f"line {line} is one field shorter than the rows; if column 1 holds labels, give "
            f"--labels 1 (labels=1 in Python); if that line is a title, --skip {line}"
            + "; if the commas mark decimals, --sep ';'"
            * (grid.sep == ",")
        )


def has_codes(grid: Grid, body: Ints, columns: list[int]) -> Bools:
    """Which columns are whole numbers, some of them written like 007."""
    kinds = grid.kinds[body[:SAMPLE_ROWS]][:, columns]
    return np.asarray(np.isin(kinds, (WHOLE, CODE)).all(axis=0) & (kinds == CODE).any(axis=0))


def refuse_identifiers(
    values: Floats, names: list[str], labelled: bool, coded: Bools | bool = False
) -> None:
    """Numbers that only identify the rows would swamp the distances."""
    sample, coded = values[:SAMPLE_ROWS], np.broadcast_to(coded, len(names))
    for position in np.flatnonzero((sample == np.floor(sample)).all(axis=0)):
        name, column = names[position], sample[:, position]
        # A single letter names a coordinate, but for the X that R gives to old row names.
        wordy = len(name) > 1 or name == "#" or (name == "X" and labelled)
        unit = UNIT_NAME.fullmatch(name) and len(np.unique(column)) == len(column)
        if (wordy and _counts(column)) or unit or coded[position] or ID_NAME.fullmatch(name):
            raise _identifier(repr(name), labelled)


def refuse_row_numbers(values: Floats) -> None:
    """With no header, a first column that counts the rows, beside others that are not on a line."""
    sample = values[:SAMPLE_ROWS]
    if _counts(sample[:, 0]) and not np.allclose(np.diff(sample, 2, axis=0), 0):
        raise _identifier("1", labelled=False)


def _counts(column: Floats) -> bool:
    starts = len(column) >= _FEWEST_COUNTED and column[0] in (0, 1)
    return starts and bool((column[1:] == column[:-1] + 1).all())


def _identifier(column: str, labelled: bool) -> InputError:
    as_data = option("columns") if labelled else "--labels none (labels=False in Python)"
    return InputError(
        f"column {column} seems to identify the rows, not to measure them; give it to "
        f"{option('drop')} or --labels, or keep it as data with {as_data}"
    )


def _stands_for_numbers(grid: Grid, body: Ints, column: int) -> bool:
    """A column with words such as n/a or 12% has a mistake to report, and holds no labels."""
    kinds = grid.kinds[body[:SAMPLE_ROWS], column]
    rows = body[:SAMPLE_ROWS][kinds == TEXT]
    if 0 < len(rows) <= np.count_nonzero(kinds >= POINT):
        return True
    words = (grid.row_text(row)[column] for row in rows[:20])
    return len(rows) > 0 and all(
        DRESSED_NUMBER.fullmatch(word) or _STAND_IN.fullmatch(word) for word in words
    )


def _is_distinct(grid: Grid, body: Ints, column: int) -> bool:
    return len(set(grid.column_text(column, body))) == len(body)


def _only_it_is_quoted(grid: Grid, row: int) -> bool:
    """Whether the first cell alone has quotes, which R puts around text and never a number."""
    line = grid.line_text(row)
    return line.startswith(b'"') and line.count(b'"') == 2
