"""Recursion with no call stack, for values that nest far deeper than Python allows."""

import gc
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any

from rbridge_dendro.errors import TooLargeError

# R itself overflows its stack at about 30,000 levels.
MOST_LEVELS = 250_000

Steps = Generator[Any, Any, Any]


@contextmanager
def collector_paused() -> Iterator[None]:
    """On a large nested value the cycle collector finds nothing and doubles the time."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


def unwind(steps: Steps, most_levels: int = MOST_LEVELS) -> Any:
    """Run a generator that writes `(yield f(x))` wherever a function would call `f(x)`."""
    waiting: list[Steps] = []
    result = None
    while True:
        try:
            inner = steps.send(result)
        except StopIteration as stop:
            if not waiting:
                return stop.value
            steps, result = waiting.pop(), stop.value
        else:
            if len(waiting) > most_levels:
                raise TooLargeError(f"it nests deeper than the limit of {most_levels:,} levels")
            waiting.append(steps)
            steps, result = inner, None
