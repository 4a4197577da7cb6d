"""The data that a command clusters: a file or a built-in name, as observations or distances."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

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
    """What `load` gives, or a built-in data set if no file has that name.

    A table from R or NumPy is treated as the reader treats one in a text file.
    """
    selection = {option: table_options.get(option) for option in ("labels", "columns", "drop")}
    if source.lower() in _BUILT_IN and not Path(source).is_file():
        if any(selection.values()):
            path = Path(rd.datasets.__file__).with_name(f"{source.lower()}.csv")
            return load(path, **table_options)
        content = getattr(rd.datasets, source.lower())()
    else:
        content = load(source, name, **table_options)
    if any(selection.values()) and not is_table(source):
        if not isinstance(content, pd.DataFrame):
            raise InputError(f"--labels, --columns and --drop do not apply to {describe(content)}")
        content = _selected(content, **selection)
    distances = table_options.get("distances")
    if distances and isinstance(content, pd.DataFrame | pd.Series):
        return rd.as_dist(content)
    undecided = distances is None and isinstance(content, pd.DataFrame)
    return _distances_if_evident(content) if undecided else content


def as_observations(source: str, content: Any, table_options: dict[str, Any]) -> pd.DataFrame:
    """What `load_named` gave, as a table whose columns all measure its rows."""
    if not isinstance(content, pd.DataFrame | pd.Series):
        raise InputError(f"{source} holds {describe(content)}, not observations")
    table = pd.DataFrame(content)
    if is_table(source):
        return table
    from rbridge_dendro.files.labels import refuse_identifiers

    for name, kind in table.dtypes.items():
        if not is_numeric_dtype(kind):
            raise InputError(
                f"column {name!r} is not numeric; leave it out with --drop, or use it with --labels"
            )
    chosen = table_options.get("columns") or table_options.get("labels") is False
    if table.shape[1] > 1 and not chosen:
        names = [name if isinstance(name, str) else "" for name in table.columns]
        refuse_identifiers(
            as_floats(table, source), names, not isinstance(table.index, pd.RangeIndex)
        )
    return table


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
    if isinstance(content, Dist) and observations:
        content = content.to_frame()
    if isinstance(content, Dist):
        if scale or metric:
            raise InputError(
                f"{source} holds distances, to which --scale and --metric do not apply; "
                "give --observations if its rows are observations"
            )
        return Data(content, similarity=similarities)
    table = as_observations(source, content, load_options)
    return Data(_scaled(table) if scale else table, metric or "euclidean", 2 if p is None else p)


def _distances_if_evident(table: pd.DataFrame) -> pd.DataFrame | Dist:
    if not 2 <= len(table) == table.shape[1] or not all(map(is_numeric_dtype, table.dtypes)):
        return table
    from rbridge_dendro.files.content import holds_distances
    from rbridge_dendro.files.matrix import form_of

    alike = table.index.is_unique and set(table.columns) == set(table.index)
    square = table.reindex(columns=table.index) if alike else table
    named = alike and not isinstance(table.index, pd.RangeIndex)
    values = as_floats(square, "the table")
    if not holds_distances(values, form_of(values), named, len(table)):
        return table
    say("The table is a symmetric square or a triangle, so it holds distances")
    return rd.as_dist(square)


def _scaled(table: pd.DataFrame) -> pd.DataFrame:
    scaled = rd.scale(table)
    for column in scaled.columns[np.isnan(scaled.to_numpy()).all(axis=0)]:
        say(f"warning: column {column!r} does not vary, so once scaled it is missing, as in R")
    return scaled
