"""Why two trees differ. A cause is named only where a replay, or a like check, proves it."""

from collections.abc import Callable
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from rbridge_dendro.cluster.hclust import hclust
from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.as_tree import as_tree
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.parity import findings
from rbridge_dendro.parity.likeness import evident_causes
from rbridge_dendro.parity.matching import is_in_order
from rbridge_dendro.parity.overlay import Overlay, renumbered
from rbridge_dendro.parity.rearranged import values_among
from rbridge_dendro.parity.recipes import GIVEN, Recipe, valid_recipes
from rbridge_dendro.parity.report import Finding
from rbridge_dendro.parity.tolerance import Tolerance


class Diagnosis(NamedTuple):
    findings: list[Finding]
    notes: list[str]
    only_ties: bool = False


class Origins(NamedTuple):
    """What is known of how the trees were made. Both have their leaves in `a`'s order by now."""

    d: Dist | None
    rows_in_d: list[Ints]  # the ways in which the leaves may be the objects of `d`
    rows_of_b: Ints  # the leaves, in the order in which `b` had them
    methods: tuple[str | None, str | None]  # as the trees state them


def diagnose(overlay: Overlay, origins: Origins) -> Diagnosis:
    if origins.d is None:
        found = evident_causes(overlay, ties_ruled_out=False)
        hint = "Give the distances (dist=, or --dist) to test for ties and for each method."
        return Diagnosis(found, [] if found else [hint])
    tolerance = Tolerance(overlay.tolerance.rtol)
    for rows in origins.rows_in_d:
        of_a = valid_recipes(overlay.a.tree, origins.d, rows, tolerance)
        of_b = valid_recipes(overlay.b.tree, origins.d, rows, tolerance)
        if of_a or of_b:
            break
    if not of_a or not of_b:
        notes = [_validity("a", overlay.a.tree, of_a), _validity("b", overlay.b.tree, of_b)]
        return Diagnosis(evident_causes(overlay, ties_ruled_out=bool(of_a or of_b)), notes)

    def differences(pair: tuple[Recipe, Recipe]) -> list[Finding]:
        return findings.differences(*pair, overlay.a.tree.n_leaves, tolerance)

    def implausibility(pair: tuple[Recipe, Recipe]) -> tuple[int, int, int]:
        oddities = sum((recipe.source != GIVEN) + (recipe.factor != 1) for recipe in pair)
        unstated = sum(r.method != stated for r, stated in zip(pair, origins.methods, strict=True))
        return len(differences(pair)), oddities, unstated

    a, b = min(product(of_a, of_b), key=implausibility)
    found = differences((a, b))
    only_ties = False
    if a.arithmetic == b.arithmetic:
        tie = _tie(overlay.with_heights(of_a[a], of_b[b]), a)
        only_ties = tie is not None and not found
        found += [tie] if tie else []
    if only_ties and _row_order_decides(overlay, origins.d, rows, origins.rows_of_b, a):
        found.append(findings.row_order_breaks_ties())
    return Diagnosis(found, [], only_ties)


def _validity(name: str, tree: Tree, recipes: dict[Recipe, Floats]) -> str:
    if not tree.binary or tree.similarity:
        return f"{name} was not replayed: only binary trees of distances can be."
    if not recipes:
        return f"{name} is not a valid result of any of hclust's methods on these distances."
    return f"{name} is a valid result of {' or '.join(map(str, list(recipes)[:3]))}."


def _tie(replayed: Overlay, recipe: Recipe) -> Finding | None:
    """Name the two tied merges. Both trees are valid, so where they first part there is a tie."""
    if replayed.same_tree:
        return None
    a, b, turn = replayed.a, replayed.b, replayed.out_of_turn()
    # Merges that merely changed places are the least telling, so they are the last resort.
    partings = [replayed.parting(*replayed.misfits()), replayed.parting(~a.exact, ~b.exact)]
    partings.append((int(turn.argmax()),) * 2 if turn.any() else None)
    tolerance = replayed.tolerance._replace(rtol=2 * replayed.tolerance.rtol + 1e-12)
    for in_a, in_b in filter(None, partings):
        x, y = a.heights[in_a], b.heights[in_b]
        if tolerance.close(x, y):
            gap = 0.0 if x == y else float(abs(x - y) / max(abs(x), abs(y)))
            return findings.ties(recipe, a.merge(in_a), b.merge(in_b), gap)
    return None


def _row_order_decides(
    overlay: Overlay, d: Dist, rows: Ints, rows_of_b: Ints, recipe: Recipe
) -> bool:
    """Whether R's rule for ties, or scipy's, gives each tree from its own order of the rows."""
    if is_in_order(rows_of_b) or recipe.source != GIVEN:
        return False

    def gives(rule: Callable[[Floats], Tree], tree: Tree, order: Ints) -> bool:
        made = renumbered(rule(values_among(d, rows[order])), order)
        check = Overlay.of(made, tree, overlay.tolerance)
        return check.with_heights(made.node_heights * recipe.factor, tree.node_heights).same_tree

    def by_scipy(values: Floats) -> Tree:
        from scipy.cluster.hierarchy import linkage

        name: Any = findings.SCIPY_NAMES.get(recipe.method, recipe.method)
        return as_tree(linkage(values, name))

    rules: list[Callable[[Floats], Tree]] = [lambda values: hclust(values, recipe.method)]
    if recipe.method != "ward.D" and d.values.min() >= 0:
        rules.append(by_scipy)
    return any(
        gives(rule, overlay.a.tree, np.arange(len(rows))) and gives(rule, overlay.b.tree, rows_of_b)
        for rule in rules
    )
