"""Finding the first smallest of many distances, at the speed of memory."""

import math

from rbridge_dendro.core.arrays import Bools, Floats
from rbridge_dendro.runtime.intrinsics import smaller
from rbridge_dendro.runtime.jit import helper

_BLOCK = 128


@helper
def first_minimum(
    values: Floats, base: int, alive: Bools, start: int, stop: int, floor: float
) -> tuple[int, float]:
    """The lowest live `j` in `start..stop` with the least `values[base + j]`, and that value.

    The search ends early at `floor`, which no value is below. With nothing finite, `j` is -1.
    """
    least, found = math.inf, stop
    for left in range(start, stop, _BLOCK):
        block, living = values[base + left : base + min(left + _BLOCK, stop)], alive[left:]
        block_least = math.inf
        for j in range(len(block)):
            value = block[j]  # Read on both branches, and no constant below, or nothing vectorises.
            block_least = smaller(block_least, value if living[j] else least)
        if block_least < least:
            least, found = block_least, left
            if least <= floor:
                break
    for j in range(found, stop):
        if values[base + j] == least and alive[j]:
            return j, values[base + j]
    return -1, math.inf
