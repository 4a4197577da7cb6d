"""The look that a dendrogram brings from R in `edgePar`, `nodePar` and `edgetext`."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rbridge_dendro.core.dendrogram import Dendrogram
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.plotting import style
from rbridge_dendro.plotting.coordinates import Coordinates
from rbridge_dendro.plotting.drawing import grouped, turned


def _attribute(tree: Tree, name: str) -> list[Any]:
    return tree.attribute(name) if isinstance(tree, Dendrogram) and name in tree.columns else []


def strokes(tree: Tree) -> list[style.Stroke]:
    """The stroke of the edge above each node but the root."""
    edges = _attribute(tree, "edgePar")[:-1]
    own = [style.r_stroke(edge, node < tree.n_leaves, style.INK) for node, edge in enumerate(edges)]
    return own or [style.Stroke(style.INK)] * len(tree.children)


def label_colors(tree: Tree) -> list[Any] | None:
    leaves = _attribute(tree, "nodePar")[: tree.n_leaves]
    colors = (style.r_parameter(leaf, "lab.col", True) for leaf in leaves)
    return [style.r_color(color, style.INK) for color in colors] or None


def draw_marks(ax: Axes, tree: Tree, at: Coordinates, horiz: bool) -> None:
    """The symbols at nodes, and the text on edges."""
    points = turned(np.column_stack([at.x, at.y]), horiz)
    nodes = enumerate(_attribute(tree, "nodePar"))
    markers = grouped(style.r_marker(own, node < tree.n_leaves) for node, own in nodes)
    for marker, members in markers.items():
        if marker is not None:
            shape, edge, fill, size = marker
            ax.plot(*points[members].T, ls="", marker=shape, mec=edge, mfc=fill, ms=size)
    for node, text in enumerate(_attribute(tree, "edgetext")):
        if text is not None:
            middle = (at.y[node] + at.y[at.parent[node]]) / 2
            x, y = turned([at.x[node], middle], horiz)
            box = {"boxstyle": "round", "facecolor": "white", "edgecolor": style.FAINT}
            ax.text(x, y, str(text), ha="center", va="center", size=8, bbox=box, **style.PLAIN_TEXT)
