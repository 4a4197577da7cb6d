"""The Euclidean minimum spanning tree, by Boruvka's rounds over a k-d tree."""

from typing import NamedTuple

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.core.unions import flatten, unite_pairs
from rbridge_dendro.runtime.jit import helper, kernel
from rbridge_dendro.runtime.threads import run_tasks
from rbridge_dendro.spatial.batches import Block
from rbridge_dendro.spatial.geometry import squared_distance, squared_gap
from rbridge_dendro.spatial.kdtree import (
    KdTree,
    build_tree,
    new_stack,
    node_minima,
    push_children,
    query_blocks,
    start_walk,
)

# A batch remembers the lightest edge of this many parts. A power of two.
_REMEMBERED = 1024


class _Search(NamedTuple):
    """What is known so far, by position. All weights are squared."""

    floors: Floats
    node_floors: Floats
    part: Ints  # the lowest position joined to each
    partner: Ints  # the nearest position in another part, or -1 if not known
    at_least: Floats  # the weight of the edge to it, or else a lower bound
    lightest: Floats  # for each part, the lightest edge known to leave it, and its two ends
    source: Ints
    target: Ints


def spanning_tree(points: Floats, floors: Floats | None = None) -> tuple[Ints, Ints, Floats]:
    """The rows at both ends of each edge, and the weights, lightest first.

    An edge weighs `max(distance, floors[a], floors[b])`. The points must be finite. Where weights
    tie, the choice of edges depends on the input alone.
    """
    tree = build_tree(points)
    return span(tree, np.zeros(len(points)) if floors is None else floors[tree.rows])


def span(tree: KdTree, floors: Floats) -> tuple[Ints, Ints, Floats]:
    """`spanning_tree` for points that are indexed already, with `floors` by position."""
    n = len(floors)
    # The root of a rounded square is the number itself, so squares order edges as their roots do.
    squares = floors * floors
    part, partner, source, target = np.arange(n), *np.full((3, n), -1)
    search = _Search(
        squares,
        node_minima(tree, squares),
        part,
        partner,
        squares.copy(),
        np.empty(n),
        source,
        target,
    )
    first, second, weights = [part[:0]], [part[:0]], [floors[:0]]
    parts = part.copy()
    while len(parts) > 1:
        _find_lightest_edges(tree, search)
        # Edges that close a cycle all weigh the same, so it does not matter which is dropped.
        useful = np.empty(len(parts), np.bool_)
        unite_pairs(part, source[parts], target[parts], useful)
        flatten(part)
        first.append(source[parts[useful]])
        second.append(target[parts[useful]])
        weights.append(search.lightest[parts[useful]])
        parts = parts[part[parts] == parts]
    weight = np.sqrt(np.concatenate(weights))
    order = np.argsort(weight, kind="stable")
    a, b = np.concatenate(first)[order], np.concatenate(second)[order]
    return tree.rows[a], tree.rows[b], weight[order]


def _find_lightest_edges(tree: KdTree, search: _Search) -> None:
    lowest, highest = node_minima(tree, search.part), -node_minima(tree, -search.part)
    node_parts = np.where(lowest == highest, lowest, -1).astype(np.int64)

    def look(block: Block) -> None:
        memory = np.full(_REMEMBERED, -1), np.empty(_REMEMBERED)
        _find_partners(tree, search, node_parts, *block, new_stack(), *memory)

    search.source.fill(-1)
    _collect_edges(tree.points, search)
    run_tasks(look, query_blocks(tree, len(search.part)), "spanning tree")
    _collect_edges(tree.points, search)


@helper
def _offer(search: _Search, p: int, q: int, weight: float) -> None:
    part = search.part[p]
    if search.source[part] < 0 or weight < search.lightest[part]:
        search.lightest[part], search.source[part], search.target[part] = weight, p, q


@kernel
def _collect_edges(points: Floats, search: _Search) -> None:
    """Offer each part the known partners, and adjacent positions, so that none lacks an edge."""
    for p in range(len(points)):
        q = search.partner[p]
        if q >= 0 and search.part[q] == search.part[p]:
            search.partner[p] = -1
        elif q >= 0:
            _offer(search, p, q, search.at_least[p])
            _offer(search, q, p, search.at_least[p])
        if p and search.part[p - 1] != search.part[p]:
            weight = max(squared_distance(points, p, p - 1), search.floors[p], search.floors[p - 1])
            _offer(search, p, p - 1, weight)
            _offer(search, p - 1, p, weight)


@kernel
def _find_partners(
    tree: KdTree,
    search: _Search,
    node_parts: Ints,
    first: int,
    stop: int,
    stack: Ints,
    seen_parts: Ints,
    seen_weights: Floats,
) -> None:
    """Look for edges lighter than the known ones. Batches share no bounds, so they cannot race."""
    points = tree.points
    for p in range(first, stop):
        part, at_least = search.part[p], search.at_least[p]
        slot = part & (_REMEMBERED - 1)
        best = seen_weights[slot] if seen_parts[slot] == part else search.lightest[part]
        if at_least >= best:
            continue
        top = start_walk(tree, 0, p, stack)
        while top and best > at_least:
            top -= 1
            node = stack[top]
            if node_parts[node] == part or search.node_floors[node] >= best:
                continue
            if squared_gap(tree.lower, tree.upper, node, points, points, p) >= best:
                continue
            if tree.left[node]:
                top = push_children(tree, node, p, stack, top)
                continue
            for q in range(tree.start[node], tree.stop[node]):
                weight = max(squared_distance(points, p, q), search.floors[q], at_least)
                if (weight < best) & (search.part[q] != part):
                    best, search.partner[p] = weight, q
        search.at_least[p] = best
        seen_parts[slot], seen_weights[slot] = part, best
