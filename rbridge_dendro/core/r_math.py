"""Powers and rounding with R's bits, where NumPy's differ."""

from typing import Any

import numpy as np

from rbridge_dendro.core.arrays import Floats

_SIGNIFICANT_DIGITS = 15
_LARGEST_EXPONENT = 308


def power(base: Any, exponent: Any) -> Any:
    """R's `^`: a product for squares, else the C library's `pow`, which `np.power` may not use."""
    if np.ndim(exponent) == 0 and exponent == 2:
        return np.square(base, dtype=np.float64)
    return np.float_power(base, exponent)


def round_to(values: Floats, digits: int) -> Floats:
    """R's `round`: the nearer of the two doubles with `digits` decimals, the even one on a tie."""
    if digits == 0:
        return np.rint(values)
    magnitude = np.abs(values)
    unit = 10.0 ** min(max(digits, -_LARGEST_EXPONENT), _LARGEST_EXPONENT)
    with np.errstate(all="ignore"):
        steps = np.floor(magnitude * unit)
        below, above = steps / unit, np.ceil(magnitude * unit) / unit
        down, up = magnitude - below, above - magnitude
        nearer = np.where((down < up) | ((down == up) & (steps % 2 == 0)), below, above)
        whole_digits = (np.frexp(magnitude)[1] - 0.5) * np.log10(2)
    already_round = (digits + whole_digits > _SIGNIFICANT_DIGITS) | ~np.isfinite(nearer)
    return np.where(already_round, values, np.copysign(nearer, values))
