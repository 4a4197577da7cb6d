"""Our colours, and R's graphical parameters as matplotlib's."""

import csv
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from matplotlib.colors import is_color_like

from rbridge_dendro.errors import InputError

INK, FAINT, BAND, RED = "#2b2b2b", "#b8b8b8", "#00000022", "#e02424"
# No red, which is kept for boxes and marks.
PALETTE = ("#0072b2", "#00875f", "#c77500", "#9c52b5", "#2fa3c9", "#8c613c", "#d264a0", "#7d8b1c")
PLAIN_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}

_R_PALETTE = ("black", "#df536b", "#61d04f", "#2297e6", "#28e2e5", "#cd0bbc", "#f5c710", "#9e9e9e")
_R_LINE_TYPES = ("blank", "solid", "dashed", "dotted", "dotdash", "longdash", "twodash")
_R_DASHES = {"dashed": "44", "dotted": "13", "dotdash": "1343", "longdash": "73", "twodash": "2262"}
_R_MARKERS = "so^+xDvs*DoXsss" + "so^Doo" + "osD^v"
_FIRST_SOLID_MARKER, _FIRST_TWO_COLOUR_MARKER = 15, 21


class Stroke(NamedTuple):
    color: Any
    width: float = 1
    dashes: Any = "solid"


def checked_color(color: Any, argument: str) -> Any:
    """A colour from the user: matplotlib's, or else R's name or palette number."""
    converted = color if is_color_like(color) else r_color(color, None)
    if converted is None:
        raise InputError(f"{argument} holds {color!r}, which is not a colour")
    return tuple(converted) if isinstance(converted, list) else converted


def checked_colors(colors: Any, argument: str) -> list[Any]:
    """One colour or several."""
    single = isinstance(colors, str | int) or (is_color_like(colors) and float in map(type, colors))
    listed = [checked_color(color, argument) for color in ([colors] if single else colors)]
    if not listed:
        raise InputError(f"{argument} is empty; give at least one colour")
    return listed


def r_color(color: Any, default: Any) -> Any:
    if isinstance(color, str) and not color.isdecimal():
        if color.startswith("#"):
            return color if is_color_like(color) else default
        return _r_colors().get(color.lower().replace(" ", ""), default)
    if isinstance(color, int | float | str) and 0 <= float(color) < 2**31:
        return _R_PALETTE[(int(color) - 1) % len(_R_PALETTE)] if int(color) else "none"
    return default


@cache
def _r_colors() -> dict[str, str]:
    """What R's `col2rgb(colors())` gives. Some, such as green, differ from matplotlib's."""
    lines = (files(__package__) / "r_colors.csv").read_text().splitlines()
    return dict(csv.reader(lines[1:])) | {"transparent": "none"}


def r_parameter(parameters: Any, name: str, leaf: bool) -> Any:
    """One entry of an `edgePar` or `nodePar`. Of two values, the second is for leaves."""
    value = parameters.get(name) if isinstance(parameters, dict) else None
    if isinstance(value, dict):
        value = list(value.values())
    return (
        (value[min(leaf, len(value) - 1)] if value else None) if isinstance(value, list) else value
    )


def r_size(value: Any) -> float:
    return float(value) if isinstance(value, int | float) and 0 <= value < 1e3 else 1.0


def r_stroke(edge: Any, leaf: bool, color: Any) -> Stroke:
    kind = r_parameter(edge, "lty", leaf)
    if isinstance(kind, int | float) and 0 <= kind < len(_R_LINE_TYPES):
        kind = _R_LINE_TYPES[int(kind)]
    pattern = _R_DASHES.get(kind, kind) if isinstance(kind, str) else ""
    dashed = len(pattern) in (2, 4, 6, 8) and set(pattern) <= set("123456789abcdefABCDEF")
    return Stroke(
        "none" if kind == "blank" else r_color(r_parameter(edge, "col", leaf), color),
        r_size(r_parameter(edge, "lwd", leaf)),
        (0, tuple(int(length, 16) for length in pattern)) if dashed else "solid",
    )


def r_marker(node: Any, leaf: bool) -> tuple[str, Any, Any, float] | None:
    """The shape, edge colour, fill and size of a node's symbol, if it has one."""
    if not isinstance(node, dict):
        return None
    symbol = r_parameter(node, "pch", leaf) if "pch" in node else 1 + leaf
    if not isinstance(symbol, int | float) or not 0 <= symbol < len(_R_MARKERS):
        return None
    edge = fill = r_color(r_parameter(node, "col", leaf), INK)
    if not _FIRST_SOLID_MARKER <= symbol < _FIRST_TWO_COLOUR_MARKER:
        two_colours = symbol >= _FIRST_TWO_COLOUR_MARKER
        fill = r_color(r_parameter(node, "bg", leaf), "none") if two_colours else "none"
    return _R_MARKERS[int(symbol)], edge, fill, 5 * r_size(r_parameter(node, "cex", leaf))
