"""The working matrix of `linkage` and `agnes`: reading and writing one cluster's proximities.

A cluster lives in the slot of its lowest member. Each slot keeps a lower bound on the values
towards higher slots, and its row is scanned only when that bound is the least.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from rbridge_dendro.cluster.scan import first_minimum, prefetch_ahead, rank_of
from rbridge_dendro.core.arrays import Bools, Floats, Ints
from rbridge_dendro.core.condensed import empty_condensed, row_bases, row_blocks
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.runtime.intrinsics import prefetch, smaller
from rbridge_dendro.runtime.jit import helper, int64, kernel
from rbridge_dendro.runtime.threads import run_tasks

# As `prefetch_ahead`, for slots that lie on both sides of the diagonal.
_AHEAD = 64


class Slots(NamedTuple):
    distances: Floats  # condensed, among all slots; less is nearer
    bases: Ints
    sizes: Floats
    nodes: Ints  # the tree node in each slot
    gaps: Floats
    alive: Bools
    living: Any  # the live slots in ascending order, as uint32, and then leftovers


def load_slots(d: Dist, store: Callable[[Floats, Floats], Any], title: str) -> Slots:
    """A slot for each object. `store(values, out)` writes values in their working form."""
    n = d.size
    s = _all_alive(empty_condensed(n), np.ones(n), np.arange(n), np.empty(n))
    starts = s.bases + np.arange(1, n + 1)

    def load(rows: tuple[int, int]) -> None:
        part = slice(starts[rows[0]], starts[min(rows[1], n - 1)])
        store(d.values[part], s.distances[part])
        _find_gaps(s, *rows)

    run_tasks(load, row_blocks(n, 4), f"{title}: reading")
    return s


def survivors(s: Slots) -> Slots:
    return _all_alive(s.distances, s.sizes[s.alive], s.nodes[s.alive], s.gaps[s.alive])


def _all_alive(work: Floats, sizes: Floats, nodes: Ints, gaps: Floats) -> Slots:
    n = len(sizes)
    alive, living = np.ones(n, np.bool_), np.arange(n, dtype=np.uint32)
    return Slots(work, row_bases(n), sizes, nodes, gaps, alive, living)


@kernel
def _find_gaps(s: Slots, first: int, stop: int) -> None:
    for k in range(first, stop):
        s.gaps[k] = -math.inf
        tighten(s, k)


@helper
def tighten(s: Slots, k: int) -> None:
    """Raise the bound of slot `k` to the least value in its row."""
    s.gaps[k] = first_minimum(s.distances, s.bases[k], s.alive, k + 1, len(s.bases), s.gaps[k])[1]


@helper
def least_value(s: Slots) -> float:
    """The least value between any two clusters."""
    zero, bound = int64(0), -math.inf
    while True:
        k, bound = first_minimum(s.gaps, zero, s.alive, zero, len(s.bases), bound)
        if k < 0:
            return math.inf
        tighten(s, k)
        if s.gaps[k] == bound:
            return bound


@helper
def _count_below(ascending: Any, slot: int) -> int:
    return (
        rank_of(ascending, len(ascending), slot) + 1
        if len(ascending) and ascending[0] < slot
        else 0
    )


@helper
def position(bases: Ints, i: int, j: int) -> Any:
    """Where the value between two different slots lies."""
    return np.uint64(bases[np.uint64(min(i, j))] + max(i, j))


@helper
def read_values(s: Slots, i: int, others: Any, unordered: int, out: Floats) -> None:
    """The values between slot `i` and `others`, which ascend after the first `unordered`."""
    d, split = s.distances, unordered + _count_below(others[unordered:], i)
    for at in range(unordered):
        if at + _AHEAD < unordered:
            prefetch(d, int64(position(s.bases, i, int64(others[np.uint64(at + _AHEAD)]))))
        out[at] = d[position(s.bases, i, int64(others[at]))]
    lower, from_lower = others[unordered:split], out[unordered:]
    for at in range(len(lower)):
        prefetch_ahead(d, s.bases, lower, at, i)
        from_lower[at] = d[np.uint64(s.bases[lower[at]] + i)]
    base, higher, rest = s.bases[i], others[split:], out[split:]
    for at in range(len(higher)):
        rest[at] = d[np.uint64(base + higher[at])]


@helper
def write_values(s: Slots, i: int, others: Any, unordered: int, values: Floats) -> None:
    """The reverse of `read_values`, which keeps the bounds true. Unordered slots lie above `i`."""
    d, gaps, split = s.distances, s.gaps, unordered + _count_below(others[unordered:], i)
    lower, to_lower = others[unordered:split], values[unordered:]
    for at in range(len(lower)):
        k = lower[at]
        d[np.uint64(s.bases[k] + i)] = to_lower[at]
        gaps[k] = smaller(gaps[k], to_lower[at])
    base, least = s.bases[i], math.inf
    for start, stop in ((int64(0), unordered), (split, len(others))):
        higher, to_higher = others[start:stop], values[start:]
        for at in range(len(higher)):
            d[np.uint64(base + higher[at])] = to_higher[at]
        for at in range(len(higher)):
            least = smaller(least, to_higher[at])
    gaps[i] = least
