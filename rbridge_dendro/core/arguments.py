"""Checks on the small arguments that many functions share."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np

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
    if np.isnan(float(value)):
        raise InputError(f"{argument} must be a number, not NaN")
    return float(value)


def as_whole_number(value: Any, argument: str) -> int:
    """One integer, which may be written as a float."""
    if not as_number(value, argument).is_integer():
        raise InputError(f"{argument} must be a whole number, not {value}")
    return int(value)
