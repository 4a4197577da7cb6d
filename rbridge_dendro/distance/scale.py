"""R's `scale`."""

from typing import Any, overload

import numpy as np
import pandas as pd

from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.core.numeric import as_floats, as_table
from rbridge_dendro.distance.extended import add_columns, divide
from rbridge_dendro.errors import InputError

_CELLS_PER_CHUNK = 2**15
_LANES = 8


@overload
def scale(x: pd.DataFrame, center: Any = True, scale: Any = True) -> pd.DataFrame: ...
@overload
def scale(x: pd.Series, center: Any = True, scale: Any = True) -> pd.Series: ...
@overload
def scale(x: Any, center: Any = True, scale: Any = True) -> Any: ...
def scale(x: Any, center: Any = True, scale: Any = True) -> Any:
    """Centre and scale the columns of `x`, with R's bits. Missing values are left out and kept.

    `center` and `scale` are each True, False, or a number per column. True subtracts the mean,
    and divides by the root mean square over n - 1: the standard deviation, if centred. A constant
    column becomes NaN, as in R. A DataFrame or Series comes back as one, with what was used in
    `attrs["scaled:center"]` and `attrs["scaled:scale"]`.
    """
    values, _ = as_table(x, "x")
    used: dict[Any, list[float]] = {}
    with np.errstate(all="ignore"):
        centers = _centers(values, x, center)
        values = values.copy() if centers is None else values - centers
        spreads = _spreads(values, x, scale)
        if spreads is not None:
            values /= spreads
    for name, numbers in (("scaled:center", centers), ("scaled:scale", spreads)):
        if numbers is not None:
            used[name] = numbers.tolist()
    scaled: pd.DataFrame | pd.Series
    if isinstance(x, pd.DataFrame):
        scaled = pd.DataFrame(values, index=x.index, columns=x.columns, copy=False)
    elif isinstance(x, pd.Series):
        scaled = pd.Series(values[:, 0], index=x.index, name=x.name)
    else:
        return values.reshape(np.shape(x))
    scaled.attrs = used
    return scaled


def _centers(values: Floats, x: Any, center: Any) -> Floats | None:
    if not isinstance(center, bool | np.bool_):
        return _per_column(center, x, values.shape[1], "center")
    if not center:
        return None
    means = _means(values)
    overflowed = ~np.isfinite(means)  # R's extended sums have a wider range, too.
    if overflowed.any():
        means[overflowed] = _means(values * 2.0**-64)[overflowed] * 2.0**64
    return means


def _means(values: Floats) -> Floats:
    highs, lows, counts = _sums(values, square=False)
    divide(highs, lows, counts)
    return highs


def _spreads(values: Floats, x: Any, scale: Any) -> Floats | None:
    if not isinstance(scale, bool | np.bool_):
        return _per_column(scale, x, values.shape[1], "scale")
    if not scale:
        return None
    squares, _, counts = _sums(values, square=True)
    return np.sqrt(squares / np.maximum(1, counts - 1))


def _sums(values: Floats, square: bool) -> tuple[Floats, Floats, Floats]:
    n, width = values.shape
    # The kernel runs whole vectors of columns side by side, and any left over one at a time.
    padded = np.zeros((max(1, min(n, _CELLS_PER_CHUNK // (width + 1))), width + -width % _LANES))
    highs, lows, counts = np.zeros((3, padded.shape[1]))
    for top in range(0, n, len(padded)):
        chunk = padded[: n - top]
        chunk[:, :width] = values[top : top + len(chunk)]
        add_columns(chunk, square, highs, lows, counts)
    return highs[:width], lows[:width], counts[:width]


def _per_column(given: Any, x: Any, n_columns: int, argument: str) -> Floats:
    numbers = as_floats(given, argument).ravel()
    if len(numbers) != n_columns:
        raise InputError(
            f"{argument} must be True, False or {n_columns} numbers, one per column, "
            f"but has {len(numbers)}"
        )
    if isinstance(given, pd.Series) and isinstance(x, pd.DataFrame):
        reordered = set(given.index) == set(x.columns) and not given.index.equals(x.columns)
        if reordered:
            raise InputError(f"{argument} lists the columns of x in another order; reindex it")
    return numbers
