"""Making a given tree's merges on given distances, to see whether each was a closest pair.

No step searches for the minimum. Instead, when a pair of clusters ceases to exist, its distance
is held against the highest merge made during its life. So a replay takes O(n^2) time.
"""

from typing import NamedTuple

import numpy as np

from rbridge_dendro.cluster.formulas import fused_distance
from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.condensed import row_bases
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.parity.tolerance import Tolerance
from rbridge_dendro.runtime.intrinsics import prefetch
from rbridge_dendro.runtime.jit import helper, kernel
from rbridge_dendro.runtime.progress import progress

# How a rival pair, as close as the one merged, stands to it: it shares no cluster; it shares one,
# and all three end up joined at this height; it shares one, and loses it.
NO_TIE, APART, ABSORBED, DISPLACED = range(4)
_PAIRS_PER_BATCH = 2**22
_LOOK_AHEAD = 16


class Replay(NamedTuple):
    """For each merge: the distance it bridged, and the most telling tie with it."""

    distances: Floats
    ties: Ints
    rivals: Ints  # two node numbers, as in `Tree.children`
    rival_distances: Floats


class _Clusters(NamedTuple):
    """Clusters are known by their leftmost leaf's position in the walk of the tree."""

    live: Ints  # in rising order
    node: Ints
    size: Floats
    peak: Ints  # the step of the highest merge since the cluster was formed


def replay(
    tree: Tree, work: Floats, formula: int, tolerance: Tolerance, level_ends: Ints | None = None
) -> Replay | None:
    """Replay a binary tree, or return None at the first merge that was not of a closest pair.

    `work` holds the distances in the order of `tree.layout.leaves`, and is used up. `level_ends`
    has, for each merge, the range of leaf positions that the tree joins at that same height.
    """
    n = tree.n_leaves
    pairs = tree.layout.start[tree.children].reshape(-1, 2)
    ends = np.zeros((n - 1, 2), np.int64) if level_ends is None else level_ends
    clusters = _Clusters(np.arange(n), tree.layout.leaves.copy(), np.ones(n), np.zeros(n, np.int64))
    result = Replay(
        np.zeros(n), np.zeros(n - 1, np.int64), np.zeros((n - 1, 2), np.int64), np.zeros(n - 1)
    )
    fixed = (
        formula,
        work,
        row_bases(n),
        pairs,
        ends,
        tolerance.rtol,
        tolerance.floor,
        clusters,
        result,
    )
    batch = max(1, _PAIRS_PER_BATCH // n)
    with progress("replay", n - 1) as report:
        for first in range(0, n - 1, batch):
            report(first)
            if not _replay_steps(*fixed, first, min(first + batch, n - 1)):
                return None
    return result._replace(distances=result.distances[:-1])


@helper
def _note_tie(result: Replay, step: int, kind: int, one: int, other: int, distance: float) -> None:
    exact_at_last = kind == result.ties[step] and distance == result.distances[step]
    if kind > result.ties[step] or (exact_at_last and distance != result.rival_distances[step]):
        result.ties[step], result.rival_distances[step] = kind, distance
        result.rivals[step, 0], result.rivals[step, 1] = one, other


@kernel
def _replay_steps(
    formula: int,
    work: Floats,
    bases: Ints,
    pairs: Ints,
    ends: Ints,
    rtol: float,
    floor: float,
    clusters: _Clusters,
    result: Replay,
    first: int,
    stop: int,
) -> bool:
    live, node, size, peak = clusters
    n, made = len(live), result.distances
    for step in range(first, stop):
        a, b = pairs[step, 0], pairs[step, 1]
        e = made[step] = work[bases[a] + b]
        # Of two clusters, the younger has the later peak, and that is the peak of the pair.
        at = max(peak[a], peak[b])
        slack = rtol * abs(made[at]) + floor
        if not e >= made[at] - slack:
            return False
        if at < step and e <= made[at] + slack:
            _note_tie(result, at, APART, node[a], node[b], e)
        peak_a = step if e >= made[peak[a]] else peak[a]
        peak_b = step if e >= made[peak[b]] else peak[b]
        kept, count = 0, n - step
        for slot in range(count):
            k = live[slot]
            ahead = live[min(slot + _LOOK_AHEAD, count - 1)]
            if ahead < a:
                prefetch(work, bases[ahead] + a)
                prefetch(work, bases[ahead] + b)
            if k == b:
                continue
            live[kept] = k
            kept += 1
            if k == a:
                continue
            if e >= made[peak[k]]:
                peak[k] = step
            # Siblings are neighbours in the walk, so no live cluster lies between them.
            place = bases[k] + a if k < a else bases[a] + k
            x, y = work[place], work[bases[k] + b if k < a else bases[b] + k]
            for side in range(2):
                distance, at = (y, max(peak_b, peak[k])) if side else (x, max(peak_a, peak[k]))
                slack = rtol * abs(made[at]) + floor
                if not distance > made[at] + slack:
                    if not distance >= made[at] - slack:
                        return False
                    shared = ABSORBED if ends[step, 0] <= k < ends[step, 1] else DISPLACED
                    kind = shared if distance <= e + slack else APART
                    tied_at = at if kind == APART else step
                    _note_tie(result, tied_at, kind, node[b if side else a], node[k], distance)
            work[place] = fused_distance(formula, x, y, e, size[a], size[b], size[k])
        node[a], peak[a] = n + step, step + 1
        size[a] += size[b]
    return True
