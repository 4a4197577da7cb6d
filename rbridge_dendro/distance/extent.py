"""The least and the greatest of many proximities, and whether all are usable."""

import math
from typing import NamedTuple

from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.core.condensed import pair_at
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.labels import name_of
from rbridge_dendro.distance.as_dist import require_finite
from rbridge_dendro.errors import InputError
from rbridge_dendro.runtime.intrinsics import smaller
from rbridge_dendro.runtime.jit import kernel
from rbridge_dendro.runtime.threads import run_tasks

_VALUES_PER_TASK = 2**20
# `1 - cor` can fall this far below zero, as a share of the greatest value.
NOISE_SHARE = 1e-12


class Extent(NamedTuple):
    """The first three mean nothing unless all values are `finite`."""

    least: float
    least_positive: float  # infinite if there is none
    greatest: float
    finite: bool


def chunks(values: Floats) -> list[Floats]:
    """Views of like size, for `run_tasks`."""
    return [values[at : at + _VALUES_PER_TASK] for at in range(0, len(values), _VALUES_PER_TASK)]


def _extent_of(values: Floats) -> Extent:
    parts = run_tasks(_extent, chunks(values), "checking")
    least, least_positive, greatest, finite = zip(*parts, strict=True)
    return Extent(min(least), min(least_positive), max(greatest), all(finite))


def finite_extent(d: Dist, argument: str) -> Extent:
    extent = _extent_of(d.values)
    if not extent.finite:
        require_finite(d, argument)
    return extent


def proximity_extent(d: Dist, argument: str, noise: float = 0) -> Extent:
    """The extent of values that must be finite, and not negative past `noise` of the greatest."""
    extent = finite_extent(d, argument)
    if extent.least < -noise * extent.greatest:
        first, second = (name_of(d.labels, i) for i in pair_at(int(d.values.argmin()), d.size))
        raise InputError(
            f"{argument}: the value between {first} and {second} is {extent.least:.7g}, "
            "but none may be negative; shift or rescale the values"
        )
    return extent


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
