"""The compact vectors of serialization version 3: sequences, deferred strings and wrappers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rbridge_dendro.core import r_value as r
from rbridge_dendro.core.r_text import format_number
from rbridge_dendro.core.r_value import RValue, boxed
from rbridge_dendro.errors import InputError

_LONGEST = 2**52
_SEQUENCES = {"compact_intseq": (r.INTEGER, 2**31), "compact_realseq": (r.DOUBLE, 2**62)}


@dataclass(frozen=True)
class _NumberTexts:
    """`as.character` of numbers, worked out when it is needed, as in R."""

    numbers: RValue
    penalty: int

    def __len__(self) -> int:
        return len(self.numbers.data)

    def __iter__(self) -> Iterator[str | None]:
        items = self.numbers.items
        if self.numbers.kind == r.INTEGER:
            return (None if item is None else str(item) for item in items)
        missing = r.is_na(self.numbers.array).tolist()
        return (
            None if na else format_number(item, 15, self.penalty)
            for item, na in zip(items, missing, strict=True)
        )


def expanded(info: Any, state: Any) -> RValue:
    """The vector that a state stands for. One of a package's own classes is kept as it is."""
    name, parts = boxed(_first_two(info)[0]).data, _first_two(state)
    if not isinstance(name, str):
        raise InputError("a compact vector has no class")
    if name in _SEQUENCES:
        return _sequence(boxed(state), *_SEQUENCES[name])
    inner = boxed(parts[0])
    if name == "deferred_string":
        if inner.kind not in (r.INTEGER, r.DOUBLE) or not isinstance(parts[1], int):
            raise InputError("a deferred string holds no numbers")
        return RValue(r.STRING, _NumberTexts(inner, parts[1]))
    if name.startswith("wrap_") and (inner.kind in r.DTYPES or inner.kind in (r.STRING, r.LIST)):
        return RValue(inner.kind, inner.data)
    return RValue(r.ALTREP, [info, state])


def _first_two(value: Any) -> list[Any]:
    value = boxed(value)
    if value.kind == r.PAIRLIST:
        return list(value.data[1:])
    return [*value.data, None, None][:2] if value.kind == r.LIST else [None, None]


def _sequence(state: RValue, kind: int, bound: int) -> RValue:
    if state.kind in (r.INTEGER, r.DOUBLE) and len(state.data) == 3:
        length, first, step = numbers = state.array.astype(float).tolist()
        whole = all(number.is_integer() for number in numbers)
        last = first + step * (length - 1)
        if (
            whole
            and 0 <= length <= _LONGEST
            and abs(step) == 1
            and max(abs(first), abs(last)) < bound
        ):
            return RValue(kind, range(int(first), int(first) + int(step * length), int(step)))
    raise InputError("a compact sequence has an impossible length, start or step")
