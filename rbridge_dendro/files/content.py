"""Telling from a table's content whether it holds observations, distances, clusters or a tree."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.core.as_tree import looks_like_linkage
from rbridge_dendro.errors import InputError
from rbridge_dendro.files.grid import Grid, open_grid
from rbridge_dendro.files.matrix import Matrix, dist_in, find_matrix
from rbridge_dendro.files.node_table import is_node_table, tree_in
from rbridge_dendro.files.source import Source
from rbridge_dendro.files.table import Column, table_in

_MOST_TITLE_ROWS = 30


def read_content(
    source: Source,
    *,
    distances: bool | None = None,
    header: bool | None = None,
    labels: Column | None = None,
    columns: Sequence[Column] | None = None,
    drop: Sequence[Column] | None = None,
    decimal: str | None = None,
    **grid_options: Any,
) -> Any:
    """`distances` says that the table is a matrix of distances, or that it holds observations.

    Left open, one column of whole numbers is a Series, which may hold clusters.
    """
    with open_grid(source, **grid_options) as grid:
        selects = labels is not None or bool(columns or drop)
        if distances:
            if selects:
                raise InputError("--labels, --columns and --drop do not apply to distances")
            return dist_in(grid, find_matrix(grid, header), decimal)
        if distances is None and is_node_table(grid):
            return tree_in(grid)
        if distances is None and not selects and (matrix := _evident_matrix(grid, header)):
            return dist_in(grid, matrix, decimal)
        table = table_in(grid, header, labels, columns, drop, decimal)
    if distances is not None:
        return table
    values = table.to_numpy()
    if looks_like_linkage(values):
        from rbridge_dendro.bridge.scipy import from_scipy

        try:
            return from_scipy(values)
        except InputError:
            return table
    whole = values.shape[1] == 1 and (np.abs(values) < 2**53).all() and (values % 1 == 0).all()
    return table.iloc[:, 0].astype(np.int64) if whole else table


def _evident_matrix(grid: Grid, header: bool | None) -> Matrix | None:
    if not 2 <= len(grid.filled_rows) <= grid.width + _MOST_TITLE_ROWS:
        return None
    try:
        matrix = find_matrix(grid, header)
    except InputError:
        return None
    evident = holds_distances(matrix.square, matrix.form, matrix.named_alike, len(matrix.rows))
    return matrix if evident else None


def holds_distances(square: Floats, form: str, named_alike: bool, n_rows: int) -> bool:
    """Whether a square of numbers, from `n_rows` rows, is evidently no table of observations."""
    if _is_distance_square(square):
        return True
    below = np.isnan(square[np.tril_indices(len(square), -1)])
    above = np.isnan(square[np.triu_indices(len(square), 1)])
    if form != "a square" and not (below.any() and above.any()) and (n_rows > 2 or named_alike):
        return True
    # A slip in a square of distances must be named, and not make it a table of observations.
    mirrored = (square == square.T) & (square != 0)
    mostly_mirrored = named_alike or mirrored.sum() > len(below) > 3
    if mostly_mirrored and not np.nan_to_num(square.diagonal()).any():
        return True
    if named_alike or (len(below) > 3 and np.array_equal(square, square.T)):
        raise InputError(
            "this looks like a matrix of proximities, but is not symmetric with a zero diagonal; "
            "say what it holds with --distances, --similarities or --observations"
        )
    return False


def _is_distance_square(values: Floats) -> bool:
    """Square, with an empty or zero diagonal, and symmetric or with one triangle all zero."""
    if len(values) < 2:
        return False
    filled = np.nan_to_num(values)
    noise = 1e-7 * np.abs(filled).max()
    if np.abs(filled.diagonal()).max() > noise:
        return False
    if len(values) > 2 and not np.isnan(values).any():
        one_sided = not (np.triu(filled).any() and np.tril(filled).any())
        if one_sided:
            return True
    return bool(np.abs(filled - filled.T).max() <= 10 * noise)
