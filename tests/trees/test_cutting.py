"""`cutree`, `cophenetic` and `max_fusion_level`."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from support.naive_hclust import naive_cutree
from support.tables import SHAPES, table

import rbridge_dendro as rd

TREE = rd.Hclust.from_merge([[-1, -2], [-3, 1], [-4, 2]], [1, 3, 7])


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("method", ["average", "centroid"])
def test_every_k_matches_the_naive_cut(shape, method):
    tree = rd.hclust_points(table(shape, 40, seed=0), method)
    for k, clusters in rd.cutree(tree, range(1, 41)).items():
        assert clusters.tolist() == naive_cutree(tree.merge, k)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("n", "method"), [(2, "single"), (60, "centroid"), (2200, "single")])
def test_cophenetic_matches_scipy_on_the_same_tree(shape, n, method):
    tree = rd.hclust_points(table(shape, n, seed=0), method)
    np.testing.assert_array_equal(rd.cophenetic(tree), hierarchy.cophenet(rd.to_scipy(tree)))


def test_several_cuts_give_a_column_each():
    assert rd.cutree(TREE, h=[0, 3, np.inf]).to_dict("list") == {
        0: [1, 2, 3, 4],
        3: [1, 1, 1, 2],
        np.inf: [1, 1, 1, 1],
    }
    assert rd.cutree(TREE, np.array([2])).tolist() == [1, 1, 1, 2]
    assert rd.cutree(TREE, k=2.0, h=0).tolist() == [1, 1, 1, 2]


def test_a_linkage_matrix_is_a_tree_too():
    z = [[0, 1, 1, 2], [2, 4, 3, 3], [3, 5, 7, 4]]
    assert rd.cutree(z, 2).tolist() == [1, 1, 1, 2]
    assert rd.cophenetic(z) == rd.cophenetic(TREE)
    assert rd.max_fusion_level(z) == rd.max_fusion_level(TREE)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either k"),
        ({"k": 0}, "between 1 and 4, not 0"),
        ({"k": [2, 5]}, "between 1 and 4, not 5"),
        ({"k": 10**400}, "too large"),
        ({"k": 2.5}, "whole number"),
        ({"k": "2"}, "must be a number"),
        ({"k": []}, "empty"),
        ({"h": np.nan}, "not NaN"),
    ],
)
def test_bad_cuts_are_named(options, message):
    with pytest.raises(rd.RBridgeError, match=message):
        rd.cutree(TREE, **options)


def test_distances_are_not_a_tree():
    with pytest.raises(rd.InputTypeError, match="not Dist; hclust makes a tree"):
        rd.cutree(rd.dist([1, 2, 3]), 2)


def test_the_usarrests_analysis():
    tree = rd.hclust(rd.dist(rd.scale(rd.datasets.usarrests())), "ward.D2")
    levels = rd.max_fusion_level(tree)
    assert levels.n_clust.tolist() == [2]
    assert rd.cutree(tree, levels.n_clust).value_counts().to_dict() == {1: 19, 2: 31}
    assert list(levels.results) == ["h", "n_clust", "diff"]
    assert len(levels.results) == 49
    expected = [
        (0.2058539, 50, np.nan),
        (0.3502188, 49, 0.144364899),
        (7.1881893, 3, 0.726322905),
        (13.5162424, 2, 6.328053004),
    ]
    np.testing.assert_allclose(levels.results.iloc[[0, 1, -2, -1]], expected, rtol=0, atol=5e-8)


@pytest.mark.parametrize(
    ("heights", "n_clust"),
    [
        ([0.1, 0.2, 0.1 + 0.2], [3, 2]),
        ([1e6 + 0.1, 1e6 + 0.2, 1e6 + 0.3], [3, 2]),
        ([1, 2, 3 + 1e-10], [2]),
    ],
)
def test_jumps_tie_only_by_rounding(heights, n_clust):
    tree = rd.Hclust.from_merge(TREE.merge, heights)
    assert rd.max_fusion_level(tree).n_clust.tolist() == n_clust


def test_one_fusion_has_no_jump():
    with pytest.raises(rd.InputError, match="at least two fusions"):
        rd.max_fusion_level(rd.hclust([1]))


def test_cophenetic_of_an_unlabelled_dendrogram_says_which_leaf_is_which():
    assert rd.cophenetic(rd.as_dendrogram(TREE)) == rd.as_dist([7, 7, 7, 3, 3, 1], [3, 2, 0, 1])
