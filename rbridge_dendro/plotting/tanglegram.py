"""Two trees face to face."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from rbridge_dendro.core.arrays import Ints
from rbridge_dendro.core.as_tree import as_tree
from rbridge_dendro.core.labels import in_another_order
from rbridge_dendro.core.matching import Objects, match_objects
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.plotting import attributes, drawing
from rbridge_dendro.plotting.coordinates import coordinates, shared_nodes
from rbridge_dendro.plotting.labels import leaf_names
from rbridge_dendro.plotting.style import FAINT, PALETTE, PLAIN_TEXT, RED, Stroke

_DISTINCT = Stroke(RED, 1.2, (0, (3, 1.5)))


def tanglegram(a: Any, b: Any, *, main_left: str = "", main_right: str = "") -> Figure:
    """Draw two trees of the same objects, with a line between the two places of each object.

    The edge above a cluster that the other tree lacks is red and dashed. The lines of a subtree
    that is the same in both share a colour. Leaves are matched by label if both trees have them.
    """
    a, b = as_tree(a, "a"), as_tree(b, "b")
    in_b = _counterparts(a, b)
    shared = shared_nodes(a, b, in_b), shared_nodes(b, a, np.argsort(in_b))
    figure: Figure = drawing.new_figure((10, drawing.length_for(a.n_leaves)))
    left, middle, right = figure.subplots(1, 3, width_ratios=(2, 1, 2))
    for ax in (left, right):
        drawing.expect_size(ax, 0.38, 0.92)
    places = []
    for ax, tree, twins, side, title in (
        (left, a, shared[0], "right", main_left),
        (right, b, shared[1], "left", main_right),
    ):
        at = coordinates(tree, hang=-1)
        own = zip(attributes.strokes(tree), twins[:-1].tolist(), strict=True)
        drawing.draw_lines(ax, at.elbows(), [s if t >= 0 else _DISTINCT for s, t in own], True)
        heights = drawing.height_range(at, tree.similarity)
        names = leaf_names(tree)
        drawing.frame_tree(ax, at, heights, side, names, attributes.label_colors(tree))
        drawing.height_axis(ax, heights, True, "Similarity" if tree.similarity else "Height")
        ax.set_title(title, **PLAIN_TEXT)
        places.append(at.x[: tree.n_leaves])
    ends = np.broadcast_arrays(places[0], 0, places[1][in_b], 1)
    strokes = _link_strokes(a, b, shared[0])
    drawing.draw_lines(middle, np.stack(ends, axis=1).reshape(-1, 2, 2), strokes, True)
    limits = min(left.get_ylim()[0], right.get_ylim()[0]), max(left.get_ylim() + right.get_ylim())
    middle.sharey(left)
    right.sharey(left)
    middle.set(xlim=(0, 1), ylim=limits)
    middle.set_axis_off()
    return figure


def _counterparts(a: Tree, b: Tree) -> Ints:
    """For each leaf of `a`, the same object in `b`."""
    ours, theirs = (pd.Index(list(map(str, leaf_names(tree)))) for tree in (a, b))
    # The picture names unlabelled leaves 1 to n, and a line must join like names.
    named = (a.labels is not None and b.labels is not None) or in_another_order(ours, theirs)
    return match_objects(
        Objects("b", b.n_leaves, theirs), Objects("a", a.n_leaves, ours if named else None)
    )


def _link_strokes(a: Tree, b: Tree, twins: Ints) -> list[Stroke]:
    """A colour for the leaves of each largest subtree that is the same in both trees."""
    n, parents = a.n_leaves, a.layout.parent.tolist()
    same = (twins >= 0).tolist()
    siblings = np.append(b.layout.parent[twins[:-1]] == twins[a.layout.parent[:-1]], True).tolist()
    for node, parent in enumerate(parents[:-1]):
        same[parent] &= same[node] and siblings[node]
    tops = [i for i in range(n, len(same)) if same[i] and (parents[i] < 0 or not same[parents[i]])]
    strokes = [Stroke(FAINT)] * n
    for number, top in enumerate(sorted(tops, key=a.layout.start.__getitem__)):
        stroke = Stroke(PALETTE[number % len(PALETTE)], 1.4)
        for leaf in a.layout.leaves[a.layout.start[top] :][: a.layout.size[top]].tolist():
            strokes[leaf] = stroke
    return strokes
