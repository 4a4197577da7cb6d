import math
import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import rbridge_dendro as rd


def to_64_bits(x):
    """Round a fraction to a 64-bit significand, ties to even."""
    if x == 0:
        return x
    exponent = math.frexp(x)[1]
    unit = Fraction(2) ** (exponent - 64 - (abs(x) < Fraction(2) ** (exponent - 1)))
    return round(x / unit) * unit


def extended_sum(values):
    total = Fraction(0)
    for value in values:
        total = to_64_bits(total + Fraction(value))
    return total


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, shape: rng.normal(size=shape),
        lambda rng, shape: rng.integers(-3, 4, shape) * 2.0 ** rng.integers(-66, 3, shape),
        lambda rng, shape: (
            rng.choice([-1, 1], shape)
            * 2.0 ** rng.choice([0, -53, -54, -63, -64, -65, -120], shape)
        ),
    ],
    ids=["normal", "wide range", "rounding ties"],
)
def test_sums_round_as_extended_precision_does(draw):
    x = draw(np.random.default_rng(0), (11, 400))
    means = [float(to_64_bits(extended_sum(column) / 11)) for column in x.T]
    squares = [float(extended_sum(column)) for column in ((x - means) ** 2).T]
    scaled = rd.scale(pd.DataFrame(x))
    assert scaled.attrs["scaled:center"] == tuple(means)
    assert scaled.attrs["scaled:scale"] == tuple(np.sqrt(np.divide(squares, 10)))


def test_a_sum_past_the_largest_double_still_has_a_mean():
    assert rd.scale([2.0**1023, 1.5 * 2.0**1023], scale=False).tolist() == [-(2.0**1021), 2.0**1021]


def test_keeps_the_form_and_labels_of_its_input():
    frame = pd.DataFrame({"a": [1, 2, 3], "b": [5, 5, 5]}, index=list("xyz"))
    expected = pd.DataFrame({"a": [-1.0, 0, 1], "b": np.nan}, index=list("xyz"))
    pd.testing.assert_frame_equal(rd.scale(frame), expected)
    pd.testing.assert_series_equal(rd.scale(frame["a"]), expected["a"])
    assert frame["a"].tolist() == [1, 2, 3]


@pytest.mark.parametrize("layout", "CF")
def test_blocks_of_columns_give_what_each_column_gives_alone(layout):
    x = np.random.default_rng(0).normal(size=(9000, 70)).copy(layout)
    for options in ({}, {"center": False}, {"scale": False}):
        alone = np.column_stack([rd.scale(column, **options) for column in x.T])
        np.testing.assert_array_equal(rd.scale(x, **options), alone)
    np.testing.assert_array_equal(rd.scale(x, x[0], x[1]), (x - x[0]) / x[1])


def test_attrs_are_not_copied_at_each_step_and_pickle_as_plain_tuples():
    scaled = rd.scale(pd.DataFrame({"a": [1, 3], "b": [2, 8]}), scale=False)
    assert scaled.attrs == {"scaled:center": (2, 5)}
    assert scaled.iloc[0].attrs["scaled:center"] is scaled.attrs["scaled:center"]
    assert b"rbridge_dendro" not in pickle.dumps(scaled)


def test_given_centres_and_scales():
    assert rd.scale([[1, 8], [3, 4]], [1, 0], [2, 4]).tolist() == [[0, 2], [1, 1]]
    with pytest.raises(rd.InputError, match="center must be True, False or 2 numbers"):
        rd.scale([[1, 8], [3, 4]], center=[1])
    frame = pd.DataFrame({"a": [1, 2], "b": [3, 5]})
    with pytest.raises(rd.InputError, match="another order"):
        rd.scale(frame, center=frame.mean()[::-1])
