"""R's `dendrogram` class."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self

import numpy as np
import pandas as pd

from rbridge_dendro.core.arguments import as_whole_number
from rbridge_dendro.core.arrays import Floats, Ints, read_only
from rbridge_dendro.core.outline import outline
from rbridge_dendro.core.r_text import format_number
from rbridge_dendro.core.r_value import plain
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.core.walk import (
    OWN_ATTRIBUTES,
    Columns,
    Form,
    Walk,
    centred_midpoints,
    preorder,
    taken,
)
from rbridge_dendro.errors import InputError, InputTypeError


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Dendrogram(Tree):
    """A tree whose nodes carry attributes. Make one with `as_dendrogram`.

    `leaf_values` holds each leaf's 0-based row in the original data; it rises with the leaf's
    number, and has gaps in a branch of a larger tree. `midpoints` has, for every node, its
    distance from its leftmost leaf. `columns` holds further attributes, with an entry per node.
    `r_forms` holds the values that R stored in an unusual type, for the way back; `==` ignores it.
    """

    leaf_values: Ints
    leaf_heights: Floats
    midpoints: Floats
    columns: Columns = field(default_factory=dict)
    r_forms: Columns = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        n = self.n_leaves
        per_node = (self.midpoints, *self.columns.values(), *self.r_forms.values())
        if {len(self.leaf_values), len(self.leaf_heights)} != {n} or any(
            len(column) != self.n_nodes for column in per_node
        ):
            raise InputError(f"the fields do not fit {n} leaves and {self.n_inner} inner nodes")
        if self.labels is None and (self.leaf_values != np.arange(n)).any():
            vars(self).update(labels=pd.Index(self.leaf_values))

    def __setstate__(self, state: dict[str, Any]) -> None:
        tables = {name: taken(state[name], slice(None)) for name in ("columns", "r_forms")}
        super().__setstate__(state | tables)

    @classmethod
    def from_walk(cls, walk: Walk) -> Self:
        """Number the leaves by their values and the inner nodes by their steps.

        A node whose midpoint is NaN is centred.
        """
        count = len(walk.parents)
        arity = np.bincount(walk.parents[1:], minlength=count)
        leaves, inner = np.flatnonzero(arity == 0), np.flatnonzero(arity)[::-1]
        by_value = np.argsort(walk.values, kind="stable")
        inner = inner[np.argsort(walk.steps[inner], kind="stable")]
        places = np.concatenate([leaves[by_value], inner])
        numbers = np.empty(count, np.int64)
        numbers[places] = np.arange(count)
        # By parent, then by row: one number holds both, and sorts far faster than a stable argsort.
        by_parent = np.sort(numbers[walk.parents[1:]] * count + np.arange(1, count)) % count
        dend = cls(
            offsets=np.concatenate([[0], np.cumsum(arity[inner])]),
            children=numbers[by_parent],
            node_heights=walk.heights[inner],
            labels=None if walk.labels is None else walk.labels[by_value],
            similarity=walk.similarity,
            leaf_values=walk.values[by_value],
            leaf_heights=walk.heights[places[: len(leaves)]],
            midpoints=walk.midpoints[places],
            columns={name: column[places] for name, column in walk.columns.items()},
            r_forms={name: column[places] for name, column in walk.r_forms.items()},
        )
        if (absent := np.isnan(dend.midpoints)).any():
            midpoints = np.where(absent, centred_midpoints(dend), dend.midpoints)
            vars(dend).update(midpoints=read_only(midpoints))
        return dend

    @cached_property
    def walk(self) -> Walk:
        """The nodes in the order in which R nests them."""
        nodes, parents = preorder(self)
        numbered = self.labels is None or (
            self.labels.dtype.kind == "i"
            and all(form is None or form is Form.ABSENT for form in self.r_forms.get("label", ()))
            and np.array_equal(self.labels, self.leaf_values)
        )
        return Walk(
            parents=read_only(parents),
            heights=read_only(self.heights[nodes]),
            midpoints=read_only(self.midpoints[nodes]),
            steps=read_only(nodes),
            values=read_only(self.leaf_values[self.order]),
            labels=None if numbered or self.labels is None else self.labels[self.order],
            similarity=self.similarity,
            columns=taken(self.columns, nodes),
            r_forms=taken(self.r_forms, nodes),
        )

    @property
    def n_nodes(self) -> int:
        return len(self.children) + 1

    @property
    def heights(self) -> Floats:
        """The height of every node: the leaves, then the inner nodes."""
        return np.concatenate([self.leaf_heights, self.node_heights])

    @property
    def height(self) -> float:
        """The height of the root."""
        return float((self.leaf_heights if self.is_leaf else self.node_heights)[-1])

    @property
    def members(self) -> int:
        """The number of leaves."""
        return self.n_leaves

    @property
    def midpoint(self) -> float:
        """How far the root stands from the leftmost leaf, with leaves one unit apart."""
        return float(self.midpoints[-1])

    @property
    def is_leaf(self) -> bool:
        return self.n_inner == 0

    @property
    def label(self) -> Any:
        """The label of the root, or None."""
        if not self.is_leaf:
            return self.attributes.get("label")
        return 0 if self.labels is None else self.labels.tolist()[0]

    @property
    def attributes(self) -> Mapping[str, Any]:
        """The further attributes of the root, such as `edgePar`, as plain Python values."""
        held = {name: column[-1] for name, column in self.columns.items()}
        return MappingProxyType({k: plain(v) for k, v in held.items() if v is not None})

    def attribute(self, name: str) -> list[Any]:
        """A further attribute of every node, by node number: plain Python values, or None."""
        column = self.columns.get(name)
        return [None] * self.n_nodes if column is None else list(map(plain, column))

    def with_attribute(self, name: str, values: Mapping[int, Any]) -> Self:
        """A copy in which each node number of `values` has that value; None removes it."""
        if not isinstance(name, str) or not name or name in OWN_ATTRIBUTES:
            raise InputError(f"name must be that of a further attribute, not {name!r}")
        if not isinstance(values, Mapping):
            raise InputTypeError("values must be a mapping of node numbers to values")
        column = self.columns.get(name, np.full(self.n_nodes, None)).copy()
        lowest = self.n_leaves if name == "label" else 0
        for node, value in values.items():
            if not lowest <= as_whole_number(node, "node") < self.n_nodes:
                raise InputError(f"node must be from {lowest} to {self.n_nodes - 1}, not {node}")
            column[int(node)] = plain(value)
        return replace(self, columns={**self.columns, name: column})

    def outline(self, max_level: int | None = None, digits: int = 3) -> str:
        """R's `str`: a line for each node, down to `max_level` levels below the root."""
        return outline(self.walk, max_level, digits)

    def __len__(self) -> int:
        """The number of branches of the root."""
        return 0 if self.is_leaf else int(self.offsets[-1] - self.offsets[-2])

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Self]:
        return (self[branch] for branch in range(len(self)))

    def __getitem__(self, path: int | tuple[int, ...]) -> Self:
        """A branch: `d[0]` is R's `d[[1]]`, and `d[0, 1]` is `d[[c(1, 2)]]`."""
        node = self.n_nodes - 1
        for step in path if isinstance(path, tuple) else (path,):
            branch, row = as_whole_number(step, "a branch"), node - self.n_leaves
            below = self.children[self.offsets[row] : self.offsets[row + 1]] if row >= 0 else ()
            if not -len(below) <= branch < len(below):
                raise BranchError(f"there is no branch {branch}: the node has {len(below)}")
            node = below[branch]
        return self.from_walk(self.walk.branch(int(np.argmax(self.walk.steps == node))))

    def __eq__(self, other: object) -> bool:
        return self.walk.same_as(other.walk) if isinstance(other, Dendrogram) else NotImplemented

    def __repr__(self) -> str:
        if self.is_leaf:
            what = f"leaf '{self.walk.r_labels[0]}'"
        else:
            what = f"with {len(self)} branches and {self.members} members total"
        return f"'dendrogram' {what}, at height {format_number(self.height)}"


class BranchError(InputError, IndexError):
    """A dendrogram was asked for a branch that it does not have."""
