"""Loading and saving a tree, distances or a cluster assignment, in the format of the file's name.

Each format's code is imported when it is needed, which keeps the commands quick to start.
"""

import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import rbridge_dendro as rd
from rbridge_dendro.core.as_tree import looks_like_linkage
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.labels import as_labels, index_of
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.errors import InputError
from rbridge_dendro.files.text import csv_chunks, square_chunks
from rbridge_dendro.runtime.atomic import atomic_path

_NEWICK = (".nwk", ".newick", ".tre", ".tree")
_FORMATS = {
    ".rds": "rds",
    ".rdata": "rdata",
    ".rda": "rdata",
    ".npy": "npy",
    ".npz": "npz",
    **dict.fromkeys(_NEWICK, "newick"),
    ".csv": "csv",
}

_log = logging.getLogger(__name__)


def format_of(path: str | os.PathLike[str]) -> str | None:
    return _FORMATS.get(Path(path).suffix.lower())


def output_format(path: str | os.PathLike[str]) -> str:
    """The format that `save` would write. Ask before long work starts."""
    if (found := format_of(path)) is None:
        raise InputError(
            f"cannot tell the format of {os.fspath(path)} from its name; "
            "end it in .rds, .RData, .npy, .npz, .nwk or .csv"
        )
    return found


def is_table(path: str | os.PathLike[str]) -> bool:
    """Any file is taken for a table unless its name says otherwise."""
    return format_of(path) in ("csv", None)


def load(path: str | os.PathLike[str], name: str | None = None, **table_options: Any) -> Any:
    """A tree, a `Dist`, a Series of cluster numbers, or a DataFrame of observations.

    `name` chooses among the objects of an .RData file, or of a named list in an .rds file.
    `table_options` are those of `read_table`.
    """
    if is_table(path):
        from rbridge_dendro.files.content import read_content

        return read_content(path, **table_options)
    match format_of(path):
        case "rds":
            content = rd.read_rds(path)
            listed = isinstance(content, dict)
            return _usable(_choose(content, name, path) if listed else content, path)
        case "rdata":
            return _usable(_choose(rd.read_rdata(path), name, path), path)
        case "npz":
            return rd.read_npz(path)
        case "npy":
            return _read_npy(path, table_options.get("distances") is False)
    from rbridge_dendro.files.source import as_utf8, read_bytes

    data = read_bytes(path)
    try:
        return rd.from_newick(as_utf8(data, table_options.get("encoding")).decode())
    except InputError as error:
        raise InputError(f"{os.fspath(path)}: {error}") from None


def save(obj: Any, path: str | os.PathLike[str], name: str | None = None) -> None:
    """Write what `load` returns, all or nothing. `name` is its name in an .RData file."""
    kind = output_format(path)
    if kind == "rds":
        rd.write_rds(obj, path)
    elif kind == "rdata":
        default = "tree" if isinstance(obj, Tree) else "d" if isinstance(obj, Dist) else "x"
        rd.write_rdata({name or default: obj}, path)
    elif kind == "csv":
        write_text(_as_csv(obj), path)
    elif not isinstance(obj, Tree if kind == "newick" else Tree | Dist):
        raise InputError(f"{os.fspath(path)} cannot hold {describe(obj)}; use .csv or .rds")
    elif kind == "newick":
        write_text([rd.to_newick(obj, digits=17), "\n"], path)
    elif kind == "npz":
        rd.write_npz(obj, path)
    else:
        array = rd.to_scipy(obj)
        with atomic_path(path) as scratch, scratch.open("wb") as file:
            np.save(file, array)
        if obj.labels is not None:
            _log.info("%s cannot hold the labels; .npz can", os.fspath(path))


def write_text(pieces: Iterable[str], path: str | os.PathLike[str]) -> None:
    with atomic_path(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.writelines(pieces)


def describe(obj: Any) -> str:
    """What a message calls a loaded object."""
    if isinstance(obj, Tree):
        return f"a tree of {obj.n_leaves} objects"
    if isinstance(obj, Dist):
        return f"distances among {obj.size} objects"
    if isinstance(obj, pd.Series):
        return f"a value for each of {len(obj)} objects"
    return "a table of {} rows and {} columns".format(*obj.shape)


def _choose(objects: dict[str, Any], name: str | None, path: str | os.PathLike[str]) -> Any:
    if name in objects or (name is None and len(objects) == 1):
        return objects[name or next(iter(objects))]
    holds = f"{os.fspath(path)} holds {', '.join(objects) or 'nothing'}"
    raise InputError(f"{holds}; choose one with --name" if objects else holds)


def _usable(obj: Any, path: str | os.PathLike[str]) -> Any:
    if isinstance(obj, Tree | Dist | pd.Series | pd.DataFrame):
        return obj
    if isinstance(obj, np.ndarray) and obj.ndim in (1, 2):
        return pd.Series(obj) if obj.ndim == 1 else pd.DataFrame(obj)
    raise InputError(f"{os.fspath(path)} holds no tree, distances, clusters or table")


def _read_npy(path: str | os.PathLike[str], observations: bool) -> Any:
    """A matrix is scipy's tree if it looks like one. A vector of integers holds clusters."""
    from rbridge_dendro.files.npz import numpy_errors

    with numpy_errors(path), Path(path).open("rb") as file:
        array = np.lib.format.read_array(file, allow_pickle=False)
        if array.ndim == 1 and array.dtype.kind in "iu":
            return pd.Series(array, name="cluster")
        if not observations and (array.ndim == 1 or looks_like_linkage(array)):
            return rd.from_scipy(array)
    return _usable(array, path)


def _as_csv(obj: Any) -> Iterable[str]:
    if isinstance(obj, Dist):
        return square_chunks(obj, _shown_labels(index_of(obj.labels, obj.size)))
    if isinstance(obj, Tree):
        from rbridge_dendro.files.node_table import node_table

        return csv_chunks(node_table(obj))
    if isinstance(obj, pd.Series):
        return csv_chunks(with_labels(obj.to_frame(obj.name or "cluster")))
    return csv_chunks(with_labels(obj, ""))


def with_labels(frame: pd.DataFrame, title: str = "label") -> pd.DataFrame:
    """The index as the first column. Objects without labels are numbered from 1, as in R."""
    labels = pd.DataFrame({title: _shown_labels(frame.index)})
    return pd.concat([labels, frame.reset_index(drop=True)], axis=1)


def _shown_labels(index: pd.Index) -> pd.Index:
    return pd.RangeIndex(1, len(index) + 1) if as_labels(index, len(index)) is None else index
