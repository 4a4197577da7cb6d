"""mdendro's measures of a tree: its shape, and its fit to the proximities."""

import math
from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.as_tree import as_tree, looks_like_linkage
from rbridge_dendro.core.banner import Banner
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.matching import Objects, match_objects
from rbridge_dendro.core.numeric import as_floats
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.distance.as_dist import given_dist, require_two_objects
from rbridge_dendro.distance.extent import Extent, finite_extent
from rbridge_dendro.trees.fit import distortion, ends_of, fit_of

MEASURES = ("ntb", "tb", "cor", "mae", "sdr", "ac", "cc")


def measures(tree: Any, prox: Any) -> "pd.Series[float]":
    """All measures of a tree that was built from `prox`: ntb, tb, cor, mae, sdr, ac and cc.

    The ultrametric is never held in memory. A measure that is undefined is NaN.
    """
    tree, prox = as_tree(tree), given_dist(prox, "prox")
    positions, extent = _positions(prox, tree, "tree"), finite_extent(prox, "prox")
    fit, balance = fit_of(prox, extent, tree, positions), tree_balance(tree)
    ac = agglomerative_coefficient(tree, extent.greatest)
    values = [_normalised(balance, tree.n_leaves), balance, *fit, ac, chaining_coefficient(tree)]
    return pd.Series(values, index=list(MEASURES))


def ntb(tree: Any) -> float:
    """Normalised tree balance: 1 if every node splits evenly, 0 for a chain."""
    tree = as_tree(tree)
    require_two_objects(tree.n_leaves, "tree")
    return _normalised(tree_balance(tree), tree.n_leaves)


def cor(prox: Any, ultr: Any) -> float:
    """The cophenetic correlation of proximities with an ultrametric, or with a tree's."""
    return fit_of(*_matched(prox, ultr)).cor


def mae(prox: Any, ultr: Any) -> float:
    """The normalised mean absolute error, `sum(abs(prox - ultr)) / sum(abs(prox))`."""
    return fit_of(*_matched(prox, ultr)).mae


def sdr(prox: Any, ultr: Any) -> float:
    """The space distortion ratio: the range of `ultr` over the range of `prox`."""
    _, extent, ultr, _ = _matched(prox, ultr)
    return distortion(extent, *ends_of(ultr))


def tree_balance(tree: Tree) -> float:
    """The mean entropy of the children's shares. A node with one child is no split."""
    size, arity = tree.layout.size, tree.arity
    shares = size[tree.children] / np.repeat(size[tree.n_leaves :], arity)
    entropies = np.add.reduceat(-shares * np.log(shares), tree.offsets[:-1])
    return float(np.mean(entropies[arity > 1] / np.log(arity[arity > 1])))


def _normalised(balance: float, n: int) -> float:
    if n == 2:
        return 1.0
    sizes = np.arange(2, n + 1)
    one, rest = 1 / sizes, (sizes - 1) / sizes
    of_chain = float(np.mean((-one * np.log(one) - rest * np.log(rest)) / np.log(2)))
    return (balance - of_chain) / (1 - of_chain)


def agglomerative_coefficient(tree: Tree, greatest_proximity: float) -> float:
    """Leaves stand at 0, or for similarities at the least power of ten not below the greatest."""
    ground = 0.0
    if tree.similarity and greatest_proximity > 0:
        ground = 10.0 ** min(math.ceil(math.log10(greatest_proximity)), 308)
    n, heights = tree.n_leaves, tree.node_heights - ground
    return _mean_shortfall(heights[tree.layout.parent[:n] - n], heights[-1])


def banner_coefficient(pairs: Ints, heights: Floats) -> float:
    """The `ac` and `dc` of R's cluster package, which differ from mdendro's only at inversions.

    A leaf counts the lower of the banner's heights on its two sides, against the greatest height.
    """
    banner = Banner.from_fusions(pairs, heights).height
    sides = np.pad(banner, 1, mode="edge")
    return _mean_shortfall(np.minimum(sides[:-1], sides[1:]), banner.max(initial=0))


def _mean_shortfall(heights: Floats, top: float) -> float:
    """Summed from left to right, which gives the bits of R's cluster package."""
    return float(np.cumsum(1 - heights / top)[-1] / len(heights)) if top else math.nan


def chaining_coefficient(tree: Tree) -> float:
    n, sizes, starts = tree.n_leaves, tree.layout.size[tree.children], tree.offsets[:-1]
    gaps = np.maximum.reduceat(sizes, starts) - np.minimum.reduceat(sizes, starts)
    return int(gaps.sum()) / ((n - 1) * (n - 2) / 2) if n > 2 else 0.0


def _matched(prox: Any, ultr: Any) -> tuple[Dist, Extent, Tree | Dist, Ints]:
    prox = given_dist(prox, "prox")
    is_matrix = False
    if isinstance(ultr, np.ndarray | list):
        ultr = as_floats(ultr, "ultr")
        is_matrix = ultr.shape == (prox.size - 1, 4) or looks_like_linkage(ultr)
    if isinstance(ultr, Tree) or hasattr(ultr, "get_left") or is_matrix:
        ultr = as_tree(ultr, "ultr")
    else:
        ultr = given_dist(ultr, "ultr")
    positions = _positions(prox, ultr, "ultr")
    return prox, finite_extent(prox, "prox"), ultr, positions


def _positions(prox: Dist, other: Tree | Dist, argument: str) -> Ints:
    """Where each object of `prox` is in `other`."""
    size = other.n_leaves if isinstance(other, Tree) else other.size
    theirs, ours = Objects(argument, size, other.labels), Objects("prox", prox.size, prox.labels)
    return match_objects(theirs, ours)
