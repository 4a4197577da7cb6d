"""Adding dense points in turn and merging by spread, at one radius or at growing ones."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.unions import flatten
from rbridge_dendro.errors import InputError, TooLargeError
from rbridge_dendro.mode.arguments import as_length
from rbridge_dendro.mode.density import entry_radii, find_dense
from rbridge_dendro.mode.members import numbered
from rbridge_dendro.mode.merge_rules import merge_clusters
from rbridge_dendro.runtime.progress import progress
from rbridge_dendro.spatial.kdtree import build_tree
from rbridge_dendro.spatial.reach import nearest_earlier

_MOST_STEPS = 100_000


def growing_radii(radius: float, start_radius: Any, step: Any) -> Floats:
    """The radii from `start_radius` on that are under `radius`, and then `radius` itself."""
    if start_radius is None and step is None:
        return np.array([radius])
    start = None if start_radius is None else as_length(start_radius, "start_radius")
    size = None if step is None else as_length(step, "step")
    if start is None or size is None:
        raise InputError("a growing radius needs both start_radius and step")
    if start > radius:
        raise InputError(f"start_radius ({start}) must not exceed radius ({radius})")
    # In decimals as they were typed, so that steps of 0.1 from 0.7 reach 1 and not just under it.
    first, stride, last = (Fraction(repr(value)) for value in (start, size, radius))
    count = math.ceil((last - first) / stride)
    if count > _MOST_STEPS:
        raise TooLargeError(
            f"step {size} takes over {_MOST_STEPS:,} steps from {start} to {radius}; "
            "use a larger one, or mode_sweep"
        )
    return np.unique([*(float(first + i * stride) for i in range(count)), radius])


def grow_clusters(
    points: Floats, radii: Floats, threshold: int, rule: str, strict: bool, bucket: bool | None
) -> Ints:
    """A number that the points of each final cluster share, and -1 for those that are not dense."""
    groups = np.full(len(points), -1)
    dense = find_dense(points, float(radii[-1]), threshold, bucket)
    rows = np.flatnonzero(dense)
    if not len(rows):
        return groups
    stages = np.zeros(len(rows), np.int64)
    if len(radii) > 1:
        stages = np.searchsorted(radii, entry_radii(points, threshold, dense))
    in_turn = np.argsort(stages, kind="stable")
    points = points.take(rows, axis=0)
    above = _joined_turns(points, in_turn, (np.nextafter(radii, 0) if strict else radii)[stages])
    added, settled = 0, True
    with progress("growing radius", len(radii)) as report:
        for stage, count in enumerate(np.cumsum(np.bincount(stages, minlength=len(radii)))):
            # The rules do not look at the radius, so unchanged clusters need no second verdict.
            if count > added or not settled:
                added = count
                settled = not _merge_once(points, in_turn[:added], above[:added], rule, threshold)
            report(stage + 1)
    flatten(above)
    groups[rows[in_turn]] = above
    return groups


def _joined_turns(points: Floats, in_turn: Ints, reaches: Floats) -> Ints:
    """For each turn, the earlier turn whose cluster it joins, or itself."""
    turns = np.empty_like(in_turn)
    turns[in_turn] = np.arange(len(in_turn))
    tree = build_tree(points)
    own = turns[tree.rows]
    nearest = nearest_earlier(tree, own, reaches[tree.rows])
    above = np.empty_like(turns)
    above[own] = np.where(nearest < 0, own, turns[nearest])
    return above


def _merge_once(points: Floats, added: Ints, above: Ints, rule: str, threshold: int) -> bool:
    """Merge, in `above`, the clusters of the points added so far. Says whether any were linked."""
    flatten(above)
    groups = np.full(len(points), -1)
    groups[added] = above
    labels = numbered(groups)
    founders = np.flatnonzero(above == np.arange(len(above)))
    if len(founders) < 2:
        return False
    merged = merge_clusters(points, labels, rule, threshold)[labels[added[founders]] - 1]
    earliest = np.full(len(founders), len(above))
    np.minimum.at(earliest, merged, founders)
    above[founders] = earliest[merged]
    return bool((above[founders] != founders).any())
