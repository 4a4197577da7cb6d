"""The measures of every kind of tree, and `descval`."""

import math
import tracemalloc

import numpy as np
import pytest
from scipy.cluster import hierarchy
from support.tables import table

import rbridge_dendro as rd

EURODIST = rd.datasets.eurodist()


def shuffled(d):
    order = np.random.default_rng(1).permutation(d.size)
    return rd.as_dist(d.to_frame().iloc[order, order])


@pytest.mark.parametrize(
    ("build", "expected"),
    [
        (lambda d: rd.linkage(d, "single"), "0.2500664 0.7842797 0.6352011 0.150663"),
        (lambda d: rd.as_dendrogram(rd.hclust(d, "complete")), "0.8112646 0.735041 0.8469728 1"),
        (lambda d: rd.linkage(d, "arithmetic"), "0.802202 0.7279432 0.294578 0.5066903"),
        (lambda d: rd.linkage(d, "geometric"), "0.7531278 0.7419569 0.2891692 0.4548112"),
    ],
)
def test_the_published_figures_for_eurodist(build, expected):
    tree = build(EURODIST)
    ultr = rd.ultrametric(tree)
    singly = [rd.ntb(tree), *(measure(EURODIST, ultr) for measure in (rd.cor, rd.mae, rd.sdr))]
    for values in (singly, rd.measures(tree, EURODIST)[["ntb", "cor", "mae", "sdr"]]):
        assert " ".join(f"{value:.7g}" for value in values) == expected


def test_every_kind_of_tree_gives_the_same_measures(tmp_path):
    tree = rd.hclust(EURODIST, "average")
    z, expected = rd.to_scipy(tree), rd.measures(tree, EURODIST)
    assert expected.index.tolist() == ["ntb", "tb", "cor", "mae", "sdr", "ac", "cc"]
    rd.write_rds(rd.as_dendrogram(tree), tmp_path / "tree.rds")
    others = [rd.agnes(EURODIST), rd.linkage(EURODIST, digits=6), rd.rev(rd.as_dendrogram(tree))]
    others += [z, hierarchy.to_tree(z), rd.read_rds(tmp_path / "tree.rds")]
    for other in [*others, rd.hclust(shuffled(EURODIST), "average")]:
        np.testing.assert_allclose(rd.measures(other, EURODIST), expected, rtol=1e-12)
        assert rd.cor(EURODIST, other) == pytest.approx(expected["cor"], rel=1e-12)
        assert rd.ntb(other) == pytest.approx(expected["ntb"], rel=1e-12)
    divided = rd.diana(EURODIST)
    assert rd.measures(divided, EURODIST)["ac"] == pytest.approx(divided.dc, rel=1e-12)


@pytest.mark.parametrize("shape", ["continuous", "likert", "chain"])
@pytest.mark.parametrize(("factor", "shift"), [(1, 0), (1, 1e9), (1e200, 0), (1e-200, 0)])
def test_the_fit_is_numpy_s_at_any_magnitude(shape, factor, shift):
    prox = (rd.dist(table(shape, 300, 1)) + shift) * factor
    tree = rd.hclust(prox, "complete")
    d, u = prox.values / factor, rd.ultrametric(tree).values / factor
    expected = np.corrcoef(d, u)[0, 1], np.abs(d - u).sum() / d.sum(), np.ptp(u) / np.ptp(d)
    for ultr in (tree, rd.ultrametric(tree)):
        ours = [measure(prox, ultr) for measure in (rd.cor, rd.mae, rd.sdr)]
        np.testing.assert_allclose(ours, expected, rtol=1e-11)


def test_measures_hold_no_ultrametric():
    d = rd.dist(table("continuous", 2500, 1))
    tree = rd.hclust(d, "average")
    expected = np.corrcoef(d, rd.ultrametric(tree))[0, 1]
    assert rd.measures(tree, d)["cor"] == pytest.approx(expected, rel=1e-12)
    tracemalloc.start()
    rd.measures(tree, d)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < d.values.nbytes / 20


def test_labels_in_another_order_are_aligned():
    dend = rd.as_dendrogram(rd.hclust(EURODIST))
    for measure in (rd.cor, rd.mae, rd.sdr):
        expected = pytest.approx(measure(EURODIST, rd.ultrametric(dend)), rel=1e-12)
        assert measure(EURODIST, rd.cophenetic(dend)) == expected
        assert measure(shuffled(EURODIST), rd.cophenetic(dend)) == expected


def test_numbers_as_labels_match_their_text_from_r():
    prox, ultr = rd.as_dist([1, 2, 3], [7, 8, 9]), rd.as_dist([3, 2, 1], ["9", "8", "7"])
    assert rd.mae(prox, ultr) == 0


@pytest.mark.parametrize(
    ("labels", "ultr", "message"),
    [
        ("abc", rd.as_dist([1, 2, 2], list("abd")), "only prox has 'c'"),
        ("abc", rd.as_dist([1, 2, 2], list("abd")), "only ultr has 'd'"),
        ("aab", rd.as_dist([1, 2, 2], list("aba")), r"duplicate labels \('a'\)"),
        ("abc", np.ones(6), "ultr has 4 objects and prox has 3"),
        ("abc", [1, math.nan, 2], "ultr: the distance between 0 and 2 is missing"),
    ],
)
def test_mismatches_are_refused(labels, ultr, message):
    with pytest.raises(rd.InputError, match=message):
        rd.cor(rd.as_dist([1, 2, 3], list(labels)), ultr)


@pytest.mark.parametrize(
    ("values", "undefined"),
    [
        ([0.7] * 6, ["cor", "sdr"]),
        ([0.0] * 6, ["cor", "mae", "sdr", "ac"]),
        ([3.0], ["cor", "sdr"]),
        ([1, 1, 2], ["cor"]),
    ],
)
def test_undefined_measures_are_nan(values, undefined):
    found = rd.measures(rd.linkage(values), values)
    assert found.index[found.isna()].tolist() == undefined


def test_the_ends_of_the_shape_measures():
    chain = rd.dist(table("chain", 30, 0))
    found = rd.measures(rd.hclust(chain, "single"), chain)
    assert (found["ntb"], found["cc"]) == (pytest.approx(0, abs=1e-14), 1)
    assert rd.ntb(rd.linkage(np.ones(10))) == pytest.approx(1)
    assert rd.ntb(rd.hclust([2.0])) == 1


def test_the_ac_of_similarities_counts_from_a_power_of_ten():
    assert rd.linkage([80, 20, 20], type_prox="sim").ac == pytest.approx(1 - (20 + 20 + 80) / 240)


def test_descval_is_a_measure_for_each_parameter():
    values = rd.descval(EURODIST, par_method=[-math.inf, 0, 1, math.inf], measure="mae")
    assert (values.name, values.index.name) == ("mae", "par_method")
    expected = {-math.inf: 0.6352011, 0: 0.2891692, 1: 0.294578, math.inf: 0.8469728}
    assert values.round(7).to_dict() == expected
    tree = rd.linkage(EURODIST, "flexible", par_method=0.5, weighted=True)
    assert rd.descval(EURODIST, "flex", 0.5, weighted=True).tolist() == [tree.cor]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "single"}, "choose from versatile, flexible"),
        ({"measure": "r2"}, "measure 'r2'"),
        ({"par_method": []}, "empty"),
    ],
)
def test_descval_refuses(options, message):
    with pytest.raises(rd.InputError, match=message):
        rd.descval(EURODIST, **options)


def test_an_unlabelled_tree_keeps_its_rows_through_newick():
    d = rd.datasets.eurodist().with_labels(None)
    back = rd.from_newick(rd.to_newick(rd.hclust(d, "average")))
    assert rd.cor(d, back) == pytest.approx(0.7279432, abs=1e-7)


def test_mistaken_arguments_are_named():
    d = rd.datasets.eurodist()
    with pytest.raises(rd.InputError, match="ultr has 3 objects and prox has 21"):
        rd.cor(d, rd.to_scipy(rd.hclust([1, 2, 3])).tolist())
    with pytest.raises(rd.InputError, match="ultr is not a valid linkage matrix"):
        rd.cor(d, np.zeros((20, 4)))
    with pytest.raises(rd.InputTypeError, match=r"prox must be a Dist .* not Hclust"):
        rd.cor(rd.hclust(d), d)
