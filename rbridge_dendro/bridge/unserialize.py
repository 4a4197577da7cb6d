"""From the bytes of R's `serialize` to the neutral value. Nothing is evaluated."""

import codecs
import struct
from typing import Any

from rbridge_dendro.bridge import wire
from rbridge_dendro.bridge.altrep import expanded
from rbridge_dendro.bridge.cursor import CUT_SHORT, Cursor
from rbridge_dendro.core import r_value as r
from rbridge_dendro.core.r_value import RValue, boxed
from rbridge_dendro.core.unwind import Steps, unwind
from rbridge_dendro.errors import InputError

# Calls within byte code have a coding of their own.
_DEFINITION, _REPEAT = 244, 243
_CODE_CELLS = {r.CALL: r.CALL, r.PAIRLIST: r.PAIRLIST, 240: r.CALL, 239: r.PAIRLIST}


def unserialize(data: Any) -> Any:
    """The value in a buffer that starts with the binary format's "X\\n"."""
    try:
        return _Reader(data).read()
    except struct.error:
        raise InputError(CUT_SHORT) from None


class _Reader(Cursor):
    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.references: list[RValue] = []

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

    def item(self) -> Steps:
        flags = self.word()
        kind = flags & 255
        if kind == r.LIST or kind == r.EXPRESSION:
            data: Any = []
            for _ in range(self.length(4)):
                data.append((yield self.item()))
        elif kind in r.DTYPES:
            data = self.numbers(kind)
        elif kind == r.STRING:
            data = self.texts()
        else:
            return (yield from self.other(flags))
        value = RValue(kind, data, {}, flags >> wire.BITS_SHIFT)
        if flags & wire.HAS_ATTRIBUTES:
            while not self.scalar_attributes(value.attributes):
                yield from self.attribute(value.attributes)
            return value
        return _bare_if_scalar(value)

    def attribute(self, attributes: dict[str, Any]) -> Steps:
        if self.word() & (255 | wire.HAS_ATTRIBUTES | wire.HAS_TAG) != wire.TAGGED_CELL:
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
            return self.remembered(kind, self.texts())
        if kind == r.ALTREP:
            vector = expanded((yield self.item()), (yield self.item()))
            return _bare_if_scalar((yield from self.attributes(vector)))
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


def _bare_if_scalar(vector: RValue) -> Any:
    if vector.attributes or len(vector.data) != 1 or vector.kind == r.RAW:
        return vector
    scalar = vector.items[0] if vector.kind in r.DTYPES or vector.kind == r.STRING else None
    return scalar if isinstance(scalar, int | float | str) else vector


def _text_encoding(name: str) -> str:
    """The codec for unmarked strings. In the C locale they are whatever was read: UTF-8 by now."""
    try:
        b"a".decode(name)
    except (LookupError, ValueError):
        return "utf-8"
    return "utf-8" if codecs.lookup(name).name == "ascii" else name
