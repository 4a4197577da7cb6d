"""The number of decimals at which `linkage` compares proximities."""

import math
from typing import Any, NamedTuple

import numpy as np

from rbridge_dendro.core.arguments import as_whole_number
from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.distance.extent import chunks
from rbridge_dendro.errors import InputError
from rbridge_dendro.runtime.intrinsics import multiply_add
from rbridge_dendro.runtime.jit import helper, kernel
from rbridge_dendro.runtime.threads import run_tasks

_SIGNIFICANT = 15
# Below this, the cap on digits follows the magnitude of the data.
_SMALL = 0.001
_LARGEST_EXPONENT = 300
_BLOCK = 256
# Half a unit of the fifteenth digit is never less than this share of a value.
_UNSEEN_SHARE = 3.5e-16


class Precision(NamedTuple):
    digits: int
    nudge: float  # added to a magnitude, so that noise does not round a half down
    factor: float
    further_factor: float  # ten to the `digits` can be too large for one number


def precision_for(values: Floats, greatest: float, digits: Any) -> Precision:
    """By default `digits` is the most decimals that a value has in 15 significant digits."""
    leading = greatest if 0 < greatest < _SMALL else max(greatest, 1)
    cap = _SIGNIFICANT - 1 - int(f"{leading:.14e}".partition("e")[2])
    if digits is None:
        digits = _most_decimals(values[:_BLOCK], min(0, cap), cap)
        if digits < cap:
            parts = chunks(values)
            digits = max(run_tasks(lambda part: _most_decimals(part, digits, cap), parts, "digits"))
    elif not min(0, cap) <= (digits := as_whole_number(digits, "digits")) <= cap:
        raise InputError(
            f"digits must be between {min(0, cap)} and {cap} for values up to {greatest:.7g}, "
            f"not {digits}"
        )
    first = min(digits, _LARGEST_EXPONENT)
    return Precision(digits, 10.0**-cap, 10.0**first, 10.0 ** (digits - first))


@helper
def units(p: Precision, value: float) -> float:
    """A value as a whole number of units of the last digit, with halves away from zero."""
    magnitude = np.floor((abs(value) + p.nudge) * p.factor * p.further_factor + 0.5)
    return math.copysign(magnitude, value)


@helper
def rounded(p: Precision, value: float) -> float:
    return units(p, value) / p.factor / p.further_factor


@helper
def _decimals(value: float) -> int:
    decimals = _SIGNIFICANT - 1 - math.floor(math.log10(value))
    if decimals > _LARGEST_EXPONENT:
        value *= 10.0 ** float(decimals - _LARGEST_EXPONENT)
    factor = 10.0 ** float(min(decimals, _LARGEST_EXPONENT))
    nearly = np.rint(value * factor)
    printed = np.int64(nearly + np.rint(multiply_add(value, factor, -nearly)))
    while printed > 0 and printed % 10 == 0:
        printed, decimals = printed // 10, decimals - 1
    return decimals


@helper
def _may_be_finer(value: float, factor: float) -> bool:
    scaled = value * factor
    return not abs(scaled - np.rint(scaled)) <= _UNSEEN_SHARE * scaled


@kernel
def _most_decimals(values: Floats, most: int, cap: int) -> int:
    factor = 10.0 ** float(most)
    for left in range(0, len(values), _BLOCK):
        block, in_doubt = values[left : left + _BLOCK], False
        for at in range(len(block)):
            in_doubt |= _may_be_finer(block[at], factor)
        for at in range(len(block) if in_doubt else 0):
            if block[at] > 0 and _may_be_finer(block[at], factor):
                decimals = _decimals(block[at])
                if decimals >= cap:
                    return cap
                if decimals > most:
                    most, factor = decimals, 10.0 ** float(decimals)
    return most
