"""Trees and distances with their labels, in a NumPy archive that needs no pickle."""

import dataclasses
import json
import os
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.bridge.scipy import from_scipy, to_scipy
from rbridge_dendro.core.as_tree import as_tree
from rbridge_dendro.core.banner import Agnes, Diana
from rbridge_dendro.core.dendrogram import Dendrogram
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.core.multidendrogram import Multidendrogram
from rbridge_dendro.errors import InputError, RBridgeError
from rbridge_dendro.runtime.atomic import atomic_path

VERSION = 1
_KINDS: dict[str, type[Any]] = {
    "dist": Dist,
    "hclust": Hclust,
    "agnes": Agnes,
    "diana": Diana,
    "dendrogram": Dendrogram,
    "multidendrogram": Multidendrogram,
}


def write_npz(obj: Any, path: str | os.PathLike[str]) -> None:
    """Save any tree, or a `Dist`. `np.load(path)` gives an array for each of its fields.

    An `Hclust` that scipy can hold also gets `linkage`, scipy's matrix.
    """
    obj = obj if isinstance(obj, Dist) else as_tree(obj, "obj")
    kind = next(name for name, kind in _KINDS.items() if type(obj) is kind)
    arrays: dict[str, Any] = {"version": VERSION, "kind": kind}
    for field in dataclasses.fields(obj):
        value = getattr(obj, field.name)
        if isinstance(obj, Dendrogram) and field.name == "columns":
            arrays["attributes"] = _attributes_as_json(obj)
        elif field.compare and value is not None:
            arrays[field.name] = _label_array(value) if isinstance(value, pd.Index) else value
    if obj.labels is not None and arrays["labels"].dtype.kind == "U" and obj.labels.hasnans:
        arrays["missing_labels"] = obj.labels.isna()
    if isinstance(obj, Hclust) and obj.node_heights.min() >= 0 and not obj.similarity:
        arrays["linkage"] = to_scipy(obj)
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        np.savez(file, **arrays)


def read_npz(path: str | os.PathLike[str]) -> Any:
    """Load what `write_npz` saved, or an archive of one scipy array and optionally `labels`."""
    with numpy_errors(path), open(path, "rb") as file:  # noqa: PTH123
        if not zipfile.is_zipfile(file):
            raise InputError("it is not a NumPy archive")
        file.seek(0)
        with np.load(file, allow_pickle=False) as archive:
            arrays = dict(archive)
        return _from_fields(arrays) if "version" in arrays else _from_scipy_array(arrays)


@contextmanager
def numpy_errors(path: str | os.PathLike[str]) -> Iterator[None]:
    """Turn the failures of reading one of NumPy's files into an error that names it."""
    try:
        yield
    except Exception as error:  # A damaged file can fail in the zip, the header or any field.
        cause = str(getattr(error, "strerror", None) or error)
        if "pickle" in cause and not isinstance(error, RBridgeError):
            cause = "it holds Python objects, and nothing is unpickled; save numbers and text only"
        raise InputError(f"cannot read {os.fspath(path)}: {cause}") from error


def _label_array(labels: pd.Index) -> Any:
    numeric = isinstance(labels.dtype, np.dtype) and labels.dtype.kind in "biufM"
    return labels.to_numpy() if numeric else np.array([str(label) for label in labels], np.str_)


def _attributes_as_json(dend: Dendrogram) -> str:
    try:
        return json.dumps({name: dend.attribute(name) for name in dend.columns})
    except TypeError:
        raise InputError("the dendrogram has attributes that only R can hold; use .rds") from None


def _from_fields(arrays: Mapping[str, Any]) -> Any:
    fields = {name: array if array.ndim else array.item() for name, array in arrays.items()}
    version, kind = fields.pop("version"), fields.pop("kind", None)
    if version != VERSION:
        raise InputError(f"its layout has the version {version}; upgrade rbridge_dendro")
    if kind not in _KINDS:
        raise InputError(f"it holds an unknown kind of object, {kind!r}")
    fields.pop("linkage", None)
    if "labels" in fields and fields["labels"].dtype.kind == "U":
        missing = fields.pop("missing_labels", False)
        fields["labels"] = np.ma.masked_array(fields["labels"], missing).tolist()
    attributes = dict(json.loads(fields.pop("attributes", "{}")))
    obj = _KINDS[kind](**fields)
    for name, values in attributes.items():
        held = {node: value for node, value in enumerate(values) if value is not None}
        obj = obj.with_attribute(name, held)
    return obj


def _from_scipy_array(arrays: dict[str, Any]) -> Any:
    labels = arrays.pop("labels", None)
    if len(arrays) != 1:
        raise InputError(
            "it should hold one linkage matrix or condensed vector, and optionally labels, "
            f"but holds {', '.join(arrays) or 'nothing'}"
        )
    return from_scipy(arrays.popitem()[1], None if labels is None else labels.tolist())
