"""The maximum fusion level: a rule of thumb for the number of clusters."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.as_tree import as_tree
from rbridge_dendro.core.value import Value
from rbridge_dendro.errors import InputError


@dataclass(frozen=True, eq=False, repr=False)
class FusionLevels(Value):
    """The fusions of a tree, and in `n_clust` the numbers of clusters before its largest jumps."""

    n_clust: Ints
    heights: Floats
    counts: Ints

    @property
    def results(self) -> pd.DataFrame:
        """A row per fusion: its height `h`, the `n_clust` before it, and the `diff` in height."""
        jumps = np.diff(self.heights, prepend=np.nan)
        return pd.DataFrame({"h": self.heights, "n_clust": self.counts, "diff": jumps})

    def __repr__(self) -> str:
        best = ", ".join(map(str, self.n_clust))
        return (
            f"Clusters at the maximum fusion level: {best}\n{self.results.to_string(max_rows=10)}"
        )


def max_fusion_level(tree: Any) -> FusionLevels:
    """Find how many clusters exist just before the largest jump between successive fusions.

    Jumps that differ only by rounding are tied, and all are reported. For similarities a jump is
    a fall. This is a heuristic, not a test: see Borcard, Gillet and Legendre, Numerical Ecology
    with R (2018).
    """
    tree = as_tree(tree)
    if tree.n_inner < 2:
        raise InputError(
            f"tree must have at least two fusions to have a jump, but has {tree.n_inner}"
        )
    stages = tree.stages
    counts = np.repeat(tree.cluster_counts[stages[:-1]], np.diff(stages))
    jumps = np.diff(tree.rising_heights)
    largest = jumps >= jumps.max() - tree.rounding_noise
    return FusionLevels(counts[1:][largest], tree.node_heights, counts)
