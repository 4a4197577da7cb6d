"""Driving the kernels of `hclust`."""

import threading

import numpy as np

from rbridge_dendro.cluster.batches import fuse_in_batches
from rbridge_dendro.cluster.formulas import WARD, WARD_D2
from rbridge_dendro.cluster.fusing import BOARD_WIDTH, STALE, Clusters, fuse, load_rows
from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.condensed import row_bases, row_blocks
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.distance.as_dist import require_finite
from rbridge_dendro.errors import InputError
from rbridge_dendro.runtime.jit import Variant, variant
from rbridge_dendro.runtime.threads import run_tasks, thread_count

_CLUSTERS_PER_THREAD = 1400
_OVERFLOW = "{} holds values so large that the linkage formula overflows; scale them down"


def agglomerate(
    d: Dist, method: int, sizes: Floats, work: Floats, argument: str
) -> tuple[Ints, Floats]:
    """The lowest members of the two clusters of each fusion, and its height.

    `work` is overwritten, and may be the memory of `d` itself.
    """
    n, squared = len(sizes), method == WARD_D2
    clusters = _all_alive(work, sizes, np.arange(n), np.empty(n, np.int64), np.empty(n))
    loaded = run_tasks(
        lambda rows: load_rows(clusters, d.values, squared, *rows), row_blocks(n), "hclust: reading"
    )
    if not all(loaded):
        require_finite(d, argument)
        raise InputError(_OVERFLOW.format(argument))
    formula = variant(WARD if squared else method)
    pairs, heights = np.empty((n - 1, 2), np.int64), np.empty(n - 1)

    def fuse_down(c: Clusters, count: int, goal: int) -> int:
        batch = slice(n - count, n - goal)
        if not _fuse_on_threads(formula, c, count, pairs[batch], heights[batch]):
            raise InputError(_OVERFLOW.format(argument))
        return goal

    fuse_in_batches(clusters, fuse_down, _survivors, "hclust")
    return pairs, np.sqrt(heights) if squared else heights


def _all_alive(work: Floats, sizes: Floats, members: Ints, nearest: Ints, gaps: Floats) -> Clusters:
    n = len(sizes)
    alive, living = np.ones(n, np.bool_), np.arange(n, dtype=np.uint32)
    seconds, witnesses = gaps.copy(), np.full(n, n - 1)
    return Clusters(
        work, row_bases(n), sizes, members, nearest, gaps, seconds, witnesses, alive, living
    )


def _fuse_on_threads(
    formula: Variant, c: Clusters, count: int, pairs: Ints, heights: Floats
) -> bool:
    parts = min(thread_count(), max(1, count // _CLUSTERS_PER_THREAD))
    job = formula, c, count, pairs, heights, np.zeros((parts, BOARD_WIDTH), np.int64)
    assistants = [threading.Thread(target=fuse, args=(*job, part)) for part in range(1, parts)]
    for thread in assistants:
        thread.start()
    finished = fuse(*job, 0)
    for thread in assistants:
        thread.join()
    return finished


def _survivors(c: Clusters) -> Clusters:
    new_slots = np.cumsum(c.alive) - 1
    nearest = c.nearest[c.alive]
    nearest = np.where(nearest == STALE, STALE, new_slots[nearest])
    return _all_alive(c.distances, c.sizes[c.alive], c.members[c.alive], nearest, c.gaps[c.alive])
