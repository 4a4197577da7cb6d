"""Finding the title and the header of a table of observations."""

import re
from typing import Any

import numpy as np

from rbridge_dendro.core.arrays import Bools, Floats, Ints
from rbridge_dendro.errors import InputError
from rbridge_dendro.files.dialect import SPACES
from rbridge_dendro.files.grid import Grid, is_number
from rbridge_dendro.files.numbers import CODE, EMPTY, POINT, TEXT, WHOLE
from rbridge_dendro.files.source import counted, option

SAMPLE_ROWS = 1000
_YEARS = range(1800, 2101)
_FEWEST_IN_A_SERIES = 6
ID_NAME = re.compile(r"(?i:(.*[ _.])?id|index|row ?names?|labels?|Unnamed: 0)|.*[a-z]I[Dd]")
# What people call the things in the rows.
UNIT_NAME = re.compile(
    r"(?i)name|sample|subject|patient|participant|case|gene|site|station|species|item|code|"
    r"country|state|region|city"
)


def count_title_rows(grid: Grid) -> int:
    """How many of the filled rows come before the table: words that have not its shape."""
    rows = grid.filled_rows[:SAMPLE_ROWS]
    extents = grid.extents(rows)
    width = int(np.quantile(extents[len(rows) // 3 :], 0.5, method="higher"))

    def wordy(position: int) -> bool:
        kinds = grid.kinds[rows[position]]
        return bool((kinds == TEXT).any() and not is_number(kinds[1:]).any())

    for position, row in enumerate(rows[:-1]):
        kinds = grid.kinds[row]
        kinds = kinds[kinds != EMPTY]
        words, above_header = np.count_nonzero(kinds == TEXT), wordy(position + 1)
        if not words or 2 * words < len(kinds) - 1:
            return position
        comment = grid.line_text(row).startswith(b"#")
        set_apart = rows[position + 1] > row + 1 and wordy(position)
        short = extents[position] < width or len(kinds) == 1 < width
        if above_header and (comment or set_apart or short):
            continue
        longest = grid.width if grid.sep != SPACES and not above_header else width
        fits = width - 1 <= extents[position] <= longest and (len(kinds) > 1 or width <= 2)
        like_data = words == 1 and len(kinds) > 1 and not comment
        if like_data or (fits and not (comment and grid.sep == SPACES)):
            return position
    return len(rows) - 1 if len(rows) < SAMPLE_ROWS else 0


def text_columns(grid: Grid, rows: Ints) -> Bools:
    """Which columns hold at least as many words as numbers."""
    kinds = grid.kinds[rows[:: max(1, len(rows) // SAMPLE_ROWS)]]
    words, codes = (kinds == TEXT).sum(axis=0), (kinds == CODE).sum(axis=0)
    return np.asarray((words > 0) & (words + 2 * codes >= is_number(kinds).sum(axis=0)))


def is_header(grid: Grid, row: int, body: Ints) -> bool:
    """Whether `row` names the columns of `body`. It is an error if that cannot be told."""
    if len(body) == 0:
        return not is_number(grid.kinds[row]).any()
    textual = text_columns(grid, body)
    kinds = grid.kinds[row, ~textual]
    words, numerals = np.count_nonzero(kinds == TEXT), np.count_nonzero(is_number(kinds))
    if not numerals:
        return bool(words or textual.all())
    if _only_it_is_quoted(grid, row, body[0]):
        return True
    values = grid.values[row, ~textual][is_number(kinds)]
    whole = not (kinds >= POINT).any()
    rising = whole and bool((values[1:] > values[:-1]).all())
    corner = grid.kinds[row, 0] == EMPTY and grid.kinds[body, 0].all()
    if (corner and (textual[0] or rising)) or (whole and words > numerals):
        return True
    if textual[0] and TEXT not in grid.kinds[row] and is_one_short(grid, row, body):
        return True
    if words:
        cell = grid.describe(row, int(np.argmax((grid.kinds[row] == TEXT) & ~textual)))
        doubt = f"{cell} among numbers; correct it, or if that line is the header"
    elif _could_be_names(grid, row, body[:SAMPLE_ROWS], ~textual):
        doubt = f"line {grid.record(row).line} could be data or a header of numbers; to say which"
    else:
        return False
    raise InputError(f"{doubt}, give --header or --no-header (header= in Python)")


def _only_it_is_quoted(grid: Grid, row: int, next_row: int) -> bool:
    """R quotes the names of columns, and never a number."""
    quotes, next_quotes = (grid.line_text(r).count(b'"') for r in (row, next_row))
    all_quoted = quotes >= 2 * len(grid.record(row).fields)
    return all_quoted and bool(next_quotes < 2 * grid.extents(next_row))


def _could_be_names(grid: Grid, row: int, body: Ints, columns: Bools) -> bool:
    """Whether the numbers in `row` stand out from those below, as years or wavelengths would."""
    first, kinds = grid.row_text(row)[grid.left], grid.kinds[body]
    if ID_NAME.fullmatch(first) or UNIT_NAME.fullmatch(first):
        return True
    if not first and (kinds[:, grid.left] == WHOLE).all():  # The corner above pandas' index.
        return len(np.unique(grid.values[body, grid.left])) == len(body)
    columns = columns & is_number(grid.kinds[row])
    values, below = grid.values[row, columns], grid.values[body][:, columns]
    if len(np.unique(values)) < len(values):
        return False
    if len(values) >= _FEWEST_IN_A_SERIES and _is_series(values):
        return bool(_is_series(below).mean() < 0.5 or np.abs(values).min() > np.abs(below).max())
    if (grid.kinds[row] >= POINT).any():
        return False
    if np.isin(values, _YEARS).all():
        return bool(((below >= _YEARS.start) & (below < _YEARS.stop)).mean() < 0.5)
    if grid.sep == SPACES and is_number(grid.kinds[row, grid.left]):  # A plain list of points.
        return False
    fractions = (kinds[:, columns] >= POINT).mean()
    # pandas and MATLAB count the columns off.
    counted = values[0] in (0, 1) and (values == values[0] + np.arange(len(values))).all()
    if counted and (fractions > 0.5 or (values[0] == 0 and len(values) > 1)):
        return True
    return bool(len(values) > 2 and fractions > 0.85)


def _is_series(values: Floats) -> Any:
    """Whether each row only rises or only falls."""
    earlier, later = values[..., :-1], values[..., 1:]
    return (later > earlier).all(axis=-1) | (later < earlier).all(axis=-1)


def is_one_short(grid: Grid, header: int, body: Ints) -> bool:
    """Whether the header leaves out the column of labels, as R's `write.table` does."""
    if len(body) == 0 or grid.kinds[header, 0] == EMPTY:
        return False
    length = len(grid.record(header).fields)
    longer = np.mean([len(grid.record(row).fields) > length for row in body[:3]]) > 0.5
    return bool(longer and grid.extents(body[:SAMPLE_ROWS]).max() > length)


def require_even_rows(grid: Grid, rows: Ints, width: int) -> None:
    """Name the first row that has more than `width` cells, or that stops before them."""
    uneven = np.asarray(grid.kinds[:, width:].any(axis=1))[rows]
    open_ended = grid.kinds[rows, width - 1] == EMPTY
    if open_ended.any():
        uneven |= open_ended & (grid.lengths[rows] < width)
    if uneven.any():
        line, fields = grid.record(rows[uneven.argmax()])
        count = counted(len(fields), "field")
        fix = "write NA for a missing value, and put quotes around a cell that holds the separator"
        raise InputError(f"line {line} has {count}, but the table has {width}; {fix}")


def find_column(wanted: str | int, names: dict[int, str], argument: str) -> int:
    """The column with that name, or else with that number, counted from 1."""
    named = [column for column, name in names.items() if name == wanted]
    if len(named) > 1:
        raise InputError(f"several columns are named {wanted!r}; give {option(argument)} a number")
    if named:
        return named[0]
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return list(names)[int(wanted) - 1]
    known = [name or str(number) for number, name in enumerate(names.values(), 1)]
    listed = ", ".join(known[:20]) + ", ..." * (len(known) > 20)
    raise InputError(f"there is no column {wanted!r} for {option(argument)}; there are {listed}")
