"""Putting the tied edges of a spanning tree into the order in which R's single linkage fuses.

At one height, the clusters fall into connected groups. R takes the groups in order of their
lowest member. The lowest cluster of a group first takes the neighbour that it remembers, and from
then on always the lowest cluster in touch. The spanning tree shows the groups but not who touches
whom. The close pairs tell that, and above their limit the distances within a group are computed
again; no pair of points is needed twice.
"""

import math
from typing import NamedTuple

import numpy as np

from rbridge_dendro.cluster.close_pairs import ClosePairs
from rbridge_dendro.cluster.scan import first_minimum
from rbridge_dendro.core.arrays import Bools, Floats, Ints
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.distance.dist import Observations
from rbridge_dendro.distance.metrics import BLOCK, N_CODES, distances_from
from rbridge_dendro.runtime.intrinsics import observe, prefetch, publish
from rbridge_dendro.runtime.jit import Variant, helper, int64, kernel, variant
from rbridge_dendro.runtime.threads import DONE, STOP, run_watched

_APART, _IN_TOUCH, _TAKEN = range(3)
# In place of a metric: the one row of `rows` is a condensed vector.
_STORED = N_CODES


class Pool(NamedTuple):
    """A shrinking set of points, kept contiguous so that distances to all of them vectorise."""

    points: Ints
    columns: Floats
    distances: Floats
    used: Floats
    alive: Bools


class _Groups(NamedTuple):
    """The clusters of all groups. Group `g` has `offsets[g]:offsets[g + 1]`, lowest first."""

    offsets: Ints
    heights: Floats
    lowest: Ints
    start: Ints  # a cluster's points are `walk[start : start + size]`
    size: Ints
    state: Ints
    walk: Ints
    cluster_of: Ints  # for each point of the current group


class _History(NamedTuple):
    """The fusions so far. A cluster goes by its lowest member."""

    pairs: Ints
    last_step: Ints  # the latest fusion that a cluster took part in, or -1
    taken_by: Ints
    marks: Ints


class _Links(NamedTuple):
    """Each point's close pairs that are still unread, nearest first. A pair has two ends."""

    next_end: Ints  # by point, or -1
    following: Ints  # by end
    drawn_in: Ints  # by point, the last group in which it came into touch


def new_pool(n: int, columns: Floats) -> Pool:
    scratch, alive = np.empty((2, BLOCK)), np.ones(max(BLOCK, n), np.bool_)
    return Pool(np.arange(n), columns, scratch[0], scratch[1], alive)


@helper
def drop_from_pool(pool: Pool, at: int, last: int) -> None:
    pool.points[at], pool.points[last] = pool.points[last], pool.points[at]
    for c in range(len(pool.columns)):
        pool.columns[c, at] = pool.columns[c, last]


def order_ties(
    source: Observations | Dist, close: ClosePairs, edges: Ints, heights: Floats
) -> Ints:
    """R's fusions, given a spanning tree sorted by height."""
    n = len(heights) + 1
    if isinstance(source, Dist):
        measure, rows = (variant(_STORED), variant(False), 0.0), source.values[np.newaxis]
        pool = new_pool(n, np.empty((0, n)))
    else:
        measure, rows, pool = source.measure, source.rows, new_pool(n, source.rows.T.copy())
    groups = _groups(Hclust.from_joins(edges[:, 0], edges[:, 1], heights))
    history = _History(np.empty((n - 1, 2), np.int64), np.full(n, -1), np.arange(n), np.full(n, -1))
    links = _Links(np.full(n, -1), np.empty(2 * len(close.first), np.int64), np.full(n, -1))
    arguments = *measure, rows, pool, close, links, groups, history
    run_watched(
        lambda signals: _fuse_groups(*arguments, signals),
        n,
        n * n * (1 + len(pool.columns)),
        "hclust: ties",
    )
    return history.pairs


def _groups(tree: Hclust) -> _Groups:
    n, layout = tree.n_leaves, tree.layout
    heights = np.concatenate([np.full(n, -np.inf), tree.node_heights])
    lowest, top = np.arange(len(heights)), np.arange(len(heights))
    _find_lowest_and_top(layout.parent, heights, lowest, top)
    clusters = np.flatnonzero(top[:-1] == np.arange(len(top) - 1))
    group = top[layout.parent[clusters]]
    in_order = np.lexsort((lowest[clusters], lowest[group], heights[group]))
    clusters, group = clusters[in_order], group[in_order]
    offsets = np.flatnonzero(np.diff(group, prepend=-1, append=-1))
    return _Groups(
        offsets,
        heights[group[offsets[:-1]]],
        lowest[clusters],
        layout.start[clusters],
        layout.size[clusters],
        np.full(len(clusters), _APART),
        layout.leaves,
        np.full(n, -1),
    )


@kernel
def _find_lowest_and_top(parent: Ints, heights: Floats, lowest: Ints, top: Ints) -> None:
    """`top` is a node's highest ancestor of the same height."""
    for node in range(len(parent) - 1):
        lowest[parent[node]] = min(lowest[parent[node]], lowest[node])
    for node in range(len(parent) - 2, -1, -1):
        if heights[node] == heights[parent[node]]:
            top[node] = top[parent[node]]


@helper
def _remembered(history: _History, a: int, touching: Ints, now: int) -> int:
    """The neighbour that `a` remembers, among the clusters that hold the `touching` points."""
    since, lowest = history.last_step[a], len(history.marks)
    for point in touching:
        while history.taken_by[point] != point and history.last_step[point] <= since:
            point = history.taken_by[point]
        history.marks[point] = now
        lowest = min(lowest, point)
    neighbour = lowest
    for step in range(since + 1, now):
        kept, taken = history.pairs[step, 0], history.pairs[step, 1]
        if history.marks[taken] == now:
            history.marks[kept] = now
            lowest = min(lowest, kept)
        if neighbour in (kept, taken):
            neighbour = lowest
    return neighbour


@helper
def _fill_pool(pool: Pool, rows: Floats, g: _Groups, first: int, stop: int) -> int:
    count = 0
    for cluster in range(first, stop):
        for point in g.walk[g.start[cluster] : g.start[cluster] + g.size[cluster]]:
            g.cluster_of[point], pool.points[count] = cluster, point
            for c in range(len(pool.columns)):
                pool.columns[c, count] = rows[point, c]
            count += 1
    return count


@helper
def _look_up(values: Floats, n: int, point: int, others: Ints, out: Floats) -> None:
    positions = out.view(np.int64)
    for j in range(len(out)):
        low, high = min(point, others[j]), max(point, others[j])
        positions[j] = max(0, (low * (2 * n - low - 3) >> 1) - 1 + high)
    for j in range(len(out)):
        prefetch(values, positions[j])
    for j in range(len(out)):
        out[j] = -math.inf if others[j] == point else values[np.uint64(positions[j])]


@helper
def _draw_touching(
    pool: Pool, g: _Groups, out: Floats, left: int, count: int, height: float
) -> tuple[int, int, int]:
    """Move the points within `height` to the far end of the pool.

    Return how many points stay, how many clusters are newly in touch, and the lowest of those.
    """
    met, lowest, zero = int64(0), len(g.state), int64(0)
    if first_minimum(out, zero, pool.alive, zero, len(out), -math.inf)[1] <= height:
        for j in range(len(out) - 1, -1, -1):
            if out[j] <= height:
                cluster = g.cluster_of[pool.points[left + j]]
                count -= 1
                drop_from_pool(pool, left + j, count)
                met, lowest = _meet(g, cluster, met, lowest)
    return count, met, lowest


@helper
def _draw_linked(
    pool: Pool, g: _Groups, close: ClosePairs, links: _Links, point: int, group: int, count: int
) -> tuple[int, int, int]:
    """As `_draw_touching`, from the close pairs of `point`. The near end of the pool is lost."""
    met, lowest, end = int64(0), len(g.state), links.next_end[point]
    while end >= 0 and close.distances[end // 2] <= g.heights[group]:
        other = close.first[end // 2] if end % 2 else close.second[end // 2]
        if g.cluster_of[other] > g.offsets[group] and links.drawn_in[other] != group:
            count -= 1
            pool.points[count], links.drawn_in[other] = other, group
            met, lowest = _meet(g, g.cluster_of[other], met, lowest)
        end = links.following[end]
    links.next_end[point] = end
    return count, met, lowest


@helper
def _meet(g: _Groups, cluster: int, met: int, lowest: int) -> tuple[int, int]:
    if g.state[cluster] != _APART:
        return met, lowest
    g.state[cluster] = _IN_TOUCH
    return met + 1, min(lowest, cluster)


@kernel
def _fuse_groups(
    metric: Variant,
    counted: Variant,
    p: float,
    rows: Floats,
    pool: Pool,
    close: ClosePairs,
    links: _Links,
    g: _Groups,
    history: _History,
    signals: Ints,
) -> None:
    for end in range(len(links.following) - 1, -1, -1):
        point = close.second[end // 2] if end % 2 else close.first[end // 2]
        links.following[end], links.next_end[point] = links.next_end[point], end
    step = int64(0)
    for group in range(len(g.heights)):
        first, stop, height = g.offsets[group], g.offsets[group + 1], g.heights[group]
        a, newest, next_lowest = g.lowest[first], first, first + 1
        apart = stop - first - 1 if stop - first > 2 else 0
        count = pooled = _fill_pool(pool, rows, g, first + 1, stop) if apart else 0
        for _ in range(first + 1, stop):
            for point in g.walk[g.start[newest] : g.start[newest] + g.size[newest]]:
                if count == 0 or (apart == 0 and newest != first):
                    break
                if observe(signals, STOP):
                    return
                if height <= close.limit:
                    count, met, lowest = _draw_linked(pool, g, close, links, point, group, count)
                    apart, next_lowest = apart - met, min(next_lowest, lowest)
                    continue
                for left in range((count - 1) // BLOCK * BLOCK, -1, -BLOCK):
                    out = pool.distances[: min(BLOCK, count - left)]
                    if len(metric) == _STORED:
                        _look_up(rows[0], len(g.walk), point, pool.points[left:], out)
                    else:
                        distances_from(
                            metric, counted, p, rows[point], pool.columns, left, out, pool.used
                        )
                    count, met, lowest = _draw_touching(pool, g, out, left, count, height)
                    apart, next_lowest = apart - met, min(next_lowest, lowest)
            if pooled and newest == first:
                newest = g.cluster_of[_remembered(history, a, pool.points[count:pooled], step)]
            else:
                while pooled and g.state[next_lowest] != _IN_TOUCH:
                    next_lowest += 1
                newest = next_lowest
            b, g.state[newest] = g.lowest[newest], _TAKEN
            history.pairs[step, 0], history.pairs[step, 1] = a, b
            history.last_step[a] = history.last_step[b] = step
            history.taken_by[b] = a
            step += 1
            publish(signals, DONE, step)
