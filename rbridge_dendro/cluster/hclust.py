"""R's `hclust`."""

import warnings
from typing import Any

import numpy as np

from rbridge_dendro.cluster.formulas import METHODS, WARD_D2, fused_distance
from rbridge_dendro.core.arguments import match_name
from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.condensed import empty_condensed, row_bases
from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.core.numeric import as_floats
from rbridge_dendro.distance.as_dist import given_dist, require_finite
from rbridge_dendro.distance.dist import dist
from rbridge_dendro.errors import InputError
from rbridge_dendro.runtime.jit import kernel


def hclust(d: Any, method: str = "complete", members: Any = None) -> Hclust:
    """Cluster the objects of a `Dist` or condensed vector exactly as R does, ties included."""
    method = method_name(method)
    d = given_dist(d)
    require_finite(d)
    n, code = d.size, METHODS.index(method)
    work = empty_condensed(n)
    np.power(d.values, 2 if code == WARD_D2 else 1, out=work)
    first, second = np.empty((2, n - 1), np.int64)
    heights = np.empty(n - 1)
    _agglomerate(code, work, row_bases(n), _sizes(members, n), first, second, heights)
    if code == WARD_D2:
        heights = np.sqrt(heights)
    return Hclust.from_joins(
        first, second, heights, labels=d.labels, method=method, dist_method=d.method
    )


def hclust_points(
    x: Any, method: str = "complete", metric: str = "euclidean", p: float = 2
) -> Hclust:
    """The tree of `hclust(dist(x, metric, p), method)`."""
    return hclust(dist(x, metric, p), method)


def method_name(method: str) -> str:
    """The full name of a linkage method of `hclust`."""
    if isinstance(method, str) and method == "ward":
        warnings.warn(
            'As in R, "ward" means "ward.D". For scipy\'s "ward", use "ward.D2".', stacklevel=3
        )
        return "ward.D"
    return match_name(method, METHODS, "method")


def _sizes(members: Any, n: int) -> Floats:
    if members is None:
        return np.ones(n)
    sizes = as_floats(members, "members")
    if sizes.shape != (n,):
        raise InputError(f"members must have one number for each of the {n} objects")
    valid = np.isfinite(sizes) & (sizes > 0)
    if not valid.all():
        raise InputError(
            f"members must be positive, but entry {valid.argmin()} is {sizes[~valid][0]}"
        )
    return sizes.copy()


@kernel
def _agglomerate(
    method: int, d: Floats, bases: Ints, sizes: Floats, first: Ints, second: Ints, heights: Floats
) -> None:
    n = len(bases)
    nearest, gap = np.full(n, -1), np.full(n, np.inf)
    a = b = -1
    for step in range(n - 1):
        for i in range(n):
            if sizes[i] > 0 and (i == a or nearest[i] == a or nearest[i] == b):
                gap[i], nearest[i] = np.inf, n
                for j in range(i + 1, n):
                    if sizes[j] > 0 and d[bases[i] + j] < gap[i]:
                        gap[i], nearest[i] = d[bases[i] + j], j
        a = int(np.argmin(gap))
        b, e, p = nearest[a], gap[a], sizes[a]
        q = sizes[b]
        first[step], second[step], heights[step] = a, b, e
        sizes[a], sizes[b], gap[b] = p + q, 0, np.inf
        for k in range(n):
            if sizes[k] > 0 and k != a:
                at = bases[min(a, k)] + max(a, k)
                y = d[bases[min(b, k)] + max(b, k)]
                d[at] = fused_distance(method, d[at], y, e, p, q, sizes[k])
                if k < a and d[at] < gap[k]:
                    gap[k], nearest[k] = d[at], a
