"""The one place that says how kernels are compiled and cached."""

import functools
import hashlib
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])
Variant = tuple[int, ...]

# Pass constants and unsigned numbers to a helper through this, or each compiles it anew.
int64 = cast(Callable[[Any], int], np.int64)

# No fastmath: it would fuse and reorder operations, and so change bits.
_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first call, without the GIL, and keep the machine code where that is possible.

    Leading parameters of the type `Variant` select among versions that are compiled apart.
    """
    count = list(function.__annotations__.values()).count(Variant)
    if not count:
        return cast(Function, _dispatcher(function, ()))
    version = functools.cache(functools.partial(_dispatcher, function))

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        return version(arguments[:count])(*arguments)

    return cast(Function, call)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call, and which neither allocates nor returns arrays.

    Leaving out the Python wrapper and reference counts makes it quicker to compile and to call.
    """
    compile_ = numba.njit(no_cpython_wrapper=True, _nrt=False, forceinline=True, **_OPTIONS)
    return cast(Function, compile_(function))


def variant(code: int) -> Variant:
    """A kernel argument whose `len` is a compile-time constant, so branches on it fold away."""
    return (0,) * code


def _dispatcher(function: Callable[..., Any], variants: tuple[Variant, ...]) -> Any:
    """Numba names its cache files after the function, so the name says all that the code rests on.

    Left to itself, it misses changes to helpers in other files, and two processes that compile
    different versions at once can file one's code under the other's entry.
    """
    copy = FunctionType(function.__code__, function.__globals__, argdefs=function.__defaults__)
    tags = [
        *(str(len(v)) for v in variants),
        _fingerprint(function.__module__),
        _fingerprint(__name__),
    ]
    copy.__qualname__ = "_".join([function.__name__, *tags])
    try:
        return numba.njit(cache=True, **_OPTIONS)(copy)
    except RuntimeError:  # No cache folder is writable.
        return numba.njit(**_OPTIONS)(copy)


@functools.cache
def _fingerprint(module_name: str) -> str:
    """A digest of a module's source, and of the modules that it takes compiled functions from."""
    module = sys.modules[module_name]
    digest = hashlib.sha256(Path(inspect.getfile(module)).read_bytes())
    compiled = (v for v in vars(module).values() if type(v).__module__.startswith("numba.core"))
    for source in sorted({v.__module__ for v in compiled} - {module_name}):
        digest.update(_fingerprint(source).encode())
    return digest.hexdigest()[:10]
