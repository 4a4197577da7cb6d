"""The multiway tree of mdendro's `linkage` class."""

from dataclasses import dataclass

import numpy as np

from rbridge_dendro.core.arguments import as_whole_number
from rbridge_dendro.core.arrays import Floats, Ints, read_only
from rbridge_dendro.core.numeric import as_floats
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.core.value import summary
from rbridge_dendro.errors import InputError


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Multidendrogram(Tree):
    """A tree in which tied clusters fuse at once. `range` is the spread within each fusion."""

    range: Floats
    digits: int
    method: str | None = None
    group: str = "variable"
    cor: float
    sdr: float
    ac: float
    cc: float
    tb: float

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.n_leaves < 2 or (self.arity < 2).any():
            raise InputError("a multidendrogram needs at least two children at every node")
        spread = as_floats(self.range, "range")
        if spread.shape != (self.n_inner,):
            raise InputError(f"range has {spread.size} values for {self.n_inner} nodes")
        usable = np.isfinite(spread) & (spread >= 0)
        if not usable.all():
            node = usable.argmin()
            raise InputError(f"range {node} is {spread[node]}; it must be finite and not negative")
        vars(self).update(range=read_only(spread), digits=as_whole_number(self.digits, "digits"))

    @property
    def stages(self) -> Ints:
        """The nodes of one round fuse at once; only the order of the rows lists one first."""
        if self.group == "pair":
            return super().stages
        return np.flatnonzero(np.diff(self.node_heights, prepend=np.nan, append=np.nan))

    @property
    def merger(self) -> tuple[Ints, ...]:
        """The children of each node, in R's coding: -j is the j-th object, j the j-th node."""
        return tuple(np.split(self.signed_children, self.offsets[1:-1]))

    @property
    def height(self) -> Floats:
        """The height of each node of `merger`."""
        return self.node_heights

    def __repr__(self) -> str:
        rows = {
            "Cluster method": self.method,
            "Proximity": "similarity" if self.similarity else "distance",
            "Digits": self.digits,
            "Number of objects": self.n_leaves,
            "Binary": self.binary,
            **{name: f"{getattr(self, name):.7g}" for name in ("cor", "sdr", "ac", "cc", "tb")},
        }
        return summary(rows)
