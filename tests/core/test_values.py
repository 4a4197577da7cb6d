"""What every result promises: it is immutable, pickles, compares and keeps its labels."""

import dataclasses
import pickle

import numpy as np
import pandas as pd
import pytest

import rbridge_dendro as rd

MAKERS = {
    "dist": lambda d: d,
    "hclust": rd.hclust,
    "fusion levels": lambda d: rd.max_fusion_level(rd.hclust(d)),
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_results_are_values(make):
    result = make(rd.datasets.eurodist())
    copy = pickle.loads(pickle.dumps(result))
    assert copy == result
    assert result != make(rd.datasets.eurodist() * 2)
    assert result != "something else"
    for value in (result, copy):
        for field in dataclasses.fields(value):
            with pytest.raises(AttributeError):
                setattr(value, field.name, None)
            content = getattr(value, field.name)
            assert not isinstance(content, np.ndarray) or not content.flags.writeable


def test_every_public_name_exists():
    assert [name for name in rd.__all__ if not hasattr(rd, name)] == []


@pytest.mark.parametrize(
    "index",
    [
        pd.Index(["c", "a", "b"], name="site"),
        pd.Index([7, 7, 3]),
        pd.RangeIndex(5, 8),
        pd.RangeIndex(3),
        pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)]),
        pd.date_range("2020", periods=3),
    ],
)
def test_the_index_travels_to_cutree(index):
    frame = pd.DataFrame({"x": [0, 1, 9]}, index=index)
    clusters = rd.cutree(rd.hclust(rd.dist(rd.scale(frame)) ** 2), 2)
    pd.testing.assert_series_equal(clusters, pd.Series([1, 1, 2], index, name="cluster"))


def test_arithmetic_keeps_labels_and_leaves_the_operand_alone():
    d = original = rd.as_dist([1, 4, 9], list("abc"))
    assert 1 - d == rd.as_dist([0, -3, -8], list("abc"))
    assert np.sqrt(d) == d**0.5 == rd.as_dist([1, 2, 3], list("abc"))
    assert d / np.max(d) == rd.as_dist([1, 4, 9]) / 9 + 0 * d
    assert (d > 2).tolist() == [False, True, True]
    d *= 2
    assert (d.values.tolist(), original.values.tolist()) == ([2, 8, 18], [1, 4, 9])


def test_equality_with_numbers_is_pair_by_pair_as_in_r():
    d = rd.dist([5, 5, 7])
    assert (d == 0).tolist() == np.equal(0, d).tolist() == [True, False, False]
    assert d[d != 0].tolist() == [2, 2]
    assert (d == np.array([0, 2, 3])).tolist() == [True, True, False]
    assert (d == rd.dist([1, 1, 3]), d != d * 2, d == "d") == (True, True, False)


def test_arithmetic_refuses_other_objects():
    d = rd.as_dist([1, 4, 9], list("abc"))
    with pytest.raises(rd.InputError, match="labels differ"):
        d + d.with_labels(list("cab"))
    with pytest.raises(rd.InputError, match="3 and 2 objects"):
        d + rd.as_dist([1])


def test_summaries_read_like_rs():
    d = rd.dist(pd.Series([0, 1, 3], list("abc")))
    assert " ".join(repr(d).split()) == "Dist of 3 objects, euclidean a b b 1 c 3 2"
    assert repr(rd.hclust(d)).splitlines() == [
        "Cluster method   : complete",
        "Distance         : euclidean",
        "Number of objects: 3",
    ]


@pytest.mark.parametrize(
    ("merge", "height", "message"),
    [
        ([[-1, -2], [-1, 1]], [1, 2], "join the same leaf"),
        ([[-1, 2], [-2, -3]], [1, 2], "not yet formed"),
        ([[-1, -2], [-4, 1]], [1, 2], "-4 is neither"),
        ([[-1, -2], [0, 1]], [1, 2], "0 is neither"),
        ([[-1, -2], [-3, 1]], [1], "height has 1 values"),
        ([[-1, -2], [-3, 1]], [1, np.nan], "finite"),
        ([-1, -2], [1], "two columns"),
    ],
)
def test_a_malformed_tree_cannot_be_made(merge, height, message):
    with pytest.raises(rd.InputError, match=message):
        rd.Hclust.from_merge(merge, height)
