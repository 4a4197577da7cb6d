"""Comparing two trees."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from rbridge_dendro.core.arrays import Ints
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.core.matching import Objects, match_objects
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.distance.as_dist import require_finite, require_two_objects
from rbridge_dendro.parity.correlation import cophenetic_correlation
from rbridge_dendro.parity.matching import inverse, is_in_order, matching_notes
from rbridge_dendro.parity.overlay import Overlay, renumbered
from rbridge_dendro.parity.report import Comparison, Divergence, Finding, Verdict
from rbridge_dendro.parity.tolerance import Tolerance

_SINGLE_RTOL = 1e-5


def compare_trees(a: Tree, b: Tree, d: Dist | None, tolerance: Tolerance) -> Comparison:
    require_two_objects(a.n_leaves, "a")
    default = None if d is None else d.labels
    of_a, of_b = _objects("a", a, default), _objects("b", b, default)
    rows = match_objects(of_a, of_b)
    rows_in_d = [] if d is None else _rows_in(Objects("dist", d.size, default), of_a, rows)
    labels = of_b.labels if of_a.labels is None else of_a.labels
    first, second = renumbered(a, np.arange(a.n_leaves), labels), renumbered(b, rows, labels)
    overlay = Overlay.of(first, second, tolerance)
    parting = overlay.parting(*overlay.misfits())
    if parting is None and isinstance(a, Hclust) and isinstance(b, Hclust):
        parting = _parting_in_sequence(overlay)
    notes = matching_notes(of_a, of_b, rows)
    findings: tuple[Finding, ...] = ()
    if parting is None:
        verdict, divergence = _agreement(overlay, np.array_equal(a.order, rows[b.order])), None
    else:
        from rbridge_dendro.parity.diagnosis import Origins, diagnose

        if d is not None:
            require_finite(d, "dist")
        methods = getattr(a, "method", None), getattr(b, "method", None)
        found, remarks, only_ties = diagnose(overlay, Origins(d, rows_in_d, rows, methods))
        verdict = Verdict.TIES if only_ties else Verdict.DIFFERENT
        divergence = Divergence(overlay.a.merge(parting[0]), overlay.b.merge(parting[1]))
        leads = [] if found else [*_statements(a, b), *_single_precision(overlay)]
        findings, notes = tuple(found), (*notes, *leads, *remarks)
    return Comparison(
        kind="trees",
        size=a.n_leaves,
        verdict=verdict,
        first_divergence=divergence,
        max_error=overlay.max_error,
        correlation=_correlation(overlay),
        agreeing_k=tuple(overlay.agreeing_k().tolist()),
        findings=findings,
        notes=notes,
    )


def _objects(argument: str, tree: Tree, default: pd.Index | None) -> Objects:
    """A tree without labels was made from the distances in their order, so it takes theirs."""
    if tree.labels is None and default is not None and len(default) == tree.n_leaves:
        return Objects(argument, tree.n_leaves, default)
    return Objects(argument, tree.n_leaves, tree.labels)


def _rows_in(d: Objects, a: Objects, rows_of_b: Ints) -> list[Ints]:
    """Distances without labels may be in the order of either tree."""
    rows = match_objects(d, a)
    return [rows, inverse(rows_of_b)] if d.labels is None and not is_in_order(rows_of_b) else [rows]


def _parting_in_sequence(overlay: Overlay) -> tuple[int, int] | None:
    """Cuts by k follow the sequence of merges, so only those of one height may change places."""
    reached = [np.maximum.accumulate(side.tree.rising_heights) for side in (overlay.a, overlay.b)]
    if overlay.with_heights(*reached).same_tree or not overlay.out_of_turn().any():
        return None
    step = int(overlay.out_of_turn().argmax())
    return step, step


def _agreement(overlay: Overlay, same_leaf_order: bool) -> Verdict:
    a, b = overlay.a.tree, overlay.b.tree
    same_merges = np.array_equal(a.offsets, b.offsets) and np.array_equal(a.children, b.children)
    if not (same_merges and same_leaf_order):
        return Verdict.REORDERED
    return Verdict.IDENTICAL if np.array_equal(a.node_heights, b.node_heights) else Verdict.CLOSE


def _correlation(overlay: Overlay) -> float:
    a, b = overlay.a.tree, overlay.b.tree
    if any(overlay.tolerance.close(t.node_heights.min(), t.node_heights.max()) for t in (a, b)):
        return math.nan
    return 1.0 if overlay.max_error == 0 else cophenetic_correlation(a, b)


def _single_precision(overlay: Overlay) -> list[str]:
    heights = overlay.a.heights, overlay.b.heights
    if not replace(overlay, tolerance=Tolerance(_SINGLE_RTOL).for_values(*heights)).same_tree:
        return []
    return [f"Every height agrees within rtol={_SINGLE_RTOL}, as when one side works in float32."]


def _statements(a: Tree, b: Tree) -> list[str]:
    """What the trees say of themselves is a lead, though no proof."""
    notes = []
    for field, title in (("method", "methods"), ("dist_method", "metrics")):
        of_a, of_b = getattr(a, field, None), getattr(b, field, None)
        if of_a and of_b and of_a != of_b:
            notes.append(f"The trees name different {title}: {of_a!r} in a, {of_b!r} in b.")
    return notes
