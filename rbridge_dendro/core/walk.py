"""A dendrogram as a table of its nodes in preorder, where every branch is a run of rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rbridge_dendro.core.arrays import Bools, Floats, Ints, read_only
from rbridge_dendro.core.r_value import RValue, plain
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.core.value import same_content
from rbridge_dendro.runtime.jit import kernel

# An object array for each attribute, with None at the nodes that lack it.
Columns = Mapping[str, NDArray[np.object_]]

OWN_ATTRIBUTES = frozenset({"members", "height", "midpoint", "leaf", "class"})
# The key in `r_forms` for the leaf itself. No attribute can have an empty name.
LEAF_VALUE = ""


class Form(Enum):
    """In `r_forms`: R's node lacked an attribute that such nodes usually have."""

    ABSENT = "absent"


@dataclass(frozen=True, eq=False, kw_only=True)
class Walk:
    """`values` and `labels` have an entry per leaf, the other arrays one per node.

    Inner nodes fuse in order of `steps`, and among equals from the last row to the first.
    Leaves with no `labels` are known by their values.
    """

    parents: Ints  # the row of each node's parent; -1 for the root
    heights: Floats
    midpoints: Floats
    steps: NDArray[Any]
    values: Ints
    labels: pd.Index | None
    similarity: bool = False
    columns: Columns = field(default_factory=dict)
    r_forms: Columns = field(default_factory=dict)

    @cached_property
    def is_leaf(self) -> Bools:
        return np.append(self.parents[1:] != np.arange(len(self.parents) - 1), True)

    @cached_property
    def leaves_before(self) -> Ints:
        """The number of leaves above each row, and then the total."""
        return np.concatenate([[0], np.cumsum(self.is_leaf)])

    @cached_property
    def ends(self) -> Ints:
        """The row after the last of each node's branch."""
        last_rows = np.arange(len(self.parents), dtype=np.float64)
        return highest_below(self.parents, last_rows).astype(np.int64) + 1

    @property
    def members(self) -> Ints:
        return self.leaves_before[self.ends] - self.leaves_before[:-1]

    @property
    def rising_heights(self) -> Floats:
        """The heights, negated for similarities, so that later fusions lie higher."""
        return -self.heights if self.similarity else self.heights

    @property
    def r_labels(self) -> list[Any]:
        """The labels as R has them: unlabelled leaves are numbered from 1."""
        labels: list[Any] = (self.values + 1 if self.labels is None else self.labels).tolist()
        return labels

    def branch(self, row: int) -> Self:
        """The node at `row` with all below it."""
        rows = slice(row, self.ends[row])
        leaves = slice(self.leaves_before[row], self.leaves_before[rows.stop])
        parents = self.parents[rows] - row
        parents[0] = -1
        labels = None if self.labels is None else self.labels[leaves]
        return self.take(rows, parents=parents, values=self.values[leaves], labels=labels)

    def take(self, rows: Any, **fields: Any) -> Self:
        """Some of the rows. `fields` gives their `parents`, `values` and `labels`."""
        return replace(
            self,
            heights=self.heights[rows],
            midpoints=self.midpoints[rows],
            steps=self.steps[rows],
            columns=taken(self.columns, rows),
            r_forms=taken(self.r_forms, rows),
            **fields,
        )

    def same_as(self, other: "Walk") -> bool:
        """Whether R would see the same dendrogram, storage types aside."""
        names = ("parents", "heights", "midpoints", "values", "labels", "similarity")
        return (
            all(same_content(getattr(self, name), getattr(other, name)) for name in names)
            and self.columns.keys() == other.columns.keys()
            and all(_same_values(self.columns[name], other.columns[name]) for name in self.columns)
        )


def _same_values(first: Any, second: Any) -> bool:
    pairs = [(plain(a), plain(b)) for a, b in zip(first, second, strict=True) if a is not b]
    for a, b in pairs:
        if isinstance(a, dict) and isinstance(b, dict) and a.keys() == b.keys():
            pairs.extend((a[key], b[key]) for key in a)
        elif isinstance(a, list) and isinstance(b, list) and len(a) == len(b):
            pairs.extend(zip(a, b, strict=True))
        elif isinstance(a, RValue) and isinstance(b, RValue):
            continue  # Like calls, R's functions take no part in `==`.
        elif a != b and (a == a or b == b):
            return False
    return True


def taken(columns: Columns, rows: Any) -> dict[str, NDArray[np.object_]]:
    """Some rows of each column, less the columns that this leaves empty."""
    parts = {name: read_only(column[rows]) for name, column in columns.items()}
    return {name: part for name, part in parts.items() if _any_held(part.tolist())}


def _any_held(values: list[Any]) -> bool:
    return values.count(None) < len(values)


def preorder(tree: Tree) -> tuple[Ints, Ints]:
    """The node at each row of the walk, and the row of its parent."""
    count = len(tree.layout.start)
    nodes = count - 1 - np.argsort(tree.layout.start[::-1], kind="stable")
    rows = np.full(count + 1, -1)
    rows[nodes] = np.arange(count)
    return nodes, rows[tree.layout.parent[nodes]]


def highest_below(parents: Ints, values: Floats) -> Floats:
    """For each row, the greatest of the values in its branch."""
    highest = values.copy()
    _raise_parents(read_only(parents), highest)
    return highest


def steps_by_height(parents: Ints, rising_heights: Floats) -> Floats:
    """Steps that follow the heights, except that no node comes before one below it."""
    inner = np.bincount(parents[1:], minlength=len(parents)) > 0
    return highest_below(parents, np.where(inner, rising_heights, -np.inf))


def centred_midpoints(tree: Tree) -> Floats:
    """For every node, the point halfway between its first child and its last."""
    midpoints = np.zeros(len(tree.children) + 1)
    _centre(tree.offsets, tree.children, tree.layout.start, midpoints)
    return midpoints


@kernel
def _raise_parents(parents: Ints, highest: Floats) -> None:
    for row in range(len(parents) - 1, 0, -1):
        if highest[row] > highest[parents[row]]:
            highest[parents[row]] = highest[row]


@kernel
def _centre(offsets: Ints, children: Ints, start: Ints, midpoints: Floats) -> None:
    n = len(midpoints) - len(offsets) + 1
    for node in range(len(offsets) - 1):
        first, last = children[offsets[node]], children[offsets[node + 1] - 1]
        midpoints[n + node] = (start[last] - start[first] + midpoints[first] + midpoints[last]) / 2
