"""The Python containers that R's lists become."""

from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.bridge import r_fields as f
from rbridge_dendro.core import r_value as r
from rbridge_dendro.core.r_value import RValue

# These describe the elements, so they would go stale when Python adds or removes one.
_SHAPE = ("names", "dim", "dimnames")


class RDict(dict[str, Any]):
    """A named list of R that has a class or other attributes, which go back to R with it."""

    r_attributes: dict[str, Any]


class RList(list[Any]):
    """The same for a list without names."""

    r_attributes: dict[str, Any]


def list_from_r(value: RValue, items: list[Any]) -> Any:
    """The converted `items` of `value`, under its names."""
    index = f.labels_from_r(value.attributes.get("names"), "names", len(items))
    names = value.texts("names")
    if index is not None and not (all(names) and len(set(names)) == len(items)):
        return pd.Series(np.fromiter(items, object, len(items)), index, dtype=object)
    container = items if index is None else dict(zip(names, items, strict=True))
    further = {name: part for name, part in value.attributes.items() if name not in _SHAPE}
    if not further:
        return container
    marked = RDict(container) if isinstance(container, dict) else RList(container)
    marked.r_attributes = further
    return marked


def list_to_r(container: Any, names: Any, parts: list[Any]) -> RValue:
    """The converted `parts` of `container` as a list."""
    attributes = {} if names is None else {"names": f.strings(names)}
    further = container.r_attributes if isinstance(container, RDict | RList) else {}
    return RValue(r.LIST, parts, attributes | further)
