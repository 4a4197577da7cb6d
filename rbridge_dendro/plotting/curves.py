"""Curves that help to choose: the number of clusters, and the parameter of a method."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

import rbridge_dendro as rd
from rbridge_dendro.core.arguments import as_whole_number
from rbridge_dendro.core.as_tree import as_tree
from rbridge_dendro.core.numeric import as_floats
from rbridge_dendro.plotting.drawing import axes_or_new
from rbridge_dendro.plotting.style import FAINT, INK, PALETTE, RED
from rbridge_dendro.trees.fusion import FusionLevels, max_fusion_level

_SIZE = (6.4, 4.4)
_MOST_DOTS, _MOST_NOTES = 100, 5


def plot_fusion_levels(tree: Any, max_k: int | None = 50, *, ax: Axes | None = None) -> Axes:
    """The number of clusters against the height, with the largest jump marked.

    `tree` may also be the result of `max_fusion_level`. Only the last fusions, from `max_k`
    clusters down, are shown, or as many as it takes to include the jump; None shows all.
    """
    levels = tree if isinstance(tree, FusionLevels) else max_fusion_level(tree)
    most = np.inf if max_k is None else max(as_whole_number(max_k, "max_k"), levels.n_clust.max())
    heights, counts = levels.heights, levels.counts
    first = max(0, int(np.argmax(counts <= most)) - 1)
    ax = axes_or_new(ax, _SIZE)
    marker = "o" if len(counts) - first <= _MOST_DOTS else ""
    dots: dict[str, Any] = {
        "marker": marker,
        "markersize": 4,
        "markerfacecolor": INK,
        "markeredgewidth": 0,
    }
    ax.plot(heights[first:], counts[first:], drawstyle="steps-pre", color=FAINT, **dots)
    jumps = np.searchsorted(-counts, -levels.n_clust)
    ax.hlines(counts[jumps], heights[jumps - 1], heights[jumps], color=RED, linewidth=2.5)
    for jump in jumps[-_MOST_NOTES:]:
        middle = heights[jump - 1 : jump + 1].mean(), counts[jump]
        note = f"largest jump: {counts[jump]} clusters"
        ax.annotate(note, middle, (0, 5), textcoords="offset points", ha="center", color=RED)
    ax.yaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    falling = not isinstance(tree, FusionLevels) and as_tree(tree).similarity
    ax.xaxis.set_inverted(falling)
    title = "Similarity at fusion" if falling else "Height of fusion"
    ax.set(xlabel=title, ylabel="Number of clusters", ylim=(0, None))
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def descplot(
    prox: Any,
    method: str = "versatile",
    par_method: Any = (-1, 0, 1),
    measure: str = "cor",
    *,
    ax: Axes | None = None,
    **options: Any,
) -> Axes:
    """Draw `descval`, which also takes the `options`, against the parameter of the method.

    If a parameter is infinite, the axis is squeezed so that it has both ends.
    """
    parameters = np.sort(as_floats(par_method, "par_method").ravel())
    values = rd.descval(prox, method, parameters, measure, **options)
    ax = axes_or_new(ax, _SIZE)
    places = parameters
    if np.isinf(parameters).any():
        sizes = np.abs(parameters[np.isfinite(parameters) & (parameters != 0)])
        places = np.arctan(parameters / (np.median(sizes) if len(sizes) else 1))
        ticks = _spaced(places, np.pi / 14)
        ax.set_xticks(places[ticks], [f"{p:g}".replace("inf", "∞") for p in parameters[ticks]])
    ax.plot(places, np.asarray(values), marker="o", markersize=4, color=PALETTE[0])
    ax.set(xlabel=f"Parameter of {method} linkage", ylabel=values.name)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _spaced(places: Any, gap: float) -> list[int]:
    """The first and last of rising places, and others at least `gap` from those chosen."""
    chosen = [0]
    for position, place in enumerate(places):
        if place - places[chosen[-1]] >= gap and places[-1] - place >= gap:
            chosen.append(position)
    return sorted({*chosen, len(places) - 1})
