"""Reading the fields of R's objects with their types checked, and writing labels and numbers."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.core import r_value as r
from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.core.r_text import format_number
from rbridge_dendro.core.r_value import RValue, boxed, plain
from rbridge_dendro.core.value import same_content
from rbridge_dendro.errors import InputError

NA_TEXT = RValue(r.STRING, (None,))


def elements(value: RValue) -> dict[Any, Any]:
    """The named elements of a list. Of two with one name the first counts, as in R."""
    if value.kind != r.LIST or len(boxed(value.attributes.get("names")).data) != len(value.data):
        raise InputError("it must be a list of named fields")
    return dict(zip(value.texts("names")[::-1], value.data[::-1], strict=False))


def numbers(field: Any, name: str, length: int | None = None) -> Floats:
    """A numeric field, with NaN for NA."""
    vector = boxed(field)
    if vector.kind not in (r.LOGICAL, r.INTEGER, r.DOUBLE):
        found = "is missing" if field is None else f"is a {vector.class_name}"
        raise InputError(f"{name} must be numeric, but {found}")
    _require_length(vector, name, length)
    array = vector.array
    return array if vector.kind == r.DOUBLE else np.where(array == r.NA_INTEGER, np.nan, array)


def number(field: Any, name: str) -> float:
    return float(numbers(field, name, 1)[0])


def text(field: Any) -> str | None:
    """A descriptive field such as `method`, if it is one string."""
    vector = boxed(field)
    only = vector.items[0] if vector.kind == r.STRING and len(vector.data) == 1 else None
    return only if isinstance(only, str) else None


def dimensions(value: RValue, name: str) -> tuple[int, ...]:
    """The `dim` of a matrix or array; for a vector, its length alone."""
    if "dim" not in value.attributes:
        return (len(value.data),)
    dim = boxed(value.attributes["dim"])
    sizes = dim.array.tolist() if dim.kind == r.INTEGER and 0 < len(dim.data) <= 32 else [-1]
    if min(sizes) < 0 or math.prod(sizes) != len(value.data):
        raise InputError(f"the dim of {name} does not fit its {len(value.data)} values")
    return tuple(sizes)


def labels_from_r(field: Any, name: str, length: int) -> pd.Index | None:
    if field is None:
        return None
    vector = boxed(field)
    if vector.kind not in (r.LOGICAL, r.INTEGER, r.DOUBLE, r.STRING):
        raise InputError(f"{name} must be a vector, but is a {vector.class_name}")
    _require_length(vector, name, length)
    items = vector.items if vector.kind == r.STRING else plain(vector)
    labels: pd.Index = pd.Index(items if isinstance(items, list) else [items])
    return labels


def _require_length(vector: RValue, name: str, length: int | None) -> None:
    if length is not None and len(vector.data) != length:
        raise InputError(f"{name} has {len(vector.data)} values, but {length} are needed")


def is_missing(item: Any) -> bool:
    return pd.isna(item) is True


def as_text(item: Any) -> str | bytes | None:
    """R's `as.character` of one label."""
    if isinstance(item, str | bytes):
        return str(item) if isinstance(item, str) else item
    if is_missing(item):
        return None
    if isinstance(item, bool | np.bool_):
        return str(item).upper()
    return format_number(item, 15) if isinstance(item, float) else str(item)


def strings(items: Iterable[Any] | None) -> RValue | None:
    """A character vector, or NULL."""
    if items is None:
        return None
    listed = items.tolist() if isinstance(items, pd.Index | np.ndarray) else items
    return RValue(r.STRING, [item if type(item) is str else as_text(item) for item in listed])


def doubles(values: Any) -> RValue:
    """A numeric vector in which NaN, Python's missing value, has become R's."""
    array = np.asarray(values, np.float64)
    if np.isnan(array.min(initial=0)):
        array = np.where(np.isnan(array), r.NA_DOUBLE, array)
    return RValue(r.DOUBLE, array)


def integers(values: Any) -> RValue:
    """An integer vector or matrix."""
    array = np.asarray(values, np.int32)
    dim = {"dim": RValue(r.INTEGER, array.shape)} if array.ndim > 1 else {}
    return RValue(r.INTEGER, array.ravel("F"), dim)


def named_list(fields: Mapping[Any, Any], *classes: str) -> RValue:
    attributes = {"names": strings(fields), **({"class": strings(classes)} if classes else {})}
    return RValue(r.LIST, list(fields.values()), attributes)


_ENCODERS: dict[str, Callable[[Any], Any]] = {
    "merge": integers,
    "height": doubles,
    "order": lambda order: integers(order + 1),
    **dict.fromkeys(("labels", "Labels", "order.lab"), strings),
    **dict.fromkeys(("ac", "dc", "p"), lambda value: None if value is None else float(value)),
}


def encoded(now: dict[str, Any], then: dict[str, Any] | None = None) -> dict[str, Any]:
    """The fields in R's form: all of them, or those that have changed since `then`."""
    return {
        name: _ENCODERS[name](value) if name in _ENCODERS else value
        for name, value in now.items()
        if then is None or not same_content(value, then[name])
    }
