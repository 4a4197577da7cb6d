"""The one reader of tables, for observations and for distances."""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rbridge_dendro.core.arrays import Ints
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.errors import InputError
from rbridge_dendro.files import layout
from rbridge_dendro.files.dialect import SPACES
from rbridge_dendro.files.grid import Grid, block_of, open_grid
from rbridge_dendro.files.labels import (
    DRESSED_NUMBER,
    find_labels,
    has_codes,
    refuse_identifiers,
    refuse_row_numbers,
    require_row_names,
)
from rbridge_dendro.files.matrix import dist_in, find_matrix
from rbridge_dendro.files.numbers import TEXT
from rbridge_dendro.files.source import Source, counted, option
from rbridge_dendro.files.totals import refuse_total_column, refuse_total_row

Column = str | int

_log = logging.getLogger(__name__)


def read_table(
    source: Source,
    *,
    header: bool | None = None,
    labels: Column | None = None,
    columns: Sequence[Column] | None = None,
    drop: Sequence[Column] | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    skip: int = 0,
) -> pd.DataFrame:
    """Read observations from delimited text or .xlsx: floats with R's bits, labels as the index.

    `source` is a path, an open file, or "-" for standard input. What is left at None is worked
    out from the file, and where that cannot be done the error names the option to give.
    `labels` is a column, or False for none. `columns` keeps only some, and `drop` leaves some out.
    A column is given by its name, or by its number counted from 1. Columns without a header are
    named V1, V2, ... as in R. What was read is logged at the level INFO.
    """
    with open_grid(source, sep=sep, encoding=encoding, sheet=sheet, skip=skip) as grid:
        return table_in(grid, header, labels, columns, drop, decimal)


def read_dist(
    source: Source,
    *,
    header: bool | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    skip: int = 0,
) -> Dist:
    """Read distances: a full square, or either triangle with or without its diagonal.

    The labels may stand in the header, in the first column, or in both. The options are those of
    `read_table`.
    """
    with open_grid(source, sep=sep, encoding=encoding, sheet=sheet, skip=skip) as grid:
        return dist_in(grid, find_matrix(grid, header), decimal)


def table_in(
    grid: Grid,
    header: bool | None = None,
    labels: Column | None = None,
    columns: Sequence[Column] | None = None,
    drop: Sequence[Column] | None = None,
    decimal: str | None = None,
) -> pd.DataFrame:
    n_title = layout.count_title_rows(grid)
    rows = grid.filled_rows[n_title:]
    if header is None:
        header = layout.is_header(grid, rows[0], rows[1:])
    body = rows[1:] if header else rows
    if len(body) == 0:
        raise InputError("there is a header but no rows of numbers")
    names = _column_names(grid, rows[0] if header else None, body)

    wanted = [layout.find_column(column, names, "columns") for column in _listed(columns)]
    dropped = {layout.find_column(column, names, "drop") for column in _listed(drop)}
    label_column = None
    if labels is None:
        free = names.keys() - dropped - set(wanted)
        label_column = find_labels(grid, body, names, header, free)
        if header and label_column == 0 and layout.is_one_short(grid, rows[0], body):
            require_row_names(grid, rows[0], body)
    elif labels is not False:
        label_column = layout.find_column(labels, names, "labels")
    first = next(iter(names))
    row_names = header and not names[first] and label_column not in (None, first) and not wanted
    if row_names:
        dropped.add(first)
    kept = [c for c in wanted or names if c != label_column and c not in dropped]
    if not kept:
        raise InputError(f"there is no column of numbers; is {option('sep')} needed?")

    numbering = {column: number for number, column in enumerate(names, 1)}
    titles = [names[column] or f"V{numbering[column]}" for column in kept]
    _refuse_text_columns(grid, body, kept, titles)
    grid.require_numbers(body, np.array(kept), titles if header else None, decimal)
    values = block_of(grid.values, body, kept)
    table = pd.DataFrame(values, columns=titles, copy=False)
    if len(kept) > 1 and labels is not False and not wanted:
        if header:
            headings, coded = [names[column] for column in kept], has_codes(grid, body, kept)
            refuse_identifiers(values, headings, label_column is not None, coded)
        elif label_column is None and kept[0] == first:
            refuse_row_numbers(values)
    told = "no labels"
    if label_column is not None:
        table.index = pd.Index(grid.column_text(label_column, body))
        told = f"labels from column {numbering[label_column]}"
        told += f" ({names[label_column]})" if names[label_column] else ""
        told += " in place of the row names" if row_names else ""
    refuse_total_row(grid, body, table)
    if not wanted:
        refuse_total_column(table)
    if missing := int(np.isnan(values).sum()):
        told += f", {counted(missing, 'missing value')}"
    told += "" if header else ", no header"
    told += f", after {counted(n_title, 'title line')}" if n_title else ""
    size = f"{counted(len(body), 'row')} and {counted(len(kept), 'column')}"
    _log.info("%s: read %s, %s", grid.name, size, told)
    return table


def _listed(columns: Sequence[Column] | None) -> Sequence[Column]:
    return [columns] if isinstance(columns, str | int) else () if columns is None else columns


def _column_names(grid: Grid, header: int | None, body: Ints) -> dict[int, str]:
    """The name, which may be empty, of each column that has a name or a value."""
    used = np.asarray(grid.kinds[body[0] :].any(axis=0))
    if header is None:
        names = [""] * grid.width
        width = int(np.bincount(grid.extents(body[:1000])).argmax())
        if grid.sep != SPACES:
            width = max(width, min(len(grid.record(body[0]).fields), used.nonzero()[0][-1] + 1))
    else:
        short = layout.is_one_short(grid, header, body)
        names = ([""] * short + grid.row_text(header))[: grid.width]
        width = len(grid.record(header).fields) + short
        while width > 1 and not names[width - 1] and not used[width - 1]:
            width -= 1
    layout.require_even_rows(grid, body, width)
    return {column: names[column] for column in range(width) if names[column] or used[column]}


def _refuse_text_columns(grid: Grid, body: Ints, kept: list[int], titles: list[str]) -> None:
    textual = layout.text_columns(grid, body)[kept]
    if textual.any():
        position = int(textual.argmax())
        row = body[(grid.kinds[body, kept[position]] == TEXT).argmax()]
        if DRESSED_NUMBER.fullmatch(grid.row_text(row)[kept[position]]):
            return  # Meant as numbers, for which `require_numbers` has better advice.
        raise InputError(
            f"{grid.describe(row, kept[position], titles[position])}, which is not a number; "
            f"leave the column out with {option('drop')}, or use it with {option('labels')}"
        )
