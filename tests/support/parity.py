"""Seeded inputs for the tests of `compare`, and slow, plain versions of what it computes."""

import itertools

import numpy as np
from scipy.cluster.hierarchy import linkage

import rbridge_dendro as rd
from rbridge_dendro.core.tree import Tree

METHODS = ["ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid"]
# The methods that scipy and R compute alike, under scipy's names.
IN_SCIPY = {
    "single": "single",
    "complete": "complete",
    "average": "average",
    "mcquitty": "weighted",
    "ward.D2": "ward",
}


def points(seed, n=None):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n or int(rng.integers(12, 90)), int(rng.integers(2, 6))))


def tied_points(seed, n=None):
    rng = np.random.default_rng(seed)
    shape = n or int(rng.integers(15, 70)), int(rng.integers(2, 5))
    likert, binary = rng.integers(1, 6, shape), rng.integers(0, 2, (shape[0], 7))
    return [likert, binary, rng.integers(0, 12, shape) / 10][seed % 3].astype(float)


def by_scipy(data, method):
    return linkage(np.asarray(data), IN_SCIPY.get(method, method))


def random_tree(rng, n, most_children=2):
    """Any shape from a chain to a bush, with tied heights, and inversions one time in three."""
    live, children, offsets = list(rng.permutation(n)), [], [0]
    chainlike = rng.random()
    while len(live) > 1:
        count = min(len(live), int(rng.integers(2, most_children + 1)))
        taken = [live.pop()] if rng.random() < chainlike else []
        taken += [live.pop(int(rng.integers(len(live)))) for _ in range(count - len(taken))]
        children += taken
        live.append(n + len(offsets) - 1)
        offsets.append(len(children))
    heights = rng.integers(1, 3 * n, len(offsets) - 1) / 7
    heights = heights if rng.random() < 1 / 3 else np.sort(heights)
    return Tree(offsets=np.array(offsets), children=np.array(children), node_heights=heights)


def same_clusters(a, b, k):
    return rd.cutree(a, k).tolist() == rd.cutree(b, k).tolist()


def greedy_steps(tree, d, method):
    """For each merge: its distance, the least of all then, and how many pairs had that least."""
    square = d.to_frame().to_numpy() ** (2 if method == "ward.D2" else 1)
    gaps = {frozenset(p): square[p] for p in itertools.combinations(range(d.size), 2)}
    sizes = dict.fromkeys(range(d.size), 1)
    for new, (a, b) in enumerate(tree.children.reshape(-1, 2).tolist(), d.size):
        e, least = gaps[frozenset((a, b))], min(gaps.values())
        yield e, least, sum(gap <= least * (1 + 1e-12) for gap in gaps.values())
        p, q = sizes.pop(a), sizes.pop(b)
        for k, r in sizes.items():
            x, y = gaps[frozenset((a, k))], gaps[frozenset((b, k))]
            gaps[frozenset((new, k))] = {
                "single": min(x, y),
                "complete": max(x, y),
                "average": (p * x + q * y) / (p + q),
                "mcquitty": (x + y) / 2,
                "median": (x + y) / 2 - e / 4,
                "centroid": (p * x + q * y) / (p + q) - p * q * e / (p + q) ** 2,
            }.get(method, ((p + r) * x + (q + r) * y - r * e) / (p + q + r))
        sizes[new] = p + q
        gaps = {pair: gap for pair, gap in gaps.items() if not pair & {a, b}}
