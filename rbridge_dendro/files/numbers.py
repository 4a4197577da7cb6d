"""Numbers from text with the bits that R gives them, and text that gives those bits back.

R gathers a number's digits in extended precision, divides by a power of ten there, and rounds
again to a double. The second rounding makes it differ from Python's `float` now and then.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.distance.extended import divide
from rbridge_dendro.runtime.jit import kernel

Cells = NDArray[np.bytes_]
Kinds = NDArray[np.uint8]

# What a cell holds. Every kind from WHOLE up is a number. A code has leading zeros, like 007.
# A group is a number whose mark could also separate thousands, like 1,234.
EMPTY, MISSING, TEXT, WHOLE, CODE, POINT, POINT_GROUP, COMMA, COMMA_GROUP = range(9)

_WORDS = {
    **dict.fromkeys([b"NA", b"NaN", b"nan", b"#N/A"], np.nan),
    **dict.fromkeys([b"Inf", b"inf"], np.inf),
    **dict.fromkeys([b"-Inf", b"-inf"], -np.inf),
    **dict.fromkeys([b"TRUE", b"True", b"true"], 1.0),
    **dict.fromkeys([b"FALSE", b"False", b"false"], 0.0),
}
_TAB, _SPACE, _PLUS, _COMMA, _MINUS, _POINT, _ZERO, _NINE, _BIG_E, _SMALL_E = b"\t +,-.09Ee"
_MOST_DIGITS = 19  # These fit in 64 bits, and so are gathered without rounding.
_TOO_MANY = np.uint64(2**64 - 1)
_LARGEST_POWER = 4000
_HAS_EXTENDED = np.finfo(np.longdouble).nmant == 63
_EXACT_POWERS = np.array([float(10**power) for power in range(23)])


def parse_cells(cells: Cells) -> tuple[Floats, Kinds]:
    """The value of each cell of a vector, NaN unless it is a number, and its kind."""
    letters = cells.view(np.uint8).reshape(len(cells), cells.itemsize)
    digits, powers = np.empty(len(cells), np.uint64), np.empty(len(cells), np.int64)
    signs, kinds = np.empty(len(cells)), np.empty(len(cells), np.uint8)
    _scan(letters, digits, powers, signs, kinds)
    if _HAS_EXTENDED:
        values = _rounded_twice(letters, digits, powers) * signs
    else:
        values = np.char.replace(np.where(kinds >= WHOLE, cells, b"nan"), b",", b".").astype(float)
        _round_twice_in_pairs(values, digits, powers)
    texts = np.flatnonzero(kinds == TEXT)
    if len(texts):
        words = np.char.strip(cells[texts])
        for word, value in _WORDS.items():
            found = texts[words == word]
            values[found], kinds[found] = value, MISSING if np.isnan(value) else WHOLE
    return values, kinds


def kinds_of(texts: list[str]) -> Kinds:
    return parse_cells(np.array([text.encode() for text in texts], np.bytes_))[1]


def format_numbers(values: Floats) -> list[str]:
    """The shortest text of each number that R and Python both read back exactly; NA if missing."""
    texts = [text.removesuffix(".0") for text in map(repr, values.tolist())]
    for position in np.flatnonzero(parse_cells(np.array(texts, "S25"))[0] != values):
        value = values[position]
        texts[position] = "NA" if np.isnan(value) else f"{value:.17g}"
    return texts


def _rounded_twice(letters: Kinds, digits: NDArray[np.uint64], powers: Any) -> Floats:
    extended = digits.astype(np.longdouble)
    long = digits == _TOO_MANY
    if long.any():
        extended[long] = _gather_digits(letters[long])
    with np.errstate(over="ignore", under="ignore"):
        extended /= _powers_of_ten().take(-powers, mode="clip")
        raised = np.flatnonzero(powers > 0)
        extended[raised] *= _powers_of_ten().take(powers[raised], mode="clip")
        return extended.astype(np.float64)


def _round_twice_in_pairs(values: Floats, digits: NDArray[np.uint64], powers: Any) -> None:
    """Without extended precision, correct the `values` whose digits and divisor are exact."""
    exact = (digits != _TOO_MANY) & (powers < 0) & (-powers < len(_EXACT_POWERS))
    last_bits = digits[exact] & np.uint64(2**11 - 1)
    highs = (digits[exact] - last_bits).astype(np.float64)
    sums = highs + last_bits
    divide(sums, highs - sums + last_bits, _EXACT_POWERS[-powers[exact]])
    values[exact] = np.copysign(sums, values[exact])


def _gather_digits(letters: Kinds) -> Any:
    totals, in_exponent = np.zeros(len(letters), np.longdouble), np.zeros(len(letters), bool)
    for letter in letters.T:
        in_exponent |= (letter == _SMALL_E) | (letter == _BIG_E)
        taken = (letter >= _ZERO) & (letter <= _NINE) & ~in_exponent
        totals[taken] = totals[taken] * 10 + (letter[taken] - _ZERO)
    return totals


@cache
def _powers_of_ten() -> Any:
    """Made by repeated squaring, whose roundings R's results show."""
    powers, square = np.ones(1, np.longdouble), np.longdouble(10)
    while len(powers) < _LARGEST_POWER:
        powers, square = np.concatenate([powers, powers * square]), square * square
    return powers


@kernel
def _scan(letters: Kinds, digits: Any, powers: Any, signs: Floats, kinds: Kinds) -> None:
    """Split each cell into sign x digits x 10**power. The sign is NaN where it is no number."""
    width = letters.shape[1]
    for cell in range(len(letters)):
        digits[cell], powers[cell], signs[cell], kinds[cell] = 0, 0, np.nan, TEXT
        at = 0
        while at < width and (letters[cell, at] == _SPACE or letters[cell, at] == _TAB):
            at += 1
        if at == width or letters[cell, at] == 0:
            kinds[cell] = EMPTY
            continue
        negative = letters[cell, at] == _MINUS
        at += negative or letters[cell, at] == _PLUS
        first, mark, total, significant = at, -1, np.uint64(0), 0
        while at < width:
            letter = letters[cell, at]
            if _ZERO <= letter <= _NINE:
                total = total * np.uint64(10) + np.uint64(letter - _ZERO)
                significant += significant > 0 or letter != _ZERO
            elif mark < 0 and (letter == _POINT or letter == _COMMA):  # noqa: SIM109
                mark = at
            else:
                break
            at += 1
        if at - first == (mark >= 0) or letters[cell, at - 1] == _COMMA:
            continue
        end, power = at, 0
        if at + 1 < width and (letters[cell, at] == _SMALL_E or letters[cell, at] == _BIG_E):
            lowers = letters[cell, at + 1] == _MINUS
            at += 2 if lowers or letters[cell, at + 1] == _PLUS else 1
            start = at
            while at < width and _ZERO <= letters[cell, at] <= _NINE:
                power = min(10 * power + letters[cell, at] - _ZERO, 10 * _LARGEST_POWER)
                at += 1
            if at == start:
                continue
            power = -power if lowers else power
        plain = at == end
        while at < width and (letters[cell, at] == _SPACE or letters[cell, at] == _TAB):
            at += 1
        if at < width and letters[cell, at] != 0:
            continue
        from_zero = letters[cell, first] == _ZERO
        if mark < 0:
            kinds[cell] = CODE if from_zero and end - first > 1 else WHOLE
        else:
            power -= end - mark - 1
            group = plain and end - mark == 4 and 1 <= mark - first <= 3 and not from_zero
            kinds[cell] = (POINT if letters[cell, mark] == _POINT else COMMA) + group
        digits[cell] = total if significant <= _MOST_DIGITS else _TOO_MANY
        powers[cell], signs[cell] = power, -1.0 if negative else 1.0
