"""The layout of a condensed vector: pairs (0, 1), (0, 2), ... (1, 2), ..., as in R and scipy."""

from itertools import pairwise
from math import ceil, isqrt

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.errors import InputError
from rbridge_dendro.runtime.memory import require_memory

# About a millisecond of streaming work, and 8 MB of whole pages. Half of it pays for a thread.
_PAIRS_PER_TASK = 2**20


def pair_count(size: int) -> int:
    return size * (size - 1) // 2


def size_for(n_pairs: int) -> int:
    """The number of objects that have `n_pairs` pairs."""
    size = (1 + isqrt(1 + 8 * n_pairs)) // 2
    if pair_count(size) != n_pairs:
        raise InputError(
            f"a condensed vector cannot have {n_pairs} values: {size} objects have "
            f"{pair_count(size)} pairs and {size + 1} have {pair_count(size + 1)}"
        )
    return size


def row_bases(size: int) -> Ints:
    """Offsets such that the pair `i < j` lies at `bases[i] + j`."""
    rows = np.arange(size, dtype=np.int64)
    return rows * (2 * size - rows - 3) // 2 - 1


def pair_at(position: int, size: int) -> tuple[int, int]:
    """The two objects whose distance lies at `position`."""
    bases = row_bases(size)
    row = int(np.searchsorted(bases + np.arange(1, size + 1), position, side="right")) - 1
    return row, position - int(bases[row])


def row_blocks(size: int, cost_per_pair: float = 1) -> list[tuple[int, int]]:
    """Split the rows into ranges of like work for `run_tasks`. The thread count plays no part."""
    tasks = pair_count(size) * cost_per_pair / _PAIRS_PER_TASK
    if tasks < 0.5:
        return [(0, size)]
    n_blocks = min(size, 2 * ceil(tasks / 2))  # Even, so that two cores finish together.
    edges = size * (1 - np.sqrt(np.linspace(1, 0, n_blocks + 1)))
    return list(pairwise(np.unique(edges.astype(np.int64)).tolist()))


def empty_condensed(size: int) -> Floats:
    """Room for the distances among `size` objects, if it can be had."""
    require_memory(8 * pair_count(size), f"holding the distances among {size:,} objects")
    return np.empty(pair_count(size))
