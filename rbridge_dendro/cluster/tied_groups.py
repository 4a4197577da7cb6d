"""Finding the groups of clusters that fuse in one round of `linkage`."""

from typing import Any, NamedTuple

import numpy as np

from rbridge_dendro.cluster.scan import rank_of
from rbridge_dendro.cluster.slots import Slots, tighten
from rbridge_dendro.core.arrays import Ints
from rbridge_dendro.core.unions import find
from rbridge_dendro.runtime.jit import helper

_BLOCK = 128
_UNTIED = -1


class Groups(NamedTuple):
    """Group `g` is `lineup[offsets[g] : offsets[g + 1]]`, and the untied slots follow the last.

    Groups are in order of their lowest slot. Each group ascends, and so do the untied.
    """

    lineup: Any  # uint32
    offsets: Ints
    tied: Ints  # the slots of all groups, ascending
    leader: Ints  # by slot: a union-find forest whose roots are the lowest slots
    cursor: Ints  # by the slot of a leader


def new_groups(n: int) -> Groups:
    offsets, tied, cursor = np.zeros((3, n + 1), np.int64)
    return Groups(np.empty(n, np.uint32), offsets, tied, np.full(n, _UNTIED), cursor)


@helper
def _root(leader: Ints, slot: int) -> int:
    if leader[slot] == _UNTIED:
        leader[slot] = slot
    return find(leader, slot)


@helper
def _link_row(s: Slots, leader: Ints, k: int, limit: float, first_only: bool) -> bool:
    """Join `k` with the higher slots within `limit`. Say whether a new link was made."""
    n, linked = len(s.bases), False
    root = k if leader[k] == _UNTIED else _root(leader, k)
    for left in range(k + 1, n, _BLOCK):
        block = s.distances[s.bases[k] + left : s.bases[k] + min(left + _BLOCK, n)]
        alive, leaders, found = s.alive[left:], leader[left:], False
        for j in range(len(block)):
            found |= (block[j] <= limit) & alive[j] & (leaders[j] != root)
        for j in range(len(block) if found else 0):
            if (block[j] <= limit) & alive[j] & (leaders[j] != root):
                other = _root(leader, left + j)
                leader[root] = leader[other] = leaders[j] = min(root, other)
                root, linked = min(root, other), True
                if first_only:
                    return True
    return linked


@helper
def link_ties(s: Slots, leader: Ints, limit: float, first_only: bool) -> None:
    """Link all pairs within `limit`, or only the first in row order."""
    for left in range(0, len(s.bases), _BLOCK):
        gaps, alive, found = s.gaps[left : left + _BLOCK], s.alive[left:], False
        for j in range(len(gaps)):
            found |= (gaps[j] <= limit) & alive[j]
        for j in range(len(gaps) if found else 0):
            if (gaps[j] <= limit) & alive[j]:
                linked = _link_row(s, leader, left + j, limit, first_only)
                if first_only and linked:
                    return
                if first_only:
                    tighten(s, left + j)


@helper
def _copy_without(slots: Any, left_out: Ints, out: Any) -> None:
    """Both ascend. `out` may be `slots` itself."""
    start = 0
    for skipped in range(len(left_out) + 1):
        stop = len(slots)
        if skipped < len(left_out):
            stop = start + rank_of(slots[start:], stop - start, left_out[skipped])
        source, target = slots[start:stop], out[start - skipped :]
        for at in range(len(source)):
            target[at] = source[at]
        start = stop + 1


@helper
def line_up(s: Slots, g: Groups, count: int) -> int:
    """Turn the links into groups, take the absorbed slots out of `living`, and count the groups."""
    n_tied = 0
    for left in range(0, len(s.bases), _BLOCK):
        leaders, found = g.leader[left : min(left + _BLOCK, len(s.bases))], False
        for j in range(len(leaders)):
            found |= leaders[j] != _UNTIED
        for j in range(len(leaders) if found else 0):
            if leaders[j] != _UNTIED:
                g.tied[n_tied], g.cursor[left + j] = left + j, 0
                leaders[j] = g.leader[leaders[j]]  # Lower slots already point at their roots.
                g.cursor[leaders[j]] += 1
                n_tied += 1
    _copy_without(s.living[:count], g.tied[:n_tied], g.lineup[n_tied:])
    n_groups = n_absorbed = 0
    for at in range(n_tied):
        slot = g.tied[at]
        root, g.leader[slot] = g.leader[slot], _UNTIED
        if root == slot:
            g.offsets[n_groups + 1] = g.offsets[n_groups] + g.cursor[root]
            g.cursor[root] = g.offsets[n_groups]
            n_groups += 1
        else:
            g.tied[n_absorbed], s.alive[slot] = slot, False
            n_absorbed += 1
        g.lineup[g.cursor[root]] = slot
        g.cursor[root] += 1
    _copy_without(s.living[:count], g.tied[:n_absorbed], s.living)
    return n_groups
