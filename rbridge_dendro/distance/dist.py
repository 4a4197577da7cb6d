"""R's `dist`."""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rbridge_dendro.core.arguments import as_number, match_name
from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.core.condensed import empty_condensed, row_bases, row_blocks
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.numeric import as_table
from rbridge_dendro.distance.metrics import BLOCK, METRICS, fill_rows, measure_for
from rbridge_dendro.errors import InputError, InputTypeError
from rbridge_dendro.runtime.jit import Variant
from rbridge_dendro.runtime.threads import run_tasks

_ROWS_PER_TILE = 32


class Observations(NamedTuple):
    """A checked table, and the metric to measure it by."""

    rows: Floats
    labels: pd.Index | None
    metric: str
    p: float | None

    @property
    def measure(self) -> tuple[Variant, Variant, float]:
        return measure_for(self.metric, self.p, self.rows)


def dist(x: Any, method: str = "euclidean", p: float = 2) -> Dist:
    """The distances between the rows of `x`, with R's bits.

    `method` is euclidean, maximum, manhattan, canberra, binary or minkowski (with the power `p`).
    A column that is missing in either row is left out, and the sum scaled up to make up for it.
    A pair with no usable column gets NaN.
    """
    data = observations(x, method, p, "method")
    return Dist(condensed_distances(data), len(data.rows), data.labels, data.metric, data.p)


def observations(x: Any, metric: str, p: float, metric_argument: str) -> Observations:
    if isinstance(x, Dist):
        raise InputTypeError("x already holds distances; pass it to hclust as it is")
    # R accepts this old spelling too.
    misspelt = isinstance(metric, str) and metric in ("euclidi", "euclidia", "euclidian")
    metric = match_name("euclidean" if misspelt else metric, METRICS, metric_argument)
    power = as_number(p, "p") if metric == "minkowski" else None
    if power is not None and not 0 < power < math.inf:
        raise InputError(f"p must be positive and finite, not {p}")
    rows, labels = as_table(x, "x")
    if rows.size == 0:
        raise InputError(f"x must have rows and columns, but has shape {rows.shape}")
    return Observations(rows, labels, metric, power)


def condensed_distances(data: Observations) -> Floats:
    """A new, writable vector of all distances."""
    n, width = data.rows.shape
    values, bases = empty_condensed(n), row_bases(n)
    columns = _transposed(data.rows)
    measure = data.measure

    def fill(block: tuple[int, int]) -> None:
        fill_rows(
            *measure, data.rows, columns, *block, bases, values, np.empty((_ROWS_PER_TILE, BLOCK))
        )

    cost = 1 + width * (4 if data.p else 0.05)
    run_tasks(fill, row_blocks(n, cost), "dist")
    return values


def _transposed(rows: Floats) -> Floats:
    columns = np.empty(rows.shape[::-1])
    step = max(8, 2**18 // len(rows))

    def copy(left: int) -> None:
        columns[left : left + step] = rows[:, left : left + step].T

    run_tasks(copy, range(0, len(columns), step), "dist: reading")
    return columns
