"""R's `plot` of a tree, and `rect.hclust`."""

from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from rbridge_dendro.core.arguments import as_number, as_whole_number
from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.as_tree import as_tree
from rbridge_dendro.core.labels import as_labels, in_another_order, index_of
from rbridge_dendro.core.multidendrogram import Multidendrogram
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.errors import InputError
from rbridge_dendro.plotting import attributes, drawing
from rbridge_dendro.plotting.coordinates import Coordinates, coordinates, cut_height, node_clusters
from rbridge_dendro.plotting.labels import leaf_names, names_of
from rbridge_dendro.plotting.style import (
    BAND,
    INK,
    PALETTE,
    PLAIN_TEXT,
    RED,
    Stroke,
    checked_color,
    checked_colors,
)
from rbridge_dendro.trees.convert import ground_level
from rbridge_dendro.trees.cutree import cutree

_BOX_LEFT, _BOX_RIGHT = 0.34, 0.33


def plot(
    tree: Any,
    labels: Iterable[Any] | bool | None = None,
    hang: float | None = None,
    *,
    horiz: bool = False,
    k: int | None = None,
    h: float | None = None,
    colors: Any = PALETTE,
    col_rng: Any = BAND,
    main: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw any tree with R's leaf order and node positions. Leaves stand at 1, 2, ... n.

    `labels` are in the order of the data, or False for none. Leaves hang below their parents by
    `hang` times the range of the heights, or reach the ground if it is negative; the default is
    R's for that class of tree. `k` or `h` gives the clusters `colors`, from left to right. A
    multidendrogram's fusion ranges are bands in the colour `col_rng`, or left out with None.
    """
    tree = as_tree(tree)
    at, n = coordinates(tree, hang), tree.n_leaves
    if labels is None or isinstance(labels, bool):
        names = None if labels is False else leaf_names(tree)
    else:
        names = names_of(as_labels(labels, n), n)
        if isinstance(labels, pd.Series) and in_another_order(
            labels.index, index_of(tree.labels, n)
        ):
            raise InputError("labels lists the objects in another order; reindex(tree.labels)")
    strokes, label_colors = attributes.strokes(tree), attributes.label_colors(tree)
    if k is not None or h is not None:
        inks = checked_colors(colors, "colors")
        clusters = node_clusters(tree, _clusters(tree, k, h))
        choices = [Stroke(INK), *map(Stroke, inks)]
        chosen = np.where(clusters > 0, (clusters - 1) % len(inks) + 1, 0).tolist()
        strokes = [choices[choice] for choice in chosen[:-1]]
        label_colors = [choices[choice].color for choice in chosen[:n]]
    band_color = None if col_rng is None else checked_color(col_rng, "col_rng")

    length = drawing.length_for(n)
    ax = drawing.axes_or_new(ax, (6.5, length) if horiz else (length, 5.2))
    tops: list[float] = []
    if isinstance(tree, Multidendrogram) and band_color is not None and tree.range.any():
        bands = _bands(tree, at)
        tops = bands[..., 1].ravel().tolist()
        shapes = PolyCollection(list(drawing.turned(bands, horiz)), color=band_color, linewidth=0)
        ax.add_collection(shapes, autolim=False)
    drawing.draw_lines(ax, at.elbows(), strokes, horiz)
    attributes.draw_marks(ax, tree, at, horiz)
    heights = drawing.height_range(at, tree.similarity, *tops)
    drawing.frame_tree(ax, at, heights, "right" if horiz else "bottom", names, label_colors)
    ground = ground_level(tree)
    # Hanging leaves may reach below the ground, but the scale stops there, unless the fusions do.
    if (tree.rising_heights >= (-ground if tree.similarity else ground)).all():
        heights = (min if tree.similarity else max)(heights[0], ground), heights[1]
    drawing.height_axis(ax, heights, horiz, "Similarity" if tree.similarity else "Height")
    if main is not None:
        ax.set_title(main, **PLAIN_TEXT)
    return ax


def _clusters(tree: Tree, k: Any, h: Any) -> Ints:
    if k is not None and h is not None:
        raise InputError("give either k or h, not both")
    cut = {"h": as_number(h, "h")} if k is None else {"k": as_whole_number(k, "k")}
    return np.asarray(cutree(tree, **cut))


def _rectangles(left: Any, right: Any, foot: Any, top: Any) -> Floats:
    corners = np.broadcast_arrays(left, foot, right, foot, right, top, left, top)
    return np.stack(corners, axis=1).reshape(-1, 4, 2)


def _bands(tree: Multidendrogram, at: Coordinates) -> Floats:
    wide = np.flatnonzero(tree.range > 0)
    first, last = tree.children[tree.offsets[wide]], tree.children[tree.offsets[wide + 1] - 1]
    foot, spread = tree.node_heights[wide], tree.range[wide]
    return _rectangles(
        at.x[first], at.x[last], foot, foot + (-spread if tree.similarity else spread)
    )


class Boxes(list[pd.Series]):
    """The members of each box: their 0-based rows, under their labels. `ax` was drawn on."""

    ax: Axes


def rect_hclust(
    tree: Any,
    k: int | None = None,
    which: int | Sequence[int] | None = None,
    x: float | Sequence[float] | None = None,
    h: float | None = None,
    border: Any = RED,
    *,
    ax: Axes | None = None,
) -> Boxes:
    """Draw a box around each cluster of a tree that `plot` drew on `ax`, or on the current axes.

    `which` keeps some clusters, counted from 1 from the left, and `x` those at some places on the
    leaf axis. `border` is one colour or several. As in R, a fusion at exactly `h` is cut apart.
    """
    tree = as_tree(tree)
    if (k is None) == (h is None):
        raise InputError("give either k, the number of clusters, or h, the height of the cut")
    if which is not None and x is not None:
        raise InputError("give either which or x, not both")
    if h is not None:
        h = float(np.nextafter(as_number(h, "h"), np.inf if tree.similarity else -np.inf))
        k = max(int(_clusters(tree, None, h).max()), int(tree.cluster_counts[-2:][0]))
    clusters = _clusters(tree, k, None)
    places = pd.Series(coordinates(tree).x[: tree.n_leaves]).groupby(clusters)
    edges = places.agg(["min", "max"]).sort_values("min")
    edges = edges.iloc[_chosen_boxes(edges["max"].to_numpy(), which, x)]
    colors = [color for color, _ in zip(cycle(checked_colors(border, "border")), edges.index)]

    ax, horiz = _axes_with_tree(ax)
    foot = ax.get_xlim()[1] if horiz else ax.get_ylim()[0]
    top = cut_height(tree, int(clusters.max()))
    corners = _rectangles(edges["min"] - _BOX_LEFT, edges["max"] + _BOX_RIGHT, foot, top)
    shapes = PolyCollection(
        list(drawing.turned(corners, horiz)), edgecolors=colors, facecolors="none", linewidths=1
    )
    ax.add_collection(shapes, autolim=False)
    shapes.set_clip_on(False)
    rows = pd.Series(getattr(tree, "leaf_values", np.arange(tree.n_leaves)))
    rows.index = index_of(tree.labels, tree.n_leaves)
    boxes = Boxes(rows.iloc[places.indices[cluster]] for cluster in edges.index)
    boxes.ax = ax
    return boxes


def _chosen_boxes(right_edges: Floats, which: Any, x: Any) -> list[int]:
    count = len(right_edges)
    if x is not None:
        places = [as_number(place, "x") for place in np.ravel(x).tolist()]
        return [min(int(np.searchsorted(right_edges, place)), count - 1) for place in places]
    if which is None:
        return list(range(count))
    numbers = [as_whole_number(number, "which") for number in np.ravel(which).tolist()]
    if not all(1 <= number <= count for number in numbers):
        raise InputError(f"which must be between 1 and {count}, not {which}")
    return [number - 1 for number in numbers]


def _axes_with_tree(ax: Axes | None) -> tuple[Axes, bool]:
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.gca() if plt.get_fignums() else None
    for collection in getattr(ax, "collections", ()):
        if ax is not None and isinstance(collection, drawing.Lines):
            return ax, collection.horiz
    raise InputError("there is no tree on the axes; call plot first, and pass its result as ax")
