"""The distance from a newly fused cluster to another: all of `hclust`'s update formulas.

The order of operations is R's, and decides the last bit.
"""

from rbridge_dendro.runtime.jit import helper

METHODS = (
    "ward.D",
    "single",
    "complete",
    "average",
    "mcquitty",
    "median",
    "centroid",
    "ward.D2",
)
WARD, SINGLE, COMPLETE, AVERAGE, MCQUITTY, MEDIAN, CENTROID, WARD_D2 = range(len(METHODS))


@helper
def fused_distance(
    method: int, x: float, y: float, e: float, p: float, q: float, r: float
) -> float:
    """d(a + b, k) from `x` = d(a, k), `y` = d(b, k), `e` = d(a, b) and the sizes of a, b and k."""
    if method == SINGLE:
        return y if y < x else x
    if method == COMPLETE:
        return y if y > x else x
    if method == AVERAGE:
        return (p * x + q * y) / (p + q)
    if method == MCQUITTY:
        return (x + y) / 2
    if method == MEDIAN:
        return ((x + y) - e / 2) / 2
    if method == CENTROID:
        return (p * x + q * y - p * q * e / (p + q)) / (p + q)
    return ((p + r) * x + (q + r) * y - r * e) / (p + q + r)
