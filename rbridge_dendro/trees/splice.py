"""Taking a dendrogram apart at a height, and joining dendrograms under a new root."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rbridge_dendro.core.arguments import as_number, match_name
from rbridge_dendro.core.arrays import Bools, Ints
from rbridge_dendro.core.as_tree import as_tree
from rbridge_dendro.core.dendrogram import Dendrogram
from rbridge_dendro.core.r_value import NA_INTEGER
from rbridge_dendro.core.walk import LEAF_VALUE, Columns, Walk
from rbridge_dendro.errors import InputError
from rbridge_dendro.trees.convert import as_dendrogram, ground_level
from rbridge_dendro.trees.rearrange import with_new_midpoints

_HEADROOM = 1.1


@dataclass(frozen=True, eq=False)
class Branches(Sequence[Dendrogram]):
    """The branches below a cut, from left to right. Each is built when it is asked for."""

    _whole: Dendrogram
    _rows: Ints

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return Branches(self._whole, self._rows[index])
        return Dendrogram.from_walk(self._whole.walk.branch(self._rows[index]))

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, Sequence) else NotImplemented

    def __repr__(self) -> str:
        sizes = np.array2string(self._whole.walk.members[self._rows], threshold=20, separator=", ")
        return f"{len(self)} branches, with members {sizes}"


class Cut(NamedTuple):
    """The tree above a cut, whose leaves "Branch 1", "Branch 2", ... stand for `lower`."""

    upper: Dendrogram
    lower: Branches


def cut(dend: Any, h: float) -> Cut:
    """Cut off every branch whose height is `h` or less. As in R, the root always stays."""
    dend, h = as_dendrogram(as_tree(dend, "dend")), as_number(h, "h")
    walk = dend.walk
    low = walk.heights >= h if dend.similarity else walk.heights <= h
    low[0] = False
    reach = np.maximum.accumulate(np.where(low, walk.ends, 0))
    rows = np.flatnonzero(np.append(True, reach[:-1] <= np.arange(1, len(low))))
    return Cut(Dendrogram.from_walk(_upper(walk, rows, low[rows])), Branches(dend, rows[low[rows]]))


def _upper(walk: Walk, rows: Ints, stumps: Bools) -> Walk:
    """Leaves that hang above the cut stay as they are, beside the stumps."""
    count, was_leaf = int(stumps.sum()), walk.is_leaf[rows]
    is_leaf = stumps | was_leaf
    stays = ~stumps[is_leaf]
    places = walk.leaves_before[rows[is_leaf]]
    values = walk.values[places]
    values[~stays] = np.arange(count)
    if not count:
        labels = walk.labels
    else:
        walk = _with_explicit_labels(walk)
        names = np.fromiter(walk.r_labels, object)[places]
        names[~stays] = [f"Branch {number}" for number in range(1, count + 1)]
        labels = pd.Index(names)
    parents = np.append(-1, np.searchsorted(rows, walk.parents[rows[1:]]))
    upper = walk.take(rows, parents=parents, values=values, labels=labels)
    changed = stumps | ~was_leaf
    members = walk.members[rows].astype(object)
    if "members" in upper.r_forms:  # dendextend leaves doubles there, and R copies them.
        doubles = [type(form) is float for form in upper.r_forms["members"]]
        members[doubles] *= 1.0
    columns = _set(upper.columns, "x.member", changed, members[changed])
    forms = _set(upper.r_forms, LEAF_VALUE, stumps, np.arange(1.0, count + 1))
    forms = _set(forms, "class", ~stumps & (parents >= 0), "dendrogram")
    for name in ("label", "names", "leaf", "class", "members"):
        columns, forms = _cleared(columns, name, stumps), _cleared(forms, name, stumps)
    return replace(upper, columns=columns, r_forms=forms)


def _set(columns: Columns, name: str, where: Bools, values: Any) -> Columns:
    column = columns[name].copy() if name in columns else np.full(len(where), None)
    column[where] = values
    return {**columns, name: column}


def _cleared(columns: Columns, name: str, where: Bools) -> Columns:
    return _set(columns, name, where, None) if name in columns else columns


def _with_explicit_labels(walk: Walk) -> Walk:
    """R labels unlabelled leaves with integers, which stay when the leaf values change."""
    if walk.labels is not None:
        return walk
    numbers = walk.values + 1
    forms = _set(walk.r_forms, "label", walk.is_leaf, numbers)
    return replace(walk, labels=pd.Index(numbers), r_forms=forms)


def merge(
    a: Any, b: Any, *more: Any, height: float | None = None, adjust: str = "auto"
) -> Dendrogram:
    """Make the trees the branches of a new root, by default 10% above the highest of them.

    With `adjust="add.max"` each tree's leaf values follow on from those of the tree before it;
    with "none" they stay. "auto" is "add.max" if the first two trees both hold row 0.
    """
    if more and isinstance(more[-1], int | float):
        raise InputError(f"give the height by name: height={more[-1]}")
    parts = [as_dendrogram(tree) for tree in (a, b, *more)]
    adjust = match_name(adjust, ("auto", "add.max", "none"), "adjust")
    if len({part.similarity for part in parts}) > 1:
        raise InputError("cannot merge a tree of similarities with a tree of distances")
    walks = [replace(part.walk, steps=_steps(part)) for part in parts]
    both_from_0 = parts[0].leaf_values[0] == parts[1].leaf_values[0] == 0
    if adjust == "add.max" or (adjust == "auto" and both_from_0):
        for i in range(1, len(walks)):
            walks[i] = _following(walks[i - 1], walks[i])
    if any(walk.labels is not None for walk in walks):
        walks = list(map(_with_explicit_labels, walks))
    return with_new_midpoints(Dendrogram.from_walk(_joined(walks, _root_height(parts, height))))


def _steps(dend: Dendrogram) -> Any:
    """Steps on the scale of the heights, so that the nodes of several trees interleave."""
    steps = np.append(np.zeros(dend.n_leaves), np.maximum.accumulate(dend.rising_heights))
    return steps[dend.walk.steps]


def _following(before: Walk, walk: Walk) -> Walk:
    walk = _with_explicit_labels(walk)
    values = walk.values + before.values.max() + 1
    if values.max() >= -NA_INTEGER - 1:
        raise InputError('the leaf values would pass the largest integer of R; use adjust="none"')
    forms = walk.r_forms
    if any(LEAF_VALUE in w.r_forms for w in (before, walk)):
        forms = _set(forms, LEAF_VALUE, walk.is_leaf, values + 1.0)  # Doubles spread, as in R.
    return replace(walk, values=values, r_forms=forms)


def _root_height(parts: list[Dendrogram], height: float | None) -> float:
    similarity, ground = parts[0].similarity, max(map(ground_level, parts))
    top = (min if similarity else max)(part.height for part in parts)
    if height is None:
        return ground + _HEADROOM * (top - ground)
    height = as_number(height, "height")
    if height > top if similarity else height < top:
        bound = "most" if similarity else "least"
        raise InputError(f"height must be at {bound} {top:.7g}, that of a branch, not {height:.7g}")
    return height


def _joined(walks: list[Walk], height: float) -> Walk:
    starts = np.cumsum([1] + [len(walk.parents) for walk in walks])[:-1]
    parents = [np.append(0, w.parents[1:] + at) for w, at in zip(walks, starts, strict=True)]
    labels = [walk.labels for walk in walks if walk.labels is not None]

    def stacked(tables: list[Columns]) -> Columns:
        blanks = [np.full(len(walk.parents), None) for walk in walks]
        return {
            name: np.concatenate(
                [np.full(1, None), *(t.get(name, b) for t, b in zip(tables, blanks, strict=True))]
            )
            for name in {name: None for table in tables for name in table}
        }

    return Walk(
        parents=np.concatenate([[-1], *parents]),
        heights=np.concatenate([[height], *(walk.heights for walk in walks)]),
        midpoints=np.concatenate([[0], *(walk.midpoints for walk in walks)]),
        steps=np.concatenate([[np.inf], *(walk.steps for walk in walks)]),
        values=np.concatenate([walk.values for walk in walks]),
        labels=labels[0].append(labels[1:]) if labels else None,
        similarity=walks[0].similarity,
        columns=stacked([walk.columns for walk in walks]),
        r_forms=stacked([walk.r_forms for walk in walks]),
    )
