"""The three rules, growing radii and the variance ratio, against the naive twin."""

import numpy as np
import pytest
from support import naive_mode as naive

import rbridge_dendro as rd
from rbridge_dendro.mode.growth import growing_radii

RULES = ["nn", "rj", "everitt"]


@pytest.mark.parametrize("merge", RULES)
@pytest.mark.parametrize("seed", range(40))
def test_rules_agree_with_the_definition_under_both_searches(seed, merge):
    points, radius, threshold = naive.random_case(seed)
    strict = seed % 3 == 0
    expected = naive.mode_labels(points, [radius], threshold, merge, strict)
    for bucket in (True, False):
        found = rd.mode_cluster(
            points, radius, threshold, merge=merge, strict=strict, bucket=bucket
        )
        assert found.labels.tolist() == expected
    assert rd.dense_points(points, radius, threshold).tolist() == [n > 0 for n in expected]


@pytest.mark.parametrize("merge", RULES)
@pytest.mark.parametrize("seed", range(100, 120))
def test_a_growing_radius_agrees_with_the_definition(seed, merge):
    points, radius, threshold = naive.random_case(seed)
    growth = {"start_radius": radius / 2, "step": radius / 7}
    options = {"merge": merge, "strict": seed % 3 == 0}
    expected = naive.mode_labels(points, growing_radii(radius, **growth), threshold, **options)
    found = rd.mode_cluster(points, radius, threshold, **growth, **options)
    assert found.labels.tolist() == expected


@pytest.mark.parametrize(
    ("radius", "start", "step", "expected"),
    [
        (1.1, 0.7, 0.1, [0.7, 0.8, 0.9, 1.0, 1.1]),
        (0.9, 0.3, 0.3, [0.3, 0.6, 0.9]),
        (2.0, 1.0, 0.75, [1.0, 1.75, 2.0]),
        (2.0, 2.0, 1.0, [2.0]),
    ],
)
def test_radii_grow_in_decimals_and_end_at_the_radius(radius, start, step, expected):
    assert growing_radii(radius, start, step).tolist() == expected


@pytest.mark.parametrize("seed", range(200, 220))
def test_nearest_neighbour_clusters_do_not_depend_on_row_order(seed):
    points, radius, threshold = naive.random_case(seed)
    order = np.random.default_rng(seed).permutation(len(points))
    labels = rd.mode_cluster(points, radius, threshold).labels
    shuffled = rd.mode_cluster(points[order], radius, threshold).labels
    assert shuffled.tolist() == naive.by_first_appearance(labels[order])


def test_a_grid_at_its_own_spacing_joins_unless_strict():
    grid = np.indices((4, 4, 4)).reshape(3, -1).T * 2.0
    assert rd.mode_cluster(grid, 2, 3).n_clusters == 1
    assert rd.mode_cluster(grid, 2, 3, strict=True).n_clusters == 64


@pytest.mark.parametrize(("gap", "n_clusters"), [(2, 2), (1.875, 1)])
def test_romeo_and_juliet_link_only_under_the_mean_figure(gap, n_clusters):
    row = np.arange(5.0)  # Each end is on average 2 from its own row.
    assert rd.mode_cluster([*row, *(row + 4 + gap)], 1, 1, merge="rj").n_clusters == n_clusters


@pytest.mark.parametrize("between", ["centroid", "nn"])
@pytest.mark.parametrize("seed", range(300, 330, 5))
def test_variance_ratios_agree_with_the_definition(seed, between):
    points, radius, threshold = naive.random_case(seed)
    found = rd.mode_cluster(points, radius, threshold, merge="everitt")
    assert found.n_clusters > 1
    expected = naive.variance_ratio(points, found.labels, between)
    assert found.variance_ratio(between) == pytest.approx(expected, rel=1e-12)


def test_the_variance_ratio_at_its_edges():
    assert np.isnan(rd.mode_cluster([0, 1, 2], 1, 1).variance_ratio())
    assert np.isnan(rd.mode_cluster([0, 5, 10], 1, 1).variance_ratio("nn"))
    assert rd.mode_cluster([0.1] * 3 + [7.7] * 3, 1, 1).variance_ratio() == np.inf
    far = rd.mode_cluster(np.array([0, 1, 10, 11]) + 1e15, 1, 1)
    assert (far.variance_ratio(), far.variance_ratio("nn")) == (400, 324)


def test_only_the_nearest_neighbour_ratio_exposes_a_sprawling_cluster():
    def block(left, bottom, width, height):
        return np.indices((width, height)).reshape(2, -1).T + np.array([left, bottom])

    body, arm = block(-20, -20, 40, 40), block(20, 0, 180, 1)
    fence = [block(200, -3, 1, 7), block(210, -3, 1, 7), block(201, -3, 9, 1), block(201, 3, 9, 1)]
    islands = [block(202, -1, 3, 3), block(206, -1, 3, 3)]
    found = rd.mode_cluster(np.vstack([body, arm, *fence, *islands]), 1, 1)
    assert found.sizes.tolist() == [1812, 9, 9]
    assert found.variance_ratio("centroid") > 10
    assert found.variance_ratio("nn") < 0.01
