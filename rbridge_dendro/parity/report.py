"""What `compare` returns, and how it prints."""

import html
import json
import math
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, Literal

import numpy as np

from rbridge_dendro.core.value import Value
from rbridge_dendro.parity.matching import Name, braced

_MOST_RUNS = 8


class Verdict(StrEnum):
    """From the closest agreement to none."""

    IDENTICAL = "identical"
    CLOSE = "close"
    REORDERED = "reordered"
    TIES = "ties"
    DIFFERENT = "different"


@dataclass(frozen=True)
class Merge:
    """The `step`-th merge of a tree, counted from 1, and the objects of each cluster it joins."""

    step: int
    height: float
    joins: tuple[tuple[Name, ...], ...]

    @property
    def joined(self) -> str:
        more = f" + {len(self.joins) - 3} more" if len(self.joins) > 3 else ""
        return " + ".join(map(braced, self.joins[:3])) + more

    def __str__(self) -> str:
        return f"merge {self.step} joins {self.joined} at {self.height!r}"


@dataclass(frozen=True)
class Divergence:
    """Where `a` and `b` first part.

    For trees each is a `Merge`. For distances each is the value between the two `objects`, and
    for cluster assignments "together" or "apart".
    """

    a: Merge | float | str
    b: Merge | float | str
    objects: tuple[Name, ...] = ()

    def __str__(self) -> str:
        if not self.objects:
            return f"a: {self.a}\nb: {self.b}"
        return f"{self.objects[0]!r} and {self.objects[1]!r}: {self.a} in a, {self.b} in b"


@dataclass(frozen=True)
class Finding:
    """A proven cause: its short code, the evidence, and what to do."""

    code: str
    evidence: str
    fix: str


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Comparison(Value):
    """The result of `compare`. It is true if the two agree, and `str` explains it.

    `max_error` is the largest difference of height or distance. `correlation` is that of the
    trees' cophenetic distances, and `agreeing_k` lists the k at which their clusters are the same.
    """

    kind: Literal["trees", "distances", "clusters"]
    size: int
    verdict: Verdict
    first_divergence: Divergence | None = None
    max_error: float | None = None
    correlation: float | None = None
    agreeing_k: tuple[int, ...] | None = None
    findings: tuple[Finding, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return self.verdict in (Verdict.IDENTICAL, Verdict.CLOSE, Verdict.REORDERED)

    @property
    def causes(self) -> tuple[str, ...]:
        return tuple(finding.code for finding in self.findings)

    def __bool__(self) -> bool:
        return self.ok

    def to_dict(self) -> dict[str, Any]:
        """Plain values, with None for any number that JSON cannot hold."""
        content = {"version": 1, "ok": self.ok, "causes": self.causes, **asdict(self)}
        return dict(json.loads(json.dumps(content), parse_constant=lambda _: None))

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), ensure_ascii=False)

    def __repr__(self) -> str:
        return as_text(self._headline(), self._rows())

    def _repr_html_(self) -> str:
        return as_html(self._headline(), self._rows())

    def _headline(self) -> str:
        reordered = {
            "trees": "the same, up to leaf order or the order of equal-height merges",
            "distances": "the same, with the objects in another order",
            "clusters": "the same, up to numbering or the order of the objects",
        }
        sentence = {
            Verdict.IDENTICAL: "identical",
            Verdict.CLOSE: "equal within tolerance",
            Verdict.REORDERED: reordered[self.kind],
            Verdict.TIES: "different only by how ties were broken",
            Verdict.DIFFERENT: "different",
        }[self.verdict]
        return f"The {self.kind} of {self.size:,} objects are {sentence}."

    def _rows(self) -> list[tuple[str, str]]:
        rows = []
        if self.first_divergence is not None:
            rows.append(("First difference", str(self.first_divergence)))
        if self.max_error is not None:
            what = "height error" if self.kind == "trees" else "error"
            rows.append((f"Largest {what}", f"{self.max_error:.7g}"))
        if self.correlation is not None:
            shown = "undefined" if math.isnan(self.correlation) else f"{self.correlation:.7g}"
            rows.append(("Cophenetic correlation", shown))
        if self.agreeing_k is not None:
            rows.append(("Same clusters at k", as_runs(self.agreeing_k)))
        for finding in self.findings:
            rows += [(f"Cause ({finding.code})", finding.evidence), ("Fix", finding.fix)]
        if not self.ok and not self.findings:
            rows.append(("Cause", "unknown"))
        return rows + [("Note", note) for note in self.notes]


def as_runs(numbers: Any) -> str:
    """Rising whole numbers, written as "1-3, 7, 9-50"."""
    values = np.asarray(numbers)
    breaks = np.flatnonzero(np.diff(values) != 1) + 1
    runs = np.split(values, breaks[:_MOST_RUNS])
    shown = ", ".join(f"{r[0]}-{r[-1]}" if len(r) > 1 else f"{r[0]}" for r in runs[:_MOST_RUNS])
    return f"{shown} and {len(runs[-1])} more" if len(runs) > _MOST_RUNS else shown


def as_text(headline: str, rows: list[tuple[str, str]]) -> str:
    width = max((len(title) for title, _ in rows), default=0) + 2
    lines = [f"{title:{width}}" + text.replace("\n", "\n" + " " * width) for title, text in rows]
    return "\n".join([headline, *lines])


def as_html(headline: str, rows: list[tuple[str, str]]) -> str:
    """The classes keep notebooks from reading a label's dollar signs as mathematics."""
    style = 'style="text-align: left; vertical-align: top; white-space: pre-wrap"'
    body = "".join(
        f"<tr><th {style}>{html.escape(title)}</th><td {style}>{html.escape(text)}</td></tr>"
        for title, text in rows
    )
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<p><strong>{html.escape(headline)}</strong></p><table>{body}</table></div>"
    )
