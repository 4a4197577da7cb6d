"""The trees of R's cluster package, which lists heights along the leaf order, as a banner."""

from dataclasses import dataclass

import numpy as np

from rbridge_dendro.core.arrays import Floats, read_only
from rbridge_dendro.core.hclust import Hclust


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Banner(Hclust):
    """An `Hclust` whose `height` is R's for `agnes` and `diana`; `as_hclust` gives it by merge."""

    @property
    def height(self) -> Floats:
        """Entry `i` is the height at which the objects `order[i]` and `order[i + 1]` meet."""
        banner = np.empty(self.n_inner)
        banner[self.layout.start[self.children[1::2]] - 1] = self.node_heights
        return read_only(banner)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Agnes(Banner):
    """The result of `agnes`, with the agglomerative coefficient `ac`."""

    ac: float

    def __repr__(self) -> str:
        return f"{super().__repr__()}\nAgglomerative coefficient: {self.ac:.7g}"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Diana(Banner):
    """The result of `diana`, with the divisive coefficient `dc`."""

    dc: float

    def __repr__(self) -> str:
        return f"{super().__repr__()}\nDivisive coefficient: {self.dc:.7g}"
