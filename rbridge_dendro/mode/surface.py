"""Mode clustering over a grid of radii and thresholds, to help choose them."""

import itertools
from concurrent.futures import Executor
from functools import partial
from typing import Any

import pandas as pd

from rbridge_dendro.core.arguments import match_name
from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.errors import InputTypeError
from rbridge_dendro.mode.arguments import as_cloud, as_length, as_threshold, each_checked
from rbridge_dendro.mode.cluster import MERGE_RULES, mode_cluster
from rbridge_dendro.runtime.progress import progress


def mode_surface(
    points: Any,
    radii: Any,
    thresholds: Any,
    executor: Executor | None = None,
    *,
    merge: str = "nn",
    strict: bool = False,
) -> pd.DataFrame:
    """The counts and both variance ratios of `mode_cluster`, in a row per radius and threshold.

    Each row is one task for `executor`, which may be any `concurrent.futures` executor.
    """
    grid = itertools.product(
        each_checked(radii, as_length, "radii"),
        each_checked(thresholds, as_threshold, "thresholds"),
    )
    cells, merge = list(grid), match_name(merge, MERGE_RULES, "merge")
    if executor is not None and not isinstance(executor, Executor):
        raise InputTypeError(
            f"executor must be a concurrent.futures executor, not {type(executor).__name__}; "
            "for Dask, pass client.get_executor()"
        )
    summarise = partial(_summary, as_cloud(points).points, merge, strict)
    rows = []
    with progress("mode surface", len(cells)) as report:
        for row in map(summarise, cells) if executor is None else executor.map(summarise, cells):
            rows.append(row)
            report(len(rows))
    return pd.DataFrame(rows)


def _summary(points: Floats, merge: str, strict: bool, cell: tuple[float, int]) -> dict[str, float]:
    found = mode_cluster(points, *cell, merge=merge, strict=strict)
    return {
        "radius": found.radius,
        "threshold": found.threshold,
        "n_clusters": found.n_clusters,
        "n_dense": found.n_dense,
        "variance_ratio_centroid": found.variance_ratio("centroid"),
        "variance_ratio_nn": found.variance_ratio("nn"),
    }
