"""R's .rds and .RData files, with no R."""

import bz2
import io
import lzma
import os
import warnings
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from isal import igzip, isal_zlib

from rbridge_dendro.bridge import wire
from rbridge_dendro.bridge.schema import counterpart, from_neutral, naming, to_neutral
from rbridge_dendro.bridge.serialize import serialize
from rbridge_dendro.bridge.unserialize import unserialize
from rbridge_dendro.core import r_value as r
from rbridge_dendro.core.arguments import match_name
from rbridge_dendro.core.r_value import RValue, boxed
from rbridge_dendro.core.unwind import collector_paused
from rbridge_dendro.errors import InputError, InputTypeError, TooLargeError
from rbridge_dendro.runtime.atomic import atomic_path
from rbridge_dendro.runtime.memory import require_memory

FilePath = str | os.PathLike[str]

_GzipFile: Any = igzip.IGzipFile
_DAMAGE: Any = (OSError, lzma.LZMAError, isal_zlib.error)
_UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": igzip.open,
    b"BZ": bz2.BZ2File,
    b"\xfd7": lzma.LZMAFile,
}
_PACKERS: dict[str, Callable[[Any], Any]] = {
    # With no name or time in its header, the same object always gives the same file.
    "gzip": lambda file: _GzipFile("", "wb", fileobj=file, mtime=0),
    "bzip2": partial(bz2.BZ2File, mode="wb"),
    "xz": partial(lzma.LZMAFile, mode="wb"),
}
_WORKSPACE_HEADS = {2: b"RDX2\n", 3: b"RDX3\n"}
_CHUNK = 2**18
_CHECK_EVERY = 2**27


class Workspace(dict[str, Any]):
    """The objects of an .RData file by name. `passed_over` gives the R class of each left out."""

    def __init__(self) -> None:
        super().__init__()
        self.passed_over: dict[str, str] = {}


@collector_paused()
def read_rds(path: FilePath) -> Any:
    """R's `readRDS`: a tree, `Dist`, vector, matrix, data frame, or a list of these."""
    with naming(f"cannot read {path}"):
        return counterpart(_read(path, workspace=False))


@collector_paused()
def read_rdata(path: FilePath) -> Workspace:
    """R's `load`, into a dict. Functions, models and the like are passed over, with a warning."""
    objects = Workspace()
    with naming(f"cannot read {path}"):
        rest = _read(path, workspace=True)
        while rest is not None:
            if boxed(rest).kind != r.PAIRLIST or boxed(rest.data[0]).kind != r.SYMBOL:
                raise InputError("it is corrupt: it holds no list of named objects")
            tag, value, rest = rest.data
            try:
                with naming(f"object {tag.data!r}"):
                    obj = from_neutral(value)
            except TooLargeError:
                obj = value
            if isinstance(obj, RValue):
                objects.passed_over[tag.data] = obj.class_name
            else:
                objects[tag.data] = obj
    if objects.passed_over:
        listed = ", ".join(f"{name} ({kind})" for name, kind in objects.passed_over.items())
        warnings.warn(f"{path}: passed over {listed}", stacklevel=3)
    return objects


@collector_paused()
def write_rds(obj: Any, path: FilePath, compress: bool | str = True, version: int = 3) -> None:
    """R's `saveRDS`. `compress` is True (gzip), False, "gzip", "bzip2" or "xz"."""
    if isinstance(obj, str | os.PathLike) and not isinstance(path, str | os.PathLike):
        raise InputTypeError("the object comes first and the path second, as in R's saveRDS")
    _write(to_neutral(obj), path, compress, version, workspace=False)


@collector_paused()
def write_rdata(
    mapping: Mapping[str, Any], path: FilePath, compress: bool | str = True, version: int = 3
) -> None:
    """R's `save`: each entry becomes a variable when R loads the file."""
    if not isinstance(mapping, Mapping) or not all(isinstance(k, str) and k for k in mapping):
        raise InputTypeError("mapping must be a dict whose keys are the names of the variables")
    rest = None
    for name, value in reversed(list(zip(mapping, to_neutral(mapping).data, strict=True))):
        rest = RValue(r.PAIRLIST, [RValue(r.SYMBOL, name), value, rest])
    _write(rest, path, compress, version, workspace=True)


def _checked(path: FilePath) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"path must be the path of a file, not {type(path).__name__}")
    return Path(path).expanduser()


def _write(value: Any, path: FilePath, compress: bool | str, version: int, workspace: bool) -> None:
    if version not in (2, 3):
        raise InputError(f"version must be 2 or 3, not {version!r}")
    name = "gzip" if compress is True else compress
    pack = nullcontext if name is False else _PACKERS[match_name(name, _PACKERS, "compress")]
    with atomic_path(_checked(path)) as scratch, scratch.open("wb") as file, pack(file) as packed:
        packed.write(_WORKSPACE_HEADS[version] if workspace else b"")
        serialize(value, packed.write, version)


def _read(path: FilePath, workspace: bool) -> Any:
    try:
        with _checked(path).open("rb") as file:
            data = _content(_UNPACKERS.get(file.peek(2)[:2], lambda file: file)(file), workspace)
    except EOFError:
        raise InputError("it ends too soon, so it is truncated") from None
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or f"its compressed data is corrupt ({error})"
        raise InputError(cause) from None
    return unserialize(data)


def _content(stream: io.BufferedIOBase, workspace: bool) -> bytearray:
    """Memory is taken only as data arrives, and a foreign file is refused by its first bytes."""
    head = stream.read(7)
    is_workspace = head[:5] in _WORKSPACE_HEADS.values()
    data = bytearray(head[5:] if is_workspace else head)
    if not data.startswith(wire.XDR):
        raise InputError(_foreign(head))
    if is_workspace != workspace:
        kind, reader = ("RData", "read_rdata") if is_workspace else ("rds", "read_rds")
        raise InputError(f"it is an .{kind} file; use {reader}")
    checked = 0
    while chunk := stream.read(_CHUNK):
        data += chunk
        if len(data) > checked + _CHECK_EVERY:
            checked = len(data)
            require_memory(checked + _CHECK_EVERY, "reading its content")
    return data


def _foreign(head: bytes) -> str:
    if head.startswith((b"A\n", b"A\r\n", b"B\n", b"RDA", b"RDB")):
        return "if R wrote it, it is not in R's usual binary format; save it with ascii = FALSE"
    if head.startswith(b"\x28\xb5\x2f\xfd"):
        return 'it is compressed with zstd; save it with compress = "gzip", "bzip2" or "xz"'
    return "it is not a file of R's saveRDS or save" if head else "it is empty"
