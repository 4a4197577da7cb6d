"""The picture that the `cluster` command saves. It needs no window and no pyplot."""

import warnings
from pathlib import Path

from matplotlib.figure import Figure

from rbridge_dendro.core.tree import Tree
from rbridge_dendro.errors import InputError
from rbridge_dendro.plotting.drawing import expect_size, length_for
from rbridge_dendro.plotting.tree import plot, rect_hclust
from rbridge_dendro.runtime.atomic import atomic_path

_FORMATS = ("png", "pdf", "svg", "eps", "jpg", "jpeg", "tif", "tiff", "webp")
_DOTS_PER_INCH = 130
_NO_GLYPHS = "the font lacks letters of some labels; name another as font.family in matplotlibrc"


def picture_format(path: str) -> str:
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in _FORMATS:
        raise InputError(f"cannot tell the format of {path}; end it in .{', .'.join(_FORMATS)}")
    return ending


def save_picture(tree: Tree, k: int, title: str, path: str) -> None:
    """The tree with its `k` clusters in colours and red boxes."""
    with warnings.catch_warnings(record=True) as caught:
        _draw_and_save(tree, k, title, path)
    # matplotlib warns for each letter that its font lacks.
    messages = (
        _NO_GLYPHS if str(warning.message).startswith("Glyph") else str(warning.message)
        for warning in caught
    )
    for message in dict.fromkeys(messages):
        warnings.warn(message, stacklevel=2)


def _draw_and_save(tree: Tree, k: int, title: str, path: str) -> None:
    figure = Figure((length_for(tree.n_leaves), 5.2), layout="constrained")
    ax = plot(tree, k=k, main=title, ax=expect_size(figure.add_subplot()))
    rect_hclust(tree, k, ax=ax)
    with atomic_path(path) as scratch:
        figure.savefig(scratch, format=picture_format(path), dpi=_DOTS_PER_INCH)
