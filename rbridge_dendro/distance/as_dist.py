"""R's `as.dist`, with a check that nothing is thrown away."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.core.condensed import empty_condensed, pair_at, row_bases, size_for
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.labels import as_labels, in_another_order, name_of
from rbridge_dendro.core.numeric import as_floats
from rbridge_dendro.core.square import lower_triangle
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.errors import InputError, InputTypeError

# The two triangles may differ by this share of the larger value, or of the largest in the matrix.
_NOISE_OF_VALUE = 1e-6
_NOISE_OF_MATRIX = 1e-12


def as_dist(m: Any, labels: Iterable[Any] | None = None) -> Dist:
    """Make a `Dist` from a square matrix or DataFrame, or from a condensed vector.

    As in R, the lower triangle is used and the diagonal ignored. Unlike in R, the upper triangle
    must agree with it up to rounding noise, unless one of the two is empty (all zero or missing):
    then the other is used.
    """
    if isinstance(m, Dist):
        return m if labels is None else m.with_labels(labels)
    values = as_floats(m, "m")
    if values.ndim == 1:
        size = size_for(len(values))
        copy = empty_condensed(size)
        copy[:] = values
        return Dist(copy, size, as_labels(labels, size))
    if values.ndim != 2 or values.shape[0] != values.shape[1]:
        raise InputError(
            f"m must be a square matrix or a condensed vector, but has shape {values.shape}; "
            "use dist for a table of observations"
        )
    own_labels = _frame_labels(m) if isinstance(m, pd.DataFrame) else None
    return _from_square(values, own_labels if labels is None else as_labels(labels, len(values)))


def given_dist(d: Any, argument: str = "d") -> Dist:
    """Every function that takes distances starts here. A condensed vector is viewed, not copied."""
    given = d if isinstance(d, Dist) else _view_condensed(d, argument)
    require_two_objects(given.size, argument)
    return given


def _view_condensed(d: Any, argument: str) -> Dist:
    wanted = f"{argument} must be a Dist or a condensed vector"
    fix = "call dist on it if its rows are observations"
    if isinstance(d, Tree | str):
        raise InputTypeError(f"{wanted}, not {type(d).__name__}")
    values = as_floats(d, argument)
    # A Series is a column of a table far more often than a list of pairs.
    if values.ndim != 1 or isinstance(d, pd.Series):
        found = "is a Series" if values.ndim == 1 else f"has shape {values.shape}"
        raise InputTypeError(f"{wanted}, but {found}; {fix}, or as_dist if it holds distances")
    try:
        return Dist(values, size_for(len(values)))
    except InputError as error:
        raise InputError(f"{error}; {fix}") from None


def require_two_objects(size: int, argument: str) -> None:
    if size < 2:
        raise InputError(f"{argument} must hold at least two objects, but has {size}")


def require_finite(d: Dist, argument: str = "d") -> None:
    """Name the first pair whose distance is missing or infinite, if there is one."""
    finite = np.isfinite(d.values)
    if not finite.all():
        position = int(finite.argmin())
        raise unusable_distance(d.values[position], pair_at(position, d.size), d.labels, argument)


def unusable_distance(
    value: float, pair: tuple[int, int], labels: pd.Index | None, argument: str
) -> InputError:
    first, second = (name_of(labels, i) for i in sorted(pair))
    return InputError(
        f"{argument}: the distance between {first} and {second} is "
        f"{'missing' if np.isnan(value) else 'infinite'}; "
        "drop one of the two objects or fill in the value"
    )


def _frame_labels(frame: pd.DataFrame) -> pd.Index | None:
    rows, columns = (as_labels(names, len(frame)) for names in (frame.index, frame.columns))
    if rows is None or columns is None:
        return columns if rows is None else rows
    if in_another_order(rows, columns):
        raise InputError("m has its rows and columns in different orders; use m.loc[:, m.index]")
    return rows


def _from_square(square: Floats, labels: pd.Index | None) -> Dist:
    size = len(square)
    values, lower_filled, upper_filled, differ = lower_triangle(square, _NOISE_OF_VALUE)
    if differ and not lower_filled and (upper_filled or np.isnan(values).all()):
        for row, base in enumerate(row_bases(size)):
            values[base + row + 1 : base + size] = square[row, row + 1 :]
    elif differ and upper_filled:
        _require_symmetry(square, labels)
    return Dist(values, size, labels)


def _require_symmetry(square: Floats, labels: pd.Index | None) -> None:
    floor = _NOISE_OF_MATRIX * max(np.abs(row[np.isfinite(row)]).max(initial=0) for row in square)
    for i in range(len(square)):
        lower, upper = square[i + 1 :, i], square[i, i + 1 :]
        agree = np.isclose(upper, lower, rtol=_NOISE_OF_VALUE, atol=floor, equal_nan=True)
        if not agree.all():
            j = i + 1 + int(agree.argmin())
            raise InputError(
                f"m is not symmetric: between {name_of(labels, i)} and {name_of(labels, j)} it has "
                f"{square[i, j]} above the diagonal and {square[j, i]} below; "
                "average it with its transpose, or blank one triangle"
            )
