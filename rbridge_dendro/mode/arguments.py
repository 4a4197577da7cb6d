"""Checks on the arguments of mode analysis."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from rbridge_dendro.core.arguments import as_number, as_whole_number
from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.labels import name_of
from rbridge_dendro.core.numeric import as_table
from rbridge_dendro.errors import InputError, InputTypeError

Checked = TypeVar("Checked")

# Sums of squares of anything larger could overflow.
_LARGEST_COORDINATE = 1e140


class Cloud(NamedTuple):
    """Checked points, with the index and column names they had if they came from pandas."""

    points: Floats
    row_names: pd.Index | None
    columns: pd.Index | None


def as_cloud(points: Any) -> Cloud:
    if isinstance(points, Dist):
        raise InputTypeError("points must be coordinates, a row for each point, not distances")
    if isinstance(points, list | tuple):
        _check_row_lengths(points)
    values, labels = as_table(points, "points")
    if values.size == 0:
        raise InputError(f"points must have rows and columns, but has shape {values.shape}")
    columns = points.columns.copy() if isinstance(points, pd.DataFrame) else None
    if not max(values.max(), -values.min()) <= _LARGEST_COORDINATE:
        row, column = np.argwhere(~(np.abs(values) <= _LARGEST_COORDINATE))[0]
        raise InputError(
            f"row {name_of(labels, row)} of points holds {values[row, column]} in column "
            f"{name_of(columns, column)}; coordinates must be finite and no larger than "
            f"{_LARGEST_COORDINATE:g}, so correct or drop that row"
        )
    from_pandas = isinstance(points, pd.DataFrame | pd.Series)
    return Cloud(values, points.index.copy() if from_pandas else None, columns)


def _check_row_lengths(rows: Sequence[Any]) -> None:
    lengths = [
        len(row) if isinstance(row, list | tuple) else getattr(row, "size", 1) for row in rows
    ]
    for row, length in enumerate(lengths):
        if length != lengths[0]:
            raise InputError(f"row {row} of points has {length} values, but row 0 has {lengths[0]}")


def as_length(value: Any, argument: str) -> float:
    length = as_number(value, argument)
    if not 0 < length < math.inf:
        raise InputError(f"{argument} must be positive and finite, not {value}")
    return length


def as_threshold(value: Any, argument: str = "threshold") -> int:
    threshold = as_whole_number(value, argument)
    if threshold < 1:
        raise InputError(f"{argument} must be 1 or more, not {value}")
    return threshold


def each_checked(values: Any, check: Callable[[Any, str], Checked], argument: str) -> list[Checked]:
    """Check one value or several."""
    listed = np.asarray(values, dtype=object).ravel().tolist()
    if not listed:
        raise InputError(f"{argument} is empty; give at least one value")
    return [check(value, f"each of {argument}") for value in listed]


def per_point(values: Any, row_names: pd.Index | None, name: str) -> Any:
    """A Series for points that came from pandas, and else the array itself."""
    return (
        values if row_names is None else pd.Series(values, row_names.copy(), name=name, copy=True)
    )
