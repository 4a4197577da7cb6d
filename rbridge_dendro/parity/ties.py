"""Whether a tree depends on the order of the rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rbridge_dendro.cluster.formulas import METHODS, WARD_D2
from rbridge_dendro.cluster.hclust import hclust, method_name
from rbridge_dendro.core.arguments import as_whole_number
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.core.matching import MOST_LISTED
from rbridge_dendro.core.value import Value
from rbridge_dendro.distance.as_dist import given_dist
from rbridge_dendro.errors import InputError
from rbridge_dendro.parity.matching import braced, names_of
from rbridge_dendro.parity.overlay import Overlay, level_tops, renumbered
from rbridge_dendro.parity.rearranged import values_among
from rbridge_dendro.parity.replay import DISPLACED, Replay, replay
from rbridge_dendro.parity.report import as_html, as_runs, as_text
from rbridge_dendro.parity.tolerance import Tolerance
from rbridge_dendro.runtime.progress import progress
from rbridge_dendro.trees.cutree import cutree

# Distances this close are tied but for the rounding of the decimals that they came from.
_NEAR = Tolerance(1e-12)
# `linkage` squares its input for Ward and centroids, which of `hclust`'s only ward.D2 does.
_LINKAGE_CALLS = {
    "single": 'd, "single"',
    "complete": 'd, "complete"',
    "average": 'd, "arithmetic"',
    "mcquitty": 'd, "arithmetic", weighted=True',
    "median": 'd ** 0.5, "centroid", weighted=True',
    "centroid": 'd ** 0.5, "centroid"',
    "ward.D": 'd ** 0.5, "ward"',
    "ward.D2": 'd, "ward"',
}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TieReport(Value):
    """The result of `tie_report`.

    `trees_changed` and `clusters_changed` count the shuffles that gave another tree, and other
    `k` clusters. Without any tie no shuffle can, so none is run and `shuffles` is 0.
    """

    method: str
    size: int
    k: int | None
    shuffles: int
    trees_changed: int
    clusters_changed: int | None
    rows: tuple[tuple[int, float, str, str, bool, bool], ...]

    @property
    def ties(self) -> pd.DataFrame:
        """A row per tied merge: the pair `joined`, and a `rival` pair that was as close.

        A tie is `exact`, or holds but for the last bits. It is `decisive` if the rival pair could
        then no longer be joined at that height.
        """
        kinds = {"merge": int, "height": float, "joined": str, "rival": str}
        kinds |= {"exact": bool, "decisive": bool}
        return pd.DataFrame(list(self.rows), columns=list(kinds)).astype(kinds)

    @property
    def merges(self) -> tuple[int, ...]:
        """The merges, counted from 1, at which a tie decided the tree."""
        return tuple(row[0] for row in self.rows if row[-1])

    @property
    def decided(self) -> bool:
        """Whether ties decided anything: the tree, or the `k` clusters."""
        return bool(self.merges or self.trees_changed or self.clusters_changed)

    def __repr__(self) -> str:
        return as_text(self._headline(), self._lines())

    def _repr_html_(self) -> str:
        return as_html(self._headline(), self._lines())

    def _headline(self) -> str:
        tree = f"this {self.method} tree of {self.size:,} objects"
        if self.decided:
            what = "" if self.merges or self.trees_changed else f"the {self.k} clusters of "
            return f"Ties decided {what}{tree}: the order of the rows matters."
        if self.rows:
            return f"Ties decided nothing in {tree}, but for the order of equal-height merges."
        return f"No merge of {tree} is tied: the order of the rows does not matter."

    def _lines(self) -> list[tuple[str, str]]:
        if not self.rows:
            return []
        lines = [("Tied merges", f"{len(self.rows):,} of {self.size - 1:,}")]
        if self.merges:
            step, height, joined, rival, exact, _ = next(row for row in self.rows if row[-1])
            closeness = "as close" if exact else "as close but for the last bits"
            first = f"merge {step} joins {joined} at {height:.7g};\n{rival} are {closeness}"
            lines += [("Decisive at merges", as_runs(self.merges)), ("First of them", first)]
        if self.shuffles:
            changes = f"{self.trees_changed} of {self.shuffles} change the tree"
            if self.k is not None:
                changes += f", and {self.clusters_changed} the {self.k} clusters"
            lines.append(("Shuffles of the rows", changes))
        if self.decided:
            call = f"rd.linkage({_LINKAGE_CALLS[self.method]})"
            lines.append(("Fix", f"{call} fuses tied clusters at once, whatever the order."))
        return lines


def tie_report(
    d: Any, method: str = "complete", k: int | None = None, *, shuffles: int = 20, seed: int = 0
) -> TieReport:
    """Say whether ties decided anything in `hclust(d, method)`, and at which merges.

    If there are ties, the rows are shuffled `shuffles` times from `seed`, to see whether the tree
    and its `k` clusters change.
    """
    d, method = given_dist(d), method_name(method)
    shuffles, seed = _count(shuffles, "shuffles"), _count(seed, "seed")
    k = None if k is None else as_whole_number(k, "k")
    tree = hclust(d, method)
    if k is not None:
        cutree(tree, k)  # Refuses a k that is out of range.
    rows = _tie_rows(tree, _replay_own(tree, d, METHODS.index(method)))
    shuffles = shuffles if rows else 0
    generator = np.random.default_rng(seed)
    trees_changed = clusters_changed = 0
    with progress("shuffles", shuffles) as report:
        for done in range(shuffles):
            order = generator.permutation(d.size)
            shuffled = renumbered(hclust(values_among(d, order), method), order)
            overlay = Overlay.of(tree, shuffled, _NEAR)
            trees_changed += not overlay.same_tree
            clusters_changed += k is not None and k not in overlay.agreeing_k()
            report(done + 1)
    return TieReport(
        method=method,
        size=d.size,
        k=k,
        shuffles=shuffles,
        trees_changed=trees_changed,
        clusters_changed=None if k is None else clusters_changed,
        rows=rows,
    )


def _count(value: Any, argument: str) -> int:
    if (count := as_whole_number(value, argument)) < 0:
        raise InputError(f"{argument} must be 0 or more, not {count}")
    return count


def _replay_own(tree: Hclust, d: Dist, formula: int) -> Replay:
    n, layout, heights = tree.n_leaves, tree.layout, tree.node_heights
    near = _NEAR.for_values(heights)
    tops = n + level_tops(tree, near.close(heights[:-1], heights[layout.parent[n:-1] - n]))
    ends = np.column_stack([layout.start[tops], layout.start[tops] + layout.size[tops]])
    work = values_among(d, layout.leaves)
    if formula == WARD_D2:
        work *= work
        near = Tolerance(2 * near.rtol, near.floor * near.floor)
    result = replay(tree, work, formula, near, ends)
    assert result is not None, "hclust's own tree must be valid"
    return result


def _tie_rows(tree: Hclust, result: Replay) -> tuple[tuple[int, float, str, str, bool, bool], ...]:
    steps = np.flatnonzero(result.ties)
    if not len(steps):
        return ()
    names = names_of(tree.labels, tree.layout.leaves)
    starts, sizes = tree.layout.start.tolist(), tree.layout.size.tolist()

    def joined(pair: list[int]) -> str:
        shown = (
            (names[starts[node] : starts[node] + min(sizes[node], MOST_LISTED)], sizes[node])
            for node in pair
        )
        return " + ".join(braced(*cluster) for cluster in shown)

    columns = (
        (steps + 1).tolist(),
        tree.node_heights[steps].tolist(),
        map(joined, tree.children.reshape(-1, 2)[steps].tolist()),
        map(joined, result.rivals[steps].tolist()),
        (result.rival_distances == result.distances)[steps].tolist(),
        (result.ties[steps] == DISPLACED).tolist(),
    )
    return tuple(zip(*columns, strict=True))
