"""Each cause, on scipy's trees beside those of `hclust`; tests/live does the same with R's own."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from support.parity import (
    IN_SCIPY,
    METHODS,
    by_scipy,
    greedy_steps,
    points,
    random_tree,
    tied_points,
)

import rbridge_dendro as rd
from rbridge_dendro.parity.recipes import GIVEN, Recipe, valid_recipes
from rbridge_dendro.parity.tolerance import Tolerance

SEEDS = range(20)
SHARED = list(IN_SCIPY)
TIE_PRONE = ["complete", "average", "mcquitty", "ward.D2"]


def diagnosis(a, b, d):
    report = rd.compare(a, b, dist=d)
    assert rd.compare(b, a, dist=d).causes == report.causes
    assert all(f.fix in str(report) and "\n" not in f.fix for f in report.findings)
    return report


@pytest.mark.parametrize("method", SHARED)
def test_on_tied_data_scipy_differs_only_by_ties(method):
    verdicts = []
    for seed in range(30):
        d = rd.dist(tied_points(seed))
        tree, z = rd.hclust(d, method), by_scipy(d, method)
        report = diagnosis(tree, z, d)
        same = np.allclose(rd.cophenetic(tree), rd.cophenetic(z), rtol=1e-9, atol=0)
        assert (report.ok, report.causes) == (same, () if same else ("ties",))
        assert rd.compare(tree, z).causes == ()
        verdicts.append(report.verdict)
    assert "different" not in verdicts
    assert verdicts.count("ties") == 0 if method == "single" else verdicts.count("ties") > 10


def test_the_tied_pairs_are_named():
    d = rd.dist(pd.Series([0, 1, 2, 9], list("pqrs")))
    other = rd.Hclust.from_merge([[-2, -3], [-1, 1], [-4, 2]], [1, 2, 9])
    evidence = diagnosis(rd.hclust(d), other, d).findings[0].evidence
    assert "exactly tied at 1:\na takes 'p' + 'q', and b takes 'q' + 'r'." in evidence
    assert rd.compare(rd.hclust(d), other).causes == ()


def test_a_near_tie_is_a_tie():
    d = rd.dist([0.1, 0.2, 0.3, 0.9])
    report = diagnosis(rd.hclust(d), by_scipy(pdist([[1], [2], [3], [9]]) / 10, "complete"), d)
    assert report.verdict == "ties"
    assert "nearly tied" in str(report)


def test_a_real_gap_is_no_tie():
    d = rd.dist([0, 1, 2 + 1e-7, 9])
    second_best = rd.Hclust.from_merge([[-2, -3], [-1, 1], [-4, 2]], [d[3], d[1], 9])
    assert "ties" not in diagnosis(rd.hclust(d), second_best, d).causes


@pytest.mark.parametrize("seed", SEEDS)
def test_ward_d_against_scipys_ward(seed):
    d = rd.dist(tied_points(seed) if seed % 2 else points(seed))
    report = diagnosis(rd.hclust(d, "ward.D"), by_scipy(d, "ward"), d)
    assert (report.verdict, report.causes) == ("different", ("method",))
    assert '"ward.D2" in R' in report.findings[0].fix


@pytest.mark.parametrize("theirs", [*SHARED, "centroid", "median"])
@pytest.mark.parametrize("ours", METHODS)
def test_every_pair_of_methods(ours, theirs):
    for seed in range(3):
        d = rd.dist(points(seed))
        report = diagnosis(rd.hclust(d, ours), by_scipy(d, theirs), d)
        if ours != theirs:
            assert report.causes == ("method",)
            assert f"result of {ours} on" in str(report)
            assert f"{theirs} on the distances." in str(report)
        else:
            assert report.causes == (() if ours in SHARED else ("squared",))


@pytest.mark.parametrize("method", ["centroid", "median"])
@pytest.mark.parametrize("seed", SEEDS)
def test_scipy_squares_for_centroid_and_median(seed, method):
    x = points(seed)
    d, z = rd.dist(x), by_scipy(x, method)
    assert diagnosis(rd.hclust(d, method), z, d).causes == ("squared",)
    of_squares = rd.hclust(d**2, method)
    for given in (d, d**2, None):
        assert diagnosis(of_squares, z, given).causes == ("squared",)
    assert rd.compare(rd.Hclust.from_merge(of_squares.merge, of_squares.height**0.5), z).ok


@pytest.mark.parametrize("method", SHARED)
def test_squared_euclidean_distances(method):
    x = points(3)
    report = diagnosis(
        rd.hclust_points(x, method), by_scipy(pdist(x, "sqeuclidean"), method), rd.dist(x)
    )
    assert report.causes == ("squared",)


@pytest.mark.parametrize("seed", SEEDS)
def test_scaling_by_n(seed):
    x, method = points(seed), SHARED[seed % 5]
    d, z = rd.dist(rd.scale(x)), by_scipy((x - x.mean(axis=0)) / x.std(axis=0), method)
    for given in (d, None):
        report = diagnosis(rd.hclust(d, method), z, given)
        assert report.causes == ("scale",)
        assert "b was standardised by n, and a by n - 1" in str(report)


@pytest.mark.parametrize("factor", [1e-100, 0.5, 1.609344, 1e100])
def test_any_other_factor(factor):
    d = rd.dist(points(1))
    report = diagnosis(rd.hclust(d, "average"), by_scipy(d * factor, "average"), d)
    assert report.causes == ("scale",)
    assert f"{factor:.10g} times" in str(report)
    assert "n - 1" not in str(report)


@pytest.mark.filterwarnings("ignore:.*suspiciously")
@pytest.mark.parametrize("seed", SEEDS)
def test_a_square_matrix_taken_for_observations(seed):
    d, method = rd.dist(tied_points(seed) if seed % 2 else points(seed)), SHARED[seed % 5]
    z = by_scipy(squareform(d.values), method)
    assert diagnosis(rd.hclust(d, method), z, d).causes == ("square-matrix",)


@pytest.mark.parametrize("seed", SEEDS)
def test_rows_in_another_order(seed):
    x, method = points(seed), SHARED[seed % 5]
    x = np.vstack([x, x[[0, 0, 0, 1]]]) if seed % 2 else x
    d, z = rd.dist(x), by_scipy(np.random.default_rng(seed).permutation(x), method)
    for given in (d, None):
        assert diagnosis(rd.hclust(d, method), z, given).causes == ("row-order",)


@pytest.mark.parametrize("seed", SEEDS)
def test_labelled_rows_in_another_order_break_ties_otherwise(seed):
    table = pd.DataFrame(tied_points(3 * seed, 60)).rename(index="row {}".format)
    d, shuffled = rd.dist(table), rd.dist(table.sample(frac=1, random_state=seed))
    method = TIE_PRONE[seed % 4]

    def in_scipy(d):
        return rd.from_scipy(by_scipy(d, method), d.labels)

    for cluster in (lambda d: rd.hclust(d, method), in_scipy):
        for given in (d, shuffled, shuffled.values):
            report = diagnosis(cluster(d), cluster(shuffled), given)
            assert report.ok or (report.verdict, report.causes) == ("ties", ("ties", "row-order"))


def test_causes_add_up():
    x = points(5)
    d, by_n = rd.dist(rd.scale(x)), (x - x.mean(axis=0)) / x.std(axis=0)
    assert diagnosis(rd.hclust(d, "ward.D"), by_scipy(by_n, "ward"), d).causes == (
        "method",
        "scale",
    )
    assert diagnosis(rd.hclust(d), by_scipy(by_n[::-1], "complete"), d).causes == (
        "scale",
        "row-order",
    )
    d = rd.dist(tied_points(0, 60))
    report = diagnosis(rd.hclust(d), by_scipy(d * 2, "complete"), d)
    assert (report.verdict, report.causes) == ("different", ("scale", "ties"))


@pytest.mark.parametrize("method", METHODS)
def test_dendrograms_are_replayed_too(method):
    d = rd.dist(points(2))
    other = rd.hclust(d, "single" if method != "single" else "average")
    assert diagnosis(rd.as_dendrogram(rd.hclust(d, method)), other, d).causes == ("method",)


@pytest.mark.parametrize("seed", range(120))
def test_unrelated_trees_are_given_no_cause(seed):
    n, make = 6 + seed % 50, tied_points if seed % 2 and seed % 50 > 8 else points
    d, unrelated, third = (rd.dist(make(seed + offset, n)) for offset in (0, 300, 600))
    tree, z = rd.hclust(d, METHODS[seed % 8]), by_scipy(unrelated, SHARED[seed % 5])
    for given in (d, unrelated, third, None):
        report = diagnosis(tree, z, given)
        assert (report.verdict, report.causes) == ("different", ())
        assert "unknown" in str(report)


def test_another_metric_is_an_unknown_cause():
    x = points(0)
    report = diagnosis(rd.hclust_points(x), by_scipy(pdist(x, "cityblock"), "complete"), rd.dist(x))
    assert report.causes == ()
    assert "a is a valid result of complete" in str(report)
    assert "b is not a valid result" in str(report)


@pytest.mark.parametrize("labels", [None, [f"row {i}" for i in range(30)]])
def test_a_newick_tree_is_replayed_with_its_leaves_in_the_order_of_the_data(labels):
    d = rd.dist(points(0, 30)).with_labels(labels)
    newick = rd.from_newick(rd.to_newick(rd.hclust(d, "average")))
    assert rd.compare(newick, by_scipy(d, "average"), dist=d).ok
    assert diagnosis(newick, by_scipy(d, "complete"), d).causes == ("method",)


def test_distances_whose_powers_overflow():
    d = rd.dist(points(0)) * 1e100
    assert diagnosis(rd.hclust(d), rd.hclust(d + 1e100), d).causes == ()


def test_one_height_proves_no_factor():
    assert diagnosis(rd.hclust([1.0]), rd.hclust([2.0]), [1.0]).causes == ()


def test_a_multiway_tree_is_not_replayed():
    d, bush = rd.dist(points(0, 20)), random_tree(np.random.default_rng(0), 20, 5)
    assert "b was not replayed" in str(diagnosis(rd.hclust(d), bush, d))


@pytest.mark.parametrize("method", METHODS)
def test_a_replay_accepts_exactly_the_greedy_trees(method):
    """Each candidate has the heights that its own merges give, so only their choice is at fault."""
    outcomes = []
    for seed in range(60):
        rng, d = np.random.default_rng(seed), rd.dist(tied_points(seed, 9))
        shape = rd.hclust(d * (1 + rng.choice([1e-13, 0.2]) * rng.random(len(d))), method)
        bridged, least, _ = np.array(list(greedy_steps(shape, d, method))).T
        tree = rd.Hclust.from_merge(shape.merge, bridged ** (0.5 if method == "ward.D2" else 1))
        recipes = valid_recipes(tree, d, np.arange(9), Tolerance(1e-9))
        outcomes.append(Recipe(GIVEN, method, method == "ward.D2") in recipes)
        assert outcomes[-1] == (bridged <= least * (1 + 1e-9)).all()
    assert 5 < sum(outcomes) < 55


def test_a_replay_of_several_batches():
    d = rd.dist(np.random.default_rng(0).integers(0, 9, (2200, 4)))
    assert rd.compare(rd.hclust(d), by_scipy(d, "complete"), dist=d).verdict == "ties"


def test_single_precision_is_a_lead_but_no_cause():
    d = rd.dist(rd.datasets.usarrests())
    tree, coarse = rd.hclust(d), rd.hclust(d.values.astype(np.float32))
    report = rd.compare(tree, coarse)
    assert (report.ok, report.causes) == (False, ())
    assert "rtol=1e-05, as when one side works in float32" in str(report)
    assert rd.compare(tree, coarse, rtol=1e-5).ok
    assert "float32" not in str(rd.compare(tree, rd.hclust(d, "average")))
