"""Cluster 66,000 objects, more than R allows: `python -m benchmarks.beyond_r`. Needs 18 GB free.

No peer has room beside it, so heights are checked against the definition of average linkage.
"""

import resource
import time

import numpy as np
from scipy.spatial.distance import cdist

import rbridge_dendro as rd
from benchmarks.harness import require


def mean_distance(a, b):
    return sum(cdist(a[at : at + 500], b).sum() for at in range(0, len(a), 500)) / len(a) / len(b)


def main(n=66_000):
    x = np.random.default_rng(0).normal(size=(n, 10))
    rd.hclust_points(x[:2000], "average")
    start = time.perf_counter()
    tree = rd.hclust_points(x, "average")
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    layout, pairs = tree.layout, tree.children.reshape(-1, 2)
    for node, pair in enumerate(pairs):
        sides = (x[tree.order[layout.start[c] :][: layout.size[c]]] for c in pair)
        require(np.isclose(mean_distance(*sides), tree.height[node], rtol=1e-10, atol=0), node)
    require((np.diff(tree.height) >= 0).all(), "the heights do not rise")
    print(f"n = {n:,}: {seconds:.1f} s, {peak / 1e9:.1f} GB at the peak, {n - 1:,} heights checked")


if __name__ == "__main__":
    main()
