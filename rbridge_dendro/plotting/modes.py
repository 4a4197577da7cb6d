"""A scatter of a mode clustering."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rbridge_dendro.errors import InputError, InputTypeError
from rbridge_dendro.mode.cluster import ModeClustering
from rbridge_dendro.plotting.drawing import axes_or_new
from rbridge_dendro.plotting.style import FAINT, PALETTE, PLAIN_TEXT, checked_colors

_MOST_NUMBERED, _MOST_VECTOR_POINTS = 30, 20_000


def plot_modes(
    clustering: ModeClustering,
    columns: Sequence[Any] | None = None,
    *,
    colors: Any = PALETTE,
    ax: Axes | None = None,
) -> Axes:
    """Draw the points in the colours of their clusters, over the others in grey.

    `columns` are the two to show, by name or 0-based position; the first two by default. Points of
    one column are drawn against their cluster. The largest clusters are marked with their number.
    """
    if not isinstance(clustering, ModeClustering):
        raise InputTypeError(
            f"clustering must be the result of mode_cluster, not {type(clustering).__name__}"
        )
    numbers, width = clustering.numbers, clustering.points.shape[1]
    names = [] if clustering.columns is None else clustering.columns.tolist()
    shown = list(range(min(2, width))) if columns is None else _positions(columns, names, width)
    inks = checked_colors(colors, "colors")
    titles = [str(names[column]) if names else f"Column {column}" for column in shown]
    x = clustering.points[:, shown[0]]
    y = clustering.points[:, shown[1]] if len(shown) == 2 else numbers

    ax = axes_or_new(ax, (6.4, 5.6))
    size = float(np.clip(120 / np.sqrt(len(x)), 1, 5))
    dots: dict[str, Any] = {"ls": "", "marker": "o", "mew": 0}
    dots["rasterized"] = len(x) > _MOST_VECTOR_POINTS
    shade = np.where(numbers > 0, (numbers - 1) % len(inks) + 1, 0)
    for number, color in enumerate([FAINT, *inks]):
        if (chosen := shade == number).any():
            ax.plot(x[chosen], y[chosen], color=color, ms=size if number else 0.7 * size, **dots)
    box = {"boxstyle": "round,pad=0.15", "facecolor": "white", "alpha": 0.8, "linewidth": 0}
    for cluster in np.argsort(-clustering.sizes, kind="stable")[:_MOST_NUMBERED] + 1:
        # At a member, since the centre of a ring lies outside it.
        members = np.flatnonzero(numbers == cluster)
        own_x, own_y = x[members], y[members]
        middle = np.hypot(own_x - own_x.mean(), own_y - own_y.mean()).argmin()
        # Beside it, or the number would hide a cluster of one point.
        place = own_x[middle], own_y[middle]
        ax.annotate(str(cluster), place, (size, size), textcoords="offset points", bbox=box)
    ax.set_xlabel(titles[0], **PLAIN_TEXT)
    ax.set_ylabel(titles[1] if len(shown) == 2 else "Cluster", **PLAIN_TEXT)
    if len(shown) == 2:
        ax.set_aspect("equal", adjustable="datalim")  # The radius is the same in all directions.
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _positions(columns: Sequence[Any], names: list[Any], width: int) -> list[int]:
    if isinstance(columns, str) or np.ndim(columns) != 1 or len(columns) != 2:
        raise InputError(f"columns must name two columns, not {columns!r}")
    for column in columns:
        if column not in names and column not in range(width):
            raise InputError(f"columns holds {column!r}, which is none of the {width} columns")
    return [names.index(column) if column in names else int(column) for column in columns]
