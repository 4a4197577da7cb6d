"""The strokes that all pictures of trees share."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.errors import InputTypeError
from rbridge_dendro.plotting.coordinates import Coordinates
from rbridge_dendro.plotting.labels import Labels, extent_in_points
from rbridge_dendro.plotting.style import Stroke

Key = TypeVar("Key", bound=Hashable)

# One path per line is slow to set up, and one path for all is slow to fill where lines overlap.
_LINES_PER_PATH = 64
_MOST_LABEL_SHARE = 0.5


class Lines(LineCollection):
    """Lines of one stroke. `horiz` tells later drawing which way the tree lies."""

    horiz = False


def new_figure(size: tuple[float, float], kind: type[Figure] = Figure) -> Any:
    import matplotlib.pyplot as plt

    return plt.figure(figsize=size, layout="constrained", FigureClass=kind)


def expect_size(ax: Axes, width: float = 0.92, height: float = 0.9) -> Axes:
    """Make new axes about as large as the layout will, so that labels can be fitted before it."""
    ax.set_position((0.06, 0.06, width, height))
    ax.set_in_layout(True)
    return ax


def axes_or_new(ax: Axes | None, size: tuple[float, float]) -> Axes:
    if ax is None:
        ax = expect_size(new_figure(size).add_subplot())
    if not isinstance(ax, Axes):
        raise InputTypeError(f"ax must be one matplotlib Axes, not {type(ax).__name__}")
    return ax


def length_for(n_leaves: int) -> float:
    """Inches along the leaf axis."""
    return float(np.clip(1.5 + 0.17 * n_leaves, 5, 14))


def turned(points: Any, horiz: bool) -> Floats:
    """Points of (place, height) as the axes have them."""
    return np.asarray(points)[..., ::-1] if horiz else np.asarray(points)


def grouped(keys: Iterable[Key]) -> dict[Key, list[int]]:
    """The positions at which each key occurs."""
    positions = defaultdict(list)
    for position, key in enumerate(keys):
        positions[key].append(position)
    return positions


def draw_lines(ax: Axes, lines: Floats, strokes: Sequence[Stroke], horiz: bool) -> None:
    """Draw each line of (place, height) points in its stroke, thinner if there are many."""
    width = float(np.clip(1.2 * (200 / max(1, len(lines))) ** 0.3, 0.4, 1.2))
    apart = np.pad(turned(lines, horiz), ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
    for stroke, members in grouped(strokes).items():
        points, step = apart[members].reshape(-1, 2), _LINES_PER_PATH * apart.shape[1]
        collection = Lines(
            [points[start : start + step] for start in range(0, len(points), step)],
            colors=stroke.color,
            linewidths=width * stroke.width,
            linestyles=[stroke.dashes],
            capstyle="projecting" if stroke.dashes == "solid" else "butt",
            joinstyle="miter",
        )
        collection.horiz = horiz
        ax.add_collection(collection, autolim=False)


def height_range(at: Coordinates, similarity: bool, *more: float) -> tuple[float, float]:
    """From the side of the leaves to that of the root."""
    low, high = min([at.y.min(), *more]), max([at.y.max(), *more])
    high += high == low
    return (high, low) if similarity else (low, high)


def frame_tree(
    ax: Axes,
    at: Coordinates,
    heights: tuple[float, float],
    side: str,
    names: Sequence[Any] | None = None,
    colors: Any = None,
) -> None:
    """Set the limits, with the leaves towards `side` and room there for their `names`."""
    horiz = side != "bottom"
    set_places, set_heights = (ax.set_ylim, ax.set_xlim) if horiz else (ax.set_xlim, ax.set_ylim)
    margin = 0.7 + 0.005 * at.x.max()
    set_places(1 - margin, at.x.max() + margin)
    foot, top = heights
    top += 0.04 * (top - foot)
    share = 0.02
    if names is not None:
        tips = turned(np.column_stack([at.x, at.y])[: len(names)], horiz)
        reach = Labels(ax, names, tips, side, colors).length()
        share = min(reach / extent_in_points(ax)[not horiz], _MOST_LABEL_SHARE)
    foot -= (top - foot) * share / (1 - share)
    set_heights((top, foot) if side == "right" else (foot, top))


def height_axis(ax: Axes, heights: tuple[float, float], horiz: bool, title: str) -> None:
    """As in R: no frame, and one axis that spans only its ticks."""
    axis, other = (ax.xaxis, ax.yaxis) if horiz else (ax.yaxis, ax.xaxis)
    low, high = sorted(heights)
    ticks = np.asarray(axis.get_major_locator().tick_values(low, high))
    ticks = ticks[np.abs(ticks - (low + high) / 2) <= 0.54 * (high - low)]
    start, stop = axis.get_view_interval()
    axis.set_ticks(ticks)
    axis.set_view_interval(start, stop, ignore=True)
    other.set_ticks([])
    axis.set_label_text(title)
    ax.spines[:].set_visible(False)
    spine = ax.spines["bottom" if horiz else "left"]
    spine.set_visible(True)
    spine.set_bounds(min(ticks, default=low), max(ticks, default=high))
