"""What mode analysis accepts, what it refuses, and what its result looks like."""

import pickle

import numpy as np
import pandas as pd
import pytest
from support import naive_mode as naive

import rbridge_dendro as rd

LINE = [0.0, 1, 2, 10, 11, 30]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"radius": 0}, "radius must be positive"),
        ({"radius": -1}, "radius must be positive"),
        ({"radius": np.inf}, "radius must be positive and finite"),
        ({"radius": np.nan}, "radius must be a number"),
        ({"radius": "1"}, "radius must be a number"),
        ({"threshold": 0}, "threshold must be 1 or more"),
        ({"threshold": 1.5}, "threshold must be a whole number"),
        ({"merge": "ward"}, "merge 'ward' is unknown"),
        ({"start_radius": 0.5, "step": 0}, "step must be positive"),
        ({"start_radius": -1, "step": 1}, "start_radius must be positive"),
        ({"start_radius": 2, "step": 1}, "must not exceed radius"),
        ({"step": 1}, "both start_radius and step"),
        ({"start_radius": 0.5, "step": 1e-12}, "over 100,000 steps"),
        ({"points": [[0, 0], [1, np.nan]]}, "row 1 of points holds nan in column 1"),
        ({"points": pd.DataFrame({"x": [0, -np.inf]}, ["a", "b"])}, "row 'b' .* column 'x'"),
        ({"points": [0, 1e200]}, "row 1 .* no larger than 1e\\+140"),
        ({"points": [[0, 0], [1, 1], [2]]}, "row 2 of points has 1 values, but row 0 has 2"),
        ({"points": np.empty((0, 3))}, "must have rows and columns"),
        ({"points": rd.datasets.eurodist()}, "not distances"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(rd.RBridgeError, match=message):
        rd.mode_cluster(**{"points": LINE, "radius": 1, "threshold": 1, **arguments})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rd.dense_points(LINE, 0, 1), "radius must be positive"),
        (lambda: rd.mode_tree(LINE, 6), "under the number of points, 6"),
        (lambda: rd.mode_sweep(LINE, 1, [1, -1]), "each of radii must be positive"),
        (lambda: rd.mode_surface(LINE, [], [1]), "radii is empty"),
        (lambda: rd.mode_surface(LINE, [1], [0]), "each of thresholds must be 1 or more"),
        (lambda: rd.mode_surface(LINE, 1, 1, executor=4), "concurrent.futures executor"),
        (lambda: rd.mode_cluster(LINE, 1, 1).variance_ratio("far"), "between 'far' is unknown"),
    ],
)
def test_the_other_functions_check_theirs(call, message):
    with pytest.raises(rd.RBridgeError, match=message):
        call()


@pytest.mark.parametrize("merge", ["nn", "rj", "everitt"])
@pytest.mark.parametrize("seed", [0, 5, 10, 15])
def test_no_dense_points_is_a_result_with_a_radius_that_works(seed, merge):
    points, _, threshold = naive.random_case(seed)
    found = rd.mode_cluster(points, 1e-9, threshold, merge=merge)
    assert (found.n_clusters, found.dense.any(), found.sizes.size) == (0, False, 0)
    assert found.hint in repr(found)
    hinted = float(found.hint.removesuffix(".").split()[-1])
    least = np.sort(naive.distances(points), axis=1)[:, threshold].min()
    assert least <= hinted < least * (1 + 1e-6)
    assert rd.mode_cluster(points, hinted, threshold).hint is None


@pytest.mark.parametrize("threshold", [6, 10**30])
def test_a_threshold_past_the_number_of_points_says_so(threshold):
    assert "threshold must be under 6" in rd.mode_cluster(LINE, 100, threshold).hint


def test_results_are_values_that_own_their_points():
    points = np.array(LINE)
    found = rd.mode_cluster(points, 1, 1)
    points[:] = 0
    assert found.points.ravel().tolist() == LINE
    assert (found.labels.tolist(), found.sizes.tolist()) == ([1, 1, 1, 2, 2, 0], [3, 2])
    assert pickle.loads(pickle.dumps(found)) == found != rd.mode_cluster(LINE, 1, 2)
    with pytest.raises(ValueError, match="read-only"):
        found.labels[0] = 5


def test_pandas_in_gives_series_out():
    frame = pd.DataFrame({"x": LINE}, index=list("abcdef"))
    found = rd.mode_cluster(frame, 1, 1)
    assert found.labels.to_dict() == {"a": 1, "b": 1, "c": 1, "d": 2, "e": 2, "f": 0}
    pd.testing.assert_series_equal(found.dense, rd.dense_points(frame, 1, 1))
    assert frame[found.dense].index.tolist() == list("abcde")
