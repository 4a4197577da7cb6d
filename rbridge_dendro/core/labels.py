"""Labels of objects: a pandas Index, or None where the objects have no names."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from rbridge_dendro.errors import InputError, InputTypeError


def as_labels(labels: Iterable[Any] | None, size: int) -> pd.Index | None:
    """Check that there is a label for each object. pandas' default index counts as no labels."""
    if labels is None:
        return None
    if isinstance(labels, str | bytes | set | frozenset) or not isinstance(labels, Iterable):
        raise InputTypeError(f"labels must be a sequence, not {type(labels).__name__}")
    index = labels if isinstance(labels, pd.Index) else pd.Index(list(labels), tupleize_cols=False)
    if len(index) != size:
        raise InputError(f"labels has {len(index)} entries for {size} objects")
    if isinstance(index, pd.RangeIndex) and index.equals(pd.RangeIndex(size)):
        return None
    return index.copy()


def index_of(labels: pd.Index | None, size: int) -> pd.Index:
    """The index for a Series or DataFrame with a row per object."""
    return pd.RangeIndex(size) if labels is None else labels.copy()


def in_another_order(first: pd.Index, second: pd.Index) -> bool:
    """Whether both list the same labels, as text, but not in the same order."""
    if first.equals(second):
        return False
    ours, theirs = (list(map(str, labels.tolist())) for labels in (first, second))
    return ours != theirs and sorted(ours) == sorted(theirs)


def name_of(labels: pd.Index | None, position: int) -> str:
    """How a message refers to one object: its label, or else its 0-based position."""
    label = position if labels is None else labels[position]
    return repr(str(label)) if isinstance(label, str) else str(label)
