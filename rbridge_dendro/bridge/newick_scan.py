"""Splitting Newick text into nodes, labels and lengths, in one pass over its bytes."""

from typing import Any, NamedTuple

import numpy as np

from rbridge_dendro.core.arrays import Ints
from rbridge_dendro.errors import InputError
from rbridge_dendro.runtime.jit import helper, kernel

_OPEN, _CLOSE, _COMMA, _COLON, _SEMICOLON, _QUOTE, _COMMENT, _COMMENT_END, _SPACE = b"(),:;'[] "
_END = 0  # Ends the text, and each label and length in the output.

_PROBLEMS = (
    "it does not end with a semicolon, or a quote or comment is never closed",
    "a parenthesis is never closed",
    "more follows its semicolon; pass one tree at a time",
    "a comma or closing parenthesis stands outside all parentheses",
    "a comma is missing, or a quote is misplaced",
)
_FINE, _UNFINISHED, _UNCLOSED, _TRAILING, _OUTSIDE, _NO_COMMA = range(-1, len(_PROBLEMS))


class Scanned(NamedTuple):
    """`parents` is in preorder. The texts come in the order in which nodes end, as in `rows`."""

    parents: Ints
    rows: Ints
    labels: list[str]
    lengths: list[str]


def scan(text: str) -> Scanned:
    if "\0" in text:
        raise InputError("it holds a NUL character")
    raw = text.removeprefix("\ufeff").encode(errors="replace") + b"\0"
    letters = np.frombuffer(raw, np.uint8)
    most_nodes = 1 + np.count_nonzero((letters == _OPEN) | (letters == _COMMA))
    parents, rows = np.empty((2, most_nodes), np.int64)
    labels, lengths = np.empty((2, len(raw) + 1), np.uint8)
    counts = np.zeros(3, np.int64)
    problem, at = _scan(letters, parents, rows, labels, lengths, counts)
    if problem != _FINE:
        before = raw[max(at - 30, 0) : at].decode(errors="ignore")
        raise InputError(f"{_PROBLEMS[problem]} (after {before!r})")
    nodes, label_bytes, length_bytes = counts
    return Scanned(
        parents[:nodes],
        rows[:nodes],
        labels[: label_bytes - 1].tobytes().decode().split("\0"),
        lengths[: length_bytes - 1].tobytes().decode().split("\0"),
    )


@helper
def _past_comment(text: Any, at: int) -> int:
    while text[at] != _END and text[at] != _COMMENT_END:
        at += 1
    return at if text[at] == _END else at + 1


@helper
def _past_blanks(text: Any, at: int) -> int:
    while _END < text[at] <= _SPACE or text[at] == _COMMENT:
        at = _past_comment(text, at) if text[at] == _COMMENT else at + 1
    return at


@helper
def _copy_bare(text: Any, at: int, out: Any, size: int) -> tuple[int, int]:
    """Copy up to the next mark, less comments and trailing blanks."""
    kept = size
    while text[at] not in (_OPEN, _CLOSE, _COMMA, _COLON, _SEMICOLON, _END):
        if text[at] == _COMMENT:
            at = _past_comment(text, at)
            continue
        out[size] = text[at]
        size += 1
        if text[at] > _SPACE:
            kept = size
        at += 1
    return at, kept


@helper
def _copy_quoted(text: Any, at: int, out: Any, size: int) -> tuple[int, int]:
    at += 1
    while text[at] != _END:
        if text[at] == _QUOTE:
            at += 1
            if text[at] != _QUOTE:
                break
        out[size] = text[at]
        size += 1
        at += 1
    return _past_blanks(text, at), size


@kernel
def _scan(
    text: Any, parents: Ints, rows: Ints, labels: Any, lengths: Any, counts: Ints
) -> tuple[int, int]:
    at, node, label_bytes, length_bytes = counts[0], counts[0], counts[1], counts[2]
    parents[0], nodes, ended, may_open = -1, 1, 0, True
    while True:
        at = _past_blanks(text, at)
        if may_open and text[at] == _OPEN:
            parents[nodes] = node
            node, nodes, at = nodes, nodes + 1, at + 1
            continue
        if text[at] == _QUOTE:
            at, label_bytes = _copy_quoted(text, at, labels, label_bytes)
        else:
            at, label_bytes = _copy_bare(text, at, labels, label_bytes)
        if text[at] == _COLON:
            at, length_bytes = _copy_bare(text, at + 1, lengths, length_bytes)
        labels[label_bytes] = lengths[length_bytes] = _END
        rows[ended] = node
        label_bytes, length_bytes, ended = label_bytes + 1, length_bytes + 1, ended + 1
        mark = text[at]
        if mark == _SEMICOLON:
            counts[0], counts[1], counts[2] = nodes, label_bytes, length_bytes
            if node > 0:
                return _UNCLOSED, at
            return (_FINE if text[_past_blanks(text, at + 1)] == _END else _TRAILING), at
        if mark != _COMMA and mark != _CLOSE:
            return (_UNFINISHED if mark == _END else _NO_COMMA), at
        if node == 0:
            return _OUTSIDE, at
        node, may_open, at = parents[node], mark == _COMMA, at + 1
        if may_open:
            parents[nodes] = node
            node, nodes = nodes, nodes + 1
