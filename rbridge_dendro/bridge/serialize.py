"""From the neutral value to the bytes that R's `unserialize` reads."""

import struct
from collections.abc import Callable
from typing import Any

import numpy as np

from rbridge_dendro.bridge import wire
from rbridge_dendro.core import r_value as r
from rbridge_dendro.core.r_value import NativeBytes, RValue
from rbridge_dendro.core.unwind import MOST_LEVELS, Steps, unwind
from rbridge_dendro.errors import InputError

_WORD = struct.Struct(">i").pack
_TWO_WORDS = struct.Struct(">ii").pack
_WHOLE = struct.Struct(">iii").pack
_REAL = struct.Struct(">iid").pack
_NULL = _WORD(wire.NULL)
_TAGGED_CELL = _WORD(wire.TAGGED_CELL)
_ONE_STRING = _TWO_WORDS(r.STRING, 1)
# The R that claims to have written, and the oldest that can read: 4.2.2, then 2.3.0 or 3.5.0.
_HEADERS = {2: _WHOLE(2, 0x40202, 0x20300), 3: _WHOLE(3, 0x40202, 0x30500) + _WORD(5) + b"UTF-8"}
_BLOCK = 2**17
_LARGEST_INTEGER = 2**31 - 1


def serialize(
    value: Any, write: Callable[[Any], Any], version: int = 3, most_levels: int = MOST_LEVELS
) -> None:
    """Pass the bytes to `write`, piece by piece."""
    writer = _Writer(write)
    writer.out += wire.XDR + _HEADERS[version]
    unwind(writer.item(value), most_levels)
    writer.flush()


def _chars(text: str | bytes | None) -> bytes:
    if text is None:
        return _TWO_WORDS(r.CHARS, -1)
    if isinstance(text, bytes):
        raw, bits = text, 0 if isinstance(text, NativeBytes) else wire.BYTES
    else:
        try:
            raw, bits = text.encode(), wire.ASCII if text.isascii() else wire.UTF8
        except UnicodeError:
            raise InputError(f"the text {text!r} is not valid Unicode") from None
    if 0 in raw:
        raise InputError(f"the text {text!r} holds a NUL character, which R does not allow")
    return _TWO_WORDS(r.CHARS | bits << wire.BITS_SHIFT, len(raw)) + raw


def _scalar(value: Any) -> bytes:
    if type(value) is float:
        return _REAL(r.DOUBLE, 1, value)
    if type(value) is int:
        fits = -_LARGEST_INTEGER <= value <= _LARGEST_INTEGER
        return _WHOLE(r.INTEGER, 1, value) if fits else _REAL(r.DOUBLE, 1, value)
    if type(value) is bool:
        return _WHOLE(r.LOGICAL, 1, value)
    return _NULL if value is None else _ONE_STRING + _chars(value)


def _length(length: int) -> bytes:
    return _WORD(length) if length <= _LARGEST_INTEGER else struct.pack(">iq", -1, length)


class _Writer:
    def __init__(self, write: Callable[[Any], Any]) -> None:
        self.write, self.out = write, bytearray()
        self.references: dict[str | int, bytes] = {}  # Symbols by name, the others by identity.
        self.tags: dict[str, bytes] = {}  # What starts an attribute whose name was written before.

    def flush(self) -> None:
        self.write(bytes(self.out))
        self.out.clear()

    def is_repeat(self, key: str | int) -> bool:
        """Refer to an object that was written before, or else note that it is now."""
        if key in self.references:
            self.out += self.references[key]
            return True
        number = len(self.references) + 1
        packs = number < 2**23
        self.references[key] = (
            _WORD(number << 8 | wire.REFERENCE) if packs else _TWO_WORDS(wire.REFERENCE, number)
        )
        return False

    def symbol(self, name: str) -> None:
        if not self.is_repeat(name):
            self.out += _WORD(r.SYMBOL) + _chars(name)

    def item(self, value: Any) -> Steps:
        out = self.out
        if type(value) is not RValue:
            out += _scalar(value)
            return
        kind, data, attributes = value.kind, value.data, value.attributes
        flags = kind | value.bits << wire.BITS_SHIFT
        if attributes:
            flags |= wire.HAS_ATTRIBUTES | wire.IS_OBJECT * ("class" in attributes)
        if kind == r.LIST or kind == r.EXPRESSION:
            out += _WORD(flags) + _length(len(data))
            for part in data:
                yield self.item(part)
        elif kind == r.INTEGER and type(data) is tuple and len(data) == 1:
            out += _WHOLE(flags, 1, data[0])
        elif kind in r.DTYPES:
            out += _WORD(flags) + _length(len(data))
            self.numbers(value.array)
        elif kind == r.STRING:
            out += _WORD(flags) + _length(len(data)) + b"".join(map(_chars, value.items))
        elif not (yield from self.other(value, flags)):
            return
        if attributes:
            yield from self.attributes(attributes)

    def attributes(self, attributes: dict[str, Any]) -> Steps:
        out, tags = self.out, self.tags
        for name, value in attributes.items():
            if name in tags:
                out += tags[name]
            else:
                out += _TAGGED_CELL
                self.symbol(name)
                tags[name] = _TAGGED_CELL + self.references[name]
            if type(value) is float:  # A dendrogram's commonest.
                out += _REAL(r.DOUBLE, 1, value)
            elif type(value) is RValue:
                yield self.item(value)
            else:
                out += _scalar(value)
        out += _NULL

    def numbers(self, array: Any) -> None:
        stored = array.dtype.newbyteorder(">")
        if len(array) <= _BLOCK:
            self.out += array.astype(stored).tobytes()
            return
        self.flush()
        for start in range(0, len(array), _BLOCK):
            self.write(array[start : start + _BLOCK].astype(stored).view(np.uint8).data)

    def other(self, value: RValue, flags: int) -> Steps:
        """Write anything but a vector, and say whether its attributes are still to come."""
        kind, parts = value.kind, value.data
        if kind == r.SYMBOL:
            self.symbol(parts)
            return False
        shared = kind in (r.ENVIRONMENT, r.POINTER, r.WEAK_REFERENCE) or kind in wire.BY_NAME
        if shared and self.is_repeat(id(value)):
            return False
        if kind in r.CELLS:
            self.out += _WORD(flags | wire.HAS_TAG * (parts[0] is not None))
            if value.attributes:
                yield from self.attributes(value.attributes)
            parts = parts[parts[0] is None :]
        elif kind == r.ENVIRONMENT:
            self.out += _TWO_WORDS(kind, parts[0])
            parts = parts[1:]
        elif kind in wire.BY_NAME:
            self.out += _WHOLE(kind, 0, len(parts)) + b"".join(map(_chars, parts))
        elif kind in (r.SPECIAL, r.BUILTIN):
            self.out += _TWO_WORDS(flags, len(parts)) + parts
        else:
            self.out += _WORD(flags)
        for part in parts if kind in r.NESTING else ():
            yield self.item(part)
        if kind in (r.ENVIRONMENT, r.ALTREP) and not value.attributes:
            self.out += _NULL
        return kind not in r.CELLS
