"""`linkage` beside its definition, and the properties that it promises."""

import math
import pickle
from dataclasses import replace
from decimal import InvalidOperation

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from support import naive_linkage as naive
from support.tables import SHAPES, table

import rbridge_dendro as rd

METHODS = [
    *((name, 0) for name in ("single", "complete", "arithmetic", "geometric", "harmonic")),
    *((name, 0) for name in ("ward", "centroid")),
    *(("versatile", power) for power in (2, 2.5, -3, 0.1, -1e-9, 5000, -5000)),
    *(("flexible", beta) for beta in (-1, -0.25, 0.5)),
]


def assert_same_nodes(ours, expected, atol=1e-12):
    assert [node[:2] for node in ours] == [node[:2] for node in expected]
    numbers = ([node[2:] for node in nodes] for nodes in (ours, expected))
    np.testing.assert_allclose(*numbers, rtol=1e-12, atol=atol)


@pytest.mark.parametrize(("method", "par"), METHODS)
@pytest.mark.parametrize("shape", SHAPES)
def test_trees_follow_the_definition(shape, method, par):
    d = rd.dist(table(shape, 14, 3))
    for seed in range(5):
        weighted, pair, similarity, coarse = (
            np.random.default_rng([seed, len(shape)]).random(4) < 0.4
        )
        similarity &= method not in ("ward", "centroid")
        prox = round(1 - d / d.max(), 2) if similarity else round(d, 2)
        digits = 0 + int(similarity) if coarse else 2
        options = {
            "weighted": weighted,
            "par_method": par,
            "digits": digits,
            "type_prox": "similarity" if similarity else "distance",
            "group": "pair" if pair else "variable",
        }
        try:
            expected = naive.linkage(prox.values, method, digits, weighted, par, similarity, pair)
        except InvalidOperation:
            with pytest.raises(rd.InputError, match="negative squared distance"):
                rd.linkage(prox, method, **options)
        else:
            assert_same_nodes(naive.nodes_of(rd.linkage(prox, method, **options)), expected)


@pytest.mark.parametrize(("method", "par"), METHODS)
@pytest.mark.parametrize("shape", SHAPES)
def test_shuffling_the_rows_changes_no_bit(shape, method, par):
    for n, weighted, digits in ((40, True, None), (150, False, 2), (600, False, None)):
        x = table(shape, n, n)
        shuffle = np.random.default_rng(n).permutation(n)
        options = {"par_method": par, "weighted": weighted, "digits": digits}
        first, second = (rd.linkage(rd.dist(rows), method, **options) for rows in (x, x[shuffle]))
        assert first.digits == second.digits
        assert {(frozenset(leaves), *rest) for leaves, *rest in naive.nodes_of(first)} == {
            (frozenset(shuffle[list(leaves)]), *rest) for leaves, *rest in naive.nodes_of(second)
        }


@pytest.mark.parametrize(
    ("method", "weighted", "theirs"),
    [
        ("single", False, "single"),
        ("complete", False, "complete"),
        ("arithmetic", False, "average"),
        ("arithmetic", True, "weighted"),
        ("ward", False, "ward"),
        ("centroid", False, "centroid"),
        ("centroid", True, "median"),
    ],
)
def test_without_ties_large_trees_are_scipy_s(method, weighted, theirs):
    d = rd.dist(table("continuous", 1300, 1))
    tree, z = rd.linkage(d, method, weighted=weighted), hierarchy.linkage(d.values, theirs)
    assert tree.binary
    np.testing.assert_allclose(rd.ultrametric(tree), hierarchy.cophenet(z), rtol=1e-11)


@pytest.mark.parametrize("group", ["variable", "pair"])
def test_single_linkage_of_many_ties_has_the_ultrametric_of_hclust(group):
    d = round(rd.dist(table("continuous", 1300, 2)), 2)
    tree = rd.linkage(d, "single", group=group)
    assert tree.binary == (group == "pair")
    assert rd.ultrametric(tree) == rd.ultrametric(rd.hclust(d, "single"))


@pytest.mark.parametrize("power", [math.inf, 1e300, 1e18])
def test_huge_powers_are_complete_and_single_linkage(power):
    d = rd.datasets.eurodist()
    for sign, method in ((1, "complete"), (-1, "single")):
        tree = rd.linkage(d, "versatile", par_method=sign * power)
        assert_same_nodes(naive.nodes_of(tree), naive.nodes_of(rd.linkage(d, method)))


@pytest.mark.parametrize(("method", "par"), METHODS)
@pytest.mark.parametrize("factor", [1e-300, 1e-20, 1e-5, 1e30, 1e300])
def test_the_magnitude_of_the_data_does_not_matter(factor, method, par):
    d = rd.dist(table("continuous", 20, 5))
    tree, scaled = (rd.linkage(d * by, method, par_method=par) for by in (1, factor))
    assert scaled.children.tolist() == tree.children.tolist()
    np.testing.assert_allclose(scaled.height, tree.height * factor, rtol=1e-12)
    np.testing.assert_allclose([scaled.cor, scaled.sdr], [tree.cor, tree.sdr], rtol=1e-11)


@pytest.mark.parametrize("power", [0, 0.01, -0.01, 3, -3])
def test_values_of_very_different_sizes_share_a_mean(power):
    values = np.array([1e-300, 1e-320, 5, 1e-5, 7, 9.0])
    tree = rd.linkage(values, "versatile", par_method=power, digits=3)
    assert_same_nodes(naive.nodes_of(tree), naive.linkage(values, "versatile", 3, par=power))


@pytest.mark.parametrize(("method", "par"), METHODS)
def test_all_zero_proximities_give_one_node(method, par):
    tree = rd.linkage(np.zeros(6), method, par_method=par)
    assert naive.nodes_of(tree) == [({0, 1, 2, 3}, 4, 0, 0)]


@pytest.mark.parametrize("power", [0, -1, 2.5, 0.1])
def test_heights_that_are_given_values_keep_their_bits(power):
    tree = rd.linkage([158, 3, 3, 3, 3, 0.7], "versatile", par_method=power)
    assert tree.height.tolist() == [0.7, 3]
    assert tree.range.tolist() == [0, 155]


@pytest.mark.parametrize(
    ("values", "digits"),
    [
        ([1, 2, 30], 0),
        ([1, 2.125, 3], 3),
        ([0.1 + 0.2, 1 - 0.99, 1], 2),
        ([1 / 3, 1, 2], 14),
        ([1 / 3, 1, 2000], 11),
        ([1e-7, 2e-7, 2.5e-7], 8),
        ([1e-7 / 3, 2e-7, 2.5e-7], 21),
        ([1e20, 2e20, 3e20], -6),
        ([0, 0, 0], 0),
    ],
)
def test_default_digits(values, digits):
    assert rd.linkage(values).digits == digits


def test_default_digits_sees_every_value():
    values = np.ones(1600 * 1599 // 2)
    values[-7] = 1.0625
    assert rd.linkage(values, "single").digits == 4


def test_halves_round_away_from_zero():
    tree = rd.linkage([0.15, 0.24, 0.9], "complete", digits=1)
    assert naive.nodes_of(tree) == [({0, 1, 2}, 3, 0.15, 0.75)]
    assert rd.linkage([0.15, 0.24, 0.9], digits=1, round_heights=True).height.tolist() == [0.2]


def test_similarities_follow_the_manual():
    def heights(method):
        return rd.linkage([0.9, 0.5, 0.1], method, type_prox="sim").height.tolist()

    assert (heights("single"), heights("complete")) == ([0.9, 0.5], [0.9, 0.1])


def test_a_multidendrogram_is_a_tree_like_any_other(tmp_path):
    d = rd.as_dist(rd.dist([[0], [1], [2], [10], [11], [30]]), labels=list("abcdef"))
    tree = rd.linkage(d, "complete")
    assert [node.tolist() for node in tree.merger] == [[-1, -2, -3], [-4, -5], [1, 2], [3, -6]]
    assert rd.cutree(tree, k=3).to_dict() == {"a": 1, "b": 1, "c": 1, "d": 2, "e": 2, "f": 3}
    assert rd.max_fusion_level(tree).results["n_clust"].tolist() == [6, 6, 3, 2]
    assert hierarchy.cophenet(rd.to_scipy(tree)).tolist() == rd.ultrametric(tree).values.tolist()
    rd.write_rds(tree, tmp_path / "tree.rds")
    from_r = rd.read_rds(tmp_path / "tree.rds")
    assert not from_r.binary
    for other in (rd.as_dendrogram(tree), rd.as_hclust(tree), from_r):
        assert rd.ultrametric(other) == rd.ultrametric(tree)
    assert pickle.loads(pickle.dumps(tree)) == tree != rd.linkage(d, "single")
    assert "Binary           : False" in repr(tree)
    assert not tree.range.flags.writeable


@pytest.mark.parametrize("seed", range(5))
def test_no_cut_depends_on_the_order_of_the_rows(seed):
    """Several nodes of one round are listed in row order, but no cut may fall between them."""
    rng = np.random.default_rng(seed)
    x = pd.DataFrame(rng.integers(0, 12, (25, 2)), index=[f"row {i}" for i in range(25)])
    trees = [rd.linkage(rd.dist(rows, "manhattan")) for rows in (x, x.iloc[rng.permutation(25)])]
    results = [rd.max_fusion_level(tree).results for tree in trees]
    pd.testing.assert_frame_equal(*results)
    counts = set(results[0]["n_clust"])
    assert len(counts) < trees[0].n_inner
    for k in range(2, 26):
        if k in counts:
            assert rd.compare(*(rd.cutree(tree, k) for tree in trees)).ok
        else:
            with pytest.raises(rd.InputError, match=f"never has k={k}"):
                rd.cutree(trees[0], k)


def test_pair_grouping_has_every_count():
    tree = rd.linkage(rd.dist([0, 1, 10, 11]), group="pair")
    assert rd.cutree(tree, 3).tolist() == [1, 1, 2, 3]


@pytest.mark.parametrize(
    ("prox", "options", "message"),
    [
        ([1, -2, 3], {}, "between 0 and 2 is -2"),
        ([1, 2, math.nan], {}, "between 1 and 2 is missing"),
        ([math.inf, 2, 3], {}, "between 0 and 1 is infinite"),
        ([1, 2], {}, "cannot have 2 values"),
        ([], {}, "at least two objects"),
        (np.eye(3), {}, "as_dist"),
        ([1, 2, 3], {"method": "ward", "type_prox": "similarity"}, "ward needs distances"),
        ([1, 2, 3], {"method": "centroid", "type_prox": "s"}, "centroid needs distances"),
        ([1, 2, 3], {"method": "flexible", "par_method": 1.5}, "between -1 and 1"),
        ([1, 2, 3], {"method": "versatile", "par_method": math.nan}, "not NaN"),
        ([1, 2, 3], {"par_method": 2}, "not to arithmetic"),
        ([1, 2, 3], {"method": "c"}, "ambiguous"),
        ([1, 2, 3], {"method": "average"}, "choose from arithmetic"),
        ([1, 2, 300], {"digits": 13}, "between 0 and 12"),
        ([1, 2, 3], {"digits": -1}, "between 0 and 14"),
        ([1, 2, 3], {"digits": 1.5}, "whole number"),
        ([1, 2, 3], {"group": "triple"}, "group 'triple'"),
        ([1, 2, 3], {"weighted": "no"}, "True or False"),
        ([1, 1, 2, 50, 2, 2], {"method": "centroid"}, "negative squared distance"),
        ([1e308, 1.7e308, 1.7e308], {"method": "ward"}, "overflows"),
    ],
)
def test_bad_input_is_named(prox, options, message):
    with pytest.raises(rd.RBridgeError, match=message):
        rd.linkage(prox, **options)


@pytest.mark.parametrize(("spread", "message"), [([0], "1 values for 2"), ([0, -1], "range 1")])
def test_a_range_must_fit_the_tree(spread, message):
    with pytest.raises(rd.InputError, match=message):
        replace(rd.linkage([1, 2, 3]), range=spread)
