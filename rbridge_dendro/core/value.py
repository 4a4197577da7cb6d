"""What all results share: they are immutable, pickle, and compare by content."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.core.arrays import read_only


@dataclass(frozen=True, eq=False, repr=False)
class Value:
    """Base of the result types. Declare each with `@dataclass(frozen=True, eq=False, repr=False)`.

    A value takes over the arrays that it is given, so copy those that came from the user first.
    """

    def __post_init__(self) -> None:
        self.__setstate__(vars(self))

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(
            {name: read_only(v) if isinstance(v, np.ndarray) else v for name, v in state.items()}
        )

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return all(
            same_content(getattr(self, field.name), getattr(other, field.name))
            for field in fields(self)
            if field.compare
        )


def same_content(a: Any, b: Any) -> bool:
    """Equality of two fields, under which missing values equal each other."""
    if isinstance(a, pd.Index):
        return a.equals(b)
    if isinstance(a, np.ndarray | float) and isinstance(b, np.ndarray | float):
        floats = np.result_type(a, b).kind == "f"
        return np.array_equal(a, b) or (floats and np.array_equal(a, b, equal_nan=True))
    return not isinstance(a, np.ndarray) and not isinstance(b, np.ndarray | pd.Index) and a == b


def summary(rows: dict[str, Any]) -> str:
    """Lines in the style of R's `print.hclust`, without those whose value is None."""
    width = max(map(len, rows))
    return "\n".join(f"{name:{width}}: {v}" for name, v in rows.items() if v is not None)
