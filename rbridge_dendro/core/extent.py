"""The least and the greatest of many proximities, and whether all are usable."""

import math
from typing import NamedTuple

from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.runtime.intrinsics import smaller
from rbridge_dendro.runtime.jit import kernel
from rbridge_dendro.runtime.threads import run_tasks

_VALUES_PER_TASK = 2**20


class Extent(NamedTuple):
    """The first three mean nothing unless all values are `finite`."""

    least: float
    least_positive: float  # infinite if there is none
    greatest: float
    finite: bool


def chunks(values: Floats) -> list[Floats]:
    """Views of like size, for `run_tasks`."""
    return [values[at : at + _VALUES_PER_TASK] for at in range(0, len(values), _VALUES_PER_TASK)]


def extent_of(values: Floats) -> Extent:
    parts = run_tasks(_extent, chunks(values), "checking")
    least, least_positive, greatest, finite = zip(*parts, strict=True)
    return Extent(min(least), min(least_positive), max(greatest), all(finite))


@kernel
def _extent(values: Floats) -> tuple[float, float, float, bool]:
    least = least_positive = least_negated = math.inf
    finite, ceiling = True, abs(values[0]) + math.inf  # A constant would not vectorise.
    for at in range(len(values)):
        value = values[at]
        finite &= abs(value) < math.inf
        least, least_negated = smaller(least, value), smaller(least_negated, -value)
        least_positive = smaller(least_positive, value if value > 0 else ceiling)
    return least, least_positive, -least_negated, finite
