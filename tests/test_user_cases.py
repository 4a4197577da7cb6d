"""Small inputs on which other Python tools disagree with R. Every expected value is R's."""

import numpy as np
import pytest

import rbridge_dendro as rd

NA = np.nan
TRIANGLE = [(0, 0), (4, 0), (2, 3.6)]


def tree_of(x, method="complete"):
    return rd.hclust(rd.dist(x), method)


def as_printed(expected):
    """Equal to the seven digits that R prints."""
    return pytest.approx(expected, rel=5e-7)


@pytest.mark.parametrize(
    ("x", "method", "cut", "expected"),
    [
        ([(2, 4), (3, 1), (1, 2), (4, 4), (2, 3)], "complete", {"k": 2}, [1, 1, 1, 2, 1]),
        (TRIANGLE, "centroid", {"k": 2}, [1, 1, 2]),
        ([0, 1, 3, 7], "complete", {"h": 3}, [1, 1, 1, 2]),
        ([0, 1, 10, 11], "complete", {"k": 3}, [1, 1, 2, 3]),
        ([10, 0, 1, 13, 30], "complete", {"k": 3}, [1, 2, 2, 1, 3]),
    ],
    ids=["ties", "across an inversion", "at a merge", "tied heights", "numbering"],
)
def test_cuts(x, method, cut, expected):
    assert rd.cutree(tree_of(x, method), **cut).tolist() == expected


@pytest.mark.parametrize(
    ("x", "method", "expected"),
    [
        ([0, 1, 3, 7], "average", [1, 2.5, 5.666667]),
        ([0, 1, 3, 7, 12], "ward.D", [1, 3, 5, 15]),
        (TRIANGLE, "centroid", [4, 3.118252]),
    ],
)
def test_heights(x, method, expected):
    assert tree_of(x, method).height.tolist() == as_printed(expected)


def test_loose_names():
    assert tree_of([0, 1], "ave").method == "average"
    assert rd.dist([0, 1], "euc").method == rd.dist([0, 1], "euclidian").method == "euclidean"
    with pytest.warns(UserWarning, match="ward.D2"):
        assert tree_of([0, 1], "ward").method == "ward.D"


def test_duplicates_cut_after_as_dendrogram():
    assert rd.cutree(rd.as_dendrogram(tree_of([5, 5, 5, 9, 9])), 4).tolist() == [1, 1, 2, 3, 4]


def test_heights_unsorted_by_rounding_can_be_cut():
    tree = rd.hclust([0.7] * 6, "average")
    assert tree.height[2] < tree.height[1]
    assert rd.cutree(tree, h=0.5).tolist() == [1, 2, 3, 4]
    assert rd.cutree(tree, h=0.7).tolist() == [1, 1, 1, 1]


def test_a_real_inversion_suggests_k():
    with pytest.raises(rd.InputError, match=r"inversion.*cut by k"):
        rd.cutree(tree_of(TRIANGLE, "centroid"), h=3.5)


def test_scaling_divides_by_n_minus_one():
    assert rd.scale([1, 2, 6])[0] == as_printed(-0.7559289)


def test_missing_values():
    x = [(1, NA, 3), (2, 5, 7)]
    assert rd.dist(x).values[0] == as_printed(5.049752)
    assert rd.dist(x, "manhattan").values[0] == 7.5
    assert rd.dist([(1, NA, 1), (1, 0, 0)], "binary").values[0] == 0.5


def test_leaf_orders():
    rows = [(9, 8, 9), (1, 2, 1), (8, 8, 6), (2, 1, 4), (20, 10, 1)]
    assert (tree_of(rows).order + 1).tolist() == [5, 1, 3, 2, 4]
    chain = tree_of(np.cumsum(np.arange(1, 3001)), "single")
    assert (chain.order + 1).tolist() == [*range(3000, 2, -1), 1, 2]
