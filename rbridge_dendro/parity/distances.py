"""Comparing two sets of distances, a block at a time."""

import math
from collections.abc import Callable

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.condensed import pair_at, row_bases
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.matching import Objects, match_objects
from rbridge_dendro.distance.dist import dist
from rbridge_dendro.parity import findings
from rbridge_dendro.parity.matching import inverse, is_in_order, matching_notes, names_of
from rbridge_dendro.parity.rearranged import square_rows, values_among
from rbridge_dendro.parity.report import Comparison, Divergence, Finding, Verdict
from rbridge_dendro.parity.tolerance import Tolerance, largest_magnitude
from rbridge_dendro.runtime.intrinsics import smaller
from rbridge_dendro.runtime.jit import kernel
from rbridge_dendro.runtime.threads import run_tasks

_BLOCK = 2**16
_PROBED_ROWS = 4


def compare_distances(a: Dist, b: Dist, tolerance: Tolerance) -> Comparison:
    of_a, of_b = Objects("a", a.size, a.labels), Objects("b", b.size, b.labels)
    rows = match_objects(of_a, of_b)
    labels = b.labels if a.labels is None else a.labels
    if not is_in_order(rows):
        b = Dist(values_among(b, inverse(rows)), b.size)
    x, y = a.values, b.values
    tasks = _blocks(len(x), 16 * _BLOCK)
    blocks = run_tasks(lambda at: _scan(x[at], y[at], tolerance.rtol), tasks, "compare")
    error = max((error for error, _ in blocks), default=0.0)
    position = None
    if not all(within for _, within in blocks):
        position = _first_misfit(x, y, tolerance.for_values(x, y))
    divergence, found = None, []
    if position is not None:
        pair = names_of(labels, pair_at(position, a.size))
        divergence = Divergence(float(x[position]), float(y[position]), pair)
        verdict, found = Verdict.DIFFERENT, _causes(a, b, tolerance)
    elif not is_in_order(rows):
        verdict = Verdict.REORDERED
    else:
        verdict = Verdict.CLOSE if error else Verdict.IDENTICAL
    return Comparison(
        kind="distances",
        size=a.size,
        verdict=verdict,
        first_divergence=divergence,
        max_error=error,
        findings=tuple(found),
        notes=matching_notes(of_a, of_b, rows),
    )


def _blocks(length: int, size: int = _BLOCK) -> list[slice]:
    return [slice(start, start + size) for start in range(0, length, size)]


def _first_misfit(
    x: Floats, y: Floats, tolerance: Tolerance, change: Callable[[Floats], Floats] = np.asarray
) -> int | None:
    """The first position at which `change(x)` is not `y`."""
    for block in _blocks(len(x)):
        close = tolerance.close(change(x[block]), y[block])
        if not close.all():
            return int(block.start + close.argmin())
    return None


def _causes(a: Dist, b: Dist, tolerance: Tolerance) -> list[Finding]:
    x, y = a.values, b.values
    if min(tolerance.count_levels(v[:: 1 + len(v) // _BLOCK]) for v in (x, y)) < 2:
        return []
    top_x, top_y = largest_magnitude(x), largest_magnitude(y)
    near_x, near_y = (tolerance.for_values(np.array([top])) for top in (top_x, top_y))
    with np.errstate(over="ignore"):
        if _first_misfit(x, y, near_y, lambda block: block * (top_y / top_x)) is None:
            return [findings.scale("distances", top_y / top_x, a.size, tolerance)]
        for roots, squares, names, near in ((a, b, "ba", near_y), (b, a, "ab", near_x)):
            if _first_misfit(roots.values, squares.values, near, np.square) is None:
                return [findings.squares_of("distances", names[0], names[1])]
            if _measures_rows(roots, squares, near):
                evidence = "{} holds the distances between the rows of {}'s square matrix."
                return [findings.square_matrix(evidence.format(*names))]
    if tolerance.close(top_x, top_y) and _is_shuffled(a, b, near_x):
        return [findings.row_order("The distances are the same, but between other objects.")]
    return []


def _measures_rows(d: Dist, other: Dist, tolerance: Tolerance) -> bool:
    """A few rows are tried first, since all of them take O(n^3) time."""
    few = np.linspace(0, d.size - 1, min(_PROBED_ROWS, d.size), dtype=np.int64)
    return all(
        _first_misfit(dist(square_rows(d, rows)).values, values_among(other, rows), tolerance)
        is None
        for rows in (few, np.arange(d.size))
    )


def _is_shuffled(a: Dist, b: Dist, tolerance: Tolerance) -> bool:
    """Pair the objects by their sums of distances, then check that pairing in full."""
    sums_a, sums_b = _row_sums(a), _row_sums(b)
    if not Tolerance(tolerance.rtol + 1e-12).close(np.sort(sums_a), np.sort(sums_b)).all():
        return False
    rows: Ints = np.argsort(sums_b)[inverse(np.argsort(sums_a))]
    return _first_misfit(a.values, values_among(b, rows), tolerance) is None


def _row_sums(d: Dist) -> Floats:
    sums = np.zeros(d.size)
    for row, base in enumerate(row_bases(d.size).tolist()):
        later = np.nan_to_num(d.values[base + row + 1 : base + d.size], posinf=0, neginf=0)
        sums[row] += later.sum()
        sums[row + 1 :] += later
    return sums


@kernel
def _scan(x: Floats, y: Floats, rtol: float) -> tuple[float, bool]:
    """The largest error, and whether all are within `rtol`. A lone NaN is an infinite error."""
    least, outside = 0.0, False
    for i in range(len(x)):
        u, v = x[i], y[i]
        gap = abs(u - v)
        gap = gap if gap == gap else math.inf
        gap = 0.0 if (u == v) | ((u != u) & (v != v)) else gap
        outside |= (gap > rtol * abs(u)) | (gap == math.inf)
        least = smaller(least, -gap)
    return abs(least), not outside
