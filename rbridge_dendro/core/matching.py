"""Pairing the objects of two results: by label where both have labels, or else by position."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rbridge_dendro.core.arrays import Ints
from rbridge_dendro.errors import InputError

MOST_LISTED = 4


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


def listed(names: Any, count: int | None = None) -> str:
    """The first few of `count` names. `repr` keeps control characters away from the terminal."""
    shown = ", ".join(map(repr, names[:MOST_LISTED]))
    more = (len(names) if count is None else count) - MOST_LISTED
    return f"{shown} and {more} more" if more > 0 else shown
