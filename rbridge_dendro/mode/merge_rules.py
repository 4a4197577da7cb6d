"""The Romeo and Juliet rule and Everitt's rule, which link clusters by their own spread.

Under both, two clusters are linked when the gap between their closest points is less than the mean
of a figure for each side.
"""

import math
from itertools import pairwise

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.mode.members import Members, centroids, members_of
from rbridge_dendro.runtime.jit import kernel
from rbridge_dendro.runtime.threads import run_tasks
from rbridge_dendro.spatial.batches import Block, blocks
from rbridge_dendro.spatial.geometry import squared_distance
from rbridge_dendro.spatial.groups import Groups, closest_pairs, index_groups, overlap_finder
from rbridge_dendro.spatial.neighbours import shortest_distances
from rbridge_dendro.spatial.unions import flatten, unite_pairs

# Far more than the rounding error of any sum here.
_SAFETY = 1e-7


def merge_clusters(points: Floats, labels: Ints, rule: str, threshold: int) -> Ints:
    """Judge every pair of clusters once, and give for each the lowest one it is linked to."""
    members = members_of(points, labels)
    groups = index_groups(members.points, members.sizes)
    low, high = _rj_bounds(members) if rule == "rj" else _everitt_bounds(members, groups, threshold)
    margins = np.maximum.reduceat(high, members.start) / 2
    overlaps = overlap_finder(groups, margins)

    def links(block: Block) -> tuple[Ints, Ints]:
        first, second = overlaps(*block)
        gaps, a, b = closest_pairs(groups, first, second, margins[first] + margins[second])
        possible = (a >= 0) & (gaps < (high[a] + high[b]) / 2)
        linked = possible & (gaps < (low[a] + low[b]) / 2)
        if len(unsure := np.flatnonzero(possible & ~linked)):
            figures = _mean_distances(members, a[unsure]) + _mean_distances(members, b[unsure])
            linked[unsure] = gaps[unsure] < figures / 2
        return first[linked], second[linked]

    above = np.arange(groups.count)
    for first, second in run_tasks(links, _cluster_blocks(members), "merging"):
        unite_pairs(above, first, second, np.empty(len(first), np.bool_))
    flatten(above)
    return above


def _cluster_blocks(members: Members) -> list[Block]:
    """Ranges of clusters with about equal numbers of points."""
    n, width = members.points.shape
    cuts = [first for first, _ in blocks(n, width * min(n, 1000 * 2 ** min(width, 32)))]
    ends = np.unique(np.searchsorted(members.start, [*cuts, n])).tolist()
    return list(pairwise(ends))


def _rj_bounds(members: Members) -> tuple[Floats, Floats]:
    """A mean distance lies between the distance to the centroid and the root mean square."""
    squares = centroids(members)[1]
    spread = np.add.reduceat(squares, members.start) / members.sizes
    high = np.sqrt(squares + spread[members.cluster]) * (1 + _SAFETY)
    return np.sqrt(squares) - _SAFETY * high, high


def _everitt_bounds(members: Members, groups: Groups, threshold: int) -> tuple[Floats, Floats]:
    """The figures are known exactly, so both bounds are the same."""
    distances, counts = shortest_distances(groups.forest, groups.count, threshold)
    owners = np.repeat(np.arange(groups.count), counts)
    # `bincount` adds in the order given: shortest first, whatever order the search left.
    order = np.argsort(distances)
    sums = np.bincount(owners[order], distances[order], groups.count)
    figures = (sums / np.maximum(counts, 1))[members.cluster]
    return figures, figures


def _mean_distances(members: Members, wanted: Ints) -> Floats:
    """The mean distance from each wanted member to its whole cluster."""
    distinct, inverse = np.unique(wanted, return_inverse=True)
    means = np.empty(len(distinct))
    _fill_means(members, distinct, means)
    return means[inverse]


@kernel
def _fill_means(members: Members, wanted: Ints, means: Floats) -> None:
    for i, p in enumerate(wanted):
        start, size = members.start[members.cluster[p]], members.sizes[members.cluster[p]]
        total = 0.0
        for q in range(start, start + size):
            total += math.sqrt(squared_distance(members.points, p, q))
        means[i] = total / size
