"""R's vectors, factors, matrices and data frames, and their counterparts in NumPy and pandas."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from rbridge_dendro.bridge import r_fields as f
from rbridge_dendro.core import r_value as r
from rbridge_dendro.core.labels import as_labels
from rbridge_dendro.core.r_value import RValue, boxed
from rbridge_dendro.errors import InputError, InputTypeError

_VECTOR_CLASSES = {"AsIs", "table", "factor", "ordered", "Date", "POSIXct", "POSIXt"}
_SECONDS_PER_DAY = 86_400
_LATEST_SECOND = 9e12  # About the most that microseconds can count.
# pandas has no unit of days, so its coarsest one tells dates from times.
_DATES = np.dtype("datetime64[s]")
# The mark, in `DataFrame.attrs`, of a frame that was a matrix in R.
_R_CLASS = "r_class"


def is_vector(value: RValue) -> bool:
    """Whether it is an atomic vector, matrix or array of a class that is understood here."""
    atomic = value.kind in r.DTYPES or value.kind == r.STRING
    return atomic and _VECTOR_CLASSES.issuperset(value.texts("class"))


def is_frame(value: RValue) -> bool:
    if value.kind != r.LIST or "data.frame" not in value.texts("class"):
        return False
    return all(is_vector(c) and "dim" not in c.attributes for c in map(boxed, value.data))


def vector_from_r(value: RValue) -> Any:
    values, shape = _column(value), f.dimensions(value, "a matrix")
    names = _dimension_names(value, shape)
    if len(shape) == 1:
        return values if names[0] is None else pd.Series(values, names[0])
    array = np.asarray(values).reshape(shape, order="F")
    if len(shape) > 2 or all(labels is None for labels in names):
        return array
    frame = pd.DataFrame(array, index=names[0], columns=names[1])
    frame.attrs[_R_CLASS] = "matrix"
    return frame


def _dimension_names(value: RValue, shape: tuple[int, ...]) -> list[pd.Index | None]:
    if "dimnames" not in value.attributes:
        names = value.attributes.get("names") if len(shape) == 1 else None
        return [f.labels_from_r(names, "names", shape[0]), None]
    listed = boxed(value.attributes["dimnames"])
    if listed.kind != r.LIST or len(listed.data) != len(shape):
        raise InputError("dimnames must be a list with an entry for each dimension")
    return [f.labels_from_r(x, "dimnames", n) for x, n in zip(listed.data, shape, strict=True)]


def _column(value: RValue) -> Any:
    classes = value.texts("class")
    if "factor" in classes:
        return _categorical(value, "ordered" in classes)
    if "Date" in classes or "POSIXct" in classes:
        unit = _SECONDS_PER_DAY if "Date" in classes else 1
        counts = f.numbers(value, "a date")
        counts = np.where(np.abs(counts) < _LATEST_SECOND / unit, counts, np.nan)
        times = np.rint(counts * (unit * 1e6)).astype("datetime64[us]")
        return times.astype(_DATES) if "Date" in classes else times
    if value.kind == r.STRING:
        return np.array(value.items, object)
    array = value.array
    if value.kind not in (r.LOGICAL, r.INTEGER):
        return np.where(np.isnan(array), np.nan, array) if value.kind == r.DOUBLE else array
    missing = array == r.NA_INTEGER
    if value.kind == r.LOGICAL:
        return pd.arrays.BooleanArray(array != 0, missing) if missing.any() else array != 0
    whole = array.astype(np.int64)
    return pd.arrays.IntegerArray(whole, missing) if missing.any() else whole


def _categorical(value: RValue, ordered: bool) -> Any:
    levels, codes = value.texts("levels"), np.nan_to_num(f.numbers(value, "a factor"))
    if ((codes < 0) | (codes > len(levels))).any():
        raise InputError(f"a factor has a code outside its {len(levels)} levels")
    # pandas allows neither a missing level nor a repeated one.
    numbers, categories = pd.factorize(np.array([None, *levels], object))
    return pd.Categorical.from_codes(
        numbers[codes.astype(int)], pd.Index(list(categories)), ordered
    )


def frame_from_r(value: RValue) -> pd.DataFrame:
    rows = boxed(value.attributes.get("row.names"))
    compact = rows.kind == r.INTEGER and len(rows.data) == 2 and rows.items[0] is None
    count = (rows.items[1] or 0) if compact else len(rows.data)
    if any(len(boxed(column).data) != abs(count) for column in value.data):
        raise InputError(f"a column does not have the {abs(count)} rows that row.names has")
    if count <= 0:
        index: Any = pd.RangeIndex(-count)
    else:
        index = (
            pd.RangeIndex(1, count + 1) if compact else f.labels_from_r(rows, "row.names", count)
        )
    frame = pd.DataFrame(dict(enumerate(_column(boxed(c)) for c in value.data)), index=index)
    names = f.labels_from_r(value.attributes.get("names"), "names", len(value.data))
    return frame if names is None else frame.set_axis(names, axis="columns")


def vector_to_r(values: Any) -> RValue:
    """A one-dimensional array, Series or Index, without its names."""
    dtype = values.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        codes = pd.Categorical(values).codes.astype(np.int32)
        classes = ["ordered", "factor"] if dtype.ordered else ["factor"]
        attributes: dict[str, Any] = {
            "levels": f.strings(dtype.categories),
            "class": f.strings(classes),
        }
        return RValue(r.INTEGER, np.where(codes < 0, r.NA_INTEGER, codes + 1), attributes)
    if dtype.kind == "M":
        return _times_to_r(pd.DatetimeIndex(values))
    if dtype.kind == "c":
        return RValue(r.COMPLEX, np.asarray(values, np.complex128))
    if isinstance(dtype, np.dtype) and dtype.kind == "f":
        return f.doubles(values)
    missing = np.asarray(pd.isna(values))
    present = np.asarray(values[~missing])
    content = infer_dtype(present)
    if content in ("string", "bytes") or (content == "empty" and isinstance(dtype, pd.StringDtype)):
        return boxed(f.strings(np.asarray(values, object)))
    if content not in ("boolean", "integer", "floating", "mixed-integer-float", "empty"):
        if not all(isinstance(item, str | bytes) for item in present):
            raise InputTypeError(f"R has no vector for values of the kind {content!r}")
        return boxed(f.strings(np.asarray(values, object)))
    if (
        content == "integer"
        and max(int(present.max(initial=0)), -int(present.min(initial=0))) > 2**53
    ):
        raise InputError("R cannot hold integers above 2**53 exactly; convert them to text")
    numbers = np.full(len(missing), np.nan)
    numbers[~missing] = present
    if content in ("boolean", "empty", "integer") and not (np.abs(numbers) >= -r.NA_INTEGER).any():
        whole = np.where(missing, r.NA_INTEGER, numbers).astype(np.int32)
        return RValue(r.INTEGER if content == "integer" else r.LOGICAL, whole)
    return f.doubles(numbers)


def _times_to_r(times: pd.DatetimeIndex) -> RValue:
    seconds = np.asarray((times - pd.Timestamp(0, tz=times.tz).as_unit("s")).total_seconds())
    if times.dtype == _DATES and not (seconds % _SECONDS_PER_DAY > 0).any():
        return RValue(r.DOUBLE, f.doubles(seconds / _SECONDS_PER_DAY).data, {"class": "Date"})
    attributes = {"class": f.strings(["POSIXct", "POSIXt"]), "tzone": "UTC"}
    return RValue(r.DOUBLE, f.doubles(seconds).data, attributes)


def array_to_r(array: Any) -> RValue:
    if isinstance(array, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(array), None, array.data)  # type: ignore[call-overload]
    vector = vector_to_r(np.asarray(array).ravel("F"))
    if array.ndim > 1:
        vector.attributes["dim"] = RValue(r.INTEGER, array.shape)
    return vector


def names_to_r(index: pd.Index) -> RValue | None:
    return f.strings(as_labels(index, len(index)))


def frame_to_r(frame: pd.DataFrame) -> RValue:
    if frame.attrs.get(_R_CLASS) == "matrix" and frame.dtypes.nunique() == 1:
        matrix = array_to_r(frame.to_numpy())
        matrix.attributes["dimnames"] = RValue(r.LIST, list(map(names_to_r, frame.axes)))
        return matrix
    columns = []
    for name, column in frame.items():
        try:
            columns.append(vector_to_r(column))
        except (InputError, InputTypeError) as error:
            raise type(error)(f"column {name!r}: {error}") from None
    names = {"names": f.strings(frame.columns), "row.names": _row_names(frame.index)}
    return RValue(r.LIST, columns, {**names, "class": "data.frame"})


def _row_names(index: pd.Index) -> RValue:
    if as_labels(index, len(index)) is None:
        return RValue(r.INTEGER, (r.NA_INTEGER, -len(index)) if len(index) else ())
    texts = boxed(f.strings(index))
    if None in texts.data or len(set(texts.data)) < len(index):
        raise InputError(
            "R's data frames allow no repeated or missing row names; call reset_index first"
        )
    numbers = vector_to_r(index) if index.dtype.kind in "iu" else texts
    return numbers if numbers.kind == r.INTEGER else texts
