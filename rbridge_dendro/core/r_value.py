"""The neutral form of an R object, in which files and rpy2 meet.

`None` is NULL. A bare bool, int, float or str is a vector of length one with no attributes.
Anything else is an `RValue`. The kinds are R's type codes, from the manual "R Internals".
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rbridge_dendro.core.unwind import Steps, unwind
from rbridge_dendro.runtime.memory import require_memory

SYMBOL, PAIRLIST, CLOSURE, ENVIRONMENT, PROMISE, CALL, SPECIAL, BUILTIN, CHARS = range(1, 10)
LOGICAL, INTEGER, DOUBLE, COMPLEX, STRING, DOTS = 10, 13, 14, 15, 16, 17
LIST, EXPRESSION, BYTECODE, POINTER, WEAK_REFERENCE, RAW, S4 = range(19, 26)
ALTREP = 238

DTYPES = {LOGICAL: "i4", INTEGER: "i4", DOUBLE: "f8", COMPLEX: "c16", RAW: "u1"}
# The data of a cell is [tag, head, tail]; for a closure, [environment, arguments, body].
CELLS = frozenset({PAIRLIST, CLOSURE, PROMISE, CALL, DOTS})
NESTING = CELLS | {LIST, EXPRESSION, ENVIRONMENT, POINTER, ALTREP}

NA_INTEGER = -(2**31)
NA_DOUBLE = float(np.uint64(0x7FF80000000007A2).view(np.float64))

_SCALAR_KINDS = {bool: LOGICAL, int: INTEGER, float: DOUBLE, str: STRING}
_KIND_NAMES = {
    **dict.fromkeys((CLOSURE, SPECIAL, BUILTIN), "function"),
    **dict.fromkeys((ENVIRONMENT, 241, 242, 248, 249, 250, 253), "environment"),
    0: "NULL",
    SYMBOL: "name",
    PAIRLIST: "pairlist",
    PROMISE: "promise",
    CALL: "call",
    LOGICAL: "logical",
    INTEGER: "integer",
    DOUBLE: "numeric",
    COMPLEX: "complex",
    STRING: "character",
    LIST: "list",
    EXPRESSION: "expression",
    POINTER: "externalptr",
    RAW: "raw",
}
_BYTES_PER_ITEM = 64


class NativeBytes(bytes):
    """A string with no declared encoding, which is not valid in the file's."""


class RValue:
    """An R object as R holds it. One that has no Python counterpart goes back to R unchanged.

    The `data` of a vector is any sequence. A compact one, such as a range, stays compact until
    `array` or `items` is asked for. A missing string is None, and one that is not text is bytes.
    `bits` are R's general-purpose flags, such as the mark of an S4 object.
    """

    __slots__ = ("attributes", "bits", "data", "kind")

    def __init__(
        self, kind: int, data: Any, attributes: dict[str, Any] | None = None, bits: int = 0
    ) -> None:
        self.kind, self.data, self.bits = kind, data, bits
        self.attributes = {} if attributes is None else attributes

    @property
    def array(self) -> NDArray[Any]:
        """The numbers of an atomic vector. A missing integer or logical is `NA_INTEGER`."""
        data = self.data
        if isinstance(data, range):
            require_memory(16 * len(data), f"a sequence of {len(data):,} numbers")
            data = np.arange(data.start, data.stop, data.step)
        return np.asarray(data, DTYPES[self.kind])

    @property
    def items(self) -> list[Any]:
        """The elements of a vector or list, with None for a missing integer, logical or string."""
        require_memory(_BYTES_PER_ITEM * len(self.data), f"a vector of {len(self.data):,} values")
        if self.kind not in DTYPES:
            return list(self.data)
        items: list[Any] = self.array.tolist()
        if self.kind not in (LOGICAL, INTEGER):
            return items
        convert = bool if self.kind == LOGICAL else int
        return [None if item == NA_INTEGER else convert(item) for item in items]

    def texts(self, attribute: str) -> list[Any]:
        """An attribute such as `class` or `names`; empty unless it is a character vector."""
        value = boxed(self.attributes.get(attribute))
        return value.items if value.kind == STRING else []

    @property
    def class_name(self) -> str:
        """What R's `class` would say first."""
        return str(next(iter(self.texts("class")), _KIND_NAMES.get(self.kind, "object")))

    def __repr__(self) -> str:
        return f"<R {self.class_name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as a flat table, since calls and environments nest deeply and form cycles."""
        values, numbers = [self], {id(self): 0}

        def link(part: Any) -> Any:
            if not isinstance(part, RValue):
                return part
            if numbers.setdefault(id(part), len(values)) == len(values):
                values.append(part)
            return (numbers[id(part)],)

        return _from_table, ([_relinked(value, link) for value in values],)


def _relinked(value: RValue, link: Any) -> tuple[Any, ...]:
    data = list(map(link, value.data)) if value.kind in NESTING else value.data
    return value.kind, data, {k: link(v) for k, v in value.attributes.items()}, value.bits


def _from_table(rows: list[tuple[Any, ...]]) -> RValue:
    values = [RValue(*row) for row in rows]
    for value in values:
        _, value.data, value.attributes, _ = _relinked(
            value, lambda part: values[part[0]] if isinstance(part, tuple) else part
        )
    return values[0]


def boxed(value: Any) -> RValue:
    """Any neutral value as an `RValue`. NULL has the kind 0 and no elements."""
    if isinstance(value, RValue):
        return value
    return RValue(0, ()) if value is None else RValue(_SCALAR_KINDS[type(value)], (value,))


def plain(value: Any) -> Any:
    """A fresh copy made of scalars, lists and dicts, for attributes such as `edgePar`."""
    return value if value is None or type(value) in _SCALAR_KINDS else unwind(_plain(value))


def _plain(value: Any) -> Steps:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(zip(value, (yield _plain(list(value.values()))), strict=True))
    if isinstance(value, list | tuple):
        parts = []
        for part in value:
            parts.append(part if type(part) in _SCALAR_KINDS else (yield _plain(part)))
        return parts
    if not isinstance(value, RValue) or not (value.kind in DTYPES or value.kind in (STRING, LIST)):
        return value
    items = value.items
    if value.kind == LIST:
        items, names = (yield _plain(items)), value.texts("names")
        named = len(set(names)) == len(items) and all(names)
        return dict(zip(names, items, strict=False)) if named else items
    if value.kind == INTEGER and (levels := value.texts("levels")):
        items = list(map(dict(enumerate(levels, 1)).get, items))
    return items[0] if len(items) == 1 else items


def is_na(doubles: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Which values are R's NA, a NaN with 1954 in its low word."""
    marked: NDArray[np.bool_] = np.isnan(doubles) & (doubles.view(np.uint64) % 2**32 == 1954)
    return marked
