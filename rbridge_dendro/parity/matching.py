"""Speaking of matched objects in a report, and their order."""

from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.core.arrays import Ints
from rbridge_dendro.core.matching import Objects, listed

Name = str | int


def is_in_order(rows: Ints) -> bool:
    return bool((rows[1:] > rows[:-1]).all())


def inverse(rows: Ints) -> Ints:
    undone = np.empty_like(rows)
    undone[rows] = np.arange(len(rows))
    return undone


def names_of(labels: pd.Index | None, rows: Any) -> tuple[Name, ...]:
    """How a report refers to objects: by their labels as text, or else by 0-based position."""
    rows = np.asarray(rows)
    return tuple(rows.tolist() if labels is None else map(str, labels[rows].tolist()))


def braced(names: Any, count: int | None = None) -> str:
    """One object as it is, and a cluster in braces."""
    return listed(names) if len(names) == 1 else f"{{{listed(names, count)}}}"


def matching_notes(a: Objects, b: Objects, rows: Ints) -> tuple[str, ...]:
    if (a.labels is None) != (b.labels is None):
        bare = a if a.labels is None else b
        return (f"Objects were matched by position, since {bare.argument} has no labels.",)
    if not is_in_order(rows):
        return ("Objects were matched by label; a and b list them in different orders.",)
    return ()
