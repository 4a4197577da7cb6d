"""How closely an ultrametric follows the proximities, in one pass and with no copy of either."""

import math
from typing import Any, NamedTuple

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.condensed import row_bases, row_blocks
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.tree import Layout, Tree
from rbridge_dendro.distance.extent import Extent, finite_extent
from rbridge_dendro.runtime.intrinsics import intrinsic
from rbridge_dendro.runtime.jit import helper, kernel
from rbridge_dendro.runtime.threads import run_tasks
from rbridge_dendro.trees.cophenetic import meeting_heights

_SUMS = 7
_SAMPLE = 1000


class Fit(NamedTuple):
    cor: float
    mae: float
    sdr: float


class _Frame(NamedTuple):
    """Sums are taken of `value * scale - centre`, so that squares neither overflow nor cancel."""

    scale: float
    centre: float


def ends_of(ultr: Tree | Dist) -> tuple[float, float]:
    """The least and the greatest value of an ultrametric."""
    if isinstance(ultr, Tree):
        met = ultr.node_heights[ultr.arity > 1]
        return float(met.min()), float(met.max())
    extent = finite_extent(ultr, "ultr")
    return extent.least, extent.greatest


def distortion(extent: Extent, low: float, high: float) -> float:
    spread = extent.greatest / 2 - extent.least / 2  # Halved, so that it cannot overflow.
    return (high / 2 - low / 2) / spread if spread else math.nan


def fit_of(prox: Dist, extent: Extent, ultr: Tree | Dist, positions: Ints | None = None) -> Fit:
    """`extent` is that of `prox`, whose object `i` is object `positions[i]` of `ultr`."""
    n, bases = prox.size, row_bases(prox.size)
    positions = np.arange(n) if positions is None else positions
    low, high = ends_of(ultr)
    add_rows: Any
    source: tuple[Any, ...]
    if isinstance(ultr, Tree):
        heights, layout = ultr.node_heights, ultr.layout
        places = layout.start[positions].astype(np.uint32)
        row_at = np.argsort(places)
        add_rows, source = _sum_over_tree, (layout, heights, row_at, places)
        sample = _sample_of_tree(ultr)
    else:
        in_order = bool((positions == np.arange(n)).all())
        add_rows, source = _sum_over_dist, (ultr.values, positions, in_order)
        sample = _sample(ultr.values)
    frames = _frame(_sample(prox.values), extent.least, extent.greatest), _frame(sample, low, high)

    def add_up(span: tuple[int, int]) -> Floats:
        sums = np.zeros(_SUMS)
        add_rows(*source, prox.values, bases, frames, *span, np.empty((2, n)), sums)
        return sums

    sums = np.sum(run_tasks(add_up, row_blocks(n, 2), "measures"), axis=0)
    d, u, dd, uu, du, error, total = sums.tolist()
    count, cor = len(prox), math.nan
    if extent.greatest > extent.least and high > low:
        cor = (du - d * u / count) / math.sqrt((dd - d * d / count) * (uu - u * u / count))
    return Fit(
        float(np.clip(cor, -1, 1)),
        error / total if total else math.nan,
        distortion(extent, low, high),
    )


def _sample(values: Floats) -> Floats:
    return values[:: 1 + len(values) // _SAMPLE]


def _sample_of_tree(tree: Tree) -> Floats:
    """The height at which most pairs meet."""
    size = tree.layout.size
    within_children = np.add.reduceat(size[tree.children] ** 2, tree.offsets[:-1])
    return tree.node_heights[[np.argmax(size[tree.n_leaves :] ** 2 - within_children)]]


def _frame(sample: Floats, low: float, high: float) -> _Frame:
    scale = 2.0 ** -max(math.frexp(max(-low, high))[1], -1000)
    return _Frame(scale, float(np.sort(sample)[len(sample) // 2]) * scale)


def _plus_in_any_order(_: Any, x: Any, y: Any) -> Any:
    """`_plus(x, y)`: a sum that the compiler may regroup, and so vectorise."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fadd(*arguments, flags=("reassoc",))

    return x(x, y), generate


_plus = intrinsic(_plus_in_any_order)


@helper
def _add_row(ds: Floats, us: Floats, frames: tuple[_Frame, _Frame], sums: Floats) -> None:
    of_d, of_u = frames
    d = u = dd = uu = du = error = total = 0.0
    for j in range(len(ds)):
        scaled = ds[j] * of_d.scale
        x, y = scaled - of_d.centre, us[j] * of_u.scale - of_u.centre
        d, u = _plus(d, x), _plus(u, y)
        dd, uu, du = _plus(dd, x * x), _plus(uu, y * y), _plus(du, x * y)
        error = _plus(error, abs(scaled - us[j] * of_d.scale))
        total = _plus(total, abs(scaled))
    for at, value in enumerate((d, u, dd, uu, du, error, total)):
        sums[at] += value


@kernel
def _sum_over_tree(
    layout: Layout,
    heights: Floats,
    row_at: Ints,
    places: Any,
    values: Floats,
    bases: Ints,
    frames: tuple[_Frame, _Frame],
    first: int,
    stop: int,
    scratch: Floats,
    sums: Floats,
) -> None:
    n, by_place, row = len(bases), scratch[0], scratch[1]
    for place in range(first, stop):
        meeting_heights(layout, heights, layout.leaves[place], by_place, place > first)
        i = row_at[place]
        later = places[i + 1 :]
        for j in range(len(later)):
            row[j] = by_place[later[j]]
        _add_row(values[bases[i] + i + 1 : bases[i] + n], row, frames, sums)


@kernel
def _sum_over_dist(
    ultr: Floats,
    positions: Ints,
    in_order: bool,
    values: Floats,
    bases: Ints,
    frames: tuple[_Frame, _Frame],
    first: int,
    stop: int,
    scratch: Floats,
    sums: Floats,
) -> None:
    n, row = len(bases), scratch[0]
    for i in range(first, stop):
        ds = values[bases[i] + i + 1 : bases[i] + n]
        if in_order:
            _add_row(ds, ultr[bases[i] + i + 1 :], frames, sums)
            continue
        a, later = positions[i], positions[i + 1 :]
        for j in range(len(later)):
            row[j] = ultr[np.uint64(bases[min(a, later[j])] + max(a, later[j]))]
        _add_row(ds, row, frames, sums)
