"""A running R, through rpy2.

Objects cross as the bytes of R's `serialize`, which is far quicker than walking them through rpy2
and shares one schema with the files. Only rpy2's low-level calls are used, which no active
converter can alter.
"""

from functools import cache
from typing import Any

import numpy as np

from rbridge_dendro.bridge.r_fields import named_list
from rbridge_dendro.bridge.schema import READERS, counterpart, naming, to_neutral
from rbridge_dendro.bridge.serialize import serialize
from rbridge_dendro.bridge.unserialize import unserialize
from rbridge_dendro.core import r_value as r
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.r_value import RValue
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.core.unwind import collector_paused
from rbridge_dendro.errors import InputTypeError, MissingDependencyError, TooLargeError

# R's serialize and unserialize recurse, and an embedded R crashes when its stack overflows.
MOST_LIVE_LEVELS = 10_000
_TOO_DEEP = (
    f"it nests deeper than the {MOST_LIVE_LEVELS:,} levels that an embedded R can safely take; "
    "pass it as an hclust, which is flat"
)
# The object comes in a list, since R would evaluate a bare call.
_SERIALIZE = """function(box, most) {
  level <- box
  for (depth in 0:most) {
    level <- level[vapply(level, is.list, NA)]
    if (!length(level)) return(serialize(box, NULL))
    level <- unlist(level, FALSE, FALSE)
  }
}"""


@cache
def _robjects() -> Any:
    try:
        from rpy2 import robjects
    except Exception as error:  # With no R, or the wrong one, rpy2 raises errors of many kinds.
        raise MissingDependencyError(
            "talking to a running R needs R and rpy2: install R, then "
            "pip install rpy2 (with R 4.2, also 'rpy2-rinterface<3.6.6'). "
            f"read_rds and write_rds need neither. ({type(error).__name__}: {error})"
        ) from error
    return robjects


@cache
def _function(code: str) -> Any:
    base = _robjects().rinterface.baseenv
    return base["eval"](base["str2lang"](code), base)


def to_r(obj: Any) -> Any:
    """A tree, `Dist`, scipy linkage matrix, table or list of these as an object of rpy2."""
    robjects = _robjects()
    if isinstance(obj, robjects.rinterface.Sexp):
        return obj
    with robjects.default_converter.context():
        return robjects.default_converter.rpy2py(_to_sexp(obj))


@collector_paused()
def _to_sexp(obj: Any) -> Any:
    value = to_neutral(obj)
    if not isinstance(obj, Dist) or value.kind != r.DOUBLE or not len(obj):
        return _sent(value)
    # Distances can be gigabytes, so they are copied once, straight into R.
    vector = _robjects().rinterface.FloatSexpVector.from_memoryview(value.array.data)
    return _function("`attributes<-`")(vector, _sent(named_list(value.attributes)))


def _sent(value: Any) -> Any:
    data = bytearray()
    try:
        serialize(value, data.extend, most_levels=MOST_LIVE_LEVELS)
    except TooLargeError:
        raise TooLargeError(f"cannot convert obj: {_TOO_DEEP}") from None
    raw = _robjects().rinterface.ByteSexpVector.from_memoryview(memoryview(data))
    return _function("unserialize")(raw)


@collector_paused()
def from_r(r_object: Any) -> Any:
    """The Python counterpart of an object of rpy2: what `read_rds` would make of it."""
    if isinstance(r_object, Tree | Dist):  # An active `converter` got there first.
        return r_object
    rinterface = _robjects().rinterface
    if not isinstance(r_object, rinterface.Sexp):
        raise InputTypeError(
            f"r_object must be an object of rpy2, not {type(r_object).__name__}; if numpy2ri or "
            "pandas2ri has stripped it, add rbridge_dendro.converter() to them"
        )
    with naming("cannot convert r_object"):
        if isinstance(r_object, rinterface.FloatSexpVector) and "dist" in r_object.rclass:
            listed = _received(_function("attributes")(r_object))
            attributes = dict(zip(listed.texts("names"), listed.data, strict=True))
            values = np.array(r_object.memoryview()).ravel() if len(r_object) else np.empty(0)
            return counterpart(RValue(r.DOUBLE, values, attributes))
        return counterpart(_received(r_object))


def _received(sexp: Any) -> Any:
    rinterface = _robjects().rinterface
    raw = _function(_SERIALIZE)(rinterface.ListSexpVector([sexp]), MOST_LIVE_LEVELS + 1)
    if not isinstance(raw, rinterface.ByteSexpVector):
        raise TooLargeError(_TOO_DEEP)
    return unserialize(np.asarray(raw).tobytes()).data[0]


def converter() -> Any:
    """An rpy2 converter for trees and distances, in both directions.

    Use it alone, or add it to others in any order: all else is left to them.
    """
    return _converter_class()(_robjects().conversion.Converter("no other"))


@cache
def _converter_class() -> Any:
    robjects = _robjects()
    rinterface, stock = robjects.rinterface, robjects.conversion.Converter
    vectors = (rinterface.ListSexpVector, rinterface.FloatSexpVector, rinterface.IntSexpVector)

    class TreeConverter(stock):  # type: ignore[misc, valid-type]
        """numpy2ri and pandas2ri claim whole vector types, so this stays on top of any sum."""

        def __init__(self, others: Any) -> None:
            self.others = others
            below = robjects.default_converter + others
            super().__init__("rbridge_dendro", template=below)

            def by_class(vector: Any) -> Any:
                ours = not READERS.keys().isdisjoint(vector.rclass)
                return from_r(vector) if ours else below.rpy2py(vector)

            for kind in vectors:
                self.rpy2py.register(kind, by_class)
            for kind in (Tree, Dist):
                self.py2rpy.register(kind, _to_sexp)

        def __add__(self, other: Any) -> Any:
            return TreeConverter(self.others + getattr(other, "others", other))

        def __radd__(self, other: Any) -> Any:
            return TreeConverter(other + self.others)

    return TreeConverter
