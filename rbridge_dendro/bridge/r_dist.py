"""R's `dist` and `dissimilarity`: a vector with the attributes Size, Labels, method and p."""

from typing import Any

import numpy as np

from rbridge_dendro.bridge import r_fields as f
from rbridge_dendro.core import r_value as r
from rbridge_dendro.core.condensed import pair_count
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.r_value import RValue, boxed
from rbridge_dendro.errors import InputError


def _described(attributes: dict[str, Any]) -> dict[str, Any]:
    size, p = f.number(attributes.get("Size"), "Size"), boxed(attributes.get("p"))
    if not size.is_integer() or size < 0:
        raise InputError(f"Size must be a number of objects, not {size}")
    return {
        "Size": int(size),
        "Labels": f.labels_from_r(attributes.get("Labels"), "Labels", int(size)),
        "method": f.text(attributes.get("method")),
        "p": f.number(p, "p") if p.kind in (r.INTEGER, r.DOUBLE) and len(p.data) == 1 else None,
    }


def dist_from_r(value: RValue) -> Dist:
    size = f.number(value.attributes.get("Size"), "Size")
    if size.is_integer() and pair_count(int(size)) != len(value.data):
        raise InputError(f"Size is {size:g}, which does not fit {len(value.data)} distances")
    size, labels, method, p = _described(value.attributes).values()
    extras = {"dist": RValue(value.kind, (), value.attributes, value.bits)}
    values = f.numbers(value, "the vector")
    with np.errstate(invalid="ignore"):
        if np.isnan(values.min(initial=0)):
            values = values * 1  # R's NA is a signalling NaN, at which NumPy would warn every time.
    return Dist(values, size, labels, method, p, extras)


def dist_to_r(d: Dist) -> RValue:
    now = {"Size": d.size, "Labels": d.labels, "method": d.method, "p": d.p}
    source = d.r_extras.get("dist")
    then = None if source is None else _described(source.attributes)
    if source is None or then is None or then["Size"] != d.size:
        vector = f.doubles(d.values)
        attributes = {**f.encoded(now), "Diag": False, "Upper": False, "class": "dist"}
    else:
        vector = _stored_as(source.kind, d.values)
        attributes = source.attributes | f.encoded(now, then)
    vector.attributes = {name: value for name, value in attributes.items() if value is not None}
    return vector


def _stored_as(kind: int, values: Any) -> RValue:
    """Integers go back as integers, if they still are."""
    if kind != r.DOUBLE:
        missing = np.isnan(values)
        present = values[~missing]
        low, high = (0, 1) if kind == r.LOGICAL else (r.NA_INTEGER + 1, -r.NA_INTEGER - 1)
        if (present == np.rint(present).clip(low, high)).all():
            return RValue(kind, np.where(missing, r.NA_INTEGER, values).astype(np.int32))
        return f.doubles(values)
    return RValue(r.DOUBLE, values)
