"""Timing one piece of work beside its peers, and checking that the answers agree."""

import gc
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

REPEATS = 3
# Quick work is looped until a sample lasts this long, and very slow peers run only once.
SHORTEST_SAMPLE = 0.02
SLOW = 4.0


@dataclass(frozen=True)
class Row:
    """One line of the report. `target` is the least ratio wanted, if one is set."""

    work: str
    ours: float
    peer_name: str
    peer: float
    target: float | None = 2.0

    @property
    def ratio(self):
        return self.peer / self.ours

    @property
    def missed(self):
        return self.target is not None and bool(self.ratio < self.target)


def timed(work: Callable, warm_up=True):
    """The best time of three, and the result. The warm-up keeps compilation out of the figure."""
    if warm_up:
        work()
    best = np.inf
    for _ in range(REPEATS):
        result, calls = None, 0
        gc.collect()
        start = time.perf_counter()
        while calls == 0 or time.perf_counter() - start < SHORTEST_SAMPLE:
            result = work()
            calls += 1
        best = min(best, (time.perf_counter() - start) / calls)
        if best > SLOW:
            break
    return best, result


def race(work, ours, peers, agree, target=2.0):
    """Time `ours` against the fastest of `peers`, a mapping of names to functions.

    `agree(our_result, peer_result)` must be true for each peer.
    """
    our_time, our_result = timed(ours)
    times = {}
    for name, peer in peers.items():
        times[name], result = timed(peer, warm_up=False)
        require(agree(our_result, result), f"{work}: the answer differs from {name}'s")
    fastest = min(times, key=times.get)
    return Row(work, our_time, fastest, times[fastest], target)


def timed_in_r(setup, work, answer, **arrays):
    """Time the R expression `work`; return that and `answer`, R code over its `result`.

    Each keyword becomes a numeric vector or matrix of that name, for `setup` to use.
    """
    with tempfile.TemporaryDirectory() as folder:
        lines = []
        for name, array in arrays.items():
            array = np.asarray(array, np.float64)
            array.ravel("F").tofile(Path(folder, name))
            lines.append(f'{name} <- readBin("{name}", "double", {array.size})')
            if array.ndim == 2:
                lines.append(f"dim({name}) <- c{array.shape}")
        lines.append(f"""
            {setup}
            best <- Inf
            for (i in 1:{REPEATS}) {{
              invisible(gc()); start <- Sys.time()
              result <- {work}
              best <- min(best, as.numeric(Sys.time() - start, units = "secs"))
              if (best > {SLOW}) break
            }}
            writeBin(as.double(c(best, {answer})), "answer")""")
        Path(folder, "run.R").write_text("\n".join(lines))
        subprocess.run(["Rscript", "run.R"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        numbers = np.fromfile(Path(folder, "answer"))
    return numbers[0], numbers[1:]


def require(condition, message):
    if not condition:
        raise AssertionError(message)
