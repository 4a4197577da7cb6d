"""Many powers side by side, each with the bits of the C library's `pow`.

Whole and half powers are products and a square root, which a pair of doubles, `high + low`, holds
almost exactly. Since version 2.28, glibc's `pow` is off by under a fortieth of the last bit before
it rounds. So where the pair lies further than that from halfway between two doubles, `pow` rounds
as the pair does. It is called only for the rest, about one in sixteen.
"""

import functools
import math
import platform

from llvmlite.binding import get_host_cpu_features

from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.distance.extended import exact_sum
from rbridge_dendro.runtime.intrinsics import multiply_add
from rbridge_dendro.runtime.jit import helper

_MOST_FACTORS = 6
# Takes `low` past halfway if it is within a thirty-second of the last bit of it.
_STRETCH = 16 / 15
# The error of `pow` grows with the logarithm of the result.
_LEAST, _GREATEST = 1e-100, 1e100


@functools.cache
def products_help() -> bool:
    """Whether the error of this `pow` is known, and the processor makes exact products quickly."""
    library, version = platform.libc_ver()
    known = library == "glibc" and [int(part) for part in version.split(".")[:2]] >= [2, 28]
    return known and bool(get_host_cpu_features().get("fma"))


@helper
def power(x: float, p: float) -> float:
    """R's `^`."""
    return x if p == 1 else x * x if p == 2 else float(x**p)


@helper
def _product(x: float, p: float, with_root: bool) -> float:
    """The power, or else `-x` if it is in doubt."""
    high, low = 1.0, 0.0
    if with_root:
        high = math.sqrt(x)
        low = multiply_add(-high, high, x) / (2 * high)
    for count in range(1, _MOST_FACTORS + 1):
        factor = x if count <= p else 1.0
        rounded = high * factor
        high, low = rounded, multiply_add(low, factor, multiply_add(high, factor, -rounded))
    high, low = exact_sum(high, low)
    sure = (high + low * _STRETCH == high) & (high > _LEAST) & (high < _GREATEST)
    return high if sure else 0.0 - x


@helper
def raise_to(p: float, values: Floats) -> None:
    """Replace each of `values`, which are not negative or NaN, by its power `p`."""
    if p == 2:
        for j in range(len(values)):
            values[j] *= values[j]
    elif p % 0.5 == 0 and p < _MOST_FACTORS + 1:
        with_root = p % 1 != 0
        for j in range(len(values)):
            values[j] = _product(values[j], p, with_root)
        for j in range(len(values)):
            if values[j] < 0:
                values[j] = power(-values[j], p)
    else:
        for j in range(len(values)):
            values[j] = power(values[j], p)
