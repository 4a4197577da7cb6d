"""The arithmetic of R's six metrics.

A pair's terms are added from the first column to the last, as R adds them. Speed comes from
running many pairs side by side, which leaves each sum's bits alone.
"""

import math
import sys

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.distance.powers import power, products_help, raise_to
from rbridge_dendro.runtime.jit import Variant, helper, int64, kernel, variant

METRICS = ("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
EUCLIDEAN, MAXIMUM, MANHATTAN, CANBERRA, BINARY, MINKOWSKI = range(len(METRICS))
# Minkowski with no missing values, whose powers are raised side by side.
_POWERS = len(METRICS)
N_CODES = _POWERS + 1
BLOCK = 512
_TILE_COLUMNS = 64
_SMALLEST_NORMAL = sys.float_info.min


@helper
def _add_column(
    metric: int, counted: bool, p: float, x: float, y: float, total: float, used: float
) -> tuple[float, float]:
    """Add one column's term. `used` counts the columns that took part."""
    if metric == BINARY:
        usable = (abs(x) < math.inf) & (abs(y) < math.inf)
        # Here `used` counts columns with a non-zero, and stays negative until one is usable.
        seen = max(used, 0.0) + (1.0 if (x != 0) | (y != 0) else 0.0)
        differ = usable & ((x != 0) != (y != 0))
        return total + (1.0 if differ else 0.0), seen if usable else used
    term = gap = abs(x - y)
    if metric == EUCLIDEAN:
        term = (x - y) * (x - y)
    elif metric == MINKOWSKI:
        term = power(gap, p)
    elif metric == CANBERRA:
        size = abs(x) + abs(y)
        term = gap / size
        term = 1.0 if gap == math.inf else term
        term = term if size > _SMALLEST_NORMAL else math.nan
    if counted:
        used += 1.0 if term == term else 0.0
        term = term if term == term else 0.0
    if metric == MAXIMUM:
        return term if term > total else total, used
    return total + term, used


@helper
def _finish(metric: int, counted: bool, p: float, total: float, used: float, width: int) -> float:
    if metric == BINARY:
        return math.nan if used < 0 else total / max(used, 1.0)
    if counted:
        total = total if metric == MAXIMUM else total / (used / width)
        total = total if used > 0 else math.nan
    if metric == EUCLIDEAN:
        return math.sqrt(total)
    if metric == MINKOWSKI:
        return power(total, 1.0 / p)
    return total


@helper
def _add_powers(
    p: float,
    point: Floats,
    columns: Floats,
    start: int,
    out: Floats,
    terms: Floats,
    first: int,
    stop: int,
) -> None:
    for c in range(first, stop):
        x, ys = point[c], columns[c][start:]
        for j in range(len(out)):
            terms[j] = abs(x - ys[j])
        raise_to(p, terms)
        for j in range(len(out)):
            out[j] += terms[j]
    if stop == len(point):
        raise_to(1.0 / p, out)


@helper
def _add_columns(
    metric: Variant,
    counted: Variant,
    p: float,
    point: Floats,
    columns: Floats,
    start: int,
    out: Floats,
    used: Floats,
    first: int,
    stop: int,
) -> None:
    """Take the sums in `out` through the columns `first..stop`, and finish them after the last."""
    code, counts, width = len(metric), len(counted) > 0, len(point)
    for j in range(0 if first else len(out)):
        out[j] = 0.0
        if counts:
            used[j] = -1.0 if code == BINARY else 0.0
    if code == _POWERS:
        _add_powers(p, point, columns, start, out, used[: len(out)], first, stop)
        return
    for c in range(first, stop - 3, 4):
        x0, x1, x2, x3 = point[c], point[c + 1], point[c + 2], point[c + 3]
        y0, y1 = columns[c][start:], columns[c + 1][start:]
        y2, y3 = columns[c + 2][start:], columns[c + 3][start:]
        for j in range(len(out)):
            total, count = _add_column(code, counts, p, x0, y0[j], out[j], used[j])
            total, count = _add_column(code, counts, p, x1, y1[j], total, count)
            total, count = _add_column(code, counts, p, x2, y2[j], total, count)
            out[j], count = _add_column(code, counts, p, x3, y3[j], total, count)
            if counts:
                used[j] = count
    for c in range(stop - (stop - first) % 4, stop):
        x0, y0 = point[c], columns[c][start:]
        for j in range(len(out)):
            out[j], count = _add_column(code, counts, p, x0, y0[j], out[j], used[j])
            if counts:
                used[j] = count
    for j in range(len(out) if stop == width else 0):
        out[j] = _finish(code, counts, p, out[j], used[j], width)


@helper
def distances_from(
    metric: Variant,
    counted: Variant,
    p: float,
    point: Floats,
    columns: Floats,
    start: int,
    out: Floats,
    used: Floats,
) -> None:
    """Write the distances from `point` to the objects from `start` on. `columns` is transposed."""
    _add_columns(metric, counted, p, point, columns, start, out, used, int64(0), len(point))


@kernel
def fill_rows(
    metric: Variant,
    counted: Variant,
    p: float,
    rows: Floats,
    columns: Floats,
    first: int,
    stop: int,
    bases: Ints,
    values: Floats,
    used: Floats,
) -> None:
    """Fill the condensed rows `first..stop`. Each tile of `columns` serves many while in cache."""
    n, width = rows.shape
    for left in range(first - first % BLOCK, n, BLOCK):
        right = min(left + BLOCK, n)
        for top in range(first, stop, len(used)):
            for c in range(0, width, _TILE_COLUMNS):
                last = min(c + _TILE_COLUMNS, width)
                for i in range(top, min(top + len(used), stop, right - 1)):
                    start = max(left, i + 1)
                    out = values[bases[i] + start : bases[i] + right]
                    _add_columns(
                        metric, counted, p, rows[i], columns, start, out, used[i - top], c, last
                    )


def measure_for(metric: str, p: float | None, rows: Floats) -> tuple[Variant, Variant, float]:
    """The leading arguments of `distances_from`. Columns are counted if any can drop out."""
    code = METRICS.index(metric)
    counted = code in (CANBERRA, BINARY) or not np.isfinite(rows).all()
    if p == 1:
        code = MANHATTAN
    elif code == MINKOWSKI and not counted and products_help():
        code = _POWERS
    return variant(code), variant(counted), p or 0.0
