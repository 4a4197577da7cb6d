import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from support.naive_hclust import METRICS, naive_dist

import rbridge_dendro as rd

NA = np.nan


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("missing", [0, 0.3])
@pytest.mark.parametrize(("n", "width"), [(2, 1), (40, 3), (37, 4), (20, 70), (5, 131)])
def test_matches_the_naive_sums(metric, missing, n, width):
    rng = np.random.default_rng(n)
    x = rng.normal(size=(n, width)).round(1) * (rng.random((n, width)) < 0.7)
    x[rng.random(x.shape) < missing] = NA
    for p in (0.5, 1, 2, 3, 2.5) if metric == "minkowski" else (2,):
        np.testing.assert_array_equal(rd.dist(x, metric, p).values, naive_dist(x, metric, p))


@pytest.mark.parametrize("p", [0.5, 1, 1.5, 2, 3, 4, 5.5, 6, 6.5, 7, 2.7])
def test_powers_have_the_bits_of_the_c_library(p):
    """`pow` does not round one power in a thousand correctly, and R has those bits too."""

    def power(x, p):
        return x * x if p == 2 else np.float_power(x, p)

    rng = np.random.default_rng(1)
    halfway = rng.integers(0, 2**18, 200)  # The cubes of some gaps have one bit too many.
    edges = [0, 0, 5e-324, 1e-308, 1, 2, 1e308, -1e308]
    x = np.r_[rng.random(400), 10 ** rng.uniform(-120, 120, 200), halfway, edges]
    first, second = np.triu_indices(len(x), 1)
    with np.errstate(all="ignore"):
        expected = power(power(abs(x[first] - x[second]), p), 1 / p)
    np.testing.assert_array_equal(rd.dist(x, "minkowski", p).values, expected)


def test_blocks_and_threads_leave_no_seams():
    x = np.random.default_rng(0).integers(0, 9, (1300, 67))  # Sums of integers are exact.
    np.testing.assert_array_equal(rd.dist(x, "manhattan").values, pdist(x, "cityblock"))
    with_gap = np.c_[x[:, :64], np.full((1300, 64), NA)]
    np.testing.assert_array_equal(
        rd.dist(with_gap, "man").values, 2 * pdist(x[:, :64], "cityblock")
    )


TABLE = np.array([[1, 2], [4, 6], [1, 0]])


@pytest.mark.parametrize(
    "x",
    [
        TABLE.tolist(),
        tuple(map(tuple, TABLE)),
        *(TABLE.astype(kind) for kind in ("u1", "i2", "f2", "f4", ">f8", "g", "O")),
        np.asfortranarray(TABLE, float),
        np.repeat(TABLE, 2, axis=1).astype(float)[:, ::2],
        np.ma.masked_array(TABLE),
        pd.DataFrame(TABLE).astype("Int64"),
        pd.DataFrame(TABLE).astype({0: "Float32", 1: object}),
    ],
)
def test_any_numeric_form_is_the_same_table(x):
    assert rd.dist(x, "manhattan").values.tolist() == [7, 2, 9]


@pytest.mark.parametrize(
    "x",
    [
        [[1, None, 3], [2, 5, 7]],
        pd.DataFrame([[1, pd.NA, 3], [2, 5, 7]], dtype="Int64"),
        np.ma.masked_equal([[1, -9, 3], [2, 5, 7]], -9),
    ],
)
def test_any_form_of_missing_value(x):
    assert rd.dist(x, "manhattan").values.tolist() == [7.5]


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (pd.DataFrame({"a": [1, 2], "state": ["x", "y"]}), {}, "column 'state' of x.*holds 'x'"),
        (pd.DataFrame({"a": ["1", "2"]}), {}, "column 'a' of x is not numeric"),
        (pd.DataFrame({"a": pd.Categorical([1, 2])}), {}, "column 'a' of x is categorical"),
        (pd.DataFrame({"a": pd.to_datetime(["2020", "2021"])}), {}, "column 'a' of x"),
        ([[1, 2], [3, "four"]], {}, "column 1 of x.*row 1 holds 'four'"),
        ([[1, 2], [3]], {}, "differ in length"),
        ([1j, 2], {}, "not numeric"),
        ([10**400, 1], {}, "too large"),
        (np.zeros((2, 2, 2)), {}, "shape"),
        (np.zeros((3, 0)), {}, "rows and columns"),
        ("table.csv", {}, "must be a table or a vector, not str"),
        (rd.dist([1, 2]), {}, "already holds distances"),
        ([1, 2], {"method": "m"}, "ambiguous"),
        ([1, 2], {"method": "cosine"}, "unknown"),
        ([1, 2], {"method": "minkowski", "p": 0}, "p must be positive"),
        (np.zeros(3_000_000), {}, r"3,000,000 objects needs 36,000\.0 GB"),
    ],
)
def test_bad_input_is_named(x, options, message):
    with pytest.raises(rd.RBridgeError, match=message) as raised:
        rd.dist(x, **options)
    assert isinstance(raised.value, ValueError | TypeError)
