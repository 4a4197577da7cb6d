"""Distances with their objects in another order."""

from typing import Any

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints, read_only
from rbridge_dendro.core.condensed import empty_condensed, row_bases, row_blocks
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.runtime.jit import kernel
from rbridge_dendro.runtime.memory import require_memory
from rbridge_dendro.runtime.threads import run_tasks


def values_among(d: Dist, rows: Ints) -> Floats:
    """A new, writable vector of the distances among the objects `rows`, in that order."""
    values, rows = empty_condensed(len(rows)), read_only(rows)
    old_bases, bases = row_bases(d.size), row_bases(len(rows))

    def fill(block: tuple[int, int]) -> None:
        _take(d.values, old_bases, rows, *block, bases, values)

    run_tasks(fill, row_blocks(len(rows), 4), "reordering")
    return values


def square_rows(d: Dist, rows: Any) -> Floats:
    """Some rows of the square matrix."""
    require_memory(8 * len(rows) * d.size, f"the square matrix of {d.size:,} objects")
    bases = row_bases(d.size)
    square = np.zeros((len(rows), d.size))
    for line, row in zip(square, rows, strict=True):
        line[:row] = d.values[bases[:row] + row]
        line[row + 1 :] = d.values[bases[row] + row + 1 : bases[row] + d.size]
    return square


@kernel
def _take(
    old: Floats, old_bases: Ints, rows: Ints, first: int, stop: int, bases: Ints, values: Floats
) -> None:
    for i in range(first, stop):
        for j in range(i + 1, len(rows)):
            values[bases[i] + j] = old[old_bases[min(rows[i], rows[j])] + max(rows[i], rows[j])]
