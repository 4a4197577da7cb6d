"""R's `heatmap`."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Colormap
from matplotlib.figure import Figure

import rbridge_dendro as rd
from rbridge_dendro.core.arguments import match_name
from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.as_tree import as_tree
from rbridge_dendro.core.labels import as_labels, in_another_order
from rbridge_dendro.core.numeric import as_table
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.errors import InputError
from rbridge_dendro.plotting import attributes, drawing
from rbridge_dendro.plotting.coordinates import coordinates
from rbridge_dendro.plotting.labels import Labels, names_of
from rbridge_dendro.plotting.style import PLAIN_TEXT

_SCALES = {"row": "Row z-score", "column": "Column z-score", "none": "Value"}


class Heatmap(Figure):
    """A figure that knows its order: 0-based rows from the bottom, and columns from the left."""

    row_ind: Ints
    col_ind: Ints


def heatmap(
    x: Any,
    rowv: Any = None,
    colv: Any = None,
    *,
    method: str = "complete",
    metric: str = "euclidean",
    reorder: bool = True,
    scale: str = "row",
    cmap: Any = "YlOrRd",
    main: str | None = None,
) -> Heatmap:
    """Draw a table in colours, with its rows and columns in the order of R's `heatmap`.

    That is each tree reordered by the means; `reorder=False` keeps the order of plain `hclust`.
    `rowv` and `colv` are each a tree to use as it is, weights to reorder by, or False for no tree;
    `colv="rowv"` repeats the rows' order. As in R, `scale` (row, column or none) changes only the
    colours, and not the trees.
    """
    scale = match_name(scale, _SCALES, "scale")
    if not isinstance(cmap, Colormap) and cmap not in colormaps:
        raise InputError(f"cmap {cmap!r} is not one of matplotlib's colour maps")
    values, row_labels = as_table(x, "x")
    if min(values.shape) < 2:
        raise InputError(f"x must have at least two rows and columns, but has shape {values.shape}")
    col_labels = as_labels(x.columns, values.shape[1]) if isinstance(x, pd.DataFrame) else None
    rows = pd.DataFrame(values, index=row_labels, columns=col_labels, copy=False)
    row_tree = _tree_of(rows, rowv, "rowv", method, metric, reorder)
    if isinstance(colv, str) and colv.lower() == "rowv":
        if values.shape[0] != values.shape[1]:
            raise InputError(f'colv="rowv" needs a square x, not one of shape {values.shape}')
        col_tree = row_tree
    else:
        col_tree = _tree_of(rows.T, colv, "colv", method, metric, reorder)
    row_ind, col_ind = (
        np.arange(size) if tree is None else tree.order.copy()
        for tree, size in zip((row_tree, col_tree), values.shape, strict=True)
    )
    if scale != "none":
        values = rd.scale(values) if scale == "column" else rd.scale(values.T).T

    size = drawing.length_for(len(col_ind)) + 2, drawing.length_for(len(row_ind))
    figure: Heatmap = drawing.new_figure(size, Heatmap)
    figure.row_ind, figure.col_ind = row_ind, col_ind
    ratios = [1.3 if tree is not None else 0.01 for tree in (row_tree, col_tree)]
    cells = figure.add_gridspec(
        2, 2, width_ratios=(ratios[0], size[0] - 3), height_ratios=(ratios[1], size[1] - 1.5)
    )
    ax = figure.add_subplot(cells[1, 1])
    image = _draw_cells(ax, values, row_ind, col_ind, row_labels, col_labels, cmap)
    figure.colorbar(image, ax=ax, label=_SCALES[scale], shrink=0.4, pad=0.02)
    if row_tree is not None:
        _draw_tree(figure.add_subplot(cells[1, 0], sharey=ax), row_tree, horiz=True)
    if col_tree is not None:
        _draw_tree(figure.add_subplot(cells[0, 1], sharex=ax), col_tree, horiz=False)
    if main is not None:
        figure.suptitle(main, **PLAIN_TEXT)
    return figure


def _tree_of(
    rows: pd.DataFrame, given: Any, argument: str, method: str, metric: str, reorder: bool
) -> Tree | None:
    if given is False:
        return None
    if isinstance(given, Tree) or hasattr(given, "get_left") or np.ndim(given) == 2:
        tree = as_tree(given, argument)
        if tree.n_leaves != len(rows):
            raise InputError(f"{argument} has {tree.n_leaves} leaves, but x has {len(rows)} for it")
        ours, theirs = as_labels(rows.index, len(rows)), tree.labels
        if theirs is not None and in_another_order(pd.Index(names_of(ours, len(rows))), theirs):
            raise InputError(f"{argument} was made from x in another order; reindex x")
        return tree
    weighted = given is not None and given is not True
    if weighted and np.ndim(given) == 0:
        raise InputError(f"{argument} must be a tree, weights, or False for no tree, not {given}")
    tree = rd.hclust_points(rows, method, metric)
    if weighted:
        return rd.reorder(tree, given)
    if not reorder:
        return tree
    return rd.reorder(tree, rd.scale(rows.T, scale=False).attrs["scaled:center"])


def _draw_cells(
    ax: Axes,
    values: Floats,
    row_ind: Ints,
    col_ind: Ints,
    row_labels: pd.Index | None,
    col_labels: pd.Index | None,
    cmap: Any,
) -> Any:
    height, width = values.shape
    extent = (0.5, width + 0.5, 0.5, height + 0.5)
    ordered = values[np.ix_(row_ind, col_ind)]
    image = ax.imshow(
        ordered, cmap, aspect="auto", interpolation="nearest", origin="lower", extent=extent
    )
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    right = np.column_stack([np.full(height, width + 0.5), np.argsort(row_ind) + 1])
    below = np.column_stack([np.argsort(col_ind) + 1, np.full(width, 0.5)])
    Labels(ax, names_of(row_labels, height), right, "right")
    Labels(ax, names_of(col_labels, width), below, "bottom")
    return image


def _draw_tree(ax: Axes, tree: Tree, horiz: bool) -> None:
    at = coordinates(tree, hang=-1)
    drawing.draw_lines(ax, at.elbows(), attributes.strokes(tree), horiz)
    foot, top = drawing.height_range(at, tree.similarity)
    top += 0.02 * (top - foot)
    ax.set(**{"xlim": (top, foot)} if horiz else {"ylim": (foot, top)})
    ax.set_axis_off()
