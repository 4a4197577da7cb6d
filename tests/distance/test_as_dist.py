import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import squareform

import rbridge_dendro as rd

SQUARE = np.array([[0, 1, 2], [1, 0, 3], [2, 3, 0.0]])


@pytest.mark.parametrize(
    "m",
    [
        SQUARE,
        SQUARE + np.eye(3),
        np.tril(SQUARE),
        np.triu(SQUARE),
        np.where(np.tri(3), SQUARE, np.nan),
        np.where(np.tri(3).T, SQUARE, np.nan),
        SQUARE + np.triu(SQUARE) * 1e-15,
        [1, 2, 3],
    ],
)
def test_every_form_of_the_same_distances(m):
    assert rd.as_dist(m).values.tolist() == [1, 2, 3]


def test_noise_around_zero_is_no_conflict():
    assert rd.as_dist([[0, -2e-16, 1], [1e-16, 0, 1], [1, 1, 0]]).values.tolist() == [1e-16, 1, 1]


def test_large_squares_both_ways():
    values = np.random.default_rng(0).random(2100 * 2099 // 2)
    frame = rd.as_dist(values).to_frame()
    np.testing.assert_array_equal(frame, squareform(values))
    np.testing.assert_array_equal(rd.as_dist(frame).values, values)


def test_labels_come_from_the_rows_or_else_the_columns():
    names = ["a", "b", "c"]
    assert list(rd.as_dist(pd.DataFrame(SQUARE, index=names)).labels) == names
    assert list(rd.as_dist(pd.DataFrame(SQUARE, columns=names)).labels) == names
    assert rd.as_dist(pd.DataFrame(SQUARE)).labels is None


def test_later_changes_to_the_input_do_not_reach_the_result():
    values = np.array([1.0, 2, 3])
    d = rd.as_dist(values)
    values[0] = 9
    assert d.values[0] == 1


@pytest.mark.parametrize(
    ("m", "labels", "message"),
    [
        ([[0, 1, 2], [1, 0, 3], [2, 4, 0]], list("abc"), "between 'b' and 'c' it has 3.0 above"),
        ([[0, 1, 2], [1, 0, 3], [np.nan, 3, 0]], None, "between 0 and 2"),
        ([[0, 1, np.inf], [1, 0, 3], [2, 3, 0]], None, "between 0 and 2"),
        (np.ones((3, 2)), None, "use dist"),
        ([1, 2, 3, 4], None, "3 objects have 3 pairs and 4 have 6"),
        (SQUARE, ["a"], "1 entries for 3 objects"),
        (pd.DataFrame(SQUARE, list("abc"), list("cab")), None, "different orders"),
    ],
)
def test_bad_input_is_named(m, labels, message):
    with pytest.raises(rd.InputError, match=message):
        rd.as_dist(m, labels)
