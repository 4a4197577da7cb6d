"""`agnes` and `diana`, beyond R's recorded results."""

import math

import numpy as np
import pytest
from support.tables import SHAPES, table

import rbridge_dendro as rd


def test_the_published_coefficients_of_usarrests():
    d = rd.dist(rd.scale(rd.datasets.usarrests()))
    nested, divided = rd.agnes(d, "ward"), rd.diana(d)
    assert f"{nested.ac:.7g} {divided.dc:.7g}" == "0.934621 0.8514345"
    assert nested.labels[0] == divided.labels[0] == "Alabama"
    assert (nested.method, nested.dist_method) == ("ward", "euclidean")


@pytest.mark.parametrize(
    ("method", "theirs"), [("average", "average"), ("ward", "ward.D2"), ("weighted", "mcquitty")]
)
def test_without_ties_a_large_agnes_is_hclust(method, theirs):
    d = rd.dist(table("continuous", 1200, 1))
    ours, expected = rd.ultrametric(rd.agnes(d, method)), rd.ultrametric(rd.hclust(d, theirs))
    np.testing.assert_allclose(ours, expected, rtol=1e-12)


def plain_diana(square, cluster):
    """The order and the banner, with every sum made afresh from left to right."""
    if len(cluster) == 1:
        return cluster, []

    def sums(rows, columns):
        return np.cumsum(square[np.ix_(rows, columns)], axis=1)[:, -1]

    rest = list(cluster)
    splinter = [rest.pop(sums(rest, rest).argmax())]
    while len(rest) > 1:
        excess = sums(rest, rest) / (len(rest) - 1) - sums(rest, splinter) / len(splinter)
        if excess.max() <= 0:
            break
        splinter = sorted([*splinter, rest.pop(excess.argmax())])
    left, right = (plain_diana(square, side) for side in sorted([rest, splinter]))
    return left[0] + right[0], [*left[1], square[np.ix_(cluster, cluster)].max(), *right[1]]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_running_sums_of_diana_change_nothing(shape, metric):
    for seed in range(4):
        d = rd.dist(table(shape, 90, seed), metric)
        tree, expected = rd.diana(d), plain_diana(d.to_frame().to_numpy(), list(range(90)))
        assert (tree.order.tolist(), tree.height.tolist()) == expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rd.agnes([1, math.nan, 3]), "between 0 and 2 is missing"),
        (lambda: rd.agnes(np.eye(3)), "call dist"),
        (lambda: rd.agnes([1, 2, 3], "w"), "ambiguous"),
        (lambda: rd.agnes([1, 2, 3], "flexible"), "needs par_method"),
        (lambda: rd.agnes([1, 2, 3], "flexible", [1, 2]), "1, 3 or 4"),
        (lambda: rd.agnes([1, 2, 3], "gaverage", math.inf), "finite"),
        (lambda: rd.agnes([1, 2, 3], "single", 0.5), "not to single"),
        (lambda: rd.agnes([1, 2, 3], "flexible", 1e308), "another par_method"),
        (lambda: rd.agnes([1e200, 2e200, 3e200], "ward"), "scale d down"),
        (lambda: rd.diana([1, math.inf, 3]), "infinite"),
        (lambda: rd.diana([1e308] * 3), "overflow"),
        (lambda: rd.diana([1, -1, 3]), "negative"),
        (lambda: rd.agnes([1, -1, 3]), "negative"),
        (lambda: rd.diana([]), "two objects"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(rd.RBridgeError, match=message):
        call()


def test_an_inversion_is_sorted_away_as_in_r(tmp_path):
    tree = rd.agnes([1.0] * 6, "flexible", [0.6, 0.4, -0.1])
    np.testing.assert_allclose(rd.as_hclust(tree).height, [0.87, 0.9, 1])  # From R.
    assert rd.cutree(tree, h=0.95).tolist() == [1, 2, 2, 2]
    rd.write_rds(tree, tmp_path / "a.rds")
    rd.write_npz(tree, tmp_path / "a.npz")
    assert rd.read_rds(tmp_path / "a.rds") == rd.read_npz(tmp_path / "a.npz") == tree
