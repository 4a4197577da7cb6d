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
    if source.lower() not in _BUILT_IN or Path(source).is_file():
        return _refusing_columns(load(source, name, **table_options), source, table_options)
    if any(table_options.get(option) for option in ("columns", "drop", "labels")):
        return load(Path(rd.datasets.__file__).with_name(f"{source.lower()}.csv"), **table_options)
    return getattr(rd.datasets, source.lower())()


def _refusing_columns(content: Any, source: str, options: dict[str, Any]) -> Any:
    if not is_table(source) and any(options.get(name) for name in ("columns", "drop", "labels")):
        raise InputError("--labels, --columns and --drop apply only to text and .xlsx files")
    return content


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
        square = table[table.index] if named_alike else table
        if is_distance_square(as_floats(square, "the table")):
            say("The table is square and symmetric with a zero diagonal, so it holds distances")
            return rd.as_dist(square)
    return table


def _scaled(table: pd.DataFrame) -> pd.DataFrame:
    scaled = rd.scale(table)
    for column in scaled.columns[np.isnan(scaled.to_numpy()).all(axis=0)]:
        say(f"warning: column {column!r} does not vary, so once scaled it is missing, as in R")
    return scaled
