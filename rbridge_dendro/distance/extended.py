"""Column sums with the 64-bit significand in which R on x86 adds, on every processor.

NumPy's `longdouble` is that type on some platforms only, and is slow. Here such a number is a
pair of doubles, `high + low`, and each exact sum is rounded to 64 bits.
"""

import math

import numpy as np

from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.runtime.intrinsics import multiply_add
from rbridge_dendro.runtime.jit import helper, kernel

_EXPONENT_BITS = 0x7FF << 52


@helper
def exact_sum(x: float, y: float) -> tuple[float, float]:
    """Knuth's two-sum: the rounded sum, and its error."""
    total = x + y
    from_y = total - x
    return total, (x - (total - from_y)) + (y - from_y)


@helper
def _round_to_64_bits(high: float, low: float, rest: float) -> tuple[float, float]:
    """Round `high + low + rest`, where `rest` is so small that it can only break a tie."""
    binade = float(np.int64(np.float64(high).view(np.int64) & _EXPONENT_BITS).view(np.float64))
    just_below = (abs(high) == binade) & ((low < 0) != (high < 0))
    unit = binade * (2.0**-64 if just_below else 2.0**-63)
    shift = unit * (1.5 * 2.0**52)
    rounded = (low + shift) - shift
    error = low - rounded
    past_tie = (2 * abs(error) == unit) & (rest != 0) & ((rest < 0) == (error < 0))
    return exact_sum(high, rounded + 2 * error if past_tie else rounded)


@kernel
def add_columns(values: Floats, square: bool, highs: Floats, lows: Floats, counts: Floats) -> None:
    """Add each column, or its squares, from top to bottom. Missing values are not counted."""
    for i in range(len(values)):
        row = values[i]
        for j in range(len(row)):
            x = row[j] * (row[j] if square else 1.0)
            counts[j] += 1.0 if x == x else 0.0
            plain, error = exact_sum(highs[j], x if x == x else 0.0)
            small, rest = exact_sum(error, lows[j])
            high, low = exact_sum(plain, small)
            low, rest = exact_sum(low, rest)
            high, low = _round_to_64_bits(high, low, rest)
            finite = abs(high) < math.inf
            highs[j], lows[j] = high if finite else plain, low if finite else 0.0


@kernel
def divide(highs: Floats, lows: Floats, counts: Floats) -> None:
    """Replace `highs` by the quotients, rounded first to 64 bits and then to a double."""
    for j in range(len(highs)):
        quotient = highs[j] / counts[j]
        remainder = multiply_add(-quotient, counts[j], highs[j]) + lows[j]
        high, low = exact_sum(quotient, remainder / counts[j])
        highs[j] = _round_to_64_bits(high, low, 0.0)[0] if abs(quotient) < math.inf else quotient
