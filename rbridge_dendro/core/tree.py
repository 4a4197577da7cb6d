"""The one tree that every kind of result is built on."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from rbridge_dendro.core.arrays import Floats, Ints, read_only
from rbridge_dendro.core.labels import as_labels
from rbridge_dendro.core.value import Value
from rbridge_dendro.errors import InputError
from rbridge_dendro.runtime.jit import kernel

# Heights closer than this share of the largest differ by floating-point rounding alone.
ROUNDING_SHARE = 2.0**-46


class Layout(NamedTuple):
    """Where each node, leaf or inner, stands when the tree is walked from left to right."""

    parent: Ints  # -1 at the root
    size: Ints  # its number of leaves
    start: Ints  # the position of its leftmost leaf
    leaves: Ints  # the leaf at each position


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Tree(Value):
    """A rooted, ordered tree whose nodes may have any number of children.

    Leaves are 0..n-1, in the order of the data. Inner node `i` has the number `n + i`, the height
    `node_heights[i]` and the children `children[offsets[i]:offsets[i + 1]]`, from left to right.
    Children have lower numbers than their parent, so every traversal is a counting loop.

    With `similarity`, heights fall towards the root. `r_extras` carries what else came from R,
    such as the call, for the way back; `==` ignores it.
    """

    offsets: Ints
    children: Ints
    node_heights: Floats
    labels: pd.Index | None = None
    similarity: bool = False
    r_extras: Mapping[str, Any] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        vars(self).update(
            offsets=np.ascontiguousarray(self.offsets, np.int64),
            children=np.ascontiguousarray(self.children, np.int64),
            node_heights=np.ascontiguousarray(self.node_heights, np.float64),
        )
        super().__post_init__()
        self._check_numbering()
        vars(self).update(labels=as_labels(self.labels, self.n_leaves))

    def _check_numbering(self) -> None:
        """Kernels trust the numbering, so no tree exists without this check."""
        if self.node_heights.shape != (self.n_inner,):
            raise InputError(f"height has {self.node_heights.size} values for {self.n_inner} nodes")
        if not np.isfinite(self.node_heights).all():
            node = np.flatnonzero(~np.isfinite(self.node_heights))[0]
            raise InputError(f"height {node} is {self.node_heights[node]}; heights must be finite")
        arity = self.arity
        if self.offsets[0] != 0 or self.offsets[-1] != len(self.children) or (arity < 1).any():
            raise InputError("merge is not a tree: every inner node needs children of its own")
        owner = np.repeat(np.arange(self.n_inner), arity)
        unborn = (self.children < 0) | (self.children >= self.n_leaves + owner)
        if unborn.any():
            raise InputError(
                f"merge is not a tree: row {owner[unborn][0]} joins a cluster not yet formed"
            )
        uses = np.bincount(self.children)
        if (uses > 1).any():
            rows = owner[self.children == uses.argmax()]
            raise InputError(
                f"merge is not a tree: rows {rows[0]} and {rows[1]} join the same leaf or cluster"
            )

    @property
    def n_inner(self) -> int:
        return len(self.offsets) - 1

    @property
    def n_leaves(self) -> int:
        return len(self.children) + 1 - self.n_inner

    @property
    def arity(self) -> Ints:
        """The number of children of each inner node."""
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def binary(self) -> bool:
        return bool((self.arity == 2).all())

    @cached_property
    def layout(self) -> Layout:
        parent, size, start, leaves = np.empty((4, len(self.children) + 1), np.int64)
        _lay_out(self.offsets, self.children, parent, size, start, leaves)
        return Layout(*map(read_only, (parent, size, start, leaves[: self.n_leaves])))

    @property
    def order(self) -> Ints:
        """The leaves from left to right, as 0-based rows of the data."""
        return self.layout.leaves

    @property
    def cluster_counts(self) -> Ints:
        """The number of clusters before any fusion, and after each."""
        return self.n_leaves - self.offsets + np.arange(len(self.offsets))

    @property
    def stages(self) -> Ints:
        """The numbers of fusions after which the clusters really exist, from none to all."""
        return np.arange(self.n_inner + 1)

    @property
    def rising_heights(self) -> Floats:
        """The heights, negated for similarities, so that later fusions lie higher."""
        return -self.node_heights if self.similarity else self.node_heights

    @property
    def rounding_noise(self) -> float:
        """How far apart two heights may be that differ by rounding alone."""
        return ROUNDING_SHARE * float(np.abs(self.node_heights).max(initial=0))

    @property
    def signed_children(self) -> Ints:
        """`children` in R's coding: -1..-n for leaves, 1.. for inner nodes."""
        n = self.n_leaves
        return read_only(np.where(self.children < n, -self.children - 1, self.children - n + 1))

    def with_labels(self, labels: Iterable[Any] | None) -> Self:
        """The same tree under other labels, given in the order of the data."""
        return replace(self, labels=as_labels(labels, self.n_leaves))


def children_from_signed(signed: Floats | Ints, n_leaves: int, argument: str) -> Ints:
    """The inverse of `Tree.signed_children`."""
    valid = (signed == np.rint(signed)) & (signed != 0) & (np.abs(signed) <= n_leaves)
    if not valid.all():
        raise InputError(
            f"{argument} is not a tree: {signed[~valid][0]:g} is neither "
            f"one of the {n_leaves} leaves nor a cluster"
        )
    return np.where(signed < 0, -signed - 1, signed + n_leaves - 1).astype(np.int64)


@kernel
def _lay_out(
    offsets: Ints, children: Ints, parent: Ints, size: Ints, start: Ints, leaves: Ints
) -> None:
    n_inner = len(offsets) - 1
    n = len(parent) - n_inner
    for leaf in range(n):
        size[leaf] = 1
    for node in range(n_inner):
        size[n + node] = 0
        for slot in range(offsets[node], offsets[node + 1]):
            parent[children[slot]] = n + node
            size[n + node] += size[children[slot]]
    parent[-1] = -1
    start[-1] = 0
    for node in range(n_inner - 1, -1, -1):
        position = start[n + node]
        for slot in range(offsets[node], offsets[node + 1]):
            start[children[slot]] = position
            position += size[children[slot]]
    for leaf in range(n):
        leaves[start[leaf]] = leaf
