"""The least distances between groups of objects, in one pass along the rows."""

import math

import numpy as np
from numpy.typing import NDArray

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.condensed import empty_condensed, row_bases
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.distance.as_dist import require_finite
from rbridge_dendro.runtime.jit import helper, kernel
from rbridge_dendro.runtime.threads import run_tasks

_ROWS_PER_TASK = 256


def contract(d: Dist, groups: Ints) -> tuple[Dist, Ints]:
    """The least distances among pieces of the groups, and a member of each piece.

    Large groups are cut into pieces, so that each task has rows of its own to write.
    """
    n, step = d.size, _ROWS_PER_TASK
    members = np.argsort(groups, kind="stable")
    opens = np.diff(groups[members], prepend=-1) != 0
    opens[::step] = True
    piece_of = np.empty(n, np.uint32)
    piece_of[members] = np.cumsum(opens) - 1
    size = int(opens.sum())
    forward, backward = empty_condensed(size), empty_condensed(size)
    fixed = d.values, row_bases(n), piece_of, row_bases(size), forward, backward

    def reduce(start: int) -> bool:
        return _reduce(*fixed, members[start : start + step], np.full(n, np.inf), np.empty(size))

    if not all(run_tasks(reduce, range(0, n, step), "hclust: joining")):
        require_finite(d)
    return Dist(np.minimum(forward, backward, out=forward), size), members[opens]


@helper
def lower_to_row(d: Floats, bases: Ints, point: int, gaps: Floats) -> bool:
    """Lower the `gaps` of all later objects to their distance from `point`, if all are finite."""
    row, later_gaps = d[bases[point] + point + 1 : bases[point] + len(bases)], gaps[point + 1 :]
    finite = True
    for j in range(len(row)):
        finite &= abs(row[j]) < math.inf
        later_gaps[j] = row[j] if row[j] < later_gaps[j] else later_gaps[j]
    return finite


@kernel
def _reduce(
    d: Floats,
    bases: Ints,
    piece_of: NDArray[np.uint32],
    piece_bases: Ints,
    forward: Floats,
    backward: Floats,
    members: Ints,
    gaps: Floats,
    least: Floats,
) -> bool:
    """Write the least distances from the pieces of `members` to later objects, by their piece."""
    lowest = members[0]
    for at in range(len(members)):
        if not lower_to_row(d, bases, members[at], gaps):
            return False
        piece = np.int64(piece_of[members[at]])
        if at + 1 < len(members) and piece_of[members[at + 1]] == piece:
            continue
        for other in range(len(least)):
            least[other] = math.inf
        later_gaps, pieces = gaps[lowest:], piece_of[lowest:]
        for j in range(len(later_gaps)):
            gap, so_far = later_gaps[j], least[pieces[j]]
            least[pieces[j]], later_gaps[j] = gap if gap < so_far else so_far, math.inf
        for other in range(piece):
            backward[piece_bases[other] + piece] = least[other]
        for other in range(piece + 1, len(least)):
            forward[piece_bases[piece] + other] = least[other]
        lowest = members[min(at + 1, len(members) - 1)]
    return True
