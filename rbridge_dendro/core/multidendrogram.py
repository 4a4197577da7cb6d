"""The multiway tree of mdendro's `linkage` class."""

from dataclasses import dataclass

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.tree import Tree


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Multidendrogram(Tree):
    """A tree in which tied clusters fuse at once. `range` is the spread within each fusion."""

    range: Floats
    digits: int
    method: str | None = None
    cor: float
    sdr: float
    ac: float
    cc: float
    tb: float

    @property
    def merger(self) -> tuple[Ints, ...]:
        """The children of each node, in R's coding: -j is the j-th object, j the j-th node."""
        return tuple(np.split(self.signed_children, self.offsets[1:-1]))

    @property
    def height(self) -> Floats:
        """The height of each node of `merger`."""
        return self.node_heights
