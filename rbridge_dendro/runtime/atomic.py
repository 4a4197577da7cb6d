"""Writing a file so that a failure leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rbridge_dendro.errors import InputError


@contextmanager
def atomic_path(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path with the same ending, which replaces `path` if the block succeeds."""
    target = Path(path).resolve()
    try:
        if target.exists() and not target.is_file():  # A device or pipe must not be replaced.
            yield Path(path)
            return
        scratch = target.with_name(f".{secrets.token_hex(4)}.{Path(path).name[-100:]}")
        try:
            yield scratch
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error
