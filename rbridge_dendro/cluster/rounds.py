"""The kernel of `linkage`: round after round, the nearest clusters fuse."""

import math
from typing import NamedTuple

import numpy as np

from rbridge_dendro.cluster.multiway import (
    NEED_WITHIN,
    Rule,
    Sums,
    add_exactly,
    pair_weight,
    total_of,
    update_group,
)
from rbridge_dendro.cluster.precision import Precision, rounded
from rbridge_dendro.cluster.slots import Slots, least_value
from rbridge_dendro.cluster.tied_groups import Groups, line_up, link_ties
from rbridge_dendro.cluster.working_form import Form, restore, tie_limit
from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.runtime.jit import helper, kernel


class Growth(NamedTuple):
    """The nodes so far, beside the proximities that were given."""

    given: Floats
    given_bases: Ints
    offsets: Ints
    children: Ints
    heights: Floats
    ranges: Floats
    n_nodes: Ints  # one number


@helper
def _survey(
    method: int, s: Slots, g: Groups, t: Sums, tree: Growth, direction: float, group: int
) -> tuple[float, float, float, float]:
    """Sum over the pairs of a group's children, and find the best and worst of them.

    The first two results are held values. The others come from the pairs of two leaves, whose
    proximities are taken as given, times `direction`, since the working form may blur them.
    """
    n, stop = len(tree.given_bases), g.offsets[group + 1]
    best = best_given = math.inf
    worst = worst_given = -math.inf
    high = low = weight = pair_weights = 0.0
    for at in range(g.offsets[group], stop):
        i, p = g.lineup[at], t.weights[at]
        pair_weights += weight * p
        weight += p
        base, leaf = s.bases[i], s.nodes[i]
        given_base = tree.given_bases[min(leaf, n - 1)]
        later, weights = g.lineup[at + 1 : stop], t.weights[at + 1 :]
        for k in range(len(later)):
            value, other = s.distances[np.uint64(base + later[k])], s.nodes[later[k]]
            if method in NEED_WITHIN:
                high, low = add_exactly(high, low, pair_weight(method, p, weights[k]) * value)
            if max(leaf, other) < n:
                value = direction * tree.given[np.uint64(given_base + other)]
                best_given, worst_given = min(best_given, value), max(worst_given, value)
            else:
                best, worst = min(best, value), max(worst, value)
    t.group_weights[group], t.within_weights[group] = weight, pair_weights
    t.within[group] = total_of(high, low)
    return best, worst, best_given, worst_given


@helper
def _add_nodes(
    method: int,
    rule: Rule,
    form: Form,
    precision: Precision,
    s: Slots,
    g: Groups,
    t: Sums,
    tree: Growth,
    n_groups: int,
    least: float,
) -> None:
    """Until the last lines, proximities are times `direction`, so that less is nearer."""
    first, direction, height = tree.n_nodes[0], form.direction, math.inf
    for group in range(n_groups):
        best, worst, best_given, worst_given = _survey(method, s, g, t, tree, direction, group)
        if best <= worst:
            best_given = min(best_given, direction * restore(form, precision, best))
            worst_given = max(worst_given, direction * restore(form, precision, worst))
        height, tree.ranges[first + group] = min(height, best_given), worst_given
    if rule.pairs_only and s.distances[s.bases[g.lineup[0]] + g.lineup[1]] > least:
        height = min(height, direction * restore(form, precision, least))
    if rule.round_heights:
        height = rounded(precision, height)
    for group in range(n_groups):
        node, members = first + group, g.lineup[g.offsets[group] : g.offsets[group + 1]]
        worst = rounded(precision, tree.ranges[node]) if rule.round_heights else tree.ranges[node]
        tree.heights[node], tree.ranges[node] = direction * height + 0.0, worst - height
        tree.offsets[node + 1], size = tree.offsets[node] + len(members), 0.0
        for at in range(len(members)):
            tree.children[tree.offsets[node] + at] = s.nodes[members[at]]
            size += s.sizes[members[at]]
        s.nodes[members[0]], s.sizes[members[0]] = len(tree.given_bases) + node, size
    tree.n_nodes[0] += n_groups


@kernel
def fuse_rounds(
    method: int,
    rule: Rule,
    form: Form,
    precision: Precision,
    s: Slots,
    g: Groups,
    t: Sums,
    tree: Growth,
    count: int,
    goal: int,
) -> int:
    """Fuse until at most `goal` clusters remain. Return how many, or -1 if the formula fails."""
    while count > goal:
        least = least_value(s)
        link_ties(s, g.leader, tie_limit(form, precision, least), rule.pairs_only)
        n_groups = line_up(s, g, count)
        weights, lineup = t.weights[:count], g.lineup
        for at in range(0 if rule.weighted else count):
            weights[at] = s.sizes[lineup[at]]
        _add_nodes(method, rule, form, precision, s, g, t, tree, n_groups, least)
        for group in range(n_groups):
            if not update_group(method, rule, s, g, t, group, n_groups, count):
                return -1
        count -= g.offsets[n_groups] - n_groups
    return count
