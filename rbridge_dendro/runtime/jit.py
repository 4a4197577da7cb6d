"""The one place that says how kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])
Variant = tuple[int, ...]

# No fastmath: it would fuse and reorder operations, and so change bits.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first call, without the GIL, and keep the machine code where that is possible."""
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # No cache folder is writable.
        return cast(Function, numba.njit(**_OPTIONS)(function))


def helper(function: Function) -> Function:
    """Compile a function that only kernels call, and which neither allocates nor returns arrays.

    Leaving out the Python wrapper and reference counts makes it quicker to compile and to call.
    """
    return cast(Function, numba.njit(no_cpython_wrapper=True, _nrt=False, **_OPTIONS)(function))


def variant(code: int) -> Variant:
    """A kernel argument whose `len` is a compile-time constant.

    Each code is compiled and cached apart, with the branches on it folded away.
    """
    return (0,) * code
