"""The proximities of a cluster that has fused from any number of children.

Sums carry their rounding error along in a second number. That makes them as good as exact, and so
the same in whatever order the rows of the data put their terms.
"""

import math
from typing import NamedTuple

from rbridge_dendro.cluster.formulas import CENTROID, COMPLETE, SINGLE, WARD, fused_distance
from rbridge_dendro.cluster.slots import Slots, read_values, write_values
from rbridge_dendro.cluster.tied_groups import Groups
from rbridge_dendro.cluster.working_form import SMALL_POWER
from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.distance.extended import exact_sum
from rbridge_dendro.runtime.jit import helper, int64

# Beside the codes of `formulas`. POWER is a power mean whose powers no working form can hold.
MEAN, FLEXIBLE, POWER = 3, 4, 5
NEED_WITHIN = (WARD, CENTROID, FLEXIBLE)
# A difference of squares that is under this share of them is the noise of an exact zero.
_NOISE_SHARE = 2.0**-48
_TINY = 2.0**-1022


class Rule(NamedTuple):
    parameter: float  # beta for FLEXIBLE, the power for POWER
    dominant: int  # for POWER, the extreme that the mean tends to: SINGLE or COMPLETE
    weighted: bool
    pairs_only: bool
    round_heights: bool


class Sums(NamedTuple):
    """Scratch space. The first five are by position in the lineup, the others by group."""

    weights: Floats
    values: Floats
    high: Floats
    low: Floats
    reference: Floats
    group_weights: Floats
    within: Floats  # the weighted sum over the pairs of a group's children
    within_weights: Floats


@helper
def add_exactly(high: float, low: float, term: float) -> tuple[float, float]:
    total, error = exact_sum(high, term)
    return total, low + error


@helper
def total_of(high: float, low: float) -> float:
    return high + low if abs(high) < math.inf else high


@helper
def pair_weight(method: int, p: float, q: float) -> float:
    return p + q if method == WARD else p * q


@helper
def _difference(plus: float, minus: float) -> float:
    return plus - minus if abs(plus - minus) > _NOISE_SHARE * plus else 0.0


@helper
def _finished(
    method: int,
    parameter: float,
    total: float,
    reference: float,
    one: tuple[float, float, float],
    other: tuple[float, float, float],
) -> float:
    """The new value from the sum over pairs of children. It is symmetric in the two clusters."""
    (p, within_p, pairs_p), (q, within_q, pairs_q) = one, other
    if method == WARD:
        return _difference(total, within_p * q / p + within_q * p / q) / (p + q)
    mean = total / (p * q)
    if method == CENTROID:
        return _difference(mean, within_p / (p * p) + within_q / (q * q))
    if method == FLEXIBLE:
        return (1 - parameter) * mean + parameter * ((within_p + within_q) / (pairs_p + pairs_q))
    if method == POWER:
        if reference == 0:
            return 0.0
        if parameter == 0:
            return reference * math.exp(mean)
        logarithm = math.log1p(mean) if abs(parameter) < SMALL_POWER else math.log(mean)
        return reference * math.exp(logarithm / parameter)
    return mean


@helper
def _relative_power(value: float, reference: float, power: float) -> float:
    """As in the working forms, the power 0 is the logarithm and small powers are less 1."""
    if value == reference or reference == 0:
        return 0.0 if abs(power) < SMALL_POWER else 1.0
    ratio = abs(value / reference)
    in_range = _TINY < ratio < math.inf
    logarithm = math.log(ratio) if in_range else math.log(abs(value)) - math.log(abs(reference))
    if abs(power) < SMALL_POWER:
        return math.expm1(power * logarithm) if power else logarithm
    return math.exp(power * logarithm)


@helper
def _find_extremes(
    extreme: int, s: Slots, g: Groups, t: Sums, group: int, n_groups: int, count: int
) -> None:
    """Set `reference` to the least or greatest value between the group and each later cluster."""
    start, stop = g.offsets[group], g.offsets[group + 1]
    others, unordered = g.lineup[stop:count], g.offsets[n_groups] - stop
    best, values = t.reference[stop:count], t.values[stop:count]
    for child in range(start, stop):
        out = best if child == start else values
        read_values(s, int64(g.lineup[child]), others, unordered, out)
        for at in range(len(best) if child > start else 0):
            best[at] = fused_distance(extreme, best[at], values[at], 0.0, 1.0, 1.0, 1.0)
    for later in range(group + 1, n_groups):
        part = t.reference[g.offsets[later] : g.offsets[later + 1]]
        value = part[0]
        for at in range(len(part)):
            value = fused_distance(extreme, value, part[at], 0.0, 1.0, 1.0, 1.0)
        for at in range(len(part)):
            part[at] = value


@helper
def _add_up(
    method: int, power: float, s: Slots, g: Groups, t: Sums, group: int, n_groups: int, count: int
) -> None:
    """Set `high` and `low` to the weighted sum from the group's children to each later slot."""
    start, stop = g.offsets[group], g.offsets[group + 1]
    others, unordered = g.lineup[stop:count], g.offsets[n_groups] - stop
    values, weights, reference = t.values[stop:count], t.weights[stop:], t.reference[stop:]
    high, low = t.high[stop:], t.low[stop:]
    for child in range(start, stop):
        read_values(s, int64(g.lineup[child]), others, unordered, values)
        for at in range(len(values) if method == POWER else 0):
            values[at] = _relative_power(values[at], reference[at], power)
        weight = t.weights[child]
        if child == start:
            for at in range(len(values)):
                high[at], low[at] = pair_weight(method, weight, weights[at]) * values[at], 0.0
        else:
            for at in range(len(values)):
                term = pair_weight(method, weight, weights[at]) * values[at]
                high[at], low[at] = add_exactly(high[at], low[at], term)


@helper
def update_group(
    method: int,
    rule: Rule,
    s: Slots,
    g: Groups,
    t: Sums,
    group: int,
    n_groups: int,
    count: int,
) -> bool:
    """Write the group's values towards later groups and the untied. Say whether all are usable."""
    stop, untied = g.offsets[group + 1], g.offsets[n_groups]
    slot, others = int64(g.lineup[g.offsets[group]]), g.lineup[stop:count]
    parameter = rule.parameter
    if method in (SINGLE, COMPLETE):
        _find_extremes(method, s, g, t, group, n_groups, count)
        write_values(s, slot, others, untied - stop, t.reference[stop:])
        return True
    if method == POWER:
        # Powers are taken relative to the value that dominates the mean, so none exceeds 1.
        _find_extremes(rule.dominant, s, g, t, group, n_groups, count)
    _add_up(method, parameter, s, g, t, group, n_groups, count)
    one = t.group_weights[group], t.within[group], t.within_weights[group]
    for later in range(group + 1, n_groups):
        first, last, total, error = g.offsets[later], g.offsets[later + 1], 0.0, 0.0
        for at in range(first, last):
            total, error = add_exactly(total, error + t.low[at], t.high[at])
        other = t.group_weights[later], t.within[later], t.within_weights[later]
        value = _finished(method, parameter, total_of(total, error), t.reference[first], one, other)
        for at in range(first, last):
            t.values[at] = value
    values, weights, reference = t.values[untied:count], t.weights[untied:], t.reference[untied:]
    high, low = t.high[untied:], t.low[untied:]
    for at in range(len(values)):
        total = total_of(high[at], low[at])
        values[at] = _finished(
            method, parameter, total, reference[at], one, (weights[at], 0.0, 0.0)
        )
    values, usable = t.values[stop:count], True
    for at in range(len(values) if method in NEED_WITHIN else 0):
        usable &= abs(values[at]) < math.inf if method == FLEXIBLE else values[at] >= 0
    write_values(s, slot, others, untied - stop, values)
    return usable
