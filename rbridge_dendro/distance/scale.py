"""R's `scale`."""

from typing import Any, Self, overload

import numpy as np
import pandas as pd

from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.core.labels import in_another_order
from rbridge_dendro.core.numeric import as_floats, as_table
from rbridge_dendro.distance.extended import add_columns, divide
from rbridge_dendro.errors import InputError
from rbridge_dendro.runtime.threads import run_tasks

_CELLS_PER_CHUNK = 2**15
_CELLS_PER_TASK = 2**18
_LANES = 8
_LEAST_COLUMNS = 4 * _LANES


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
    values, _ = as_table(x, "x", any_layout=True)
    n, width = values.shape
    centers = np.zeros(width) if _is_flag(center) else _per_column(center, x, width, "center")
    spreads = np.ones(width) if _is_flag(scale) else _per_column(scale, x, width, "scale")
    result = np.empty_like(values)
    step = max(_LEAST_COLUMNS, _CELLS_PER_TASK // max(1, n))

    def fill(left: int) -> None:
        block = slice(left, left + step)
        given, out = values[:, block], result[:, block]
        with np.errstate(all="ignore"):
            if _is_flag(center) and center:
                centers[block] = _centers(given)
            np.subtract(given, centers[block], out=out)
            if _is_flag(scale) and scale:
                spreads[block] = _spreads(out)
            out /= spreads[block]

    run_tasks(fill, range(0, width, step), "scale")
    scaled: pd.DataFrame | pd.Series
    if isinstance(x, pd.DataFrame):
        scaled = pd.DataFrame(result, index=x.index, columns=x.columns, copy=False)
    elif isinstance(x, pd.Series):
        scaled = pd.Series(result[:, 0], index=x.index, name=x.name, copy=False)
    else:
        return result.reshape(np.shape(x))
    for name, option, numbers in (("center", center, centers), ("scale", scale, spreads)):
        if not _is_flag(option) or option:
            scaled.attrs[f"scaled:{name}"] = _Shared(numbers.tolist())
    return scaled


class _Shared(tuple[float, ...]):
    """pandas deep-copies `attrs` at every step, which for a long list costs more than the step."""

    def __deepcopy__(self, _: Any) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, (tuple(self),)


def _is_flag(option: Any) -> bool:
    return isinstance(option, bool | np.bool_)


def _centers(values: Floats) -> Floats:
    means = _means(values)
    overflowed = ~np.isfinite(means)  # R's extended sums have a wider range, too.
    if overflowed.any():
        means[overflowed] = _means(values[:, overflowed] * 2.0**-64) * 2.0**64
    return means


def _means(values: Floats) -> Floats:
    highs, lows, counts = _sums(values, square=False)
    divide(highs, lows, counts)
    return highs


def _spreads(values: Floats) -> Floats:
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
    labelled = isinstance(given, pd.Series) and isinstance(x, pd.DataFrame)
    if labelled and in_another_order(given.index, x.columns):
        raise InputError(f"{argument} lists the columns of x in another order; reindex it")
    return numbers
