"""Fusing clusters in batches, between which Ctrl-C works and the working matrix shrinks."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.condensed import pair_count, row_blocks
from rbridge_dendro.runtime.jit import kernel
from rbridge_dendro.runtime.progress import progress

_UPDATES_PER_BATCH = 20_000_000
# Packing out the dead slots shortens every row, and at last brings the matrix into the cache.
_PACK_AT_SHARE = 0.7
_PACK_FROM = 512


class _Matrix(Protocol):
    @property
    def distances(self) -> Floats: ...
    @property
    def bases(self) -> Ints: ...
    @property
    def living(self) -> Any: ...


State = TypeVar("State", bound=_Matrix)


def fuse_in_batches(
    state: State,
    fuse: Callable[[State, int, int], int],
    survivors: Callable[[State], State],
    title: str,
) -> None:
    """Fuse down to one cluster.

    `fuse(state, count, goal)` fuses `count` clusters until at most `goal` remain, and says how
    many do. `survivors(state)` renumbers the live slots; their distances are then moved to suit.
    """
    n = count = len(state.bases)
    with progress(title, pair_count(n)) as report:
        while count > 1:
            slots = len(state.bases)
            pack_at = int(slots * _PACK_AT_SHARE) if slots >= _PACK_FROM else 1
            count = fuse(state, count, max(pack_at, count - 1 - _UPDATES_PER_BATCH // count))
            if 1 < count <= pack_at:
                old, state = state, survivors(state)
                for rows in row_blocks(count):  # In order: a row moves to where earlier rows were.
                    _pack_rows(old.distances, old.bases, old.living[:count], state.bases, *rows)
            report(pair_count(n) - pair_count(count))


@kernel
def _pack_rows(d: Floats, bases: Ints, living: Any, new_bases: Ints, first: int, stop: int) -> None:
    for i in range(first, stop):
        row = d[new_bases[i] + i + 1 : new_bases[i] + len(living)]
        base, slots = bases[living[i]], living[i + 1 :]
        for j in range(len(row)):
            row[j] = d[np.uint64(base + slots[j])]
