"""The variance ratio: how well clusters are separated."""

import math

import numpy as np

from rbridge_dendro.core.arguments import match_name
from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.mode.members import Members, centroids, members_of
from rbridge_dendro.runtime.progress import progress
from rbridge_dendro.spatial.groups import closest_pairs, index_groups

_PAIRS_AT_ONCE = 2**17


def variance_ratio(points: Floats, labels: Ints, between: str) -> float:
    between = match_name(between, ("centroid", "nn"), "between")
    if labels.max() < 2:
        return math.nan
    members = members_of(points, labels)
    centres, squares = centroids(members)
    # The mean squared distance over all pairs is twice the variance.
    apart = _mean_squared_gap(members) if between == "nn" else 2 * centres.var(0, ddof=1).sum()
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return float(apart / squares.mean())


def _mean_squared_gap(members: Members) -> float:
    groups = index_groups(members.points, members.sizes)
    earlier = np.arange(groups.size)
    pairs_before = earlier * (earlier - 1) // 2
    n_pairs = groups.size * (groups.size - 1) // 2
    totals = []
    with progress("variance ratio", n_pairs) as report:
        for begin in range(0, n_pairs, _PAIRS_AT_ONCE):
            pairs = np.arange(begin, min(begin + _PAIRS_AT_ONCE, n_pairs))
            second = np.searchsorted(pairs_before, pairs, side="right") - 1
            unlimited = np.full(len(pairs), math.inf)
            gaps = closest_pairs(groups, pairs - pairs_before[second], second, unlimited)[0]
            totals.append((gaps * gaps).sum())
            report(begin + len(pairs))
    return math.fsum(totals) / n_pairs
