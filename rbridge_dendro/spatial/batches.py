"""Cutting a search into batches short enough for Ctrl-C and the progress bar."""

from collections.abc import Callable

from rbridge_dendro.runtime.progress import progress

Block = tuple[int, int]

_STEPS_PER_BLOCK = 10**8
_LONGEST_BLOCK = 8192


def block_size(steps_each: float) -> int:
    """How many items make a batch, if each may take that many arithmetic steps."""
    return int(min(max(_STEPS_PER_BLOCK // steps_each, 1), _LONGEST_BLOCK))


def blocks(count: int, steps_each: float) -> list[Block]:
    """Ranges of `block_size` that cover `count` items."""
    size = block_size(steps_each)
    return [(first, min(first + size, count)) for first in range(0, count, size)]


def run_in_order(work: Callable[[Block], None], tasks: list[Block], title: str) -> None:
    """Like `run_tasks`, for batches that build on each other."""
    with progress(title, len(tasks)) as report:
        for done, task in enumerate(tasks, 1):
            work(task)
            report(done)
