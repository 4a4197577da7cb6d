"""Distances with their objects in another order."""

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.condensed import empty_condensed, row_bases
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.parity.matching import inverse
from rbridge_dendro.runtime.jit import kernel
from rbridge_dendro.runtime.memory import require_memory
from rbridge_dendro.runtime.threads import run_tasks

_BAND = 32
_PAIRS_PER_TASK = 2**20


def values_among(d: Dist, rows: Ints) -> Floats:
    """A new, writable vector of the distances among the objects `rows`, in that order."""
    n, values = len(rows), empty_condensed(len(rows))
    places = np.argsort(rows)
    fixed = d.values, row_bases(d.size), rows[places], places, inverse(places), row_bases(n), values
    step = _BAND * max(1, _PAIRS_PER_TASK // (_BAND * n))

    def fill(first: int) -> None:
        _take(*fixed, first, min(first + step, n), np.empty((_BAND, n)))

    run_tasks(fill, range(0, n, step), "reordering")
    return values


def square_rows(d: Dist, rows: Ints) -> Floats:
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
    old: Floats,
    old_bases: Ints,
    rising: Ints,
    places: Ints,
    ranks: Ints,
    bases: Ints,
    values: Floats,
    first: int,
    stop: int,
    band: Floats,
) -> None:
    """Unfold a band of neighbouring rows, whose columns share cache lines, and shuffle each."""
    n = len(rising)
    for top in range(first, stop, _BAND):
        bottom = min(top + _BAND, stop)
        for column in range(bottom):
            base = old_bases[rising[column]]
            for row in range(max(top, column + 1), bottom):
                band[row - top, column] = old[np.uint64(base + rising[row])]
        for row in range(top, bottom):
            line, base, place = band[row - top], old_bases[rising[row]], places[row]
            for column in range(np.uint64(row + 1), np.uint64(n)):
                line[column] = old[np.uint64(base + rising[column])]
            out, later = values[bases[place] + place + 1 : bases[place] + n], ranks[place + 1 :]
            for j in range(len(out)):
                out[j] = line[np.uint64(later[j])]
