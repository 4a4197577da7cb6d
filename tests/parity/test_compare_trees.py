"""Verdicts and figures for two trees."""

import json
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import to_tree
from support.parity import IN_SCIPY, METHODS, by_scipy, points, random_tree, same_clusters

import rbridge_dendro as rd
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.files.objects import save


def line(values, method="complete", labels=None):
    return rd.hclust(rd.dist(values).with_labels(labels), method)


def rebuilt(tree, merge=None, height=None):
    merge, height = (
        (tree.merge if merge is None else merge),
        tree.height if height is None else height,
    )
    return rd.Hclust.from_merge(merge, height, labels=tree.labels)


@pytest.fixture(scope="module")
def arrests():
    return rd.hclust(rd.dist(rd.scale(rd.datasets.usarrests())), "ward.D2")


def test_a_tree_is_identical_to_itself_in_every_form(arrests):
    z = rd.to_scipy(arrests)
    for other in (arrests, z, z.tolist(), pd.DataFrame(z), to_tree(z), rd.as_dendrogram(arrests)):
        report = rd.compare(arrests, other)
        assert (report.verdict, report.ok, bool(report)) == ("identical", True, True)
        assert (report.first_divergence, report.causes) == (None, ())
        assert (report.max_error, report.correlation) == (0, 1)
        assert report.agreeing_k == tuple(range(1, 51))


@pytest.mark.parametrize("ending", [".rds", ".RData", ".npy", ".npz", ".nwk", ".csv"])
@pytest.mark.parametrize("labelled", [True, False])
def test_files_are_read(arrests, tmp_path, ending, labelled):
    arrests = arrests if labelled else arrests.with_labels(None)
    save(arrests, path := tmp_path / f"tree{ending}")
    assert rd.compare(path, arrests).ok
    assert not rd.compare(rd.hclust(rd.cophenetic(arrests) ** 2), str(path)).ok


def test_a_fitted_scikit_learn_model_is_read():
    from sklearn.cluster import AgglomerativeClustering

    x = points(0)
    model = AgglomerativeClustering(compute_distances=True).fit(x)
    assert rd.compare(line(x, "ward.D2"), model).ok


@pytest.mark.parametrize("method", IN_SCIPY)
@pytest.mark.parametrize("seed", range(5))
def test_scipy_agrees_where_nothing_is_tied(seed, method):
    x = points(seed)
    assert rd.compare(line(x, method), by_scipy(x, method)).verdict in ("identical", "close")


def test_the_tolerance_is_relative_and_can_be_set(arrests):
    nudged = rebuilt(arrests, height=arrests.height * (1 + 1e-11))
    assert rd.compare(arrests, nudged).verdict == "close"
    assert rd.compare(arrests, nudged).max_error == pytest.approx(13.5162424e-11, rel=1e-4)
    assert rd.compare(arrests, nudged, rtol=1e-12).verdict == "different"
    last_bit = rebuilt(arrests, height=np.nextafter(arrests.height, 99))
    assert rd.compare(arrests, last_bit, rtol=0).verdict == "different"
    tiny = [rebuilt(arrests, height=arrests.height * size) for size in (1e-30, 2e-30)]
    assert not rd.compare(*tiny).ok


def test_noise_around_a_zero_height_is_within_tolerance():
    tree = line([5, 5, 9])
    assert rd.compare(tree, rebuilt(tree, height=[1e-16, 4])).verdict == "close"


def test_another_leaf_order_is_the_same_tree(arrests):
    for other in (
        rebuilt(arrests, merge=arrests.merge[:, ::-1]),
        rd.rev(rd.as_dendrogram(arrests)),
    ):
        assert rd.compare(arrests, other).verdict == "reordered"
    by_hand = rd.Hclust.from_merge(arrests.merge, arrests.height, arrests.order[::-1])
    assert rd.compare(arrests, by_hand).verdict == "reordered"


def test_equal_height_merges_may_come_in_any_order():
    report = rd.compare(
        line([0, 1, 10, 11]), rd.Hclust.from_merge([[-3, -4], [-1, -2], [2, 1]], [1, 1, 11])
    )
    assert (report.verdict, report.agreeing_k) == ("reordered", (1, 2, 4))
    nested = rd.Hclust.from_merge([[-2, -3], [-1, 1], [-4, 2]], [0, 0, 4])
    three_way = Tree(offsets=[0, 3, 5], children=[0, 1, 2, 4, 3], node_heights=[0, 4])
    for other in (nested, three_way):
        assert rd.compare(line([5, 5, 5, 9]), other).verdict == "reordered"


def test_merges_of_unequal_height_may_not_change_places():
    unsorted = rd.Hclust.from_merge([[-3, -4], [-1, -2], [2, 1]], [2, 1, 12])
    report = rd.compare(line([0, 1, 10, 12]), unsorted)
    assert (report.verdict, report.first_divergence.a.step) == ("different", 1)


def test_a_node_with_one_child_changes_nothing():
    stalked = Tree(offsets=[0, 2, 3, 5], children=[0, 1, 3, 2, 4], node_heights=[1, 2, 3])
    assert rd.compare(line([0, 1, 3]), stalked).ok


@pytest.mark.parametrize("method", METHODS)
def test_leaves_are_matched_by_label(method):
    table = rd.datasets.usarrests()
    shuffled = table.sample(frac=1, random_state=1)
    report = rd.compare(line(table, method, table.index), line(shuffled, method, shuffled.index))
    assert (report.verdict, report.agreeing_k) == ("reordered", tuple(range(1, 51)))


def test_numbers_match_the_text_that_r_makes_of_them():
    assert rd.compare(line([0, 1, 5], labels=[7, 8, 9]), line([5, 1, 0], labels=list("987"))).ok


def test_the_first_divergence_is_told_in_labels():
    a, b = (line([0, 1, 3, 5.5], method, list("pqrs")) for method in ("single", "complete"))
    first = rd.compare(a, b).first_divergence
    assert (first.a.step, first.a.height, first.a.joins) == (2, 2, (("r",), ("p", "q")))
    assert (first.b.step, first.b.height, first.b.joins) == (2, 2.5, (("r",), ("s",)))


@pytest.mark.parametrize("seed", range(150))
def test_the_figures_are_those_of_the_full_matrices(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(4, 60))
    a, b = (random_tree(rng, n, 2 + 2 * (seed % 2)) for _ in "ab")
    if seed % 3 == 0:  # A near copy, so that many cuts agree.
        children = np.where(a.children < 2, 1 - a.children, a.children)
        b = Tree(offsets=a.offsets, children=children, node_heights=a.node_heights)
    report, (x, y) = rd.compare(a, b), (rd.ultrametric(tree).values for tree in (a, b))
    assert report.ok == np.array_equal(x, y)
    expected = np.corrcoef(x, y)[0, 1] if np.ptp(x) and np.ptp(y) else np.nan
    assert report.correlation == pytest.approx(expected, abs=1e-12, nan_ok=True)
    shared = sorted(set(a.cluster_counts) & set(b.cluster_counts))
    assert list(report.agreeing_k) == [k for k in shared if same_clusters(a, b, k)]
    if all((np.diff(tree.node_heights) >= 0).all() for tree in (a, b)):
        assert report.max_error == np.abs(x - y).max()


@pytest.mark.parametrize("seed", range(80))
def test_a_perturbed_tree_is_never_called_equal(seed):
    rng, d = np.random.default_rng(seed), rd.dist(points(seed))
    tree = rd.hclust(d, METHODS[seed % 8])
    height, merge = tree.height.copy(), tree.merge.copy()
    height[rng.integers(len(height))] *= 1 + rng.choice([-1e-8, 1e-8, 0.1])
    rows = rng.choice(np.flatnonzero(merge[:, 0] < 0), 2, replace=False)
    merge[rows, 0] = merge[rows[::-1], 0]
    for other in (rebuilt(tree, height=height), rebuilt(tree, merge=merge)):
        for report in (rd.compare(tree, other), rd.compare(other, tree, dist=d)):
            assert (report.verdict, bool(report)) == ("different", False)
            assert report.first_divergence is not None
    assert rd.compare(tree, rebuilt(tree, height=height), dist=d).causes == ()


def test_large_trees_need_no_square_memory():
    rng, n = np.random.default_rng(0), 30_000
    chain = np.column_stack([np.arange(1, n), np.r_[0, n : 2 * n - 2]])
    a, b = rd.Hclust.from_pairs(chain, np.arange(1.0, n)), random_tree(rng, n)
    rd.compare(line([0, 1, 3]), line([0, 2, 3]))
    tracemalloc.start()
    forwards = rd.compare(a, b)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * n
    assert forwards.correlation == pytest.approx(rd.compare(b, a).correlation, abs=1e-12)
    assert rd.compare(a, rebuilt(a, height=3 * a.height + 1)).correlation == pytest.approx(1)


def test_the_report_prints_pickles_and_serialises():
    labels = ["<script>&", "red\x1b[31m\n", "é", "$x$"]
    a, b = (line([0, 1, 3, 5.5], method, labels) for method in ("single", "complete"))
    report = rd.compare(a, b)
    assert "'é' + {'<script>&', 'red\\x1b[31m\\n'}" in str(report)
    assert "unknown" in str(report)
    assert "'single' in a, 'complete' in b" in str(report)
    assert "<script>" not in report._repr_html_()
    assert "&lt;script&gt;&amp;" in report._repr_html_()
    assert pickle.loads(pickle.dumps(report)) == report
    content = json.loads(report.to_json())
    assert content["first_divergence"]["a"] == {
        "step": 2,
        "height": 2,
        "joins": [["é"], labels[:2]],
    }
    assert (content["ok"], content["verdict"], content["causes"]) == (False, "different", [])


def test_an_undefined_correlation_is_null_in_json():
    report = rd.compare(line([0, 1]), line([0, 2]))
    assert json.loads(report.to_json())["correlation"] is None
    assert "undefined" in str(report)


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ("pqr", "pqs", "only a has 'r', and only b has 's'"),
        ("pqr", "pqrs", "same objects: only b has 's'"),
        ("ppq", "pqp", r"a has duplicate labels \('p'\), so matching by label is ambiguous"),
        ("pqr", "pqq", "b has duplicate labels"),
        ("pqr", 4, "a has 3 objects and b has 4"),
    ],
)
def test_leaves_that_cannot_be_matched(a, b, message):
    trees = [line(range(x)) if x == 4 else line(range(len(x)), labels=list(x)) for x in (a, b)]
    with pytest.raises(rd.InputError, match=message):
        rd.compare(*trees)


def test_duplicate_labels_in_the_same_order_are_not_ambiguous():
    assert rd.compare(*(line([0, 1, 5], labels=list("ppq")) for _ in "ab")).ok


@pytest.mark.parametrize(
    ("other", "options", "message"),
    [
        ([1, 1, 2], {}, r"a tree \(a\) with clusters \(b\)"),
        (rd.dist([0, 1, 3]), {}, r"a tree \(a\) with distances \(b\)"),
        (None, {}, "b must be a tree, a Dist, a cluster assignment or the path of a file"),
        (np.zeros((3, 3)), {}, "call as_dist"),
        ([[0, 1, 1, 2], [2]], {}, "differ in length"),
        ([[0, 1, 1, 2], [2, 9, 3, 3]], {}, "b is not a valid linkage matrix"),
        ("no such file.rds", {}, "no such file.rds"),
        (line([0, 2, 3]), {"rtol": -1}, "rtol must be at least 0"),
        (line([0, 2, 3]), {"rtol": "1"}, "rtol must be a number"),
        (line([0, 2, 3]), {"dist": rd.dist(range(4))}, "dist has 4 objects and a has 3"),
        (line([0, 2, 3]), {"dist": np.zeros((3, 3))}, "dist must be a Dist"),
        (line([0, 2, 3]), {"dist": [1, np.nan, 2]}, "between 0 and 2 is missing"),
    ],
)
def test_bad_input(other, options, message):
    with pytest.raises(rd.RBridgeError, match=message):
        rd.compare(line([0, 1, 3]), other, **options)


def test_assert_parity_fails_with_the_report():
    x = [(2, 4), (3, 1), (1, 2), (4, 4), (2, 3)]
    d, z = rd.dist(x), by_scipy(x, "complete")
    assert rd.testing.assert_parity(rd.hclust(d), rd.hclust(d)).verdict == "identical"
    with pytest.raises(AssertionError) as failure:
        rd.testing.assert_parity(rd.hclust(d), z, dist=d)
    assert str(failure.value) == str(rd.compare(rd.hclust(d), z, dist=d))
    assert rd.testing.assert_parity(rd.hclust(d), z, dist=d, allow_ties=True).verdict == "ties"
    with pytest.raises(AssertionError, match="method"):
        rd.testing.assert_parity(rd.hclust(d, "average"), z, dist=d, allow_ties=True)
