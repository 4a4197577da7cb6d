"""Comparing distances and cluster assignments."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import cut_tree, fcluster
from scipy.spatial.distance import pdist, squareform
from support.parity import by_scipy, points

import rbridge_dendro as rd


def test_verdicts_on_distances():
    d = rd.datasets.eurodist()
    backwards = rd.as_dist(d.to_frame().iloc[::-1, ::-1])
    others = [d, d.values, d * (1 + 1e-12), backwards, d + 1]
    verdicts = [rd.compare(d, other).verdict for other in others]
    assert verdicts == ["identical", "identical", "close", "reordered", "different"]
    assert rd.compare(d, d + 1).causes == ()
    assert rd.compare(pdist(points(0)), pdist(points(0))).kind == "distances"


@pytest.mark.parametrize(("value", "error"), [(2964, 1), (np.nan, np.inf), (np.inf, np.inf)])
def test_the_first_differing_pair_is_named(value, error):
    d = rd.datasets.eurodist()
    report = rd.compare(d, np.where(np.arange(len(d)) == 1, value, d.values))
    assert (report.first_divergence.objects, report.max_error) == (("Athens", "Brussels"), error)
    assert "'Athens' and 'Brussels': 2963.0 in a" in str(report)
    assert json.loads(report.to_json())["first_divergence"]["a"] == 2963


def test_a_difference_is_found_in_the_last_block():
    d = rd.dist(points(0, 1600))
    other = d.values.copy()
    other[-1] *= 1 + 1e-8
    assert rd.compare(d, other).first_divergence.objects == (1598, 1599)


def test_missing_and_infinite_distances_equal_their_like():
    d = rd.as_dist([np.nan, np.inf, 0, 1, 2, 3])
    assert rd.compare(d, d).verdict == "identical"
    assert rd.compare(d, [np.nan, np.inf, 1e-16, 1, 2, 3]).verdict == "close"
    assert rd.compare(d, d * 3).causes == ("scale",)


@pytest.mark.parametrize("seed", range(10))
def test_causes_for_distances(seed):
    x = points(seed)
    d = rd.dist(x)
    cases = {
        ("squared",): pdist(x, "sqeuclidean"),
        ("square-matrix",): pdist(squareform(d.values)),
        ("row-order",): pdist(x[::-1]),
        ("scale",): pdist(x * 2.54),
        (): pdist(x, "cityblock"),
    }
    for causes, other in cases.items():
        assert rd.compare(d, other).causes == rd.compare(other, d).causes == causes
    assert rd.compare(d, np.random.default_rng(seed).permutation(d.values)).causes == ()
    by_n = rd.compare(rd.dist(rd.scale(x)), pdist(x / x.std(axis=0)))
    assert "b was standardised by n" in str(by_n)


@pytest.mark.parametrize("seed", range(10))
def test_assignments_that_differ_only_in_numbering_agree(seed):
    x = points(seed)
    ours, z = rd.cutree(rd.hclust_points(x), 4), by_scipy(x, "complete")
    named = ours.map({1: "w", 2: "x", 3: "y", 4: "z"})
    for other in (fcluster(z, 4, "maxclust"), cut_tree(z, 4), named, named.astype("category")):
        assert rd.compare(ours, other).ok
    assert rd.compare(ours, ours.to_numpy(float)).verdict == "identical"
    assert rd.compare(ours, 5 - ours).verdict == "reordered"
    for k in (3, 5):
        assert rd.compare(ours, fcluster(z, k, "maxclust")).verdict == "different"


def test_assignments_are_matched_by_label():
    a = pd.Series([1, 1, 2, 2], list("pqrs"))
    assert rd.compare(a, a.loc[list("rpsq")]).verdict == "reordered"
    assert rd.compare(a, a.loc[list("rpsq")].to_numpy()).verdict == "different"


@pytest.mark.parametrize(
    ("b", "expected"),
    [
        ([7, 7, 8, 9], "'r' and 's': together in a, apart in b"),
        ([7, 7, 7, 8], "'p' and 'r': apart in a, together in b"),
    ],
)
def test_a_pair_on_which_assignments_differ_is_named(b, expected):
    assert str(rd.compare(pd.Series([1, 1, 2, 2], list("pqrs")), b).first_divergence) == expected


def test_a_mode_clustering_is_an_assignment():
    assert rd.compare(rd.mode_cluster([0, 1, 10, 11, 50], 1, 1), [0, 0, 1, 1, -1]).ok


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ([1, 2], [1, 2, 3], "a has 2 objects and b has 3"),
        ([1, 2], [1, None], "b has no cluster for 1"),
        ([], [], "a is empty"),
        (pd.Series([1, 2.5]), [1, 2], "a holds fractions"),
        (pd.Series([1, np.inf]), [1, 2], "or infinities"),
        ([1.0, 2.0, 2.0], [2.0, 1.0, 1.0], "could be clusters or distances"),
        (rd.dist([0, 1, 3]), pd.Series([1, 2, 3]), r"distances \(a\) with clusters \(b\)"),
    ],
)
def test_bad_input(a, b, message):
    with pytest.raises(rd.RBridgeError, match=message):
        rd.compare(a, b)


def test_dist_applies_only_to_trees():
    with pytest.raises(rd.InputError, match="not trees"):
        rd.compare([1, 2], [1, 2], dist=[1.0])
