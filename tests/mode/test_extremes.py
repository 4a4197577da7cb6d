"""Inputs that span many batches, or on which a careless search is quadratic or overflows."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from support import naive_mode as naive

import rbridge_dendro as rd
from rbridge_dendro.spatial import batches

RULES = ["nn", "rj", "everitt"]


def cloud(n, width=3):
    return np.random.default_rng(n).normal(size=(n, width))


def test_a_million_copies_of_one_point_are_one_cluster():
    assert rd.mode_cluster(np.ones((10**6, 3)), 1, 5).sizes.tolist() == [10**6]


@pytest.mark.parametrize("merge", RULES)
def test_two_heaps_of_copies(merge):
    found = rd.mode_cluster(np.tile([[0.0, 0], [3, 4]], (30_000, 1)), 4.9, 5, merge=merge)
    assert found.labels.tolist() == [1, 2] * 30_000
    assert found.variance_ratio("nn") == np.inf


def test_the_tree_of_two_heaps_of_copies():
    height = rd.mode_tree(np.tile([[0.0, 0], [3, 4]], (50_000, 1)), 5).height
    assert (height[-2], height[-1]) == (0, 5)


@pytest.mark.parametrize("bucket", [True, False])
def test_a_huge_radius_gives_one_cluster(bucket):
    assert rd.mode_cluster(cloud(100_000), 1e308, 99_999, bucket=bucket).sizes.tolist() == [100_000]


@pytest.mark.parametrize("far", [1e4, 1e7, -1e18, 1e140])
def test_a_far_outlier_changes_nothing(far):
    points = cloud(20_000)
    expected = [*rd.mode_cluster(points, 0.1, 4).labels, 0]
    assert rd.mode_cluster([*points, [far] * 3], 0.1, 4, bucket=True).labels.tolist() == expected


@pytest.mark.parametrize("radius", [1e-150, 1e-200, 5e-324])
@pytest.mark.parametrize("strict", [False, True])
def test_squares_that_underflow_count_as_dist_counts_them(radius, strict):
    points = np.array([[0], [1e-170], [3e-150], [3.5e-150], [1e-141]])
    expected = naive.mode_labels(points, [radius], 1, strict=strict)
    assert rd.mode_cluster(points, radius, 1, strict=strict).labels.tolist() == expected


@pytest.mark.parametrize(("width", "radius"), [(2, 0.03), (3, 0.15), (5, 0.5)])
def test_many_points_have_the_core_clusters_of_dbscan(width, radius):
    points = cloud(20_000, width)
    model = DBSCAN(eps=radius, min_samples=6).fit(points)
    core = np.isin(np.arange(len(points)), model.core_sample_indices_)
    expected = naive.by_first_appearance((model.labels_ + 1) * core)
    assert rd.mode_cluster(points, radius, 5, bucket=True).labels.tolist() == expected
    assert rd.mode_cluster(points, radius, 5, bucket=False).labels.tolist() == expected
    assert rd.mode_sweep(points, 5, radius)[0].labels.tolist() == expected


@pytest.mark.parametrize("merge", RULES)
@pytest.mark.parametrize("seed", range(400, 410))
def test_the_size_of_batches_does_not_matter(monkeypatch, seed, merge):
    points, radius, threshold = naive.random_case(seed)
    monkeypatch.setattr(batches, "_LONGEST_BLOCK", 7)
    expected = naive.mode_labels(points, [radius], threshold, merge)
    assert rd.mode_cluster(points, radius, threshold, merge=merge).labels.tolist() == expected


def test_the_nearest_neighbour_ratio_counts_each_pair_once_across_batches(monkeypatch):
    monkeypatch.setattr("rbridge_dendro.mode.fit._PAIRS_AT_ONCE", 100)
    found = rd.mode_cluster(cloud(500), 0.25, 1)
    expected = naive.variance_ratio(found.points, found.labels, "nn")
    assert found.variance_ratio("nn") == pytest.approx(expected, rel=1e-12)


def test_threads_do_not_change_results_on_ties():
    points = np.random.default_rng(1).integers(0, 45, (40_000, 3))

    def results(_=None):
        found = rd.mode_cluster(points, 1, 3, merge="rj")
        return found, rd.mode_tree(points, 3)

    with ThreadPoolExecutor(2) as executor:
        side_by_side = list(executor.map(results, range(2)))
    rd.set_threads(1)
    try:
        assert side_by_side == [results()] * 2
    finally:
        rd.set_threads(None)
