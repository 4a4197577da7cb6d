"""Seeded trees of any shape, built without clustering."""

import numpy as np

import rbridge_dendro as rd


def chain(n):
    """The deepest tree: each leaf joins all those before it."""
    pairs = np.column_stack([np.arange(1, n), np.arange(n - 1, 2 * n - 2)])
    pairs[0] = 0, 1
    return rd.Hclust.from_pairs(pairs, np.arange(1.0, n))


def random_tree(seed, most_children=4, fewest_children=2):
    """A monotone tree with tied heights and awkward labels."""
    rng = np.random.default_rng(seed)
    n = int(rng.integers(2, 40))
    free, children, offsets = list(range(n)), [], [0]
    while len(free) > 1:
        arity = min(len(free), rng.integers(fewest_children, most_children + 1))
        children += [free.pop(rng.integers(len(free))) for _ in range(arity)]
        free.append(n + len(offsets) - 1)
        offsets.append(len(children))
    heights = np.cumsum(rng.integers(0, 3, len(offsets) - 1)) / 4 + 0.25
    letters = list("ab_ '\"(),:;[]é東\n")
    labels = [f"{''.join(rng.choice(letters, rng.integers(4)))}{i}" for i in range(n)]
    return rd.Tree(offsets=offsets, children=children, node_heights=heights, labels=labels)
