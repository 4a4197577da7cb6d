"""`tie_report`, against a plain search for ties and against real shuffles."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
from support.parity import METHODS, greedy_steps, points, tied_points

import rbridge_dendro as rd


@pytest.mark.parametrize("method", METHODS)
def test_continuous_data_have_no_ties(method):
    report = rd.tie_report(rd.dist(points(0)), method, 3)
    assert (report.decided, report.merges, report.clusters_changed) == (False, (), 0)
    assert report.ties.empty
    assert "does not matter" in str(report)
    assert "linkage" not in str(report)


def test_a_decisive_tie_is_named_with_its_fix():
    report = rd.tie_report(rd.dist(pd.Series([0, 1, 2, 9], ["<p>", "q", "r", "s"])), "average", 3)
    assert report.ties.to_numpy().tolist() == [[1, 1, "'<p>' + 'q'", "'q' + 'r'", True, True]]
    assert (report.decided, report.merges) == (True, (1,))
    assert 0 < report.trees_changed == report.clusters_changed < report.shuffles == 20
    assert 'rd.linkage(d, "arithmetic")' in str(report)
    assert "&lt;p&gt;" in report._repr_html_()
    assert pickle.loads(pickle.dumps(report)) == report


@pytest.mark.parametrize("method", METHODS)
def test_the_suggested_call_is_the_same_method(method):
    advice = str(rd.tie_report(rd.dist([0, 1, 10, 11]), method, 3))
    d = rd.dist(points(0))
    suggested = eval(re.search(r"rd\.linkage\(.*\)", advice)[0], {"rd": rd, "d": d})
    assert len(rd.compare(rd.hclust(d, method), suggested).agreeing_k) == d.size


def test_the_clusters_can_be_safe_while_the_tree_is_not():
    report = rd.tie_report(rd.dist([0, 1, 2, 9]), k=2)
    assert report.trees_changed > report.clusters_changed == 0


def test_a_near_tie_counts():
    report = rd.tie_report(rd.dist([0.1, 0.2, 0.3, 0.9]))
    assert (report.merges, report.ties["exact"].tolist()) == ((1,), [False])
    assert "last bits" in str(report)


@pytest.mark.parametrize(("values", "k"), [([0, 1, 10, 11], 3), ([5, 5, 5, 9], 3)])
def test_harmless_ties_matter_only_to_a_cut_between_them(values, k):
    harmless = rd.tie_report(rd.dist(values), k=2)
    assert (harmless.decided, harmless.ties["merge"].tolist()) == (False, [1])
    cut_between = rd.tie_report(rd.dist(values), k=k)
    assert (cut_between.decided, cut_between.trees_changed) == (True, 0)
    assert "rd.linkage" in str(cut_between)


@pytest.mark.parametrize("seed", range(5))
def test_ties_never_change_a_single_linkage_tree(seed):
    report = rd.tie_report(rd.dist(tied_points(seed)), "single")
    assert len(report.ties) > 0
    assert not report.decided


@pytest.mark.parametrize("method", METHODS)
def test_the_tied_merges_are_those_with_several_closest_pairs(method):
    for seed in range(30):
        d = rd.dist(tied_points(seed, 12))
        steps = greedy_steps(rd.hclust(d, method), d, method)
        expected = [step for step, (*_, count) in enumerate(steps, 1) if count > 1]
        assert rd.tie_report(d, method, shuffles=0).ties["merge"].tolist() == expected


@pytest.mark.parametrize("seed", range(8))
def test_the_counts_are_those_of_the_seeded_shuffles(seed):
    x, method = tied_points(seed, 25), METHODS[seed]
    tree, generator = rd.hclust_points(x, method), np.random.default_rng(seed)
    trees = clusters = 0
    for order in (generator.permutation(25) for _ in range(10)):
        other, back = rd.hclust_points(x[order], method), np.argsort(order)
        square = rd.cophenetic(other).to_frame().iloc[back, back]
        trees += not np.allclose(square, rd.cophenetic(tree).to_frame(), rtol=1e-12, atol=0)
        clusters += (pd.factorize(rd.cutree(other, 4)[back])[0] + 1 != rd.cutree(tree, 4)).any()
    report = rd.tie_report(rd.dist(x), method, 4, shuffles=10, seed=seed)
    assert (report.trees_changed, report.clusters_changed) == (trees, clusters)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"k": 9}, "k must be between 1 and 3"),
        ({"k": 1.5}, "whole number"),
        ({"method": "x"}, "unknown"),
        ({"shuffles": -1}, "shuffles must be 0 or more"),
        ({"seed": -1}, "seed must be 0 or more"),
        ({"d": [1, np.nan, 2]}, "missing"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(rd.InputError, match=message):
        rd.tie_report(**{"d": [1, 2, 3], **arguments})
