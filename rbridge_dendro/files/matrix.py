"""Finding a matrix of distances in a file: a square, or one triangle however it is laid out."""

import logging
import re
from typing import NamedTuple

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.distance.as_dist import as_dist
from rbridge_dendro.errors import InputError
from rbridge_dendro.files.grid import Grid, is_number
from rbridge_dendro.files.numbers import EMPTY, TEXT

_log = logging.getLogger(__name__)


class Matrix(NamedTuple):
    """A square of numbers, and the rows and columns of the file that it came from."""

    square: Floats
    labels: list[str] | None
    form: str
    rows: Ints
    columns: Ints
    named_alike: bool  # The header repeats the row labels.


def dist_in(grid: Grid, matrix: Matrix, decimal: str | None) -> Dist:
    grid.require_numbers(matrix.rows, matrix.columns, None, decimal)
    if matrix.form == "a square" and len(matrix.columns) < len(matrix.rows):
        line = grid.record(matrix.rows[-1]).line
        raise InputError(
            f"with line {line} the distances have more rows than columns; "
            "delete it if it is a note or a total"
        )
    try:
        d = as_dist(matrix.square, matrix.labels)
    except InputError as error:
        raise InputError(re.sub("^m ", "the matrix ", str(error))) from None
    labels = "no labels" if matrix.labels is None else "labels from "
    if matrix.labels is not None:
        labels += "column 1" if matrix.columns[0] > grid.left else "the header"
    size = f"{d.size} rows and {d.size} columns"
    held = "similarities" if (matrix.square.diagonal() > 0).all() else "distances"
    _log.info("%s: read %s of %s (%s), %s", grid.name, size, held, matrix.form, labels)
    return d


def find_matrix(grid: Grid, header: bool | None) -> Matrix:
    rows, left = _without_title(grid), grid.left
    if header is None:
        header = len(rows) > 1 and _is_header(grid, rows)
    names = [name for name in grid.row_text(rows[0]) if name] if header else []
    body = rows[1:] if header else rows
    if len(body) == 0:
        raise InputError("there is a header but no distances")
    firsts = grid.column_text(left, body)
    labelled = 2 * np.count_nonzero(grid.kinds[body, left] == TEXT) >= len(body) or (
        header and (grid.kinds[rows[0], left] == EMPTY or _repeats(names, firsts))
    )
    columns = np.arange(left + labelled, int(grid.extents(body).max()))
    size = len(body)
    if not max(1, size - 1) <= len(columns) <= size + 1:
        raise InputError(
            f"{size} rows and {len(columns)} columns are no square or triangle of distances"
        )
    block = np.full((size, max(size, len(columns))), np.nan)
    block[:, : len(columns)] = grid.values[body, columns[0] : columns[-1] + 1]
    _align_upper_triangle(block, grid.extents(body) - columns[0])
    if block.shape[1] > size:  # An upper triangle without its last row, which is empty.
        if not np.isnan(block[:, 0]).all():
            raise InputError(f"{size} rows and {size + 1} columns are no square of distances")
        block = block[:, 1:]
    row_names = firsts if labelled else None
    alike = labelled and sorted(names[-size:]) == sorted(firsts)
    if alike and names[-size:] != firsts:
        place = {name: position for position, name in enumerate(names[-size:])}
        if len(place) < size or np.isnan(block).sum() > size:
            raise InputError("the header lists the labels in another order than the rows do")
        block = block[:, [place[name] for name in firsts]]
    form = form_of(block)
    shifted = labelled and size > 1 and (names[1:] == firsts[:-1] or names[:-1] == firsts[1:])
    shifted = shifted and not np.isnan(block.diagonal()).any()
    if form != "a square" and not alike and (shifted or _lacks_diagonal(block)):
        lower = form == "the lower triangle"
        block = np.pad(
            block, ((1, 0), (0, 1)) if lower else ((0, 1), (1, 0)), constant_values=np.nan
        )
        row_names = _with_missing_name(row_names, names, lower)
    labels = row_names or names[-len(block) :] or None
    if labels and len(labels) != len(block):
        raise InputError(f"the header has {len(labels)} names for {len(block)} objects")
    return Matrix(block, labels, form, body, columns, alike)


def _without_title(grid: Grid) -> Ints:
    """Leave out lines of words above the header, and PHYLIP's count of the objects."""
    rows, left = grid.filled_rows, grid.left
    while len(rows) > 2:
        this, following = grid.kinds[rows[0], left:], grid.kinds[rows[1], left:]
        alone = not this[1:].any()
        counts = alone and grid.values[rows[0], left] == len(rows) - 1 and following[0] == TEXT
        words = this[0] == TEXT and (alone or (this[1:] == TEXT).any())
        # A lone label heads a lower triangle that has no diagonal.
        second = grid.values[rows[1:], left + 1 :].diagonal()
        label = alone and np.count_nonzero(following) == 2 and np.nansum(second) != 0
        too_short = np.count_nonzero(this) < len(rows) - 2
        if not (counts or (words and (_is_header(grid, rows[1:]) or (too_short and not label)))):
            break
        rows = rows[1:]
    return rows


def _is_header(grid: Grid, rows: Ints) -> bool:
    left = grid.left
    kinds = grid.kinds[rows[0], left:]
    if np.count_nonzero(kinds[1:] == TEXT) > np.count_nonzero(is_number(kinds)):
        return True
    if kinds[0] == EMPTY:
        return bool(grid.kinds[rows[1:], left].all())
    names = [name for name in grid.row_text(rows[0]) if name]
    if len(names) == len(rows) - 1 == grid.extents(rows[-1]) - left and len(set(names)) > 1:
        return bool(grid.values[rows[1], left] == 0)  # Numbers as names, with no row labels.
    # The first row of a bare symmetric matrix repeats its first column too.
    could_be_data = is_number(kinds[0]) and len(names) >= grid.extents(rows[1:]).max() - left
    return not could_be_data and _repeats(names, grid.column_text(left, rows[1:]))


def _repeats(names: list[str], firsts: list[str]) -> bool:
    """Whether a header names the rows, but for one that a triangle has no need of."""
    shared = len(set(names) & set(firsts))
    return len(set(firsts)) == len(firsts) and shared >= max(2, len(firsts) - 1)


def _align_upper_triangle(block: Floats, lengths: Ints) -> None:
    """Move rows that grow shorter, as when spaces separate them, over to the right."""
    if len(block) > 1 and (np.diff(lengths) == -1).all():
        for row, length in zip(block, lengths, strict=True):
            row[:] = np.roll(row, len(row) - length)


def form_of(block: Floats) -> str:
    known = ~np.isnan(block)
    if not np.triu(known, 1).any():
        return "the lower triangle"
    return "a square" if np.tril(known, -1).any() else "the upper triangle"


def _lacks_diagonal(block: Floats) -> bool:
    """A true diagonal is empty, all 0, or for similarities all 1."""
    diagonal = block.diagonal()
    similarities = (diagonal == 1).all() and np.nanmin(block) < 1 == np.nanmax(block)
    return bool(np.nan_to_num(diagonal).any() and not similarities)


def _with_missing_name(rows: list[str] | None, names: list[str], lower: bool) -> list[str] | None:
    """The labels of a triangle that has no row for its first, or last, object."""
    if rows is None:
        return None
    known = set(rows)
    others = [name for name in names if name not in known]
    if len(others) > 2 and len(others) == len(names):
        raise InputError("the triangle has no diagonal, and its header does not name its rows")
    if not others:
        raise InputError("the triangle has no diagonal, and the label of one object is missing")
    return [others[-1], *rows] if lower else [*rows, others[-1]]
