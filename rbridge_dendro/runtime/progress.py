"""Progress bars for long work, shown only on request."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_shown = ContextVar("progress_shown", default=False)
_QUIET_SECONDS = 1.0


@contextmanager
def show_progress(shown: bool = True) -> Iterator[None]:
    """Within this block, work that lasts over a second draws a bar on standard error."""
    token = _shown.set(shown)
    try:
        yield
    finally:
        _shown.reset(token)


@contextmanager
def progress(title: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with how much of `total` is done so far."""
    if not _shown.get():
        yield lambda _: None
        return
    from tqdm import tqdm

    layout = "{l_bar}{bar}| {elapsed}<{remaining}"
    with tqdm(desc=title, total=total, delay=_QUIET_SECONDS, leave=False, bar_format=layout) as bar:

        def report(done: int) -> None:
            bar.update(done - bar.n)

        yield report
