"""The Romeo and Juliet rule and Everitt's rule, which link clusters by their own spread.

Under both, two clusters are linked when the gap between their closest points is less than the mean
of a figure for each side.
"""

import math

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.unions import flatten, unite_pairs
from rbridge_dendro.mode.members import Members, centroids, members_of
from rbridge_dendro.runtime.jit import kernel
from rbridge_dendro.runtime.threads import run_tasks
from rbridge_dendro.spatial.batches import Block, blocks, run_in_order, uneven_blocks
from rbridge_dendro.spatial.geometry import squared_distance
from rbridge_dendro.spatial.groups import Groups, closest_pairs, index_groups
from rbridge_dendro.spatial.neighbours import shortest_distances
from rbridge_dendro.spatial.overlaps import overlap_finder

# Far more than the rounding error of any sum here.
_SAFETY = 1e-7


def merge_clusters(points: Floats, labels: Ints, rule: str, threshold: int) -> Ints:
    """Judge every pair of clusters once, and give for each the lowest one it is linked to."""
    members = members_of(points, labels)
    groups = index_groups(members.points, members.sizes)
    low, high = _rj_bounds(members) if rule == "rj" else _everitt_bounds(members, groups, threshold)
    margins = np.maximum.reduceat(high, members.start) / 2
    overlaps = overlap_finder(groups, margins)

    above = np.arange(groups.size)

    def link(first: Ints, second: Ints) -> None:
        unite_pairs(above, first, second, np.empty(len(first), np.bool_))
        flatten(above)

    def judge(block: Block) -> None:
        first, second = overlaps(*block)
        apart = above[first] != above[second]  # A verdict on the others would change nothing.
        first, second = first[apart], second[apart]
        gaps, a, b = closest_pairs(groups, first, second, margins[first] + margins[second])
        possible = (a >= 0) & (gaps < (high[a] + high[b]) / 2)
        certain = possible & (gaps < (low[a] + low[b]) / 2)
        link(first[certain], second[certain])
        if len(unsure := np.flatnonzero(possible & (above[first] != above[second]))):
            figures = _mean_distances(members, a[unsure]) + _mean_distances(members, b[unsure])
            linked = unsure[gaps[unsure] < figures / 2]
            link(first[linked], second[linked])

    width = points.shape[1]
    neighbours = min(groups.size, 4 ** min(width, 16))
    run_in_order(judge, blocks(groups.size, 20 * width * neighbours), "merging")
    return above


def _rj_bounds(members: Members) -> tuple[Floats, Floats]:
    """A mean distance lies between the distance to the centroid and the root mean square."""
    squares = centroids(members)[1]
    spread = np.add.reduceat(squares, members.start) / members.sizes
    high = np.sqrt(squares + spread[members.cluster]) * (1 + _SAFETY)
    return np.sqrt(squares) - _SAFETY * high, high


def _everitt_bounds(members: Members, groups: Groups, threshold: int) -> tuple[Floats, Floats]:
    """The figures are known exactly, so both bounds are the same."""
    distances, counts = shortest_distances(groups.forest, groups.size, threshold)
    owners = np.repeat(np.arange(groups.size), counts)
    # `bincount` adds in the order given: shortest first, whatever order the search left.
    order = np.argsort(distances)
    sums = np.bincount(owners[order], distances[order], groups.size)
    figures = (sums / np.maximum(counts, 1))[members.cluster]
    return figures, figures


def _mean_distances(members: Members, wanted: Ints) -> Floats:
    """The mean distance from each wanted member to its whole cluster."""
    distinct, inverse = np.unique(wanted, return_inverse=True)
    means = np.empty(len(distinct))

    def fill(block: Block) -> None:
        _fill_means(members, distinct[slice(*block)], means[slice(*block)])

    steps = members.sizes[members.cluster[distinct]] * (members.points.shape[1] + 4)
    run_tasks(fill, uneven_blocks(steps), "mean distances")
    return means[inverse]


@kernel
def _fill_means(members: Members, wanted: Ints, means: Floats) -> None:
    for i, p in enumerate(wanted):
        start, size = members.start[members.cluster[p]], members.sizes[members.cluster[p]]
        total = 0.0
        for q in range(start, start + size):
            total += math.sqrt(squared_distance(members.points, p, q))
        means[i] = total / size
