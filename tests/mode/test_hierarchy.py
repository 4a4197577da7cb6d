"""The tree, the sweep and the surface."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform
from support import naive_mode as naive

import rbridge_dendro as rd


@pytest.mark.parametrize("seed", range(30))
def test_the_tree_is_single_linkage_on_mutual_reach(seed):
    points, _, threshold = naive.random_case(seed)
    expected = linkage(squareform(naive.mutual_reach(points, threshold)), "single")
    tree = rd.mode_tree(points, threshold)
    assert tree.height.tolist() == expected[:, 2].tolist()
    assert np.array_equal(rd.cophenetic(tree).values, cophenet(expected))


@pytest.mark.parametrize("seed", range(30))
def test_cutting_the_tree_gives_the_clusters_with_other_points_alone(seed):
    points, radius, threshold = naive.random_case(seed)
    labels = rd.mode_cluster(points, radius, threshold).labels
    alone = np.where(labels > 0, labels, -1 - np.arange(len(points)))
    cut = rd.cutree(rd.mode_tree(points, threshold), h=radius)
    assert cut.tolist() == naive.by_first_appearance(alone)


def test_the_tree_carries_labels_and_works_like_any_other(tmp_path):
    data = rd.datasets.usarrests()
    tree = rd.mode_tree(data, 3)
    assert isinstance(tree, rd.Hclust)
    assert rd.cutree(tree, k=3).index.equals(data.index)
    assert len(rd.max_fusion_level(tree).n_clust) > 0
    assert rd.to_scipy(tree).shape == (49, 4)
    rd.write_rds(tree, tmp_path / "tree.rds")
    assert rd.read_rds(tmp_path / "tree.rds") == tree


def test_the_measures_apply_to_the_tree():
    data = rd.datasets.usarrests()
    tree = rd.mode_tree(data, 3)
    expected = np.corrcoef(rd.dist(data).values, rd.cophenetic(tree).values)[0, 1]
    assert rd.measures(tree, rd.dist(data))["cor"] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(10))
def test_wisharts_schedule_lets_points_enter_one_radius_at_a_time(seed):
    points, _, threshold = naive.random_case(seed)
    points = points[:40]
    sweep = rd.mode_sweep(points, threshold)
    entry = np.sort(naive.distances(points), axis=1)[:, threshold]
    assert sweep.radii.tolist() == sorted(set(entry))
    for step, found in enumerate(sweep):
        expected = naive.mode_labels(points, sweep.radii[: step + 1], threshold)
        assert found.labels.tolist() == expected
        assert sweep.n_clusters[step] == max(expected)
        assert sweep.n_dense[step] == np.count_nonzero(expected)


def test_a_sweep_of_given_radii_is_a_sequence_of_clusterings():
    data, radii = rd.datasets.usarrests(), [25, 1, 18.5, 300]
    sweep = rd.mode_sweep(data, 3, radii)
    expected = [rd.mode_cluster(data, radius, 3) for radius in radii]
    assert list(sweep) == expected
    assert (sweep[-1], list(sweep[1:3])) == (expected[-1], expected[1:3])
    assert sweep.to_frame().to_numpy().tolist() == [
        [found.radius, found.n_clusters, found.n_dense] for found in expected
    ]
    assert pickle.loads(pickle.dumps(sweep)) == sweep
    assert repr(sweep).startswith("Mode sweep of 50 points, threshold 3\n")


POINTS, RADII, THRESHOLDS = naive.random_case(15)[0], [0.01, 0.6, 1.2, 50], [2, 5]


def expected_surface(merge="nn"):
    rows = []
    for radius in RADII:
        for threshold in THRESHOLDS:
            labels = naive.mode_labels(POINTS, [radius], threshold, merge)
            ratios = [naive.variance_ratio(POINTS, labels, kind) for kind in ("centroid", "nn")]
            rows.append([radius, threshold, max(labels), np.count_nonzero(labels), *ratios])
    counts = ["radius", "threshold", "n_clusters", "n_dense"]
    table = pd.DataFrame(rows, columns=[*counts, "variance_ratio_centroid", "variance_ratio_nn"])
    assert table["variance_ratio_nn"].notna().any()
    return table


@pytest.mark.parametrize("merge", ["nn", "rj"])
def test_the_surface_has_a_row_for_each_radius_and_threshold(merge):
    surface = rd.mode_surface(POINTS, RADII, THRESHOLDS, merge=merge)
    pd.testing.assert_frame_equal(surface, expected_surface(merge), rtol=1e-12)


def test_the_surface_runs_on_threads():
    with ThreadPoolExecutor(3) as executor:
        surface = rd.mode_surface(POINTS, RADII, THRESHOLDS, executor)
    pd.testing.assert_frame_equal(surface, expected_surface(), rtol=1e-12)


def test_the_surface_runs_on_a_dask_cluster():
    from distributed import Client, LocalCluster

    loopback = {"host": "127.0.0.1", "dashboard_address": None}
    # The scheduler keeps a small HTTP server even without a dashboard.
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **loopback
        ) as cluster,
        Client(cluster) as client,
    ):
        surface = rd.mode_surface(POINTS, RADII, THRESHOLDS, client.get_executor())
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(done.values()) >= len(surface)
    pd.testing.assert_frame_equal(surface, expected_surface(), rtol=1e-12)
