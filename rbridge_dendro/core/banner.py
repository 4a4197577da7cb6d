"""The trees of R's cluster package, which lists heights along the leaf order, as a banner."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints, read_only
from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.errors import InputError


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Banner(Hclust):
    """An `Hclust` whose `height` is R's for `agnes` and `diana`; `as_hclust` gives it by merge.

    As in all that R does with such a tree, the nodes take the heights in ascending order. Where an
    inversion makes that matter, node `i` really fused at `node_heights[height_ranks[i]]`.
    """

    height_ranks: Ints | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        ranks = self.height_ranks
        if ranks is not None and not np.array_equal(np.sort(ranks), np.arange(self.n_inner)):
            raise InputError(f"height_ranks must list each of the {self.n_inner} nodes once")

    @classmethod
    def from_fusions(cls, pairs: Ints, heights: Floats, **fields: Any) -> Self:
        """As `from_pairs`, with the heights at which the pairs really fused."""
        if (heights[1:] >= heights[:-1]).all():
            return cls.from_pairs(pairs, heights, **fields)
        ranks = np.argsort(np.argsort(heights, kind="stable"))
        return cls.from_pairs(pairs, np.sort(heights), height_ranks=ranks, **fields)

    @property
    def height(self) -> Floats:
        """Entry `i` is the height at which the objects `order[i]` and `order[i + 1]` fused."""
        banner = np.empty(self.n_inner)
        ranks = slice(None) if self.height_ranks is None else self.height_ranks
        banner[self.layout.start[self.children[1::2]] - 1] = self.node_heights[ranks]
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
