"""Refusing work that cannot fit, before it starts."""

from rbridge_dendro.errors import TooLargeError

# Below this size, asking the system costs more than it saves.
_ALWAYS_FITS = 64 * 2**20


def require_memory(n_bytes: int, purpose: str) -> None:
    """Raise `TooLargeError` unless `n_bytes` more can be held in memory."""
    if n_bytes <= _ALWAYS_FITS:
        return
    import psutil

    available = psutil.virtual_memory().available
    if n_bytes > available:
        raise TooLargeError(
            f"{purpose} needs {n_bytes / 1e9:,.1f} GB of memory, "
            f"but only {available / 1e9:,.1f} GB is available"
        )
