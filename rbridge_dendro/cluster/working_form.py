"""The form in which `linkage` holds proximities, chosen so that its formulas are plain sums.

A power mean is the arithmetic mean of powers, and a geometric mean that of logarithms. In every
form less is nearer, so similarities and falling powers are negated.
"""

import math
from typing import NamedTuple

import numpy as np

from rbridge_dendro.cluster.precision import Precision, rounded, units
from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.distance.extent import Extent
from rbridge_dendro.runtime.jit import helper

# Powers nearer to 0 than this crowd around 1 and lose digits, so 1 is subtracted from them.
SMALL_POWER = 0.25
# Powers within this many binary orders of 1 leave room for weights and sums.
_MOST_ORDERS = 900
_NOISE_SHARE = 2.0**-50
_INFINITY_BITS = 0x7FF0_0000_0000_0000
_LONGEST_STRIDE = 2**60


class Form(NamedTuple):
    """A proximity `d` is held as `sign * (d / unit) ** power`, with `unit` a power of two."""

    power: float
    unit: float
    sign: float
    direction: float  # -1 for similarities


def plain_form(power: float, extent: Extent, similarity: bool) -> Form:
    """The form for the power 1 or 2, in which values too small for it do not matter."""
    direction = -1.0 if similarity else 1.0
    return Form(power, 2.0 ** max(math.frexp(extent.greatest)[1] - 1, -1000), direction, direction)


def power_form(power: float, extent: Extent, similarity: bool) -> Form | None:
    """The form for a power mean, or None if some powers would overflow or vanish."""
    direction = -1.0 if similarity else 1.0
    sign = -direction if power < 0 else direction
    if power == 1 or extent.greatest == 0:
        return plain_form(1.0, extent, similarity)
    low, high = math.log2(extent.least_positive), math.log2(extent.greatest)
    # Results are most exact near the unit. Small powers less 1 must also keep clear of -1.
    centres = [high, (low + high) / 2]
    if 0 < power < SMALL_POWER and power * (high - low) > 2:
        centres = [low]
    for centre in (min(max(round(centre), -1000), 1000) for centre in centres):
        if max(abs(power), 1) * max(high - centre, centre - low) < _MOST_ORDERS:
            return Form(power, 2.0**centre, sign, direction)
    return None


def store(form: Form, values: Floats, out: Floats) -> None:
    """Write proximities in the working form. Zero may become infinite, which means survive."""
    if form.power == 1:
        np.multiply(values, form.sign / form.unit, out=out)
        return
    np.multiply(values, 1 / form.unit, out=out)
    with np.errstate(all="ignore"):
        if form.power == 2:
            np.square(out, out=out)
        elif form.power == -1:
            np.reciprocal(np.abs(out, out=out), out=out)
        elif abs(form.power) >= SMALL_POWER:
            np.power(np.abs(out, out=out), form.power, out=out)
        else:
            np.log(out, out=out)
            if form.power:
                np.expm1(np.multiply(out, form.power, out=out), out=out)
    if form.sign < 0:
        np.negative(out, out=out)


@helper
def _proximity(form: Form, held: float) -> float:
    value = form.sign * held + 0.0
    if form.power == 1:
        return value * form.unit
    if form.power == 0:
        return math.exp(value) * form.unit
    if abs(form.power) < SMALL_POWER:
        return math.exp(math.log1p(value) / form.power) * form.unit
    if value < 0:
        return math.nan
    if form.power == 2:
        return math.sqrt(value) * form.unit
    return math.pow(value, 1 / form.power) * form.unit


@helper
def restore(form: Form, precision: Precision, held: float) -> float:
    """The proximity, without the noise by which the geometric mean of 3 and 3 may miss 3."""
    value = _proximity(form, held)
    neat = rounded(precision, value)
    return neat if abs(neat - value) <= _NOISE_SHARE * abs(value) else value


@helper
def _at_step(step: int) -> float:
    """Doubles in ascending order are numbered by their bits."""
    return math.copysign(np.int64(abs(step)).view(np.float64), step)


@helper
def tie_limit(form: Form, precision: Precision, least: float) -> float:
    """The greatest held value whose proximity rounds to the same as that of `least`."""
    best = units(precision, _proximity(form, least))
    step = int(np.float64(abs(least)).view(np.int64)) * (-1 if least < 0 else 1)
    stride, growing = 16, True
    while stride > 0:
        tied = step <= _INFINITY_BITS - stride
        if tied and units(precision, _proximity(form, _at_step(step + stride))) == best:
            step += stride
            stride = min(4 * stride, _LONGEST_STRIDE) if growing else stride
        else:
            stride, growing = stride // 2, False
    return _at_step(step)
