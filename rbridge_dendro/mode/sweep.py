"""Mode clusters at many radii, for the cost of one tree."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, overload

import numpy as np
import pandas as pd

from rbridge_dendro.core.arrays import Floats, Ints, read_only
from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.core.value import Value
from rbridge_dendro.mode.arguments import as_cloud, as_length, as_threshold, each_checked
from rbridge_dendro.mode.cluster import ModeClustering
from rbridge_dendro.mode.members import numbered
from rbridge_dendro.mode.tree import hierarchy
from rbridge_dendro.trees.cutree import clusters_after


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ModeSweep(Value):
    """A sequence with a `ModeClustering` for each of `radii`, each made when it is asked for."""

    points: Floats
    radii: Floats
    threshold: int
    tree: Hclust
    entry_radii: Floats  # the least radius at which each point is dense
    row_names: pd.Index | None = None
    columns: pd.Index | None = None

    @cached_property
    def n_dense(self) -> Ints:
        """The number of dense points at each radius."""
        return read_only(np.searchsorted(np.sort(self.entry_radii), self.radii, side="right"))

    @cached_property
    def n_clusters(self) -> Ints:
        """The number of clusters at each radius."""
        return read_only(self.n_dense - self._fusions)

    @cached_property
    def _fusions(self) -> Ints:
        return np.searchsorted(self.tree.height, self.radii, side="right")

    def to_frame(self) -> pd.DataFrame:
        """A row of counts for each radius."""
        counts = {"radius": self.radii, "n_clusters": self.n_clusters, "n_dense": self.n_dense}
        return pd.DataFrame(counts)

    def __len__(self) -> int:
        return len(self.radii)

    def __iter__(self) -> Iterator[ModeClustering]:
        return (self[step] for step in range(len(self)))

    @overload
    def __getitem__(self, step: int) -> ModeClustering: ...
    @overload
    def __getitem__(self, step: slice) -> Self: ...
    def __getitem__(self, step: int | slice) -> ModeClustering | Self:
        if isinstance(step, slice):
            return replace(self, radii=self.radii[step])
        radius = float(self.radii[operator.index(step)])
        groups = clusters_after(self.tree, self._fusions[[step]])[0]
        return ModeClustering(
            points=self.points,
            numbers=numbered(np.where(self.entry_radii <= radius, groups, -1)),
            radius=radius,
            threshold=self.threshold,
            row_names=self.row_names,
            columns=self.columns,
        )

    def __repr__(self) -> str:
        title = f"Mode sweep of {len(self.points)} points, threshold {self.threshold}"
        return f"{title}\n{self.to_frame()}"


def mode_sweep(points: Any, threshold: int, radii: Any = None) -> ModeSweep:
    """The nearest-neighbour clusters at each of `radii`.

    The default is Wishart's own schedule: every radius at which a further point becomes dense.
    """
    threshold = as_threshold(threshold)
    chosen = None if radii is None else np.array(each_checked(radii, as_length, "radii"))
    cloud = as_cloud(points)
    tree, entry = hierarchy(cloud, threshold)
    return ModeSweep(
        points=cloud.points.copy(),
        radii=np.unique(entry) if chosen is None else chosen,
        threshold=threshold,
        tree=tree,
        entry_radii=entry,
        row_names=cloud.row_names,
        columns=cloud.columns,
    )
