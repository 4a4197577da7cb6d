"""Pairing the objects of two results: by label where both have labels, or else by position."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rbridge_dendro.core.arrays import Ints
from rbridge_dendro.errors import InputError

MOST_LISTED = 4

Name = str | int


class Objects(NamedTuple):
    """The objects of one argument."""

    argument: str
    size: int
    labels: pd.Index | None


def match_objects(first: Objects, second: Objects) -> Ints:
    """For each object of `second`, its row in `first`."""
    if first.labels is None or second.labels is None:
        if first.size != second.size:
            raise InputError(
                f"{first.argument} has {first.size} objects and {second.argument} has "
                f"{second.size}; they must be of the same objects"
            )
        return np.arange(first.size)
    if first.labels.equals(second.labels):
        return np.arange(first.size)
    # R's labels are always text, so 7 matches "7".
    ours, theirs = _as_text(first.labels), _as_text(second.labels)
    if ours.equals(theirs):
        return np.arange(first.size)
    for side, text in ((first, ours), (second, theirs)):
        if not text.is_unique:
            raise InputError(
                f"{side.argument} has duplicate labels ({listed(text[text.duplicated()].unique())})"
                ", so matching by label is ambiguous; make them unique, "
                "or remove the labels to match by position"
            )
    rows = ours.get_indexer(theirs).astype(np.int64)
    if first.size != second.size or (rows < 0).any():
        extras = ((first, ours[~ours.isin(theirs)]), (second, theirs[rows < 0]))
        only = [f"only {side.argument} has {listed(own)}" for side, own in extras if len(own)]
        raise InputError(
            f"{first.argument} and {second.argument} are not of the same objects: "
            + ", and ".join(only)
        )
    return rows


def _as_text(labels: pd.Index) -> pd.Index:
    return pd.Index(list(map(str, labels.tolist())), dtype=object)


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


def listed(names: Any, count: int | None = None) -> str:
    """The first few of `count` names. `repr` keeps control characters away from the terminal."""
    shown = ", ".join(map(repr, names[:MOST_LISTED]))
    more = (len(names) if count is None else count) - MOST_LISTED
    return f"{shown} and {more} more" if more > 0 else shown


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
