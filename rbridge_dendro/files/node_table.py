"""A tree as a table, with a row per node, for spreadsheets and databases."""

import numpy as np
import pandas as pd

from rbridge_dendro.core.hclust import Hclust
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.errors import InputError
from rbridge_dendro.files.grid import Grid

VERSION = 1
_COLUMNS = ["node", "parent", "branch", "height", "label", "version"]


def node_table(tree: Tree) -> pd.DataFrame:
    """Leaves come first, in the order of the data. `branch` counts siblings from the left."""
    n, total = tree.n_leaves, tree.n_leaves + tree.n_inner
    branch = np.zeros(total, np.int64)
    branch[tree.children] = np.arange(len(tree.children)) - tree.offsets[:-1].repeat(tree.arity) + 1
    labels = [""] * n if tree.labels is None else [str(label) for label in tree.labels]
    columns = [
        np.arange(1, total + 1),
        tree.layout.parent + 1,
        branch,
        np.concatenate([np.full(n, np.nan), tree.node_heights]),
        labels + [""] * tree.n_inner,
        VERSION,
    ]
    return pd.DataFrame(dict(zip(_COLUMNS, columns, strict=True)))


def is_node_table(grid: Grid) -> bool:
    return grid.row_text(grid.filled_rows[0])[: len(_COLUMNS)] == _COLUMNS


def tree_in(grid: Grid) -> Tree:
    """The tree of a `node_table`, whose rows may have been sorted."""
    rows, numeric = grid.filled_rows[1:], np.array([0, 1, 2, 3, 5])
    grid.require_numbers(rows, numeric, [_COLUMNS[column] for column in numeric], None)
    rows = rows[np.argsort(grid.values[rows, 0])]
    node, parent, branch, height, version = grid.values[rows][:, numeric].T
    if (version != VERSION).any():
        raise InputError(f"the table is not of version {VERSION}; upgrade rbridge_dendro")
    n = int(np.count_nonzero(np.isnan(height)))
    numbered = len(rows) > n and np.array_equal(node, np.arange(1, len(rows) + 1))
    if not numbered or not np.isin(parent[:-1], node[n:]).all():
        raise InputError("the nodes must count from 1, leaves first, and all but one have a parent")
    children = np.lexsort((branch[:-1], parent[:-1]))
    offsets = np.searchsorted(parent[children], np.arange(n + 1, len(rows) + 2))
    labels = grid.column_text(_COLUMNS.index("label"), rows[:n])
    fields = {"offsets": offsets, "children": children, "node_heights": height[n:]}
    tree = Tree(**fields, labels=pd.Index(labels) if any(labels) else None)
    if tree.binary:
        return Hclust(**fields, labels=tree.labels)
    from rbridge_dendro.trees.convert import as_dendrogram

    return as_dendrogram(tree)
