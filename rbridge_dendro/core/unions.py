"""Disjoint sets in one array, `above`, in which `unite` makes the lowest item the root."""

from rbridge_dendro.core.arrays import Bools, Ints
from rbridge_dendro.runtime.jit import helper, kernel


@helper
def find(above: Ints, item: int) -> int:
    while above[item] != item:
        above[item] = above[above[item]]
        item = above[item]
    return item


@helper
def unite(above: Ints, a: int, b: int) -> bool:
    """Join the sets of `a` and `b`, and say whether they were apart."""
    a, b = find(above, a), find(above, b)
    above[max(a, b)] = min(a, b)
    return a != b


@kernel
def unite_pairs(above: Ints, first: Ints, second: Ints, were_apart: Bools) -> None:
    for pair in range(len(first)):
        were_apart[pair] = unite(above, first[pair], second[pair])


@kernel
def flatten(above: Ints) -> None:
    """Point every item at the lowest member of its set."""
    for item in range(len(above)):
        above[item] = above[above[item]]
