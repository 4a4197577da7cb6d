"""Dendrograms and their operations. R's results for them are among the recorded cases."""

import copy
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support.live_r import FIXTURES
from support.trees import chain, random_tree

import rbridge_dendro as rd

FROM_R = rd.read_rds(FIXTURES / "objects.rds")


def tree_of(points, method="complete"):
    return rd.hclust(rd.dist(pd.Series(points)), method)


@pytest.fixture
def dend():
    return rd.as_dendrogram(tree_of({"a": 0, "b": 1, "c": 3, "d": 7}, "average"))


def test_fields_and_branches(dend):
    assert (len(dend), dend.members, dend.midpoint, dend.label) == (2, 4, 0.875, None)
    assert list(rd.labels(dend)) == ["d", "c", "a", "b"]
    assert dend[1, 1] == dend[1][1] == dend[-1, -1]
    assert [branch.height for branch in dend] == [0, 2.5]
    leaf = dend[0]
    assert (leaf.is_leaf, leaf.label, len(leaf), bool(leaf)) == (True, "d", 0, True)
    assert rd.order_dendrogram(leaf).tolist() == [3]
    assert rd.rev(leaf) == leaf == rd.cut(leaf, 1).upper
    for path in (2, (0, 0), -3):
        with pytest.raises(IndexError, match="no branch"):
            dend[path]


def test_a_branch_remembers_its_rows():
    branch = rd.as_dendrogram(tree_of([0, 10, 1, 11]))[1]
    assert rd.order_dendrogram(branch).tolist() == list(rd.labels(branch)) == [1, 3]
    assert rd.cutree(branch, 2).to_dict() == {1: 1, 3: 2}
    assert rd.order_dendrogram(rd.reorder(branch, [0, 9, 0, 1])).tolist() == [3, 1]


def test_cutree_keeps_the_hclusts_order_of_tied_merges():
    dend = rd.as_dendrogram(tree_of([5, 5, 5, 9, 9]))
    for same_tree in (dend, rd.rev(dend), rd.reorder(dend, [5, 4, 3, 2, 1])):
        assert rd.cutree(same_tree, 4).tolist() == [1, 1, 2, 3, 4]


def test_heatmap_order():
    rows = np.array([(9, 8, 9), (1, 2, 1), (8, 8, 6), (2, 1, 4), (20, 10, 1)])
    turned = rd.reorder(rd.hclust(rd.dist(rows)), rows.mean(axis=1))
    assert (rd.order_dendrogram(turned) + 1).tolist() == [5, 2, 4, 3, 1]


@pytest.mark.parametrize("function", [sum, np.mean, max, min])
def test_any_function_can_weigh_nodes(function):
    tree = random_tree(3)
    weights = np.random.default_rng(0).integers(0, 9, tree.n_leaves) * 3.0**8
    known = rd.reorder(tree, weights, function)
    custom = rd.reorder(tree, weights, lambda values: function(values))
    assert np.array_equal(known.order, custom.order)
    np.testing.assert_allclose(known.attribute("value"), custom.attribute("value"))


def test_missing_weights_go_last(dend):
    assert list(rd.labels(rd.reorder(dend, [np.nan, 1, 2, 3]))) == ["d", "c", "b", "a"]


@pytest.mark.parametrize("seed", range(25))
def test_operations_keep_the_ultrametric(seed):
    tree = random_tree(seed, fewest_children=1 + seed % 2)
    dend, expected = rd.as_dendrogram(tree), rd.ultrametric(tree)
    binary = rd.as_hclust(dend)
    weights = np.random.default_rng(seed).random(tree.n_leaves)
    for other in (binary, rd.as_hclust(tree), rd.rev(dend), rd.reorder(dend, weights)):
        assert rd.ultrametric(other) == expected
    assert np.array_equal(binary.order, tree.order)
    assert (np.diff(binary.height) >= 0).all()
    assert np.array_equal(rd.rev(dend).order, dend.order[::-1])
    if len(dend) > 1:
        rejoined = rd.merge(*dend, height=dend.height, adjust="none")
        assert rd.ultrametric(rejoined) == expected
        for h in (0.3, 0.8, 2):
            assert rd.cutree(rejoined, h=h).equals(rd.cutree(tree, h=h))


@pytest.mark.parametrize("seed", range(10))
def test_cut_gives_the_clusters_of_cutree(seed):
    tree = random_tree(seed)
    h = tree.node_heights[-1] * 0.6
    upper, lower = rd.cut(tree, h)
    clusters = rd.cutree(tree, h=h)
    expected = {frozenset(part.index) for _, part in clusters.groupby(clusters)}
    assert {frozenset(branch.labels) for branch in lower} == expected
    assert upper.attribute("x.member")[: len(lower)] == [branch.members for branch in lower]
    assert lower[1:] == list(lower)[1:]


def test_equality_ignores_numbering_and_nothing_else(dend, tmp_path):
    tied = rd.as_dendrogram(tree_of([0, 1, 10, 11, 20, 21]))
    rd.write_rds(tied, tmp_path / "x.rds")
    back = rd.read_rds(tmp_path / "x.rds")
    assert back == tied
    assert not np.array_equal(back.children, tied.children)
    different = (
        rd.rev(dend),
        dend.with_labels(list("abce")),
        dend.with_attribute("edgetext", {5: "x"}),
        rd.as_dendrogram(rd.as_hclust(dend), hang=0.1),
        rd.as_hclust(dend),
    )
    assert all(other != dend for other in different)


def test_attributes_are_plain_and_cannot_be_changed_from_outside(dend):
    coloured = FROM_R["coloured"]
    assert coloured.attribute("nodePar")[coloured.order[0]] == {"lab.col": "red", "pch": None}
    assert coloured[0].attributes["edgePar"]["col"].startswith("#")
    style = {"col": "red"}
    red = dend.with_attribute("edgePar", {3: style})
    style["col"] = red.attribute("edgePar")[3]["col"] = "blue"
    assert rd.rev(red)[1].attributes == {"edgePar": {"col": "red"}}
    assert red.with_attribute("edgePar", {3: None}) == dend
    assert not pickle.loads(pickle.dumps(red)).columns["edgePar"].flags.writeable


def test_similarities_fall_towards_the_root(tmp_path):
    tree = rd.Hclust.from_merge([[-1, -2], [-3, 1]], [0.75, 0.25], similarity=True)
    dend = rd.as_dendrogram(tree)
    assert dend.leaf_heights.tolist() == [1, 1, 1]
    assert rd.as_dendrogram(tree, hang=0.5).leaf_heights.tolist() == [1, 1, 0.625]
    assert [branch.members for branch in rd.cut(dend, 0.5).lower] == [1, 2]
    assert rd.as_hclust(dend) == tree
    assert rd.merge(dend, dend).height < 0.25
    assert rd.to_scipy(tree)[:, 2].tolist() == [0.25, 0.75]
    assert rd.to_newick(tree) == "(3:0.375,(1:0.125,2:0.125):0.25);"
    rd.write_rds([tree, dend], tmp_path / "x.rds")
    assert rd.read_rds(tmp_path / "x.rds") == [tree, dend]


def test_an_inversion_survives_as_hclust():
    tree = FROM_R["inversion"]
    assert rd.as_hclust(rd.as_dendrogram(tree)) == replace(tree, method=None, dist_method=None)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: rd.reorder(d, [1, 2]), "each of the 4 rows"),
        (lambda d: rd.reorder(d, range(4), "mode"), "agglo_fun"),
        (lambda d: rd.reorder(d, range(4), lambda v: v), "one number"),
        (lambda d: rd.merge(d, d, height=1), "at least 5.666667"),
        (lambda d: rd.merge(d, d, adjust="a"), "ambiguous"),
        (lambda d: rd.merge(d, replace(d, similarity=True)), "similarities"),
        (lambda d: rd.cut(d, "2"), "h must be a number"),
        (lambda d: rd.as_hclust(d[0]), "single leaf"),
        (lambda d: rd.as_dendrogram("tree"), "must be a tree"),
        (lambda d: d.with_attribute("height", {0: 1}), "further attribute"),
        (lambda d: d.with_attribute("edgetext", {7: "x"}), "from 0 to 6"),
        (lambda d: d.outline(digits=0), "digits"),
    ],
)
def test_bad_input(dend, call, message):
    with pytest.raises(rd.RBridgeError, match=message):
        call(dend)


def test_a_chain_of_100_000_leaves_goes_through_everything(tmp_path):
    n = 100_000
    tree = chain(n)
    dend = rd.as_dendrogram(tree)
    assert repr(dend).endswith("100000 members total, at height 99999")
    assert pickle.loads(pickle.dumps(dend)) == copy.deepcopy(dend) == dend
    assert rd.as_hclust(dend) == tree
    assert np.array_equal(rd.rev(dend).order, dend.order[::-1])
    assert rd.reorder(dend, np.arange(n), max).order.tolist() == list(range(n))
    assert dend[(1,) * (n - 2)].members == 2
    upper, lower = rd.cut(dend, 10.5)
    assert (upper.members, len(lower), lower[-1].members) == (n - 10, n - 10, 11)
    assert rd.cutree(rd.merge(dend, dend), 2).value_counts().tolist() == [n, n]
    assert 2 * n < len(dend.outline()) < 800 * n
    assert np.array_equal(rd.from_newick(rd.to_newick(dend)).node_heights, tree.height)
    rd.write_rds(dend, tmp_path / "chain.rds")
    assert rd.read_rds(tmp_path / "chain.rds") == dend


def test_merge_stops_at_the_largest_integer_of_r(dend):
    def ending_at(row):
        return replace(dend, leaf_values=np.array([0, 1, 2, row]))

    largest = 2**31 - 1
    assert rd.order_dendrogram(rd.merge(ending_at(largest - 5), dend)).max() + 1 == largest
    with pytest.raises(rd.InputError, match='adjust="none"'):
        rd.merge(ending_at(largest - 4), dend)
    assert rd.merge(ending_at(largest - 4), dend, adjust="none").members == 8


def test_weights_in_another_order_are_refused(dend):
    weights = pd.Series({"a": 4, "b": 3, "c": 2, "d": 1})
    assert rd.labels(rd.reorder(dend[1], weights)).tolist() == ["c", "b", "a"]
    assert rd.reorder(dend, weights.reset_index(drop=True)) == rd.reorder(dend, weights)
    for part in (dend, dend[1]):
        with pytest.raises(rd.InputError, match="another order"):
            rd.reorder(part, weights.sort_values())


def test_a_height_given_by_position_is_named():
    tree = rd.hclust([1, 2, 3])
    with pytest.raises(rd.InputError, match="height=9"):
        rd.merge(tree, tree, 9)
