"""Checks on the small arguments that many functions share."""

import math
from collections.abc import Iterable
from numbers import Real
from typing import Any

from rbridge_dendro.errors import InputError, InputTypeError


def match_name(given: object, choices: Iterable[str], argument: str) -> str:
    """The choice that `given` names in full or by a unique prefix, as in R."""
    names = list(choices)
    listed = ", ".join(names)
    if not isinstance(given, str):
        raise InputTypeError(f"{argument} must be one of {listed}, not {type(given).__name__}")
    if given in names:
        return given
    matches = [name for name in names if given and name.startswith(given)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"{argument} {given!r} is ambiguous: it could be {' or '.join(matches)}")
    raise InputError(f"{argument} {given!r} is unknown; choose from {listed}")


def as_number(value: Any, argument: str) -> float:
    """One real number. Infinity passes, NaN does not."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise InputTypeError(f"{argument} must be a number, not {type(value).__name__}")
    try:
        number = float(value)
    except OverflowError:
        raise InputError(f"{argument} is too large for a floating-point number") from None
    if math.isnan(number):
        raise InputError(f"{argument} must be a number, not NaN")
    return number


def as_whole_number(value: Any, argument: str) -> int:
    """One integer, which may be written as a float."""
    if not as_number(value, argument).is_integer():
        raise InputError(f"{argument} must be a whole number, not {value}")
    return int(value)
