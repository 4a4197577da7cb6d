"""The points of each cluster, side by side."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from rbridge_dendro.core.arrays import Floats, Ints


class Members(NamedTuple):
    """Clustered points, cluster by cluster and in input order within each."""

    points: Floats
    cluster: Ints  # of each point, from 0
    start: Ints  # of each cluster
    sizes: Ints


def numbered(groups: Ints) -> Ints:
    """Cluster numbers from 1 by first appearance, and 0 where the group is negative."""
    labels, clustered = np.zeros(len(groups), np.int64), np.flatnonzero(groups >= 0)
    labels[clustered] = pd.factorize(groups[clustered])[0] + 1
    return labels


def members_of(points: Floats, labels: Ints) -> Members:
    counts = np.bincount(labels)
    # NumPy sorts narrow integers by radix, in linear time.
    rows = np.argsort(labels.astype(np.min_scalar_type(len(counts))), kind="stable")[counts[0] :]
    sizes = counts[1:]
    return Members(points.take(rows, axis=0), labels[rows] - 1, np.cumsum(sizes) - sizes, sizes)


def centroids(members: Members) -> tuple[Floats, Floats]:
    """Each cluster's centroid, and each point's squared distance to its own."""
    # Measuring from a member keeps the digits of a cluster that is far from the origin.
    origins = members.points[members.start]
    offsets = members.points - np.repeat(origins, members.sizes, axis=0)
    means = np.add.reduceat(offsets, members.start) / members.sizes[:, np.newaxis]
    offsets -= np.repeat(means, members.sizes, axis=0)
    return origins + means, np.einsum("ij,ij->i", offsets, offsets)
