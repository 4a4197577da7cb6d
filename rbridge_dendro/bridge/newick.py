"""Newick text. As in ape, a branch is half as long as the difference in height along it."""

import re
import sys
from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.bridge.newick_scan import scan
from rbridge_dendro.bridge.r_fields import as_text
from rbridge_dendro.core.arguments import as_whole_number
from rbridge_dendro.core.arrays import Bools, Floats, Ints, read_only
from rbridge_dendro.core.dendrogram import Dendrogram
from rbridge_dendro.core.r_value import plain
from rbridge_dendro.core.walk import Walk, steps_by_height
from rbridge_dendro.errors import InputError, InputTypeError
from rbridge_dendro.runtime.jit import kernel
from rbridge_dendro.trees.convert import as_dendrogram

_NEEDS_QUOTES = re.compile(r"""[\x00-\x20()\[\]',:;"]""")
# Leaves this close to one depth, as a share of it, are level: ape's default for is.ultrametric.
_LEVEL = 2.0**-26


def to_newick(tree: Any, digits: int = 10) -> str:
    """The text that ape's `write.tree` gives, but with labels quoted where ape would alter them.

    Lengths have `digits` significant digits; with 17 they are exact.
    """
    walk, digits = as_dendrogram(tree).walk, as_whole_number(digits, "digits")
    if not 1 <= digits <= 22:
        raise InputError(f"digits must be from 1 to 22, not {digits}")
    rising = walk.rising_heights
    lengths = ((rising[walk.parents] - rising) / 2).tolist()
    names = np.full(len(lengths), "", object)
    if "label" in walk.columns:
        names[:] = ["" if x is None else _name(plain(x)) for x in walk.columns["label"]]
    names[walk.is_leaf] = _names(walk.r_labels)
    texts = np.array([*map(f"%s:%.{digits}g".__mod__, zip(names, lengths, strict=True))], object)
    texts[0] = names[0]
    # Each row opens or states its node; after a leaf come the nodes that end there, inner first.
    inner = np.flatnonzero(~walk.is_leaf)[::-1]
    opening = np.where(walk.is_leaf, texts, "(")
    later_child = np.append(False, walk.is_leaf[:-1])
    opening[later_child] = "," + opening[later_child]
    places = np.concatenate([walk.ends[inner], np.arange(len(lengths))])
    pieces = np.concatenate([")" + texts[inner], opening])[np.argsort(places, kind="stable")]
    return "".join(pieces.tolist()) + ";"


def _names(labels: list[Any]) -> list[str]:
    if set(map(type, labels)) <= {str, int}:
        names = list(map(str, labels))
        if not _NEEDS_QUOTES.search("".join(names)):
            return names
    return list(map(_name, labels))


def _name(label: Any) -> str:
    text = as_text(label)
    name = "NA" if text is None else text if isinstance(text, str) else text.decode("latin1")
    return "'" + name.replace("'", "''") + "'" if _NEEDS_QUOTES.search(name) else name


def from_newick(text: str) -> Dendrogram:
    """One tree, with its leaves numbered as they come in the text, as in ape.

    Leaves that are named 1 to n take those numbers instead. The deepest leaf stands at height 0.
    With no lengths at all, a node's height counts the levels below it. The labels of inner nodes
    become the attribute `label`.
    """
    if not isinstance(text, str):
        raise InputTypeError(
            f"text must be a str, not {type(text).__name__}; for a file, pass path.read_text()"
        )
    try:
        parents, rows, names, lengths = scan(text)
        is_leaf = np.bincount(parents[1:], minlength=len(parents)) == 0
        heights = _heights(parents, is_leaf, rows, lengths)
    except InputError as error:
        raise InputError(f"text is not a Newick tree: {error}") from None
    labels = np.empty(len(parents), object)
    labels[rows] = np.fromiter(names, object, len(names))
    leaf_labels, columns = labels[is_leaf], {}
    if any(labels[~is_leaf].tolist()):
        labels[is_leaf | (labels == "")] = None
        columns["label"] = labels
    walk = Walk(
        parents=parents,
        heights=heights,
        midpoints=np.full(len(parents), np.nan),
        steps=steps_by_height(parents, heights),
        values=_rows_of(leaf_labels.tolist()),
        labels=pd.Index(leaf_labels) if any(leaf_labels) else None,
        columns=columns,
    )
    return Dendrogram.from_walk(walk)


def _rows_of(labels: list[Any]) -> Ints:
    """The leaves of an unlabelled tree are named 1 to n, which gives them back their rows."""
    n = len(labels)
    numbered = str(labels[0]).isdecimal() and set(labels) == set(map(str, range(1, n + 1)))
    return np.array(labels, np.int64) - 1 if numbered else np.arange(n)


def _heights(parents: Ints, is_leaf: Bools, rows: Ints, texts: list[str]) -> Floats:
    texts = texts[:-1]  # The root's own branch has no place in a dendrogram.
    measured, lengths = any(texts), np.full(len(parents), 0.5)
    try:
        if measured:
            lengths[rows[:-1]] = np.fromiter(map(float, texts), float, len(texts))
    except ValueError as error:
        if not all(texts):
            raise InputError("some branches have a length and some have none") from None
        raise InputError(f"a length is not a number ({str(error)[-60:]})") from None
    if not (np.abs(lengths) < 1e300 / len(lengths)).all():
        raise InputError("a length is missing, infinite or too large")
    # Leaves that are level give a node's height through any child. The surest way is a branch of
    # no length, which keeps a tie; then one to a leaf, which needs no sum; then the shortest.
    doubts = np.abs(lengths) if measured else np.zeros(len(parents))
    doubts[is_leaf & (doubts > 0)] = sys.float_info.min
    reach, depths = np.where(is_leaf, 0, -np.inf), np.zeros(len(parents))
    _measure(read_only(parents), lengths, doubts, np.full(len(parents), np.inf), reach, depths)
    level = not measured or np.ptp(depths[is_leaf]) <= _LEVEL * abs(reach[0])
    # Summing upwards keeps the digits of low nodes, and puts level leaves at exactly 0.
    heights: Floats = 2 * (reach if level else depths[is_leaf].max() - depths)
    return heights


@kernel
def _measure(
    parents: Ints, lengths: Floats, doubts: Floats, least: Floats, reach: Floats, depths: Floats
) -> None:
    for row in range(1, len(parents)):
        least[parents[row]] = min(least[parents[row]], doubts[row])
        depths[row] = depths[parents[row]] + lengths[row]
    for row in range(len(parents) - 1, 0, -1):
        parent = parents[row]
        if doubts[row] == least[parent]:
            reach[parent] = max(reach[parent], reach[row] + lengths[row])
        elif lengths[row] >= 0:  # Rounded lengths must not make an inversion.
            reach[parent] = max(reach[parent], reach[row])
