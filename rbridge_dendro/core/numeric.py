"""Turning the user's tables and vectors into float64 arrays, or saying why that cannot be done."""

from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rbridge_dendro.core.arrays import Floats, read_only
from rbridge_dendro.core.labels import as_labels, name_of
from rbridge_dendro.errors import InputError, InputTypeError

_NUMERIC_KINDS = "biuf"


def as_floats(x: Any, argument: str, any_layout: bool = False) -> Floats:
    """A read-only array with NaN for missing values. It may share memory with `x`.

    It is C-contiguous, as kernels expect, unless `any_layout` will do.
    """
    if isinstance(x, pd.DataFrame):
        values = _frame_values(x, argument)
    elif isinstance(x, pd.Series):
        values = _series_values(x, argument)
    elif isinstance(x, np.ma.MaskedArray):
        values = np.where(np.ma.getmaskarray(x), np.nan, as_floats(x.data, argument))
    else:
        values = _array_values(x, argument)
    return read_only(np.require(values, np.float64, ["A", "E"] if any_layout else ["C", "A", "E"]))


def as_table(x: Any, argument: str, any_layout: bool = False) -> tuple[Floats, pd.Index | None]:
    """A matrix with a row per object, and the row labels. A vector is one column, as in R."""
    values = as_floats(x, argument, any_layout)
    if values.ndim not in (1, 2):
        raise InputError(f"{argument} must be a table or a vector, but has shape {values.shape}")
    labels = as_labels(x.index, len(x)) if isinstance(x, pd.DataFrame | pd.Series) else None
    return (values[:, np.newaxis] if values.ndim == 1 else values), labels


def _frame_values(frame: pd.DataFrame, argument: str) -> Floats:
    if all(isinstance(kind, np.dtype) and kind.kind in _NUMERIC_KINDS for kind in frame.dtypes):
        return frame.to_numpy(np.float64)
    columns = [
        _series_values(column, f"column {name!r} of {argument}") for name, column in frame.items()
    ]
    return np.column_stack(columns)


def _series_values(series: pd.Series, where: str) -> Floats:
    if series.dtype.kind in _NUMERIC_KINDS:
        return series.to_numpy(np.float64, na_value=np.nan)
    if isinstance(series.dtype, pd.CategoricalDtype):
        raise InputTypeError(f"{where} is categorical; drop it or convert it to numbers")
    return _cell_values(series.to_numpy(object), where, series.index)


def comes_from(library: str, x: Any) -> bool:
    return any(kind.__module__.partition(".")[0] == library for kind in type(x).__mro__)


def _array_values(x: Any, argument: str) -> NDArray[Any]:
    # NumPy would transpose R's data frame, take its NA for a number, and drop all labels.
    if not isinstance(x, np.ndarray) and comes_from("rpy2", x):
        raise InputTypeError(f"{argument} is an object of R; convert it with from_r first")
    try:
        array = np.asarray(x)
    except ValueError:
        raise InputError(f"the rows of {argument} differ in length") from None
    if array.dtype.kind in _NUMERIC_KINDS:
        return array
    if array.ndim == 0:
        raise InputTypeError(f"{argument} must be a table or a vector, not {type(x).__name__}")
    if array.dtype.kind in "mM":
        raise InputTypeError(f"{argument} holds dates or times; convert them to numbers")
    cells = np.asarray(x, dtype=object)
    if cells.ndim != 2:
        return _cell_values(cells.ravel(), argument, None).reshape(cells.shape)
    return _frame_values(pd.DataFrame(cells, dtype=object), argument)


def _cell_values(cells: NDArray[Any], where: str, rows: pd.Index | None) -> Floats:
    values = np.full(len(cells), np.nan)
    for row, cell in enumerate(cells):
        if isinstance(cell, Real | Decimal | np.bool_):
            try:
                values[row] = float(cell)
            except OverflowError:
                raise InputError(f"{where}: row {name_of(rows, row)} is too large") from None
        elif cell is not None and cell is not pd.NA:
            raise InputTypeError(
                f"{where} is not numeric: row {name_of(rows, row)} holds {cell!r}; "
                "convert it to numbers, drop it, or make it the index if it holds the labels"
            )
    return values
