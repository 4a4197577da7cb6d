"""Finding which ways of clustering given distances a tree is a valid result of."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rbridge_dendro.cluster.formulas import METHODS
from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.distance.dist import dist
from rbridge_dendro.parity.overlay import leaves_of
from rbridge_dendro.parity.rearranged import square_rows, values_among
from rbridge_dendro.parity.replay import replay
from rbridge_dendro.parity.tolerance import Tolerance

# What was clustered, and the power of the given distances that it is.
GIVEN, SQUARES, ROOTS = "the distances", "the squared distances", "the roots of the distances"
MATRIX_ROWS = "the rows of the square matrix"
_POWERS = {GIVEN: 1.0, SQUARES: 2.0, ROOTS: 0.5, MATRIX_ROWS: 1.0}
_SMALLEST_PROBE = 32
_ENOUGH_LEVELS = 4
_MOST_KEPT = 500
# Another program's arithmetic differs from the replay's by this much, whatever the user allows.
_LEAST_RTOL = 1e-12


class Recipe(NamedTuple):
    """A method on a source, whose heights are then multiplied by `factor`.

    `rooted` methods square their input and report roots: ward.D2, and scipy's centroid and median.
    """

    source: str
    method: str
    rooted: bool
    factor: float = 1.0

    @property
    def power(self) -> float:
        return _POWERS[self.source]

    @property
    def arithmetic(self) -> tuple[bool, float, int]:
        """All that decides the merges: the kind of input, its power, and the update formula."""
        formula = METHODS.index(self.method.replace("ward.D2", "ward.D"))
        return self.source == MATRIX_ROWS, self.power * (1 + self.rooted), formula

    @property
    def as_in_scipy(self) -> bool:
        return self.rooted and self.method != "ward.D2"

    def __str__(self) -> str:
        method = f"scipy's {self.method}" if self.as_in_scipy else self.method
        times = "" if self.factor == 1 else f", times {self.factor:.10g}"
        return f"{method} on {self.source}{times}"


_VARIANTS = [(method, method == "ward.D2") for method in METHODS]
_VARIANTS += [("centroid", True), ("median", True)]


def valid_recipes(tree: Tree, d: Dist, rows: Ints, tolerance: Tolerance) -> dict[Recipe, Floats]:
    """Each recipe that can give `tree`, with the distances that its replay bridged.

    Leaf `i` is the object `rows[i]` of `d`. Recipes are tried on a small branch first, which rules
    out nearly all the wrong ones, and the search ends at the first source that needs no factor.
    """
    if not tree.binary or tree.similarity:
        return {}
    tolerance = Tolerance(max(tolerance.rtol, _LEAST_RTOL))
    branch, branch_leaves = _probe(tree, tolerance)
    found: dict[Recipe, Floats] = {}
    for source in _POWERS:
        recipes = [Recipe(source, *variant) for variant in _VARIANTS]
        if branch.n_leaves < tree.n_leaves:
            fitting = _fits(branch, d, rows[branch_leaves], recipes, tolerance)
            recipes = [recipe._replace(factor=1.0) for recipe, _ in fitting]
        found.update(_fits(tree, d, rows, recipes, tolerance))
        if any(recipe.factor == 1 for recipe in found):
            break
    # One height fits some factor whatever it is, and so proves nothing.
    factors_count = tolerance.count_levels(tree.node_heights) > 1
    return {recipe: found[recipe] for recipe in found if factors_count or recipe.factor == 1}


def _fits(
    tree: Tree, d: Dist, rows: Ints, recipes: list[Recipe], tolerance: Tolerance
) -> Iterator[tuple[Recipe, Floats]]:
    walk, heights = rows[tree.layout.leaves], tree.node_heights
    if recipes and recipes[0].source == MATRIX_ROWS:
        d, walk = dist(square_rows(d, walk)), np.arange(len(walk))
    # A replay uses its distances up. Large ones are gathered anew, to hold one copy at a time.
    kept = values_among(d, walk) if recipes and len(walk) <= _MOST_KEPT else None
    for recipe in recipes:
        with np.errstate(invalid="ignore", over="ignore"):
            bridged = _bridged(
                tree, values_among(d, walk) if kept is None else kept.copy(), recipe, tolerance
            )
            if bridged is None:
                continue
            expected = np.sqrt(bridged) if recipe.rooted else bridged
        factor = tolerance.factor(expected, heights)
        if tolerance.for_values(heights).close(factor * expected, heights).all():
            yield recipe._replace(factor=factor), bridged


def _bridged(tree: Tree, work: Floats, recipe: Recipe, tolerance: Tolerance) -> Floats | None:
    _, power, formula = recipe.arithmetic
    floor = float(np.power(tolerance.for_values(work).floor, max(power, 1)))
    if power != 1:
        work **= power
    result = replay(tree, work, formula, Tolerance(tolerance.rtol * (1 + recipe.rooted), floor))
    return None if result is None else result.distances


def _probe(tree: Tree, tolerance: Tolerance) -> tuple[Tree, Ints]:
    """A small branch with as many distinct heights as can be had cheaply, and its leaves."""
    n, limit = tree.n_leaves, _SMALLEST_PROBE
    sizes = tree.layout.size[n:]
    best, most = _branch(tree, n), 0
    while limit <= max(_SMALLEST_PROBE, n // 8):
        for measure in (tree.node_heights, sizes):
            branch = _branch(tree, n + int(np.where(sizes <= limit, measure, -np.inf).argmax()))
            if (levels := tolerance.count_levels(branch[0].node_heights)) >= _ENOUGH_LEVELS:
                return branch
            if levels > most:
                best, most = branch, levels
        limit *= 2
    return best


def _branch(tree: Tree, root: int) -> tuple[Tree, Ints]:
    start, size, n = tree.layout.start, tree.layout.size, tree.n_leaves
    inside = (start >= start[root]) & (start + size <= start[root] + size[root])
    number = np.cumsum(inside) - 1
    pairs = number[tree.children.reshape(-1, 2)[inside[n:]]]
    return Hclust.from_pairs(pairs, tree.node_heights[inside[n:]]), np.sort(leaves_of(tree, root))
