"""R's `dist`, `hclust` and `cutree` written as plainly as possible, to test the fast kernels by."""

import math

import numpy as np
from scipy.spatial.distance import squareform

METHODS = ["ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid"]
METRICS = ["euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski"]


def ward(x, y, e, p, q, r):
    return ((p + r) * x + (q + r) * y - r * e) / (p + q + r)


FORMULAS = {
    "single": lambda x, y, e, p, q, r: np.minimum(x, y),
    "complete": lambda x, y, e, p, q, r: np.maximum(x, y),
    "average": lambda x, y, e, p, q, r: (p * x + q * y) / (p + q),
    "mcquitty": lambda x, y, e, p, q, r: (x + y) / 2,
    "median": lambda x, y, e, p, q, r: ((x + y) - e / 2) / 2,
    "centroid": lambda x, y, e, p, q, r: (p * x + q * y - p * q * e / (p + q)) / (p + q),
    "ward.D": ward,
    "ward.D2": ward,
}


def naive_hclust(condensed, method, members=None):
    """Return `merge` and `height`."""
    d = squareform(np.asarray(condensed, float))
    d = d * d if method == "ward.D2" else d
    n = len(d)
    sizes = np.ones(n) if members is None else np.array(members, float)
    alive, names = np.ones(n, bool), -np.arange(1, n + 1)
    nearest, gaps = np.zeros(n, int), np.zeros(n)

    def scan(k):
        row = np.where(alive & (np.arange(n) > k), d[k], np.inf)
        nearest[k], gaps[k] = row.argmin(), row.min()

    for k in range(n):
        scan(k)
    merge, heights = [], []
    for step in range(1, n):
        a = gaps.argmin()
        b = nearest[a]
        merge.append(sorted([names[a], names[b]], key=lambda name: (name > 0, abs(name))))
        heights.append(gaps[a])
        alive[b], gaps[b], names[a] = False, np.inf, step
        new = FORMULAS[method](d[a], d[b], d[a, b], sizes[a], sizes[b], sizes)
        d[a] = d[:, a] = np.where(alive, new, 0)
        sizes[a] += sizes[b]
        adopts = alive & (np.arange(n) < a) & (new < gaps)
        nearest[adopts], gaps[adopts] = a, new[adopts]
        for k in np.flatnonzero(alive & ((nearest == a) | (nearest == b))):
            scan(k)
    return np.array(merge), np.sqrt(heights) if method == "ward.D2" else np.array(heights)


def naive_members(merge):
    """The 0-based leaves under each row of `merge`, from left to right."""
    members = []
    for row in merge:
        members.append([leaf for j in row for leaf in ([-j - 1] if j < 0 else members[j - 1])])
    return members


def naive_cutree(merge, k):
    n = len(merge) + 1
    group = list(range(n))
    for leaves in naive_members(merge)[: n - k]:
        for leaf in leaves:
            group[leaf] = min(leaves)
    return [sorted(set(group)).index(g) + 1 for g in group]


def naive_distance(u, v, metric, p):
    pairs = [(x, y) for x, y in zip(u, v, strict=True) if not math.isnan(x + y)]
    if metric == "canberra":
        pairs = [pair for pair in pairs if any(pair)]
    if not pairs:
        return math.nan
    if metric == "binary":
        return sum((x != 0) != (y != 0) for x, y in pairs) / max(1, sum(map(any, pairs)))
    if metric == "maximum":
        return max(abs(x - y) for x, y in pairs)
    total = 0.0
    for x, y in pairs:
        gap = abs(x - y)
        if metric == "canberra":
            total += gap / (abs(x) + abs(y))
        elif metric == "minkowski":
            total += gap * gap if p == 2 else math.pow(gap, p)
        else:
            total += gap * gap if metric == "euclidean" else gap
    total /= len(pairs) / len(u)
    if metric == "minkowski":
        return total * total if p == 0.5 else math.pow(total, 1 / p)
    return math.sqrt(total) if metric == "euclidean" else total


def naive_dist(x, metric, p=2):
    rows = np.asarray(x, float).tolist()
    return [naive_distance(u, v, metric, p) for i, u in enumerate(rows) for v in rows[i + 1 :]]
