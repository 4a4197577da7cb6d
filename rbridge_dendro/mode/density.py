"""Dense points, and the clusters that they form by nearest neighbours."""

import math
from decimal import ROUND_CEILING, Context, Decimal
from typing import Any

import numpy as np

from rbridge_dendro.core.arrays import Bools, Floats, Ints
from rbridge_dendro.mode.arguments import as_cloud, as_length, as_threshold, per_point
from rbridge_dendro.spatial import buckets, neighbours, reach
from rbridge_dendro.spatial.kdtree import build_tree

_SAMPLE = 64


def dense_points(points: Any, radius: float, threshold: int) -> Any:
    """Whether more than `threshold` points, itself included, lie within `radius` of each point.

    The mask is a Series if `points` came from pandas, and else an array.
    """
    cloud = as_cloud(points)
    dense = find_dense(cloud.points, as_length(radius, "radius"), as_threshold(threshold), None)
    return per_point(dense, cloud.row_names, "dense")


def find_dense(points: Floats, radius: float, threshold: int, bucket: bool | None) -> Bools:
    dense, k = np.empty(len(points), np.bool_), min(threshold, len(points))
    if (grid := _grid(points, radius, bucket)) is not None:
        dense[grid.rows] = buckets.has_neighbours(grid, radius, k)
    else:
        tree = build_tree(points)
        dense[tree.rows] = neighbours.has_neighbours(tree, np.arange(len(points)), radius, k)
    return dense


def connect_dense(
    points: Floats, radius: float, threshold: int, strict: bool, bucket: bool | None
) -> Ints:
    """A number that each dense point shares with those in its reach, and -1 for the rest."""
    groups = np.full(len(points), -1)
    within = math.nextafter(radius, 0) if strict else radius
    if (grid := _grid(points, radius, bucket)) is not None:
        grid = buckets.keep(grid, buckets.has_neighbours(grid, radius, min(threshold, len(points))))
        groups[grid.rows] = buckets.components(grid, within)
    elif len(rows := np.flatnonzero(find_dense(points, radius, threshold, False))):
        tree = build_tree(points, rows)
        groups[tree.rows] = reach.components(tree, within)
    return groups


def _grid(points: Floats, radius: float, bucket: bool | None) -> buckets.Buckets | None:
    wanted = points.shape[1] <= buckets.GRID_AXES if bucket is None else bucket
    return buckets.fill_buckets(points, radius) if wanted else None


def entry_radii(points: Floats, threshold: int, wanted: Bools) -> Floats:
    """The least radius at which each wanted point is dense."""
    tree, radii = build_tree(points), np.empty(len(points))
    positions = np.flatnonzero(wanted[tree.rows])
    radii[tree.rows[positions]] = neighbours.kth_distances(tree, positions, threshold)
    return radii[wanted]


def first_dense_radius(points: Floats, threshold: int) -> float:
    """The least radius at which any point is dense: infinite if there are too few points."""
    if threshold >= len(points):
        return math.inf
    tree, rivals = build_tree(points), np.arange(len(points))
    least = math.inf
    # Counting is cheaper than ranking, so only a sample is ranked, and the rest must beat it.
    while len(rivals) and least > 0:
        sample = rivals[:: 1 + len(rivals) // _SAMPLE].copy()
        least = float(neighbours.kth_distances(tree, sample, threshold).min())
        rivals = rivals[
            neighbours.has_neighbours(tree, rivals, math.nextafter(least, 0), threshold)
        ]
    return least


def no_dense_hint(points: Floats, threshold: int, scale: int = 1) -> str:
    """Say where the first dense point appears, in units of `scale`."""
    radius = first_dense_radius(points, threshold)
    if radius == math.inf:
        return f"No point is dense at any radius: the threshold must be under {len(points)}."
    # Rounded up, so that the figure works when it is typed in.
    shown = Context(prec=7, rounding=ROUND_CEILING).divide(Decimal(repr(radius)), scale)
    return f"No point is dense. The first would be at radius {float(shown):.7g}."
