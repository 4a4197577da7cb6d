"""Assertions for test suites that keep a port in step with R."""

from typing import Any

from rbridge_dendro.parity.compare import compare
from rbridge_dendro.parity.report import Comparison, Verdict

__all__ = ["assert_parity"]


def assert_parity(
    a: Any, b: Any, *, dist: Any = None, rtol: float = 1e-9, allow_ties: bool = False
) -> Comparison:
    """Raise `AssertionError` with the report of `compare` unless `a` and `b` agree.

    `allow_ties` also accepts trees that `dist` proves to differ only by how ties were broken.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line.
    report = compare(a, b, dist=dist, rtol=rtol)
    if not (report.ok or (allow_ties and report.verdict == Verdict.TIES)):
        raise AssertionError(str(report))
    return report
