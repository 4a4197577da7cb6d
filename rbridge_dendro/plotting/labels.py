"""Labels along an axis that shrink and then thin out to stay legible, also under zooming."""

import heapq
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox, ScaledTranslation

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.dendrogram import Dendrogram
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.plotting.style import INK, PLAIN_TEXT

SMALLEST_FONT, GAP = 6.0, 4.0  # In points.
_LINE_SPACING = 1.15
_MOST_LETTERS = 40
_LETTER_WIDTH = 0.6  # Of the font size, roughly.
_MEASURED = 8


def names_of(labels: pd.Index | None, size: int) -> Sequence[Any]:
    """Objects without labels are numbered from 1, as in R's pictures."""
    return range(1, size + 1) if labels is None else labels.tolist()


def leaf_names(tree: Tree) -> Sequence[Any]:
    if isinstance(tree, Dendrogram) and tree.labels is not None and tree.walk.labels is None:
        return list(tree.leaf_values + 1)  # A branch of a tree without labels.
    return names_of(tree.labels, tree.n_leaves)


def extent_in_points(ax: Axes) -> tuple[float, float]:
    """The width and height of the axes."""
    scale = 72 / ax.figure.dpi
    return ax.bbox.width * scale, ax.bbox.height * scale


class Labels(Artist):
    """A name at each of `points`, running to the `side` "bottom", "right" or "left"."""

    def __init__(
        self, ax: Axes, names: Sequence[Any], points: Floats, side: str, colors: Any = None
    ) -> None:
        super().__init__()
        self._ax, self._names, self._points, self._side = ax, names, points, side
        self._colors, self._along = colors, 0 if side == "bottom" else 1
        self._order = np.argsort(points[:, self._along], kind="stable")
        self._texts: dict[int, Text] = {}
        ax.add_artist(self)
        self.set_clip_on(False)
        self.set_zorder(3)

    def _fitting(self) -> tuple[Ints, int, float]:
        """The labels in view, every how many of them there is room for, and in what size."""
        low, high = sorted(self._ax.viewLim.get_points()[:, self._along])
        places = self._points[self._order, self._along]
        inside = (places >= low) & (places <= high)
        step = np.diff(places).min(initial=high - low) or 1
        room = extent_in_points(self._ax)[self._along] * step / (high - low) / _LINE_SPACING
        stride = math.ceil(SMALLEST_FONT / max(room, 1e-6))
        size = min(room * stride, 0.8 * rcParams["font.size"])
        return self._order[inside], stride, size

    def shown(self) -> list[Text]:
        in_view, stride, size = self._fitting()
        chosen = in_view[::stride].tolist()
        self._texts = {index: self._texts.get(index) or self._text(index) for index in chosen}
        for text, start in zip(self._texts.values(), self._starts(in_view, stride), strict=True):
            text.set_fontsize(size)
            text.set_position(start)
        return list(self._texts.values())

    def _starts(self, in_view: Ints, stride: int) -> list[Any]:
        """A thinned label is wider than its leaf, so it starts beyond all the leaves it covers."""
        across = 1 - self._along
        rising = self._ax.viewLim.size[across] > 0
        outermost = np.maximum if rising == (self._side == "right") else np.minimum
        tips, starts = self._points[in_view, across], self._points[in_view[::stride]]
        firsts = np.maximum(np.arange(0, len(tips), stride) - stride // 2, 0)
        starts[:, across] = outermost.reduceat(tips, firsts)
        listed: list[Any] = starts.tolist()
        return listed

    def length(self) -> float:
        """How far the longest label reaches, in points, were it to stand as large as now."""
        font = FontProperties(size=max(self._fitting()[2], SMALLEST_FONT))
        longest = map(_one_line, heapq.nlargest(_MEASURED, map(str, self._names), key=len))
        widths = (text_to_path.get_text_width_height_descent(t, font, False)[0] for t in longest)
        return float(max(widths)) + 2 * GAP

    def _text(self, index: int) -> Text:
        shift = {"bottom": (0, -GAP), "right": (GAP, 0), "left": (-GAP, 0)}[self._side]
        away = ScaledTranslation(shift[0] / 72, shift[1] / 72, self._ax.figure.dpi_scale_trans)
        text = Text(
            text=_one_line(self._names[index]),
            color=INK if self._colors is None else self._colors[index],
            rotation=90 if self._side == "bottom" else 0,
            rotation_mode="anchor",
            horizontalalignment="left" if self._side == "right" else "right",
            verticalalignment="center_baseline",
            transform=self._ax.transData + away,
            **PLAIN_TEXT,
        )
        text.set_figure(self._ax.figure)
        return text

    def draw(self, renderer: Any) -> None:
        for text in self.shown() if self.get_visible() else ():
            text.draw(renderer)

    def get_window_extent(self, renderer: Any = None) -> Bbox:
        """Measuring text is slow, so only the labels that may stick out furthest are measured."""
        texts = self.shown()
        if not texts:
            return Bbox.null()
        starts = self._ax.transData.transform([text.get_position() for text in texts])
        letter = _LETTER_WIDTH * float(texts[0].get_fontsize()) * self._ax.figure.dpi / 72
        reach = letter * np.array([len(text.get_text()) for text in texts])
        reach += starts[:, 1 - self._along] * (1 if self._side == "right" else -1)
        outermost = {0, len(texts) - 1, *np.argsort(reach)[-_MEASURED:].tolist()}
        return Bbox.union([texts[index].get_window_extent(renderer) for index in outermost])


def _one_line(name: Any) -> str:
    text = "" if pd.isna(name) is True else " ".join(str(name).split())
    return text if len(text) <= _MOST_LETTERS else text[: _MOST_LETTERS - 1] + "…"
