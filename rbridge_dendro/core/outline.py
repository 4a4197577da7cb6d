"""The outline that R's `str` prints for a dendrogram."""

from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.core.arguments import as_whole_number
from rbridge_dendro.core.r_text import format_number
from rbridge_dendro.core.r_value import plain
from rbridge_dendro.core.walk import Walk
from rbridge_dendro.errors import InputError

# Deeper levels are numbered, not indented further, or a chain's outline would grow as its square.
_MOST_INDENTS = 100


def outline(walk: Walk, max_level: int | None, digits: int) -> str:
    deepest = np.inf if max_level is None else as_whole_number(max_level, "max_level")
    digits = as_whole_number(digits, "digits")
    if deepest < 0 or not 1 <= digits <= 22:
        raise InputError("max_level must not be negative, and digits must be from 1 to 22")
    parents, ends, heights = walk.parents.tolist(), walk.ends.tolist(), walk.heights.tolist()
    arity = np.bincount(walk.parents[1:], minlength=len(parents)).tolist()
    members, labels = walk.members.tolist(), walk.r_labels
    below = {-1: (0, "")}  # The level and indent of each inner node's children.
    lines, row = [], 0
    while row < len(parents):
        level, indent = below[parents[row]]
        last = ends[row] == ends[parents[row]]
        stem = "" if row == 0 else "`" if last else "|"
        start = f"{indent}{f'<{level}>' if level > _MOST_INDENTS else ''}{stem}--"
        height = format_number(heights[row], digits)
        if arity[row]:
            size = f"{arity[row]} branches and {members[row]} members"
            more = " .." if level >= deepest else ""
            lines.append(f"{start}[dendrogram w/ {size} at h = {height}]{more}")
            deeper = (
                "" if level >= _MOST_INDENTS else "|  " if stem == "|" else " " * len(stem) + "  "
            )
            below[row] = level + 1, indent + deeper
        else:
            label = labels[walk.leaves_before[row]]
            lines.append(f"{start}leaf {_quoted(label)} {_remarks(walk, row, height, digits)}")
        row = ends[row] if level >= deepest else row + 1
    return "\n".join(lines)


def _quoted(label: Any) -> str:
    return (
        f'"{label}"' if isinstance(label, str) else "NA" if pd.isna(label) is True else str(label)
    )


def _remarks(walk: Walk, row: int, height: str, digits: int) -> str:
    further = {name: plain(column[row]) for name, column in walk.columns.items()}
    named = {"midpoint": walk.midpoints[row] or None, **further}
    text = ", ".join(
        f"{name} = {format_number(value, digits) if isinstance(value, float) else value}"
        for name, value in named.items()
        if value is not None
    )
    if walk.heights[row]:
        return f"(h= {height} {text} )"
    return f"( {text} )" if text else ""
