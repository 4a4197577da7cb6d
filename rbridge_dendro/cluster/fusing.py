"""The kernels of `hclust`: R's sequence of fusions, with less work.

R's rule is this. A cluster lives in the slot of its lowest member, and remembers its nearest
neighbour in a higher slot. The cluster `a` with the least such gap fuses with its neighbour `b`.
A lower cluster adopts the union only if that is strictly nearer. The union, and all that
remembered `a` or `b`, scan their row afresh. Scans take the lowest slot among equals.

Here those scans are put off: the cluster is marked stale, and its old gap serves as a lower
bound until it is the least. A late scan finds what R would remember, unless in between a lower
slot fell to exactly the least value, which R does not adopt. That takes an update with
`new < x` and `new <= y`, so a stale row is scanned before any such update, unless `new` is
known not to tie with the least: it is below the bound, or a witness is nearer still.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from rbridge_dendro.cluster.formulas import fused_distance
from rbridge_dendro.cluster.scan import drop_at, first_minimum, prefetch_ahead, rank_of
from rbridge_dendro.core.arrays import Bools, Floats, Ints
from rbridge_dendro.runtime.intrinsics import exchange_if, observe, publish
from rbridge_dendro.runtime.jit import Variant, helper, int64, kernel

STALE = -1

# Threads share each fusion's updates through a board, with a row (two cache lines) for each part.
BOARD_WIDTH = 16
_STATE, _A, _B, _AT_A, _AT_B, _NEAREST = range(6)
_IDLE, _OFFERED, _TAKEN, _CLOSED = range(4)
# A waiting thread leaves after this many looks, a few milliseconds, so as not to hog a busy core.
_PATIENCE = 10_000_000


class Clusters(NamedTuple):
    """The clusters so far, by slot."""

    distances: Floats  # condensed, among all slots
    bases: Ints
    sizes: Floats
    members: Ints  # the lowest
    nearest: Ints
    gaps: Floats
    seconds: Floats  # at least the gap, and at most the distance to any but the nearest
    witnesses: Ints  # any higher slot; a past neighbour serves best
    alive: Bools
    living: Any  # the live slots in ascending order, as uint32, and then leftovers


@kernel
def load_rows(c: Clusters, source: Floats, square: bool, first: int, stop: int) -> bool:
    """Copy rows from `source` and find their neighbours. Say whether all values are finite."""
    n = len(c.bases)
    for i in range(first, stop):
        given = source[c.bases[i] + i + 1 : c.bases[i] + n]
        row = c.distances[c.bases[i] + i + 1 : c.bases[i] + n]
        finite = True
        for j in range(len(row)):
            value = given[j] * (given[j] if square else 1.0)
            row[j] = value
            finite &= abs(value) < math.inf
        if not finite:
            return False
        c.gaps[i] = -math.inf
        _scan(c, i)
    return True


@helper
def _scan(c: Clusters, k: int) -> None:
    c.nearest[k], c.gaps[k] = first_minimum(
        c.distances, c.bases[k], c.alive, k + 1, len(c.bases), c.gaps[k]
    )
    c.seconds[k] = c.gaps[k]


@helper
def _scan_twice(c: Clusters, k: int) -> None:
    """Find the second nearest too, so that a cluster that follows a moving hub stays fresh."""
    _scan(c, k)
    second, edge = math.inf, c.nearest[k]
    for start, stop in ((k + 1, max(edge, k + 1)), (max(edge, k) + 1, len(c.bases))):
        found = first_minimum(c.distances, c.bases[k], c.alive, start, stop, c.gaps[k])
        second = min(second, found[1])
    c.seconds[k] = second


@helper
def _share(start: int, stop: int, part: int, parts: int) -> tuple[int, int]:
    return start + (stop - start) * part // parts, start + (stop - start) * (part + 1) // parts


@helper
def _update(method: Variant, c: Clusters, job: Ints, part: int, parts: int) -> None:
    """Do one part of the updates for the fusion of `a` and `b`, which is still alive."""
    d, bases, sizes, nearest, gaps = c.distances, c.bases, c.sizes, c.nearest, c.gaps
    a, b = job[_A], job[_B]
    e, p, q, row_a, row_b = gaps[a], sizes[a], sizes[b], bases[a], bases[b]

    start, stop = _share(int64(0), job[_AT_A], part, parts)
    slots, seconds = c.living[start:stop], c.seconds
    for at in range(len(slots)):
        prefetch_ahead(d, bases, slots, at, a)
        prefetch_ahead(d, bases, slots, at, b)
        k = slots[at]
        to_a = np.uint64(bases[k] + a)
        x, y = d[to_a], d[np.uint64(bases[k] + b)]
        new = fused_distance(len(method), x, y, e, p, q, sizes[k])
        if (new < x) & (new <= y) & (nearest[k] == STALE) and new >= gaps[k]:
            witness = c.witnesses[k]
            if not (c.alive[witness] and d[bases[k] + witness] < new):
                _scan_twice(c, int64(k))
                c.witnesses[k] = nearest[k]
        d[to_a] = new
        if nearest[k] == a or nearest[k] == b:
            nearest[k], gaps[k] = (a, new) if new < seconds[k] else (STALE, seconds[k])
        elif new < seconds[k]:
            seconds[k] = max(new, gaps[k])
            if new < gaps[k]:
                nearest[k], gaps[k] = a, new

    start, stop = _share(job[_AT_A] + 1, job[_AT_B], part, parts)
    slots = c.living[start:stop]
    for at in range(len(slots)):
        prefetch_ahead(d, bases, slots, at, b)
        k = slots[at]
        to_a, y = np.uint64(row_a + k), d[np.uint64(bases[k] + b)]
        d[to_a] = fused_distance(len(method), d[to_a], y, e, p, q, sizes[k])
        if nearest[k] == b:
            nearest[k], gaps[k] = STALE, seconds[k]
    best, least = first_minimum(
        d, row_a, c.alive, int64(c.living[start]), int64(c.living[stop]), -math.inf
    )

    # Past b both rows are contiguous, and it is quicker to include the dead slots.
    start, stop = _share(b + 1, len(bases), part, parts)
    xs, ys, rs = d[row_a + start : row_a + stop], d[row_b + start :], sizes[start:]
    for at in range(len(xs)):
        xs[at] = fused_distance(len(method), xs[at], ys[at], e, p, q, rs[at])
    later, later_least = first_minimum(d, row_a, c.alive, start, stop, -math.inf)
    job[_NEAREST] = later if later_least < least else best


@helper
def _offer_next(c: Clusters, count: int, board: Ints) -> bool:
    """Put the next fusion on the board, for every part. False means that no gap is finite."""
    while True:
        a, _ = first_minimum(c.gaps, int64(0), c.alive, int64(0), len(c.bases), -math.inf)
        if a < 0:
            return False
        if c.nearest[a] != STALE:
            break
        _scan(c, a)
    b = c.nearest[a]
    at_a, at_b = rank_of(c.living, count, a), rank_of(c.living, count, b)
    for part in range(len(board)):
        job = board[part]
        job[_A], job[_B], job[_AT_A], job[_AT_B] = a, b, at_a, at_b
        if part > 0:
            publish(job, _STATE, _OFFERED)
    return True


@helper
def _take_offer(job: Ints) -> bool:
    for _ in range(_PATIENCE):
        state = observe(job, _STATE)
        if state == _CLOSED:
            break
        if state == _OFFERED and exchange_if(job, _STATE, _OFFERED, _TAKEN):
            return True
    return False


@helper
def _complete(c: Clusters, count: int, board: Ints) -> None:
    """Wait for all parts of the updates, and let `a` stand for the union."""
    a, b, best, least = board[0, _A], board[0, _B], STALE, math.inf
    for part in range(len(board)):
        while observe(board[part], _STATE) != _IDLE:
            pass
        k = board[part, _NEAREST]
        value = c.distances[c.bases[a] + k] if k >= 0 else math.inf
        if value < least or (value == least and k < best):
            best, least = k, value
    c.nearest[a], c.gaps[a], c.seconds[a] = best, least, least
    c.sizes[a] += c.sizes[b]
    c.alive[b] = False
    drop_at(c.living, count, board[0, _AT_B])


@kernel
def fuse(
    method: Variant, c: Clusters, count: int, pairs: Ints, heights: Floats, board: Ints, part: int
) -> bool:
    """Make a fusion for each of `heights` among `count` clusters; False if the values overflow.

    Part 0 leads, and calls on other threads with the other parts assist it. The leader also does
    the parts that are not taken, so an absent thread costs nothing. Both share one call of
    `_update`, since each call is compiled anew.
    """
    step, parts, leads = 0, len(board), part == 0
    while step < len(heights):
        if not (_offer_next(c, count - step, board) if leads else _take_offer(board[part])):
            break
        for share in range(part, parts if leads else part + 1):
            if share == part or exchange_if(board[share], _STATE, _OFFERED, _IDLE):
                _update(method, c, board[share], share, parts)
        if leads:
            a, b = board[0, _A], board[0, _B]
            pairs[step, 0], pairs[step, 1], heights[step] = c.members[a], c.members[b], c.gaps[a]
            _complete(c, count - step, board)
            step += 1
        else:
            publish(board[part], _STATE, _IDLE)
    for other in range(1, parts if leads else 0):
        publish(board[other], _STATE, _CLOSED)
    return step == len(heights)
