"""Running cases and counting how they went."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from rbridge_dendro.cluster.formulas import METHODS
from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.core.condensed import pair_count
from rbridge_dendro.distance.metrics import METRICS
from rbridge_dendro.errors import InputError
from rbridge_dendro.parity.cases import Area, Case, Check, Grade, Outcome
from rbridge_dendro.parity.live import Request
from rbridge_dendro.runtime.memory import require_memory
from rbridge_dendro.runtime.progress import progress


class Conformance(NamedTuple):
    """A row of counts per function, and a line for each failure."""

    table: pd.DataFrame
    failures: list[str]


def run_areas(areas: Sequence[Area]) -> Conformance:
    cases = [case for area in areas for case in _all_cases(area)]
    counts: dict[str, Counter[Grade]] = {}
    failures = []
    with progress("conformance", len(cases)) as report:
        for done, case in enumerate(cases, 1):
            grade, detail = _outcome(case)
            counts.setdefault(case.function, Counter())[grade] += 1
            if grade == Grade.FAILED:
                failures.append(f"{case}: {detail}")
            report(done)
    rows = [(name, c.total(), *(c[grade] for grade in Grade)) for name, c in sorted(counts.items())]
    columns = ["function", "cases", "bit_equal", "within_tolerance", "failed"]
    return Conformance(pd.DataFrame(rows, columns=columns), failures)


def _all_cases(area: Area) -> list[Case]:
    """An area that is damaged, or has lost cases, fails as one more case."""
    try:
        cases, count = area.cases(), area.manifest["cases"]
    except Exception as error:
        cases, problem = [], f"unreadable ({error!r})"
    else:
        problem = "complete" if len(cases) == count else f"{len(cases)} cases of {count}"
    if problem == "complete":
        return cases
    return [*cases, Case("fixtures", area.name, lambda: [Check("state", problem, "complete")])]


def _outcome(case: Case) -> Outcome:
    try:
        return case.outcome()
    except MemoryError:
        raise
    except Exception as error:  # One broken case must not hide how the others went.
        return Outcome(Grade.FAILED, repr(error))


def requests_for(x: Floats) -> Iterator[Request]:
    """The user's table, as it is and scaled: every metric, and every method on euclidean."""
    if len(x) < 2 or x.shape[1] < 1:
        raise InputError(f"the table needs two rows and a column, but has shape {x.shape}")
    # Allow for the copies of the distances that R makes, or has not yet freed.
    require_memory(4 * 8 * pair_count(len(x)), f"clustering {len(x):,} rows in R")
    for scaled in (False, True):
        for metric in METRICS:
            methods = METHODS if metric == "euclidean" else ("complete",)
            yield Request("table", x, metric, 3, scaled, methods)
