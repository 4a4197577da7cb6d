"""From the bytes of R's `serialize` to the neutral value. Nothing is evaluated."""

import codecs
import struct
from typing import Any

import numpy as np

from rbridge_dendro.bridge import wire
from rbridge_dendro.bridge.altrep import expanded
from rbridge_dendro.core import r_value as r
from rbridge_dendro.core.r_value import NativeBytes, RValue, boxed
from rbridge_dendro.core.unwind import Steps, unwind
from rbridge_dendro.errors import InputError
from rbridge_dendro.runtime.memory import require_memory

_WORD = struct.Struct(">i").unpack_from
_TWO_WORDS = struct.Struct(">ii").unpack_from
_SIX_WORDS = struct.Struct(">iiiiii").unpack_from
_DOUBLE = struct.Struct(">d").unpack_from
_TAGGED_CELL = r.PAIRLIST | wire.HAS_TAG
_KNOWN_UTF8 = (wire.UTF8 | wire.ASCII) << wire.BITS_SHIFT
_ASCII_CHARS = r.CHARS | wire.ASCII << wire.BITS_SHIFT
# R reads "latin1" as Windows-1252, which has letters where Latin-1 has control codes.
_WINDOWS_1252 = {i: bytes([i]).decode("cp1252", "ignore") or chr(i) for i in range(128, 160)}

# Calls within byte code have a coding of their own.
_DEFINITION, _REPEAT = 244, 243
_CODE_CELLS = {r.CALL: r.CALL, r.PAIRLIST: r.PAIRLIST, 240: r.CALL, 239: r.PAIRLIST}
_CUT_SHORT = "it ends too soon, so it is truncated or corrupt"


def unserialize(data: Any) -> Any:
    """The value in a buffer that starts with the binary format's "X\\n"."""
    try:
        return _Reader(data).read()
    except struct.error:
        raise InputError(_CUT_SHORT) from None


class _Reader:
    def __init__(self, data: Any) -> None:
        self.data, self.at = data, len(wire.XDR)
        self.encoding = "utf-8"
        self.references: list[RValue] = []
        self.names: dict[int, str] = {}  # Symbols, by the word that refers to them.

    def read(self) -> Any:
        version, _, _ = self.word(), self.word(), self.word()
        if version not in (2, 3):
            raise InputError(f"it has serialization version {version}; 2 and 3 can be read")
        if version == 3:
            self.encoding = _text_encoding(self.take(self.word()).decode("latin1"))
        value = unwind(self.item())
        if self.at != len(self.data):
            raise InputError("more data follows the object, so it is corrupt or holds several")
        return value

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
            raise InputError(_CUT_SHORT)
        return length

    def length(self, item_size: int) -> int:
        length = self.word()
        if length == -1:
            length = self.word() << 32 | self.word() % 2**32
        return self.fitting(length, item_size)

    def item(self) -> Steps:
        flags = _WORD(self.data, self.at)[0]
        self.at += 4
        kind = flags & 255
        if kind == r.LIST or kind == r.EXPRESSION:
            data: Any = []
            for _ in range(self.length(4)):
                data.append((yield self.item()))
        elif kind in r.DTYPES:
            data = self.numbers(kind)
        elif kind == r.STRING:
            data = [self.text() for _ in range(self.length(8))]
        else:
            return (yield from self.other(flags))
        value = RValue(kind, data, {}, flags >> wire.BITS_SHIFT)
        if flags & wire.HAS_ATTRIBUTES:
            while not self.scalar_attributes(value.attributes):
                yield from self.attribute(value.attributes)
        elif len(data) == 1 and kind in (r.LOGICAL, r.INTEGER, r.DOUBLE, r.STRING):
            scalar = data[0] if kind == r.STRING else value.items[0]
            return scalar if isinstance(scalar, int | float | str) else value
        return value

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
            if flags != _TAGGED_CELL or length != 1 or tag not in names:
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

    def attribute(self, attributes: dict[str, Any]) -> Steps:
        if self.word() & (255 | wire.HAS_ATTRIBUTES | wire.HAS_TAG) != _TAGGED_CELL:
            raise self.corrupt("attributes are not a list of named values")
        tag = boxed((yield self.item()))
        if tag.kind != r.SYMBOL or not tag.data:
            raise self.corrupt("an attribute has no name")
        attributes[tag.data] = yield self.item()

    def attributes(self, value: RValue, present: int = True) -> Steps:
        while present and not self.scalar_attributes(value.attributes):
            yield from self.attribute(value.attributes)
        return value

    def remembered(self, kind: int, data: Any) -> RValue:
        self.references.append(RValue(kind, data))
        return self.references[-1]

    def other(self, flags: int) -> Steps:
        """Everything but vectors: the parts of calls, functions and environments."""
        kind, has_attributes = flags & 255, flags & wire.HAS_ATTRIBUTES
        if kind == wire.NULL:
            return None
        if kind == wire.REFERENCE:
            number = flags >> 8 or self.word()
            if not 1 <= number <= len(self.references):
                raise self.corrupt("a reference to nothing")
            return self.references[number - 1]
        if kind == r.SYMBOL:
            name = self.text()
            symbol = self.remembered(kind, name if isinstance(name, str) else repr(name))
            if symbol.data:
                self.names[len(self.references) << 8 | wire.REFERENCE] = symbol.data
            return symbol
        if kind in wire.SINGLETONS:
            return RValue(kind, ())
        if kind in wire.BY_NAME:
            self.word()
            return self.remembered(kind, [self.text() for _ in range(self.length(8))])
        if kind == r.ALTREP:
            vector = expanded((yield self.item()), (yield self.item()))
            return (yield from self.attributes(vector))
        if kind == r.ENVIRONMENT:
            environment = self.remembered(kind, [self.word() != 0])
            for _ in ("enclosure", "frame", "hash table"):
                environment.data.append((yield self.item()))
            return (yield from self.attributes(environment))
        value = RValue(kind, [], {}, flags >> wire.BITS_SHIFT)
        if kind in r.CELLS:
            yield from self.attributes(value, has_attributes)
            tag = (yield self.item()) if flags & wire.HAS_TAG else None
            value.data = [tag, (yield self.item()), (yield self.item())]
            return value
        if kind == r.BYTECODE:
            self.word()
            source = yield self.source_of_code({})
            yield from self.attributes(value, has_attributes)
            return source
        if kind in (r.POINTER, r.WEAK_REFERENCE):
            self.references.append(value)
            if kind == r.POINTER:
                value.data = [(yield self.item()), (yield self.item())]
        elif kind in (r.SPECIAL, r.BUILTIN):
            value.data = self.take(self.word())
        elif kind != r.S4:
            raise self.corrupt(f"the unknown type {kind}")
        return (yield from self.attributes(value, has_attributes))

    def source_of_code(self, repeats: dict[int, Any]) -> Steps:
        """Byte code's first constant is the expression that it was compiled from; keep that."""
        yield self.item()
        constants = []
        for _ in range(self.fitting(self.word(), 4)):
            constants.append((yield self.code_cell(self.word(), repeats)))
        return constants[0] if constants else None

    def code_cell(self, kind: int, repeats: dict[int, Any]) -> Steps:
        if kind == r.BYTECODE:
            return (yield self.source_of_code(repeats))
        if kind == _REPEAT:
            if (number := self.word()) not in repeats:
                raise self.corrupt("byte code refers to nothing")
            return repeats[number]
        number, kind = (self.word(), self.word()) if kind == _DEFINITION else (-1, kind)
        if kind not in _CODE_CELLS:
            return (yield self.item())
        cell = RValue(_CODE_CELLS[kind], [])
        yield from self.attributes(cell, kind != cell.kind)
        cell.data.append((yield self.item()))
        for _ in ("head", "tail"):
            cell.data.append((yield self.code_cell(self.word(), repeats)))
        repeats[number] = cell
        return cell


def _text_encoding(name: str) -> str:
    """The codec for unmarked strings. In the C locale they are whatever was read: UTF-8 by now."""
    try:
        b"a".decode(name)
    except (LookupError, ValueError):
        return "utf-8"
    return "utf-8" if codecs.lookup(name).name == "ascii" else name
