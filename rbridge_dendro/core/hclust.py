"""The binary tree of R's `hclust` class."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints, read_only
from rbridge_dendro.core.numeric import as_floats
from rbridge_dendro.core.tree import Tree, children_from_signed
from rbridge_dendro.core.unions import find
from rbridge_dendro.core.value import summary
from rbridge_dendro.errors import InputError
from rbridge_dendro.runtime.jit import kernel


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Hclust(Tree):
    """A sequence of binary fusions, with the fields of R's `hclust`.

    `own_order` is set only where R gave an `order` that is not the walk of `merge`.
    """

    method: str | None = None
    dist_method: str | None = None
    own_order: Ints | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.n_leaves < 2 or not self.binary:
            raise InputError("an Hclust needs at least two leaves, and two children at every node")
        if self.own_order is not None:
            order = as_floats(self.own_order, "order")
            if not np.array_equal(np.sort(order), np.arange(self.n_leaves)):
                raise InputError(f"order must list each of the {self.n_leaves} leaves once")
            is_walk = np.array_equal(order, self.layout.leaves)
            vars(self).update(own_order=None if is_walk else read_only(order.astype(np.int64)))

    @classmethod
    def from_pairs(cls, pairs: Ints, heights: Floats, **fields: Any) -> Self:
        """Build from a row of two node numbers per fusion, which is scipy's coding."""
        offsets = np.arange(0, pairs.size + 1, 2)
        return cls(offsets=offsets, children=pairs.ravel(), node_heights=heights, **fields)

    @classmethod
    def from_merge(cls, merge: Any, height: Any, order: Any = None, **fields: Any) -> Self:
        """Build from R's `merge` and `height`, and optionally a 0-based `order`."""
        signed = as_floats(merge, "merge")
        if signed.ndim != 2 or signed.shape[1] != 2:
            raise InputError(f"merge must have two columns, but has shape {signed.shape}")
        pairs = children_from_signed(signed, len(signed) + 1, "merge")
        return cls.from_pairs(pairs, as_floats(height, "height").copy(), own_order=order, **fields)

    @classmethod
    def from_joins(cls, first: Ints, second: Ints, heights: Floats, **fields: Any) -> Self:
        """Build from any one member of each of the two clusters that each fusion joins.

        Children are placed as R places them: the lower node number on the left.
        """
        n = len(heights) + 1
        pairs = np.empty((n - 1, 2), np.int64)
        pairs[:, 0], pairs[:, 1] = first, second
        _number_joins(pairs, np.arange(2 * n - 1))
        return cls.from_pairs(pairs, heights, **fields)

    @property
    def merge(self) -> Ints:
        """A row per fusion, in R's coding: -j is the j-th object, j the cluster of the j-th row."""
        return self.signed_children.reshape(-1, 2)

    @property
    def height(self) -> Floats:
        """The height of each row of `merge`."""
        return self.node_heights

    @property
    def order(self) -> Ints:
        """The leaves from left to right, as 0-based rows of the data."""
        return self.layout.leaves if self.own_order is None else self.own_order

    def __repr__(self) -> str:
        rows = {
            "Cluster method": self.method,
            "Distance": self.dist_method,
            "Number of objects": self.n_leaves,
        }
        return summary(rows)


@kernel
def _number_joins(pairs: Ints, above: Ints) -> None:
    n = len(pairs) + 1
    for step in range(n - 1):
        a, b = find(above, pairs[step, 0]), find(above, pairs[step, 1])
        above[a] = above[b] = n + step
        pairs[step, 0], pairs[step, 1] = min(a, b), max(a, b)
