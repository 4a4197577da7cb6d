"""The one list of recorded cases, which the tests and `rbridge-dendro conformance` both run."""

import importlib
import json
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rbridge_dendro.parity import recorded


class Grade(IntEnum):
    """How well a case went, from best to worst."""

    BIT_EQUAL = 0
    WITHIN_TOLERANCE = 1
    FAILED = 2


class Outcome(NamedTuple):
    grade: Grade
    detail: str = ""


class Check(NamedTuple):
    """One field of our result beside the reference's: numbers, text, None, or an array of them."""

    field: str
    ours: Any
    expected: Any
    rtol: float = 0
    atol: float = 0

    def outcome(self) -> Outcome:
        ours, expected = _as_array(self.ours), _as_array(self.expected)
        if ours.shape != expected.shape:
            detail = f"{self.field} has shape {ours.shape}, expected {expected.shape}"
            return Outcome(Grade.FAILED, detail)
        ours, expected = ours.ravel(), expected.ravel()
        if ours.dtype == object or expected.dtype == object:
            equal = close = ours.astype(object) == expected.astype(object)
        else:
            equal = (ours == expected) | (np.isnan(ours) & np.isnan(expected))
            close = np.isclose(ours, expected, self.rtol, self.atol, equal_nan=True)
        if equal.all():
            return Outcome(Grade.BIT_EQUAL)
        grade = Grade.WITHIN_TOLERANCE if close.all() else Grade.FAILED
        at = int((equal if close.all() else close).argmin())
        detail = f"{self.field}[{at}] is {ours.item(at)!r}, expected {expected.item(at)!r}"
        return Outcome(grade, detail)


def _as_array(value: Any) -> Any:
    array = np.asarray(value)
    return array if array.dtype.kind in "biuf" else np.asarray(value, dtype=object)


@dataclass(frozen=True)
class Case:
    """One call of `function`. `checks` makes the call, so that listing cases computes nothing."""

    function: str
    name: str
    checks: Callable[[], Iterable[Check]]

    def __str__(self) -> str:
        return f"{self.function}: {self.name}"

    def outcome(self) -> Outcome:
        """The worst outcome among the checks."""
        outcomes = [check.outcome() for check in self.checks()]
        nothing = Outcome(Grade.FAILED, "the case checks nothing")
        return max(outcomes, key=lambda outcome: outcome.grade, default=nothing)


@dataclass(frozen=True)
class Area:
    """A folder of recorded results, and the module of `recorded` that reads it."""

    name: str
    folder: Path

    @property
    def manifest(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "manifest.json").read_bytes()))

    @property
    def script(self) -> Path:
        """The R script that makes the folder's files. Not every area has one."""
        return self.folder / "make.R"

    def cases(self) -> list[Case]:
        module = importlib.import_module(f"{recorded.__name__}.{self.name}")
        return list(module.cases(self.folder))


def fixtures_folder() -> Path:
    """r_fixtures, which lies inside an installed package and beside that of a checkout."""
    package = Path(__file__).parents[1]
    inside = package / "r_fixtures"
    return inside if inside.is_dir() else package.parent / "r_fixtures"


def areas() -> list[Area]:
    names = sorted(module.name for module in pkgutil.iter_modules(recorded.__path__))
    return [Area(name, fixtures_folder() / name) for name in names]
