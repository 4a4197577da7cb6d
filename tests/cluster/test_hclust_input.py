import numpy as np
import pandas as pd
import pytest

import rbridge_dendro as rd


@pytest.mark.parametrize(
    ("d", "options", "message"),
    [
        (rd.as_dist([1, np.nan, 3], list("abc")), {}, "between 'a' and 'c' is missing"),
        ([1, 2, np.inf], {}, "between 1 and 2 is infinite"),
        ([1, -np.inf, 2], {"method": "ward.D2"}, "between 0 and 2 is infinite"),
        ([1e200, 1, 1], {"method": "ward.D2"}, "overflows"),
        ([1.7e308] * 6, {"method": "average"}, "overflows"),
        ([1.7e308] * 45, {"method": "centroid"}, "overflows"),
        (rd.dist([1]), {}, "at least two objects"),
        ([], {}, "at least two objects"),
        (np.zeros((3, 3)), {}, "call dist on it.*or as_dist"),
        (pd.DataFrame(np.eye(3)), {}, "call dist on it.*or as_dist"),
        ([1, 2], {}, "cannot have 2 values"),
        (None, {}, "not NoneType"),
        ([1], {"method": "c"}, "complete or centroid"),
        ([1], {"method": "weighted"}, "choose from"),
        ([1], {"method": 3}, "must be one of"),
        ([1], {"members": [1]}, "each of the 2 objects"),
        ([1], {"members": [1, 0]}, "entry 1 is 0"),
    ],
)
def test_bad_input_is_named(d, options, message):
    with pytest.raises(rd.RBridgeError, match=message):
        rd.hclust(d, **options)


def test_a_missing_distance_is_found_in_any_block():
    values = np.ones(2500 * 2499 // 2)
    values[-1] = np.nan
    with pytest.raises(rd.InputError, match="between 2498 and 2499 is missing"):
        rd.hclust(values)


def test_points_name_the_pair_that_shares_no_column():
    x = pd.DataFrame([[1, np.nan], [2, 2], [np.nan, 3]], index=list("abc"))
    with pytest.raises(rd.InputError, match="x: the distance between 'a' and 'c' is missing"):
        rd.hclust_points(x, "ward.D2")


def test_work_that_cannot_fit_is_refused():
    with pytest.raises(rd.TooLargeError, match=r"needs 4,000\.0 GB"):
        rd.hclust_points(np.zeros((1_000_000, 1)), "average")


def test_the_largest_doubles_need_no_arithmetic_under_complete_linkage():
    assert rd.hclust([1, 1.7e308, 1.7e308]).height.tolist() == [1, 1.7e308]


@pytest.mark.parametrize("labels", [None, [1, 2, 3], ["1", "2", "3"]])
def test_members_from_value_counts_are_not_given_to_the_wrong_objects(labels):
    d = rd.as_dist([1, 4, 8], labels)
    counts = pd.Series([1, 2, 2, 2, 3, 3]).value_counts()
    with pytest.raises(rd.InputError, match=r"members .* order"):
        rd.hclust(d, "average", counts)
    # In R: hclust(d, "average", table(c(1, 2, 2, 2, 3, 3)))$height
    assert rd.hclust(d, "average", counts.sort_index()).height.tolist() == [1, 7]


def test_inputs_are_left_as_they_were():
    values, members = np.array([3.0, 1, 2]), np.array([1.0, 2, 3])
    rd.hclust(values, "ward.D2", members)
    assert (values.tolist(), members.tolist()) == ([3, 1, 2], [1, 2, 3])


@pytest.mark.parametrize("n", [45, 50])
def test_a_column_of_observations_is_no_condensed_vector(n):
    """45 values would pass for the distances among ten objects."""
    with pytest.raises(rd.InputTypeError, match="is a Series; call dist"):
        rd.hclust(rd.datasets.usarrests()["Murder"].head(n))
