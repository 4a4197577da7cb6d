"""Multidendrograms: agglomerative clustering in which all tied clusters fuse at once.

The method is Fernández and Gómez's (Journal of Classification 25, 2008, and 37, 2020).
"""

import math
from functools import partial
from typing import Any

import numpy as np

from rbridge_dendro.cluster.batches import fuse_in_batches
from rbridge_dendro.cluster.formulas import CENTROID, COMPLETE, SINGLE, WARD
from rbridge_dendro.cluster.multiway import FLEXIBLE, MEAN, POWER, Rule, Sums
from rbridge_dendro.cluster.precision import Precision, precision_for
from rbridge_dendro.cluster.rounds import Growth, fuse_rounds
from rbridge_dendro.cluster.slots import Slots, load_slots, survivors
from rbridge_dendro.cluster.tied_groups import new_groups
from rbridge_dendro.cluster.working_form import Form, plain_form, power_form, store
from rbridge_dendro.core.arguments import as_number, match_name
from rbridge_dendro.core.condensed import row_bases
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.multidendrogram import Multidendrogram
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.distance.as_dist import given_dist
from rbridge_dendro.distance.extent import Extent, proximity_extent
from rbridge_dendro.errors import InputError, InputTypeError
from rbridge_dendro.trees.fit import fit_of
from rbridge_dendro.trees.measures import (
    agglomerative_coefficient,
    chaining_coefficient,
    tree_balance,
)

_POWERS = {"arithmetic": 1.0, "geometric": 0.0, "harmonic": -1.0}
_CODES = {"single": SINGLE, "complete": COMPLETE, "ward": WARD, "centroid": CENTROID}
WITH_PARAMETER = ("versatile", "flexible")
METHODS = (*_POWERS, *_CODES, *WITH_PARAMETER)
# A power mean is the geometric mean to the last digit long before the power is this small.
_NO_POWER = 1e-30


def linkage(
    prox: Any,
    method: str = "arithmetic",
    *,
    weighted: bool = False,
    par_method: float = 0,
    digits: int | None = None,
    type_prox: str = "distance",
    group: str = "variable",
    round_heights: bool = False,
) -> Multidendrogram:
    """Cluster a `Dist` or condensed vector into a tree that does not depend on the row order.

    `method` is single, complete, arithmetic, geometric, harmonic, versatile (the power mean with
    the power `par_method`), ward, centroid or flexible (with beta `par_method`, from -1 to 1).
    `weighted` gives each fusing cluster the same weight, whatever its size. Proximities tie if
    they are equal at `digits` decimals, by default as many as the data has. `type_prox` may be
    "similarity". `group="pair"` fuses only the first tied pair, and so gives a binary tree.
    `round_heights` reports heights at `digits` decimals, as mdendro 2 does.
    """
    method = match_name(method, METHODS, "method")
    similarity = match_name(type_prox, ("distance", "similarity"), "type_prox") == "similarity"
    group = match_name(group, ("variable", "pair"), "group")
    parameter = _parameter(method, par_method, similarity)
    for name, flag in (("weighted", weighted), ("round_heights", round_heights)):
        if not isinstance(flag, bool | np.bool_):
            raise InputTypeError(f"{name} must be True or False, not {flag!r}")
    prox = given_dist(prox, "prox")
    extent = proximity_extent(prox, "prox")
    precision = precision_for(prox.values, extent.greatest, digits)
    code, form = _formula_and_form(method, parameter, extent, similarity)
    dominant = _dominant(parameter, similarity)
    rule = Rule(parameter, dominant, bool(weighted), group == "pair", bool(round_heights))

    growth = _grow(prox, code, rule, form, precision)
    n_nodes = growth.n_nodes[0]
    if not np.isfinite(growth.ranges[:n_nodes]).all():
        raise InputError(f"prox holds values so large that {method} overflows; scale them down")
    shape: dict[str, Any] = {
        "offsets": growth.offsets[: n_nodes + 1],
        "children": growth.children[: growth.offsets[n_nodes]],
        "node_heights": growth.heights[:n_nodes],
        "similarity": similarity,
    }
    tree = Tree(**shape)
    fit = fit_of(prox, extent, tree)
    return Multidendrogram(
        **shape,
        labels=prox.labels,
        range=growth.ranges[:n_nodes],
        digits=precision.digits,
        method=method,
        group=group,
        cor=fit.cor,
        sdr=fit.sdr,
        ac=agglomerative_coefficient(tree, extent.greatest),
        cc=chaining_coefficient(tree),
        tb=tree_balance(tree),
    )


def _parameter(method: str, par_method: Any, similarity: bool) -> float:
    """The power of a power mean, or flexible's beta."""
    if similarity and method in ("ward", "centroid"):
        raise InputError(f"{method} needs distances, not similarities; convert them first")
    parameter = as_number(par_method, "par_method")
    if parameter and method not in WITH_PARAMETER:
        raise InputError(f"par_method applies to versatile and flexible, not to {method}")
    if method == "flexible" and not -1 <= parameter <= 1:
        raise InputError(f"par_method must be between -1 and 1 for flexible, not {parameter:g}")
    return _POWERS.get(method, parameter if abs(parameter) > _NO_POWER else 0.0)


def _dominant(power: float, similarity: bool) -> int:
    """The linkage that a power mean tends to as the power grows."""
    return COMPLETE if (power >= 0) != similarity else SINGLE


def _formula_and_form(
    method: str, parameter: float, extent: Extent, similarity: bool
) -> tuple[int, Form]:
    if method in ("ward", "centroid"):
        return _CODES[method], plain_form(2.0, extent, similarity)
    if method == "flexible":
        return FLEXIBLE, plain_form(1.0, extent, similarity)
    direction = -1.0 if similarity else 1.0
    as_given = Form(1.0, 1.0, direction, direction)
    if method in _CODES or math.isinf(parameter):
        return _CODES.get(method, _dominant(parameter, similarity)), as_given
    form = power_form(parameter, extent, similarity)
    return (POWER, as_given) if form is None else (MEAN, form)


def _grow(prox: Dist, code: int, rule: Rule, form: Form, precision: Precision) -> Growth:
    n = prox.size
    offsets, children = np.zeros(n, np.int64), np.empty(2 * n, np.int64)
    heights, ranges = np.empty((2, n - 1))
    growth = Growth(
        prox.values, row_bases(n), offsets, children, heights, ranges, np.zeros(1, np.int64)
    )
    groups, sums = new_groups(n), Sums(*np.ones((len(Sums._fields), n)))

    def fuse(s: Slots, count: int, goal: int) -> int:
        left = fuse_rounds(code, rule, form, precision, s, groups, sums, growth, count, goal)
        if left >= 0:
            return left
        if code == FLEXIBLE:
            raise InputError("flexible overflows on prox; choose a par_method nearer to 0")
        raise InputError(
            f"{'ward' if code == WARD else 'centroid'} gives a negative squared distance on prox, "
            "which is not Euclidean at this precision; use more digits or another method"
        )

    fuse_in_batches(load_slots(prox, partial(store, form), "linkage"), fuse, survivors, "linkage")
    return growth
