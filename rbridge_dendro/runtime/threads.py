"""Running kernels side by side on plain threads.

Threads live for one call only, so there is no pool to share between callers or to lose in a fork.
"""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from rbridge_dendro.errors import InputError
from rbridge_dendro.runtime.progress import progress

Task = TypeVar("Task")
Result = TypeVar("Result")

DONE, STOP = range(2)
THREADS_VARIABLE = "RBRIDGE_DENDRO_THREADS"
# The kernels wait on memory, which more cores than this do not speed up.
_DEFAULT_MOST = 8
_BRIEF = 10**8
_limit: int | None = None


def set_threads(count: int | None) -> None:
    """Let each call use at most `count` threads. `None` restores the default.

    The default is the variable RBRIDGE_DENDRO_THREADS, or else the usable cores up to eight.
    Results never depend on the count.
    """
    global _limit
    _limit = None if count is None else _checked_count(str(count), "count")


def thread_count() -> int:
    """How many threads one call may use."""
    if _limit is not None:
        return _limit
    if setting := os.environ.get(THREADS_VARIABLE):
        return _checked_count(setting, THREADS_VARIABLE)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _DEFAULT_MOST)


def _checked_count(text: str, name: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise InputError(f"{name} must be a whole number of threads, 1 or more, not {text!r}")
    return int(text)


def run_tasks(work: Callable[[Task], Result], tasks: Sequence[Task], title: str) -> list[Result]:
    """Return `work(task)` for each task, in order, with the calling thread as one of the workers.

    Keep each task well under a second: Ctrl-C and the progress bar act between tasks.
    """
    if len(tasks) <= 1:
        return [work(task) for task in tasks]
    results: dict[int, Result] = {}
    failures: list[BaseException] = []
    pending = iter(range(len(tasks)))

    def take_tasks(report: Callable[[int], None]) -> None:
        try:
            while not failures and (index := next(pending, None)) is not None:
                results[index] = work(tasks[index])
                report(len(results))
        except BaseException as failure:  # Stops the other workers, and is raised again below.
            failures.append(failure)

    others = [
        threading.Thread(target=take_tasks, args=(lambda _: None,))
        for _ in range(min(thread_count(), len(tasks)) - 1)
    ]
    with progress(title, len(tasks)) as report:
        for thread in others:
            thread.start()
        take_tasks(report)
        for thread in others:
            thread.join()
    if failures:
        raise failures[0]
    return [results[index] for index in range(len(tasks))]


def run_watched(
    work: Callable[[NDArray[np.int64]], Result], total: int, cost: int, title: str
) -> Result:
    """Run one kernel that cannot be split into tasks, and takes about `cost` simple steps.

    The kernel gets an array: it should `publish` its progress at DONE, and return as soon as it
    can `observe` a non-zero at STOP, which Ctrl-C sets.
    """
    signals = np.zeros(2, np.int64)
    if cost < _BRIEF:
        return work(signals)
    with ThreadPoolExecutor(1) as pool, progress(title, total) as report:
        try:
            future = pool.submit(work, signals)
            while wait([future], timeout=0.1).not_done:
                report(int(signals[DONE]))
        finally:
            signals[STOP] = 1
    return future.result()
