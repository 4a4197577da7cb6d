"""How a text splits into cells: which separator it uses, and its rows one at a time."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from rbridge_dendro.errors import InputError
from rbridge_dendro.files.numbers import MISSING, WHOLE, kinds_of
from rbridge_dendro.files.source import option

SPACES = " "
_NAMES = {"tab": "\t", "\\t": "\t", "space": SPACES, "comma": ",", "semicolon": ";"}
_SAMPLE_LINES, _SAMPLE_FIELDS = 60, 40
_SEVERAL_NUMBERS = re.compile(r"(?!\d{1,3}(\s\d{3})+$)[-\d.,eE]*\d(\s+[-\d.,eE]*\d)+")
_WORD = rb"(?!NA\b|NaN\b)[^-+.\d\s]\S*"
_LABEL_OF_WORDS = re.compile(rb"\s*(%s(?: %s)+)(\s+(?:[-+.\d]|NA\b|NaN\b).*)" % (_WORD, _WORD))
_ESCAPED = re.compile(rb'(?<!\S)"(?:[^"\\\n]|\\"(?=[^\n]*"(?!\S))|\\)*"(?!\S)')


class Record(NamedTuple):
    """One row of the file, and the line it starts on, counted from 1."""

    line: int
    fields: list[str]


def records(data: bytes, sep: str) -> Iterator[Record]:
    """The rows, blank ones too, as pandas counts them. Slower, but it tells how long each is."""
    lines: Iterator[str] = map(bytes.decode, io.BytesIO(data))
    if sep == SPACES:
        lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=sep, skipinitialspace=True)
    line = 1
    try:
        for fields in reader:
            yield Record(line, fields)
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"line {line} has an endless cell; is a quote left open?") from None


def checked_separator(sep: str) -> str:
    sep = _NAMES.get(sep, sep)
    if len(sep.encode()) != 1 or sep in '"\r\n':
        raise InputError(f"{option('sep')} must be one character, tab or space, not {sep!r}")
    return sep


def find_separator(data: bytes) -> str:
    """The first separator that sets numbers apart in most lines. A decimal comma never wins."""
    filled = (line for line in io.BytesIO(data) if line.strip() and not line.startswith(b"#"))
    lines = [line.decode().strip(" \n") for line in islice(filled, _SAMPLE_LINES)]
    lines = lines[len(lines) // 3 :]  # Past the title.
    counts = {}
    for sep in ("\t", ";", "|", ",", SPACES):
        counts[sep] = sum(_splits(line, sep) for line in lines)
        if 2 * counts[sep] > len(lines):
            return sep
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else ","


def with_plain_quotes(data: bytes, sep: str) -> bytes:
    """Quote labels as pandas expects, in the text of R's `write.table` and of a printed table."""
    if sep not in (SPACES, "\t"):
        return data
    if b'\\"' in data:
        return _ESCAPED.sub(lambda cell: b'"' + cell[0][1:-1].replace(b'\\"', b'""') + b'"', data)
    last_line = data[data.rfind(b"\n", 0, len(data.rstrip())) + 1 :].lstrip()
    if sep != SPACES or b'"' in data or not re.match(_WORD, last_line):
        return data
    lines = data.split(b"\n")
    counts = [len(line.split()) for line in lines]
    usual = min([count for count in counts if count][-_SAMPLE_LINES:][2:], default=0)
    for number, line in enumerate(lines):
        found = _LABEL_OF_WORDS.fullmatch(line) if counts[number] > usual else None
        if found and len(found[2].split()) == usual - 1:
            lines[number] = b'"%s"%s' % found.groups()
    return b"\n".join(lines)


def _splits(line: str, sep: str) -> bool:
    line = line.replace("\t", " ") if sep == SPACES else line
    if sep not in line:
        return False
    try:
        fields = next(csv.reader([line], delimiter=sep, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    fields = fields[-_SAMPLE_FIELDS:]
    if len(fields) < 2 or any(_SEVERAL_NUMBERS.fullmatch(field.strip()) for field in fields[1:]):
        return False
    kinds = kinds_of(fields)
    return bool(((kinds >= WHOLE) | (kinds == MISSING)).any())
