"""Multidendrograms and their measures straight from the definition, in 60-digit arithmetic."""

from decimal import ROUND_FLOOR, Decimal, localcontext
from itertools import combinations, product

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform


def linkage(values, method, digits, weighted=False, par=0, similarity=False, pair=False):
    """A (set of leaves, number of children, height, range) for each node, in order."""
    with localcontext(prec=60, Emax=10**9, Emin=-(10**9)):
        square = squareform(values)
        clusters = [(leaf,) for leaf in range(len(square))]
        d = {(a, b): Decimal(square[a[0], b[0]]) for a, b in product(clusters, repeat=2)}
        nudge = Decimal(10) ** (len(str(int(max(values.max(), 1)))) - 15)
        best, worst = (max, min) if similarity else (min, max)
        rule = {"single": best, "complete": worst}.get(method, method)
        nodes = []

        def key(x):
            whole = ((abs(x) + nudge).scaleb(digits) + Decimal("0.5")).to_integral(ROUND_FLOOR)
            return whole.copy_sign(x)

        while len(clusters) > 1:
            height = best(d[two] for two in combinations(clusters, 2))
            places = combinations(range(len(clusters)), 2)
            tied = [(i, j) for i, j in places if key(d[clusters[i], clusters[j]]) == key(height)]
            graph = np.zeros((len(clusters),) * 2)
            graph[tuple(zip(*(tied[:1] if pair else tied), strict=True))] = 1
            groups = {}
            for cluster, number in zip(clusters, connected_components(graph)[1], strict=True):
                groups.setdefault(number, []).append(cluster)
            for group in (group for group in groups.values() if len(group) > 1):
                spread = abs(worst(d[two] for two in combinations(group, 2)) - height)
                nodes.append((set(sum(group, ())), len(group), float(height), float(spread)))
            for one, other in combinations(groups.values(), 2):
                if len(one) + len(other) > 2:
                    a, b = sum(one, ()), sum(other, ())
                    d[a, b] = d[b, a] = _between(d, one, other, rule, weighted, Decimal(par))
            clusters = [sum(group, ()) for group in groups.values()]
        return nodes


def _between(d, one, other, method, weighted, par):
    across = list(product(one, other))
    if callable(method):
        return method(d[two] for two in across)
    w = {cluster: Decimal(1 if weighted else len(cluster)) for cluster in one + other}
    p, q = (sum(w[cluster] for cluster in group) for group in (one, other))
    in_one, in_other = list(combinations(one, 2)), list(combinations(other, 2))

    def total(pairs, term):
        return sum(w[i] * w[j] * term(d[i, j]) for i, j in pairs)

    def ward(pairs):
        return sum((w[i] + w[j]) * d[i, j] ** 2 for i, j in pairs)

    if method == "ward":
        return _root((ward(across) - ward(in_one) * q / p - ward(in_other) * p / q) / (p + q))
    if method == "centroid":
        mean, s, t = (total(pairs, lambda x: x * x) for pairs in (across, in_one, in_other))
        return _root(mean / (p * q) - s / p**2 - t / q**2)
    if method == "flexible":
        within = total(in_one + in_other, Decimal) / total(in_one + in_other, lambda _: 1)
        return (1 - par) * total(across, Decimal) / (p * q) + par * within
    power = Decimal({"arithmetic": 1, "geometric": 0, "harmonic": -1}.get(method, par))
    if power <= 0 and any(d[two] == 0 for two in across):
        return Decimal(0)
    if power == 0:
        return (total(across, Decimal.ln) / (p * q)).exp()
    return (total(across, lambda x: x**power) / (p * q)) ** (1 / power)


def _root(square):
    return Decimal(0) if abs(square) < 1e-14 else square.sqrt()


def nodes_of(tree):
    """One of our trees in the same form."""
    n, layout = tree.n_leaves, tree.layout
    spans = zip(layout.start[n:], layout.size[n:], strict=True)
    leaves = [set(layout.leaves[start : start + size].tolist()) for start, size in spans]
    return list(zip(leaves, tree.arity, tree.height, tree.range, strict=True))
