"""Mode clustering at one radius, and its result."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.core.arguments import match_name
from rbridge_dendro.core.arrays import Floats, Ints, read_only
from rbridge_dendro.core.value import Value, summary
from rbridge_dendro.mode.arguments import as_cloud, as_length, as_threshold, per_point
from rbridge_dendro.mode.density import connect_dense, no_dense_hint
from rbridge_dendro.mode.fit import variance_ratio
from rbridge_dendro.mode.growth import grow_clusters, growing_radii
from rbridge_dendro.mode.members import numbered

MERGE_RULES = ("nn", "rj", "everitt")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ModeClustering(Value):
    """Points, and the cluster of each.

    `labels` and `dense` are Series if the points came from pandas, and else arrays.
    """

    points: Floats
    numbers: Ints  # `labels`, always as an array
    radius: float
    threshold: int
    merge: str = "nn"
    row_names: pd.Index | None = None
    columns: pd.Index | None = None

    @property
    def labels(self) -> Any:
        """Each point's cluster, from 1 by first appearance, or 0 if the point is not dense."""
        return per_point(self.numbers, self.row_names, "cluster")

    @property
    def dense(self) -> Any:
        return per_point(read_only(self.numbers > 0), self.row_names, "dense")

    @property
    def n_clusters(self) -> int:
        return int(self.numbers.max())

    @property
    def n_dense(self) -> int:
        return int(np.count_nonzero(self.numbers))

    @property
    def sizes(self) -> Ints:
        """The number of points in clusters 1, 2, ..."""
        return read_only(np.bincount(self.numbers)[1:])

    @cached_property
    def hint(self) -> str | None:
        """If no point is dense, a sentence on the radius at which the first would be."""
        return None if self.n_dense else no_dense_hint(self.points, self.threshold)

    def variance_ratio(self, between: str = "centroid") -> float:
        """Mean squared distance between clusters over that within them. NaN under two clusters.

        Clusters are as far apart as their centroids, or with "nn" as their closest points.
        """
        return variance_ratio(self.points, self.numbers, between)

    def __repr__(self) -> str:
        rows = {
            "Merge rule": self.merge,
            "Radius": f"{self.radius:.7g}",
            "Threshold": self.threshold,
            "Dense points": f"{self.n_dense} of {len(self.points)}",
            "Clusters": self.n_clusters,
        }
        return summary(rows) + (f"\n{self.hint}" if self.hint else "")


def mode_cluster(
    points: Any,
    radius: float,
    threshold: int,
    *,
    merge: str = "nn",
    strict: bool = False,
    start_radius: float | None = None,
    step: float | None = None,
    bucket: bool | None = None,
) -> ModeClustering:
    """Cluster the points that have more than `threshold` points, themselves included, in `radius`.

    Each joins the nearest earlier one in reach, which is `radius` or, with `strict`, just under it.
    Clusters then merge by a rule: "nn" (nearest neighbour), "rj" (Romeo and Juliet) or "everitt".
    With `start_radius` and `step`, all this repeats at each radius up to `radius`.

    `bucket` asks for the search by buckets (True) or by k-d tree (False). The result is the same.
    """
    radius, threshold = as_length(radius, "radius"), as_threshold(threshold)
    merge = match_name(merge, MERGE_RULES, "merge")
    radii = growing_radii(radius, start_radius, step)
    cloud = as_cloud(points)
    if merge == "nn":  # Every link at a smaller radius holds at the last one too.
        groups = connect_dense(cloud.points, radius, threshold, strict, bucket)
    else:
        groups = grow_clusters(cloud.points, radii, threshold, merge, strict, bucket)
    return ModeClustering(
        points=cloud.points.copy(),
        numbers=numbered(groups),
        radius=radius,
        threshold=threshold,
        merge=merge,
        row_names=cloud.row_names,
        columns=cloud.columns,
    )
