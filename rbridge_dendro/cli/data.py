"""The data that a command clusters: a file or a built-in name, as observations or distances."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import rbridge_dendro as rd
from rbridge_dendro.cli.output import say
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.numeric import as_floats
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.errors import InputError
from rbridge_dendro.files.objects import describe, is_table, load

_BUILT_IN = ("usarrests", "eurodist")


@dataclass(frozen=True)
class Data:
    """Observations with their metric, or else proximities."""

    content: pd.DataFrame | Dist
    metric: str = "euclidean"
    p: float = 2
    similarity: bool = False

    @cached_property
    def dist(self) -> Dist:
        if isinstance(self.content, Dist):
            return self.content
        return rd.dist(self.content, self.metric, self.p)


def load_named(source: str, name: str | None = None, **table_options: Any) -> Any:
    """What `load` gives, or a built-in data set if no file has that name."""
    selection = {option: table_options.get(option) for option in ("labels", "columns", "drop")}
    if source.lower() in _BUILT_IN and not Path(source).is_file():
        if any(selection.values()):
            path = Path(rd.datasets.__file__).with_name(f"{source.lower()}.csv")
            return load(path, **table_options)
        return getattr(rd.datasets, source.lower())()
    content = load(source, name, **table_options)
    if is_table(source) or not any(selection.values()):
        return content
    if not isinstance(content, pd.DataFrame):
        raise InputError(f"--labels, --columns and --drop do not apply to {describe(content)}")
    return _selected(content, **selection)


def _selected(table: pd.DataFrame, labels: Any, columns: Any, drop: Any) -> pd.DataFrame:
    """What the reader's options do to a text file, for a table from R or NumPy."""
    from rbridge_dendro.files.layout import find_column

    names = {i: name if isinstance(name, str) else "" for i, name in enumerate(table.columns)}
    wanted = [find_column(column, names, "columns") for column in columns or ()]
    dropped = {find_column(column, names, "drop") for column in drop or ()}
    if labels:
        dropped.add(position := find_column(labels, names, "labels"))
        table = table.set_axis(pd.Index(table.iloc[:, position].tolist()))
    return table.iloc[:, [column for column in wanted or names if column not in dropped]]


def load_data(
    source: str,
    *,
    scale: bool = False,
    metric: str | None = None,
    p: float | None = None,
    distances: bool = False,
    similarities: bool = False,
    observations: bool = False,
    **load_options: Any,
) -> Data:
    """Read DATA as the options of `data_options` say."""
    if distances + similarities + observations > 1:
        raise InputError("give only one of --distances, --similarities and --observations")
    if p is not None and not (metric and "minkowski".startswith(metric)):
        raise InputError("-p applies only to --metric minkowski")
    proximities = True if distances or similarities else False if observations else None
    content = load_named(source, distances=proximities, **load_options)
    if isinstance(content, Tree):
        raise InputError(f"{source} holds {describe(content)}, not observations or distances")
    if not is_table(source):
        say(f"{source}: read {describe(content)}")
    content = _as_declared(content, proximities)
    if isinstance(content, Dist):
        if scale or metric:
            raise InputError(
                f"{source} holds distances, to which --scale and --metric do not apply; "
                "give --observations if its rows are observations"
            )
        return Data(content, similarity=similarities)
    table = _scaled(content) if scale else content
    return Data(table, metric or "euclidean", 2 if p is None else p)


def _as_declared(content: Any, proximities: bool | None) -> pd.DataFrame | Dist:
    if isinstance(content, Dist):
        return content.to_frame() if proximities is False else content
    if proximities:
        return rd.as_dist(content)
    table = pd.DataFrame(content)
    if proximities is None and table.shape[0] == table.shape[1]:
        from rbridge_dendro.files.content import is_distance_square

        named_alike = table.index.is_unique and set(table.columns) == set(table.index)
        square = table.reindex(columns=table.index) if named_alike else table
        if is_distance_square(as_floats(square, "the table")):
            say("The table is square and symmetric with a zero diagonal, so it holds distances")
            return rd.as_dist(square)
    return table


def _scaled(table: pd.DataFrame) -> pd.DataFrame:
    scaled = rd.scale(table)
    for column in scaled.columns[np.isnan(scaled.to_numpy()).all(axis=0)]:
        say(f"warning: column {column!r} does not vary, so once scaled it is missing, as in R")
    return scaled
