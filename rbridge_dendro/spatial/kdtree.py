"""A balanced k-d tree in flat arrays, which kernels can walk and prune by their own rules."""

from typing import NamedTuple

import numpy as np

from rbridge_dendro.core.arrays import Floats, Ints
from rbridge_dendro.runtime.jit import helper, kernel
from rbridge_dendro.runtime.threads import run_tasks
from rbridge_dendro.spatial.batches import Block, blocks

LEAF_SIZE = 16
# Room for a walk down two trees at once, of any size that fits in memory.
STACK_SIZE = 128
_POINTS_PER_TASK = 32_768


class KdTree(NamedTuple):
    """One tree for each group of points. Node `g` is the root of group `g`.

    Children have higher numbers than their parent. Where copies of one point are parted, the left
    child has the lower rows.
    """

    points: Floats  # in the order of the leaves; an index into it is a "position"
    rows: Ints  # the row of the input at each position
    start: Ints  # each node's first position
    stop: Ints
    left: Ints  # the right child is the next node; 0 at a leaf
    axis: Ints  # the column that parts the children
    lower: Floats  # the corners of each node's bounding box
    upper: Floats


def build_tree(
    points: Floats, rows: Ints | None = None, sizes: Ints | None = None, leaf_size: int = LEAF_SIZE
) -> KdTree:
    """Index `points[rows]`, taken as consecutive groups of the given `sizes` or else as one."""
    width = points.shape[1]
    # The row number rides along as a last column, so that one swap moves both.
    table = np.empty((len(points if rows is None else rows), width + 1))
    table[:, :width] = points if rows is None else points.take(rows, axis=0)
    table[:, width] = np.arange(len(table)) if rows is None else rows
    start, stop, left, levels = _shape(
        np.array([len(table)]) if sizes is None else sizes, leaf_size
    )
    axis = np.zeros_like(left)
    lower, upper = np.empty((2, len(left), width))

    def split(nodes: Block) -> None:
        _split_nodes(table, start, stop, left, axis, lower, upper, *nodes)

    for first, end in levels:
        step = -(-(end - first) // (1 + len(table) // _POINTS_PER_TASK))
        run_tasks(split, [(a, min(a + step, end)) for a in range(first, end, step)], "k-d tree")
    ordered = np.ascontiguousarray(table[:, :width])
    return KdTree(ordered, table[:, width].astype(np.int64), start, stop, left, axis, lower, upper)


def _shape(sizes: Ints, leaf_size: int) -> tuple[Ints, Ints, Ints, list[Block]]:
    """The nodes, level by level. Each is halved, so the coordinates play no part."""
    stop = np.cumsum(sizes)
    start = stop - sizes
    nodes, levels, count = [], [], 0
    while len(start):
        levels.append((count, count + len(start)))
        count += len(start)
        inner = stop - start > leaf_size
        nodes.append(np.stack([start, stop, inner * (count + 2 * np.cumsum(inner) - 2)]))
        ends = np.stack([start, (start + stop) // 2, stop], axis=1)[inner]
        start, stop = ends[:, :2].ravel(), ends[:, 1:].ravel()
    start, stop, left = np.concatenate(nodes, axis=1)
    return start, stop, left, levels


def query_blocks(tree: KdTree, count: int, neighbours: int = 1) -> list[Block]:
    """Batches of `count` searches. In many dimensions each of them meets most of the points."""
    n, width = tree.points.shape
    return blocks(count, (width + 4) * min(n, (LEAF_SIZE + neighbours) * 2 ** min(width + 1, 32)))


def new_stack() -> Ints:
    return np.empty(STACK_SIZE, np.int64)


def node_minima(tree: KdTree, values: Floats | Ints) -> Floats:
    """The least value in each node, given a value for each position."""
    minima = np.empty(len(tree.left))
    _fill_minima(tree.start, tree.stop, tree.left, np.ascontiguousarray(values, np.float64), minima)
    return minima


@helper
def start_walk(tree: KdTree, root: int, p: int, stack: Ints) -> int:
    """Stack nodes that cover the tree, with the leaf of position `p` on top. Returns the height."""
    node, top = root, 0
    while tree.left[node]:
        left = tree.left[node]
        on_right = 1 if p >= tree.stop[left] else 0
        node, stack[top] = left + on_right, left + 1 - on_right
        top += 1
    stack[top] = node
    return top + 1


@helper
def push_children(tree: KdTree, node: int, p: int, stack: Ints, top: int) -> int:
    """Stack both children, with the one nearer to position `p` on top, or the left if level."""
    left, axis = tree.left[node], tree.axis[node]
    past_left = tree.points[p, axis] > tree.upper[left, axis]
    on_right = 1 if past_left & (tree.upper[node, axis] > tree.upper[left, axis]) else 0
    stack[top], stack[top + 1] = left + 1 - on_right, left + on_right
    return top + 2


@kernel
def _split_nodes(
    table: Floats,
    start: Ints,
    stop: Ints,
    left: Ints,
    axis: Ints,
    lower: Floats,
    upper: Floats,
    first: int,
    end: int,
) -> None:
    width = lower.shape[1]
    for node in range(first, end):
        extent = 0.0
        for column in range(width):
            low = high = table[start[node], column]
            for p in range(start[node] + 1, stop[node]):
                low, high = min(low, table[p, column]), max(high, table[p, column])
            lower[node, column], upper[node, column] = low, high
            if high - low > extent:
                axis[node], extent = column, high - low
        if left[node]:
            _halve(table, axis[node], start[node], stop[node] - 1, stop[left[node]])


@helper
def _halve(table: Floats, axis: int, low: int, high: int, middle: int) -> None:
    """Part rows `low..high` at `middle` by one column, then ties by the others and the row number.

    Ties parted at random would scatter the copies of a point over many nodes.
    """
    width = table.shape[1] - 1
    for turn in range(width + 1):
        column = (axis + turn) % width if turn < width else width
        _select(table, column, low, high, middle)
        value, first_tied, last_tied = table[middle, column], middle, middle
        for p in range(middle - 1, low - 1, -1):
            if table[p, column] == value:
                first_tied -= 1
                _swap(table, p, first_tied)
        if first_tied == middle:
            return
        for p in range(middle + 1, high + 1):
            if table[p, column] == value:
                last_tied += 1
                _swap(table, p, last_tied)
        low, high = first_tied, last_tied


@helper
def _swap(table: Floats, i: int, j: int) -> None:
    for column in range(table.shape[1]):
        table[i, column], table[j, column] = table[j, column], table[i, column]


@helper
def _select(table: Floats, column: int, low: int, high: int, middle: int) -> None:
    """Hoare's selection. Scattered pivots keep it linear on sorted and periodic input."""
    state = low + high
    while low < high:
        state = (state * 1103515245 + 12345) & 0x7FFFFFFF
        a = table[low + (state * (high - low) >> 31), column]
        b, c = table[middle, column], table[high - (state * (high - low) >> 32), column]
        pivot = max(min(a, b), min(max(a, b), c))
        i, j = low, high
        while i <= j:
            while table[i, column] < pivot:
                i += 1
            while table[j, column] > pivot:
                j -= 1
            if i <= j:
                _swap(table, i, j)
                i, j = i + 1, j - 1
        if j < middle:
            low = i
        if middle < i:
            high = j


@kernel
def _fill_minima(start: Ints, stop: Ints, left: Ints, values: Floats, minima: Floats) -> None:
    for node in range(len(left) - 1, -1, -1):
        if left[node]:
            minima[node] = min(minima[left[node]], minima[left[node] + 1])
            continue
        least = values[start[node]]
        for p in range(start[node] + 1, stop[node]):
            least = min(least, values[p])
        minima[node] = least
