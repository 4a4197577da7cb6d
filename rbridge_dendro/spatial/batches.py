"""Cutting a search into batches short enough for Ctrl-C and the progress bar."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.runtime.progress import progress

Block = tuple[int, int]

STEPS_PER_BLOCK = 10**8
_LONGEST_BLOCK = 8192


def blocks(count: int, steps_each: float) -> list[Block]:
    """Ranges that cover `count` items, each of which may take that many arithmetic steps."""
    size = int(min(max(STEPS_PER_BLOCK // steps_each, 1), _LONGEST_BLOCK))
    return [(first, min(first + size, count)) for first in range(0, count, size)]


def uneven_blocks(steps: Floats | Ints) -> list[Block]:
    """`blocks` for items that each have their own number of steps."""
    done = np.cumsum(np.maximum(steps, STEPS_PER_BLOCK // _LONGEST_BLOCK))
    cuts = np.searchsorted(done, np.arange(0, done[-1:].sum(), STEPS_PER_BLOCK))
    return list(pairwise(np.unique([*cuts, len(steps)]).tolist()))


def run_in_order(work: Callable[[Block], None], tasks: list[Block], title: str) -> None:
    """Like `run_tasks`, for batches that build on each other."""
    with progress(title, len(tasks)) as report:
        for done, task in enumerate(tasks, 1):
            work(task)
            report(done)
