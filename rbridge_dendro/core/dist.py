"""Labelled pairwise distances: R's `dist` class."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike, NDArray

from rbridge_dendro.core import r_math
from rbridge_dendro.core.arguments import as_whole_number
from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.core.condensed import pair_count
from rbridge_dendro.core.labels import as_labels, index_of
from rbridge_dendro.core.numeric import as_floats
from rbridge_dendro.core.value import Value, same_content
from rbridge_dendro.errors import InputError

_MOST_PRINTED = 10
_NUMBERS = (Real, np.ndarray, list, tuple)


@dataclass(frozen=True, eq=False, repr=False)
class Dist(Value, NDArrayOperatorsMixin):
    """The distances among `size` objects. Make one with `dist` or `as_dist`.

    `values` is the condensed vector, in the order that R and scipy share. Arithmetic and NumPy's
    element-wise functions keep the labels. `r_extras` carries what else came from R, such as the
    call, for the way back; `==` ignores it.
    """

    values: Floats
    size: int
    labels: pd.Index | None = None
    method: str | None = None
    p: float | None = None
    r_extras: Mapping[str, Any] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        values = as_floats(self.values, "values")
        size = as_whole_number(self.size, "Size")
        if size < 0 or values.shape != (pair_count(size),):
            raise InputError(f"Size is {size}, which does not fit {values.size} distances")
        vars(self).update(values=values, size=size, labels=as_labels(self.labels, size))

    def with_labels(self, labels: Iterable[Any] | None) -> Self:
        """The same distances under other labels."""
        return replace(self, labels=as_labels(labels, self.size))

    def to_frame(self) -> pd.DataFrame:
        """The labelled square matrix: R's `as.matrix`."""
        from rbridge_dendro.core.square import to_square

        square = to_square(self.values, self.size)
        index = index_of(self.labels, self.size)
        return pd.DataFrame(square, index=index, columns=index, copy=False)

    def min(self, **options: Any) -> Any:
        return self.values.min(**options)

    def max(self, **options: Any) -> Any:
        return self.values.max(**options)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, position: Any) -> Any:
        return self.values[position]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype) if copy else np.asarray(self.values, dtype)

    def __eq__(self, other: Any) -> Any:
        """Beside numbers, pair by pair as `<` is; beside anything else, as a whole."""
        return self.values == other if isinstance(other, _NUMBERS) else super().__eq__(other)

    def __ne__(self, other: Any) -> Any:
        return self.values != other if isinstance(other, _NUMBERS) else not self == other

    def __round__(self, digits: int = 0) -> Self:
        return replace(self, values=r_math.round_to(self.values, as_whole_number(digits, "digits")))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if any(isinstance(target, Dist) for target in options.get("out", ())):
            del options["out"]  # `d /= 2` binds a new Dist, as it would a new number.
        operands = [self._values_of(x) if isinstance(x, Dist) else x for x in inputs]
        if ufunc is np.power and method == "__call__" and not options:
            result = r_math.power(*operands)
        else:
            result = getattr(ufunc, method)(*operands, **options)
        holds_distances = (
            method == "__call__"
            and "out" not in options
            and np.shape(result) == self.values.shape
            and result.dtype.kind == "f"
        )
        if not holds_distances:
            return result
        labelled = [x for x in inputs if isinstance(x, Dist) and x.labels is not None]
        return replace(self, values=result, labels=labelled[0].labels if labelled else None)

    def _values_of(self, other: "Dist") -> Floats:
        if other.size != self.size:
            raise InputError(f"cannot combine distances of {self.size} and {other.size} objects")
        both_labelled = self.labels is not None and other.labels is not None
        if both_labelled and not same_content(self.labels, other.labels):
            raise InputError("cannot combine distances whose labels differ, or differ in order")
        return other.values

    def __repr__(self) -> str:
        title = f"Dist of {self.size} objects" + (f", {self.method}" if self.method else "")
        if not 2 <= self.size <= _MOST_PRINTED:
            return f"{title}\n{np.array2string(self.values, threshold=6)}"
        cells = self.to_frame().map("{:.7g}".format).where(np.tri(self.size, k=-1, dtype=bool), "")
        return f"{title}\n{cells.iloc[1:, :-1].to_string()}"
