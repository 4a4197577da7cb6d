"""Driving the kernels of `hclust` in batches, between which Ctrl-C works and the matrix shrinks."""

import threading

import numpy as np

from rbridge_dendro.cluster.formulas import WARD, WARD_D2
from rbridge_dendro.cluster.fusing import BOARD_WIDTH, STALE, Clusters, fuse, load_rows, pack_rows
from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.condensed import pair_count, row_bases, row_blocks
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.distance.as_dist import require_finite
from rbridge_dendro.errors import InputError
from rbridge_dendro.runtime.jit import Variant, variant
from rbridge_dendro.runtime.progress import progress
from rbridge_dendro.runtime.threads import run_tasks, thread_count

_UPDATES_PER_BATCH = 20_000_000
_CLUSTERS_PER_THREAD = 1400
# Packing out the dead slots shortens every row, and at last brings the matrix into the cache.
_PACK_AT_SHARE = 0.7
_PACK_FROM = 512
_OVERFLOW = "{} holds values so large that the linkage formula overflows; scale them down"


def agglomerate(
    d: Dist, method: int, sizes: Floats, work: Floats, argument: str
) -> tuple[Ints, Floats]:
    """The lowest members of the two clusters of each fusion, and its height.

    `work` is overwritten, and may be the memory of `d` itself.
    """
    n, squared = len(sizes), method == WARD_D2
    clusters = _all_alive(work, sizes, np.empty(n, np.int64), np.empty(n))
    loaded = run_tasks(
        lambda rows: load_rows(clusters, d.values, squared, *rows), row_blocks(n), "hclust: reading"
    )
    if not all(loaded):
        require_finite(d, argument)
        raise InputError(_OVERFLOW.format(argument))
    formula = variant(WARD if squared else method)
    pairs, heights = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    members, count = np.arange(n), n
    with progress("hclust", pair_count(n)) as report:
        while count > 1:
            pack_at = int(len(members) * _PACK_AT_SHARE) if len(members) >= _PACK_FROM else 1
            remaining = max(pack_at, count - 1 - _UPDATES_PER_BATCH // count)
            batch = slice(n - count, n - remaining)
            if not _fuse_batch(formula, clusters, count, pairs[batch], heights[batch]):
                raise InputError(_OVERFLOW.format(argument))
            pairs[batch] = members[pairs[batch]]
            count = remaining
            if count == pack_at > 1:
                members = members[clusters.alive]
                clusters = _packed(clusters, count)
            report(pair_count(n) - pair_count(count))
    return pairs, np.sqrt(heights) if squared else heights


def _all_alive(work: Floats, sizes: Floats, nearest: Ints, gaps: Floats) -> Clusters:
    n = len(sizes)
    alive, living = np.ones(n, np.bool_), np.arange(n, dtype=np.uint32)
    seconds, witnesses = gaps.copy(), np.full(n, n - 1)
    return Clusters(work, row_bases(n), sizes, nearest, gaps, seconds, witnesses, alive, living)


def _fuse_batch(formula: Variant, c: Clusters, count: int, pairs: Ints, heights: Floats) -> bool:
    parts = min(thread_count(), max(1, count // _CLUSTERS_PER_THREAD))
    job = formula, c, count, pairs, heights, np.zeros((parts, BOARD_WIDTH), np.int64)
    assistants = [threading.Thread(target=fuse, args=(*job, part)) for part in range(1, parts)]
    for thread in assistants:
        thread.start()
    finished = fuse(*job, 0)
    for thread in assistants:
        thread.join()
    return finished


def _packed(c: Clusters, count: int) -> Clusters:
    new_slots = np.cumsum(c.alive) - 1
    nearest = c.nearest[c.alive]
    nearest = np.where(nearest == STALE, STALE, new_slots[nearest])
    packed = _all_alive(c.distances, c.sizes[c.alive], nearest, c.gaps[c.alive])
    for rows in row_blocks(count):  # In order: a row moves to where earlier rows were.
        pack_rows(c, count, packed.bases, *rows)
    return packed
