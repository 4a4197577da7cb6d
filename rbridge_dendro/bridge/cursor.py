"""Reading the flat parts of R's serialization format: words, lengths, numbers and strings."""

import struct
from typing import Any

import numpy as np

from rbridge_dendro.bridge import wire
from rbridge_dendro.core import r_value as r
from rbridge_dendro.core.r_value import NativeBytes
from rbridge_dendro.errors import InputError
from rbridge_dendro.runtime.memory import require_memory

_WORD = struct.Struct(">i").unpack_from
_TWO_WORDS = struct.Struct(">ii").unpack_from
_SIX_WORDS = struct.Struct(">iiiiii").unpack_from
_DOUBLE = struct.Struct(">d").unpack_from
_KNOWN_UTF8 = (wire.UTF8 | wire.ASCII) << wire.BITS_SHIFT
_ASCII_CHARS = r.CHARS | wire.ASCII << wire.BITS_SHIFT
# R reads "latin1" as Windows-1252, which has letters where Latin-1 has control codes.
_WINDOWS_1252 = {i: bytes([i]).decode("cp1252", "ignore") or chr(i) for i in range(128, 160)}

CUT_SHORT = "it ends too soon, so it is truncated or corrupt"


class Cursor:
    """A position in a buffer. Reading a word past the end raises `struct.error`."""

    def __init__(self, data: Any) -> None:
        self.data, self.at = data, len(wire.XDR)
        self.encoding = "utf-8"
        self.names: dict[int, str] = {}  # Symbols, by the word that refers to them.

    def corrupt(self, problem: str) -> InputError:
        return InputError(f"it is corrupt: {problem}, at byte {self.at:,} of its content")

    def word(self) -> int:
        word: int = _WORD(self.data, self.at)[0]
        self.at += 4
        return word

    def take(self, size: int) -> bytes:
        start = self.at
        self.at += self.fitting(size, 1)
        return bytes(self.data[start : self.at])

    def fitting(self, length: int, item_size: int) -> int:
        """A declared length is believed only if the data that it promises is there."""
        if length < 0:
            raise self.corrupt("a negative length")
        if length * item_size > len(self.data) - self.at:
            raise InputError(CUT_SHORT)
        return length

    def length(self, item_size: int) -> int:
        length = self.word()
        if length == -1:
            length = self.word() << 32 | self.word() % 2**32
        return self.fitting(length, item_size)

    def numbers(self, kind: int) -> Any:
        if kind == r.INTEGER and _WORD(self.data, self.at)[0] == 1:  # As in a dendrogram's leaf.
            self.at += 8
            return _WORD(self.data, self.at - 4)
        dtype = np.dtype(r.DTYPES[kind])
        length = self.length(dtype.itemsize)
        require_memory(length * dtype.itemsize, f"a vector of {length:,} numbers")
        stored = np.frombuffer(self.data, dtype.newbyteorder(">"), length, self.at)
        self.at += stored.nbytes
        return stored.astype(dtype)

    def texts(self) -> list[str | bytes | None]:
        count = self.length(8)
        texts: list[str | bytes | None] = []
        data, at, end = self.data, self.at, len(self.data)
        for _ in range(count):
            flags, size = _TWO_WORDS(data, at)
            stop = at + 8 + size
            if flags == _ASCII_CHARS and size >= 0 and stop <= end:  # Nearly all are.
                texts.append(data[at + 8 : stop].decode("latin1"))
                at = stop
            else:
                self.at = at
                texts.append(self.text())
                at = self.at
        self.at = at
        return texts

    def text(self) -> str | bytes | None:
        flags, size = _TWO_WORDS(self.data, self.at)
        self.at += 8
        if flags & 255 != r.CHARS:
            raise self.corrupt("a character vector holds something else")
        if size == -1:
            return None
        raw, bits = self.take(size), flags >> wire.BITS_SHIFT
        if bits & wire.BYTES:
            return raw
        if bits & wire.LATIN1:
            return raw.decode("latin1").translate(_WINDOWS_1252)
        try:
            return raw.decode("utf-8" if flags & _KNOWN_UTF8 else self.encoding)
        except UnicodeError:
            return NativeBytes(raw)

    def scalar_attributes(self, attributes: dict[str, Any]) -> bool:
        """Read on while attributes are single values, and say whether that was all of them.

        A dendrogram is little else, so this loop decides how fast one is read.
        """
        data, at, names = self.data, self.at, self.names
        stop = len(data) - 24
        while at <= stop:
            flags, tag, kind, length, first, size = _SIX_WORDS(data, at)
            if flags != wire.TAGGED_CELL or length != 1 or tag not in names:
                break
            if kind == r.DOUBLE:
                attributes[names[tag]] = _DOUBLE(data, at + 16)[0]
                at += 24
            elif (kind == r.INTEGER or kind == r.LOGICAL) and first != r.NA_INTEGER:
                attributes[names[tag]] = first if kind == r.INTEGER else first != 0
                at += 20
            elif kind == r.STRING and first == _ASCII_CHARS and size >= 0:
                attributes[names[tag]] = str(data[at + 24 : at + 24 + size], "latin1")
                at += 24 + size
            else:
                break
        done: bool = _WORD(data, at)[0] == wire.NULL
        self.at = at + 4 if done else at
        return done
