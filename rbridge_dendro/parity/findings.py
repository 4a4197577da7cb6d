"""The wording of each cause, and its fix."""

import math

from rbridge_dendro.parity.recipes import MATRIX_ROWS, Recipe
from rbridge_dendro.parity.report import Finding, Merge
from rbridge_dendro.parity.tolerance import Tolerance

SCIPY_NAMES = {"ward.D2": "ward", "mcquitty": "weighted"}
_CENTROID_FIX = "scipy's result is R's hclust(d^2, \"{}\") with the square roots of its heights."


def ties(recipe: Recipe, a: Merge, b: Merge, gap: float) -> Finding:
    closeness = "are exactly tied" if gap == 0 else f"are nearly tied (relative gap {gap:.1g})"
    return Finding(
        "ties",
        f"Both are valid results of {recipe.method}. Two pairs {closeness} at {a.height:.7g}:\n"
        f"a takes {a.joined}, and b takes {b.joined}.",
        "Use rd.hclust, which breaks ties as R does, or rd.linkage, which does not break them.",
    )


def row_order_breaks_ties() -> Finding:
    return Finding(
        "row-order",
        "One rule for ties gives a from a's order of the rows, and b from b's.",
        "Sort the rows alike on both sides before clustering.",
    )


def row_order(evidence: str) -> Finding:
    return Finding(
        "row-order", evidence, "Put the rows in the same order, or give both sides their labels."
    )


def method(a: Recipe, b: Recipe) -> Finding:
    if {a.method, b.method} == {"ward.D", "ward.D2"}:
        fix = 'Use "ward.D2" in R: that is scipy\'s "ward", while R\'s "ward" is "ward.D".'
    else:
        alias = SCIPY_NAMES.get(a.method)
        fix = f'Use "{a.method}" on both sides' + (f'; scipy calls it "{alias}".' if alias else ".")
    return Finding("method", _origins(a, b), fix)


def squared(a: Recipe, b: Recipe) -> Finding:
    if a.as_in_scipy != b.as_in_scipy:
        return Finding(
            "squared", _origins(a, b), _CENTROID_FIX.format((a if a.as_in_scipy else b).method)
        )
    return Finding("squared", _origins(a, b), "Square the distances on both sides, or on neither.")


def squares_of(what: str, squares: str, roots: str) -> Finding:
    fix = f"Take the square roots of the {what} of {squares}"
    if what == "heights":
        fix += "; scipy reports roots for centroid and median, and R does not"
    return Finding("squared", f"The {what} of {squares} are the squares of {roots}'s.", fix + ".")


def square_matrix(evidence: str) -> Finding:
    return Finding(
        "square-matrix",
        evidence,
        "Pass a condensed vector, not the square: squareform(m) in scipy, as.dist(m) in R.",
    )


def scale(what: str, factor: float, n: int, tolerance: Tolerance) -> Finding:
    """`factor` turns a's heights or distances into b's."""
    evidence = f"The {what} of b are on a scale {factor:.10g} times that of a"
    larger, close = max(factor, 1 / factor), Tolerance(max(tolerance.rtol, 1e-12)).close
    for ratio, name in (
        (math.sqrt(n / (n - 1)), "sqrt(n / (n - 1))"),
        (n / (n - 1), "n / (n - 1)"),
    ):
        if close(larger, ratio):
            by_n, by_n_less_1 = ("b", "a") if factor > 1 else ("a", "b")
            return Finding(
                "scale",
                f"{evidence}.\nThat is {name}: {by_n} was standardised by n, "
                f"and {by_n_less_1} by n - 1.",
                "Use rd.scale or ddof=1: R divides by n - 1, NumPy and scikit-learn by n.",
            )
    halved = " (Newick files often halve heights)" if what == "heights" and close(larger, 2) else ""
    return Finding(
        "scale", evidence + ".", f"Divide b's by {factor:.10g}, or use the same units{halved}."
    )


def differences(a: Recipe, b: Recipe, n: int, tolerance: Tolerance) -> list[Finding]:
    """Everything that sets two recipes apart."""
    found = []
    if (a.source == MATRIX_ROWS) != (b.source == MATRIX_ROWS):
        found.append(square_matrix(_origins(a, b)))
    if a.method != b.method:
        found.append(method(a, b))
    conventions_differ = a.method == b.method and a.rooted != b.rooted
    if conventions_differ or a.power != b.power:
        found.append(squared(a, b))
    if not Tolerance(2 * tolerance.rtol + 1e-12).close(a.factor, b.factor):
        found.append(scale("heights", b.factor / a.factor, n, tolerance))
    return found


def _origins(a: Recipe, b: Recipe) -> str:
    return f"a is a valid result of {a}, and b of {b}."
