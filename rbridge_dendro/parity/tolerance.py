"""When two heights or distances count as equal."""

from typing import Any, NamedTuple, Self

import numpy as np

from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.core.tree import ROUNDING_SHARE


class Tolerance(NamedTuple):
    rtol: float
    floor: float = 0.0

    def for_values(self, *arrays: Floats) -> Self:
        """Near zero no relative tolerance holds, so allow the largest value's rounding noise."""
        largest = max(map(largest_magnitude, arrays))
        return self._replace(floor=min(self.rtol, ROUNDING_SHARE) * largest)

    def close(self, x: Any, y: Any) -> Any:
        """Element by element. Missing values equal each other, and so do like infinities."""
        with np.errstate(invalid="ignore", over="ignore"):
            gap = np.abs(x - y)
            near = gap <= self.rtol * np.maximum(np.abs(x), np.abs(y)) + self.floor
        return (near & (gap < np.inf)) | (x == y) | (np.isnan(x) & np.isnan(y))

    def count_levels(self, values: Floats) -> int:
        """How many distinct values other than zero there are."""
        levels = np.unique(np.append(values[np.isfinite(values)], 0))
        return int(np.count_nonzero(~self.for_values(levels).close(levels[1:], levels[:-1])))

    def factor(self, x: Floats, y: Floats) -> float:
        """The only factor that could turn `x` into `y`; exactly 1 if that will do."""
        top_x, top_y = largest_magnitude(x), largest_magnitude(y)
        return 1.0 if not top_x or not top_y or self.close(top_x, top_y) else top_y / top_x


def largest_magnitude(values: Floats) -> float:
    """Among the finite values."""
    largest = max(values.max(initial=0), -values.min(initial=0))
    return float(
        largest if np.isfinite(largest) else largest_magnitude(values[np.isfinite(values)])
    )
