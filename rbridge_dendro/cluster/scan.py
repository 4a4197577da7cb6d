"""Walking the rows and columns of a condensed matrix at the speed of memory."""

import math
from typing import Any

import numpy as np

from rbridge_dendro.core.arrays import Bools, Floats, Ints
from rbridge_dendro.runtime.intrinsics import LANES, least_lane, prefetch
from rbridge_dendro.runtime.jit import helper

# Each row of a column lies in another cache line; this many are kept in flight.
_AHEAD = 128
_FITS_IN_CACHE = 600


@helper
def first_minimum(
    values: Floats, base: int, alive: Bools, start: int, stop: int, floor: float
) -> tuple[int, float]:
    """The lowest live `j` in `start..stop` with the least `values[base + j]`, and that value.

    The search ends early at `floor`, which no value is below. With nothing finite, `j` is -1.
    """
    least, found = math.inf, -1
    if min(base, 0) + stop < LANES:
        for j in range(start, stop):
            if alive[j] and values[base + j] < least:
                least, found = values[base + j], j
        return found, least
    for left in range(start, stop, LANES):
        slot = min(left, stop - LANES)  # The last block reaches back, and skips the overlap.
        block_least, lane = least_lane(values, base + slot, alive, slot, left - slot)
        if block_least < least:
            least, found = block_least, slot + lane
        if least <= floor:
            break
    return found, least


@helper
def prefetch_ahead(values: Floats, bases: Ints, slots: Any, at: int, column: int) -> None:
    """Call this at each step of a walk down `column`, through the rows `slots`."""
    if len(bases) > _FITS_IN_CACHE:
        if at == 0:
            for k in slots[:_AHEAD]:
                prefetch(values, bases[k] + column)
        if at + _AHEAD < len(slots):
            prefetch(values, bases[slots[np.uint64(at + _AHEAD)]] + column)


@helper
def rank_of(slots: Any, count: int, slot: int) -> int:
    """Where `slot` stands among the first `count` of the ascending `slots`."""
    low = 0
    while count > 1:
        half = count // 2
        low += half * (slots[np.uint64(low + half)] <= slot)
        count -= half
    return low


@helper
def drop_at(slots: Any, count: int, rank: int) -> None:
    """Close the gap that the entry at `rank` leaves among the first `count` of `slots`."""
    rest = slots[rank:count]
    for at in range(len(rest) - 1):
        rest[at] = rest[at + 1]
