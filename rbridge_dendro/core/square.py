"""Between condensed vectors and square matrices, in tiles that stay in the cache."""

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.condensed import empty_condensed, row_bases, row_blocks
from rbridge_dendro.runtime.jit import kernel
from rbridge_dendro.runtime.memory import require_memory
from rbridge_dendro.runtime.threads import run_tasks

_TILE = 64


def to_square(values: Floats, size: int) -> Floats:
    """The symmetric matrix, with a zero diagonal."""
    require_memory(8 * size**2, f"the square matrix of {size:,} objects")
    square, bases = np.empty((size, size)), row_bases(size)
    rows = max(1, 2**20 // max(1, size))
    tops = range(0, size, rows)
    run_tasks(
        lambda top: _spread(values, bases, top, min(top + rows, size), square), tops, "square"
    )
    return square


def lower_triangle(square: Floats, rtol: float) -> tuple[Floats, bool, bool, bool]:
    """The condensed lower triangle, and three findings.

    They are: the lower triangle has a non-zero; the upper has one; the two differ past `rtol`.
    """
    size = len(square)
    values, bases = empty_condensed(size), row_bases(size)
    found = run_tasks(
        lambda rows: _gather(square, rtol, bases, *rows, values), row_blocks(size), "as_dist"
    )
    lower_filled, upper_filled, differ = map(any, zip(*found, strict=True))
    return values, lower_filled, upper_filled, differ


@kernel
def _spread(values: Floats, bases: Ints, first: int, stop: int, square: Floats) -> None:
    for left in range(0, stop, _TILE):
        tile_bases = bases[left:]
        for i in range(first, stop):
            row = square[i][left:]
            for j in range(min(_TILE, i - left)):
                row[j] = values[np.uint64(tile_bases[j] + i)]
    for i in range(first, stop):
        square[i, i] = 0.0
        row, later = square[i][i + 1 :], values[bases[i] + i + 1 :]
        for j in range(len(row)):
            row[j] = later[j]


@kernel
def _gather(
    square: Floats, rtol: float, bases: Ints, first: int, stop: int, values: Floats
) -> tuple[bool, bool, bool]:
    size = len(square)
    lower_filled = upper_filled = differ = False
    for left in range(first, size, _TILE):
        right = min(left + _TILE, size)
        for i in range(first, min(stop, right - 1)):
            start = max(left, i + 1)
            row = values[bases[i] + start : bases[i] + right]
            for j in range(len(row)):
                row[j] = square[np.uint64(start + j), np.uint64(i)]
    for i in range(first, stop):
        uppers, lowers = square[i][i + 1 :], values[bases[i] + i + 1 :]
        for j in range(len(uppers)):
            lower, upper = abs(lowers[j]), abs(uppers[j])
            lower_filled |= lower > 0
            upper_filled |= upper > 0
            differ |= not abs(lowers[j] - uppers[j]) <= rtol * min(lower, upper)
    return lower_filled, upper_filled, differ
