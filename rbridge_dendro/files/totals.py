"""Refusing the totals that spreadsheets and reports put beside a table."""

import re
from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.errors import InputError
from rbridge_dendro.files.grid import Grid
from rbridge_dendro.files.source import option

_TOTAL = re.compile(r"(?i)\b(grand |sub)?(tota+l[se]?|sum(me|a)?|somme|gesamt\w*)\b")
_SUMMARY = re.compile(r"(?i)(all|overall|mean|average|avg|mittelwert|moyenne)\W*")
_MOST_SUMMARY_ROWS = 4
_ROUNDING = 5e-3
_FEWEST_TERMS = 3


def refuse_total_row(grid: Grid, body: Ints, table: pd.DataFrame) -> None:
    """Look at the first row and the last few, where totals and means stand."""
    values, count = table.to_numpy(), len(table)
    last_rows = range(max(2, count - _MOST_SUMMARY_ROWS), count)
    for row in [*last_rows, 0] if count > 2 else []:
        others = values[:row] if row else values[1:]
        if _summarises(str(table.index[row]), values[row], others):
            line, where = grid.record(body[row]).line, "above" if row else "below"
            raise InputError(f"line {line} is the total or mean of the rows {where} it; delete it")


def refuse_total_column(table: pd.DataFrame) -> None:
    values = table.to_numpy()
    for column, name in enumerate(table.columns):
        named = len(table.columns) > 2 and (_TOTAL.fullmatch(name) or _SUMMARY.fullmatch(name))
        if named and _matches(values[:, column], np.delete(values, column, axis=1).T).all():
            raise InputError(
                f"column {name!r} is the total or mean of the others; leave it out with "
                f"{option('drop')}, or keep it with {option('columns')}"
            )


def _summarises(label: str, row: Floats, others: Floats) -> bool:
    if _TOTAL.fullmatch(label):
        return bool((_matches(row, others) & (row != 0)).any())
    if _TOTAL.search(label) or _SUMMARY.fullmatch(label):
        return bool(_matches(row, others).mean() > 0.5)
    # Under any other label, or none, only what chance would not bring about.
    if len(row) < 2 or not (np.abs(others[:100]) < np.abs(row)).all():
        return False
    with np.errstate(all="ignore"):
        exact = np.isclose(others.sum(axis=0), row, rtol=1e-9, atol=0).all()
    return bool(exact and np.count_nonzero(others, axis=0).min() >= _FEWEST_TERMS)


def _matches(row: Floats, others: Floats) -> Any:
    """Where `row` is the sum or the mean of `others`, as a report would round it."""
    with np.errstate(all="ignore"):
        sums = np.nansum(others, axis=0)
        means = sums / np.count_nonzero(~np.isnan(others), axis=0)
        return np.isclose([sums, means], row, rtol=_ROUNDING, atol=0).any(axis=0)
