"""Causes that two trees prove by themselves, with no distances."""

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.parity import findings
from rbridge_dendro.parity.overlay import Overlay, level_tops
from rbridge_dendro.parity.report import Finding
from rbridge_dendro.parity.tolerance import Tolerance


def evident_causes(overlay: Overlay, ties_ruled_out: bool) -> list[Finding]:
    """Whether one tree is the other with its heights transformed, or its leaves exchanged."""
    a, b, tolerance = overlay.a.tree, overlay.b.tree, Tolerance(overlay.tolerance.rtol)
    levels = tolerance.count_levels(a.node_heights)
    for squares, roots in (("", ""), ("b", "a"), ("a", "b")):
        with np.errstate(over="ignore"):
            heights_a = a.node_heights ** (2 if roots == "a" else 1)
            heights_b = b.node_heights ** (2 if roots == "b" else 1)
        factor = tolerance.factor(heights_a, heights_b)
        # It takes two heights to prove anything, and three to prove both a power and a factor.
        if levels < 2 + (bool(squares) and factor != 1):
            continue
        if not _lowest_agree(heights_a * factor, heights_b, tolerance):
            continue
        found = [findings.squares_of("heights", squares, roots)] if squares else []
        if factor != 1:
            found.append(findings.scale("heights", factor, a.n_leaves, tolerance))
        adjusted = overlay.with_heights(heights_a * factor, heights_b)
        if adjusted.same_tree:
            return found
        if (ties_ruled_out or _no_tie_explains(adjusted)) and _same_shape(adjusted):
            evidence = "The trees have the same shape and heights, with other objects as leaves."
            return [*found, findings.row_order(evidence)]
    return []


def _lowest_agree(a: Floats, b: Floats, tolerance: Tolerance) -> bool:
    """A quick test that nearly all unrelated trees fail."""
    return bool(tolerance.for_values(a, b).close(a.min(), b.min()))


def _no_tie_explains(overlay: Overlay) -> bool:
    """Two leaves that one tree pairs at some height both stay single above it in the other.

    From the same distances no method could do that, however it breaks ties.
    """
    for side, other in ((overlay.a, overlay.b), (overlay.b, overlay.a)):
        tree, n = side.tree, side.tree.n_leaves
        couples = np.flatnonzero(tree.layout.size[n:] == 2)
        leaves = tree.children[tree.offsets[couples, np.newaxis] + np.arange(2)]
        taken_at = other.heights[other.tree.layout.parent[leaves] - n].min(axis=1)
        paired_at = side.heights[couples]
        if ((taken_at > paired_at) & ~overlay.tolerance.close(taken_at, paired_at)).any():
            return True
    return False


def _same_shape(overlay: Overlay) -> bool:
    """Whether some pairing of the leaves makes the trees the same."""
    a, b, close = overlay.a, overlay.b, overlay.tolerance.close
    rising = np.sort(a.heights)
    if len(a.heights) != len(b.heights) or not close(rising, np.sort(b.heights)).all():
        return False
    levels = np.concatenate([[0], np.cumsum(~close(rising[1:], rising[:-1]))])
    known: dict[tuple[int, ...], int] = {}
    return _shape(a.tree, a.heights, levels, known) == _shape(b.tree, b.heights, levels, known)


def _shape(tree: Tree, heights: Floats, levels: Ints, known: dict[tuple[int, ...], int]) -> int:
    """A number for the unlabelled tree, in which nested merges of one height are one node."""
    n, level = tree.n_leaves, np.empty_like(levels)
    level[np.argsort(heights)] = levels
    tops = level_tops(tree, level[tree.layout.parent[n:-1] - n] == level[:-1]).tolist()
    owners = [tops[parent - n] for parent in tree.layout.parent[:-1].tolist()]
    parts: list[list[int]] = [[] for _ in tops]
    for owner in owners[:n]:
        parts[owner].append(-1)
    shape = -1
    for node, own_level in enumerate(level.tolist()):
        if tops[node] == node:
            shape = known.setdefault((own_level, *sorted(parts[node])), len(known))
            if n + node < len(owners):
                parts[owners[n + node]].append(shape)
    return shape
