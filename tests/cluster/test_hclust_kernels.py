"""The tuned `hclust` and `hclust_points` against the naive rendering of R's rule."""

import tracemalloc

import numpy as np
import pytest
from support.naive_hclust import METHODS, naive_hclust, naive_members
from support.tables import SHAPES, table

import rbridge_dendro as rd
from rbridge_dendro.cluster import agglomerate, batches, close_pairs, contraction, single


def assert_is_naive_tree(tree, d, method, members=None):
    merge, height = naive_hclust(d, method, members)
    np.testing.assert_array_equal(tree.merge, merge)
    np.testing.assert_array_equal(tree.height, height)
    np.testing.assert_array_equal(tree.order, naive_members(merge)[-1])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("shape", SHAPES)
def test_small_tables(shape, method):
    for seed, n in enumerate([2, 3, 5, 9, 17, 30, 45, 70]):
        d = rd.dist(table(shape, n, seed), "manhattan" if seed % 2 else "euclidean")
        members = np.random.default_rng(seed).integers(1, 4, n) if seed % 3 == 0 else None
        assert_is_naive_tree(rd.hclust(d, method, members), d, method, members)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("values", [[1, 2, 3, 4], [0.1, 0.7, 0.7000000000000001], [-1, -0.0, 0, 8]])
def test_dissimilarities_of_few_values(method, values):
    """Here the remembered neighbour is often not the lowest, which late scans must mimic."""
    rng = np.random.default_rng(0)
    for n in rng.integers(4, 22, 60):
        d = rng.choice(values, n * (n - 1) // 2, p=rng.dirichlet(np.ones(len(values))))
        assert_is_naive_tree(rd.hclust(d, method), d, method)


def test_a_dead_witness_spares_no_scan():
    tree = rd.hclust([8, 3, 3, 4, 2, 6, 2, 3, 6, 2, 4, 4, 2, 3, 3], "median")
    assert tree.merge.tolist() == [[-1, -6], [-2, -4], [-5, 2], [-3, 1], [3, 4]]  # From R.


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("threads", [1, 3])
def test_packing_batches_and_threads(method, threads, monkeypatch):
    monkeypatch.setenv("RBRIDGE_DENDRO_THREADS", str(threads))
    monkeypatch.setattr(agglomerate, "_CLUSTERS_PER_THREAD", 20)
    monkeypatch.setattr(batches, "_PACK_FROM", 8)
    monkeypatch.setattr(batches, "_UPDATES_PER_BATCH", 20_000)
    for shape in ["likert", "one decimal", "hubs"]:
        d = rd.dist(table(shape, 300, seed=threads))
        assert_is_naive_tree(rd.hclust(d, method), d, method)


@pytest.mark.parametrize("method", ["single", "average", "centroid"])
def test_large_tied_table_with_default_settings(method):
    d = rd.dist(table("one decimal", 2200, seed=1))
    assert_is_naive_tree(rd.hclust(d, method), d, method)


@pytest.mark.parametrize("method", METHODS)
def test_points_give_the_tree_of_their_distances(method):
    x = table("likert", 200, seed=3)
    assert rd.hclust_points(x, method, "manh") == rd.hclust(rd.dist(x, "manh"), method)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("shape", SHAPES)
def test_single_linkage_without_a_matrix(shape, metric):
    for seed, n in enumerate([*range(2, 50, 3), 400]):
        x = table(shape, n, seed)
        d = rd.dist(x, metric)
        tree = rd.hclust_points(x, "single", metric)
        assert tree == rd.hclust(d, "single")
        assert_is_naive_tree(tree, d, "single")


@pytest.fixture(params=[(1, 3), (4, 12)])
def few_close_pairs(request, monkeypatch):
    """Small inputs take the path of large ones, with some ties below the limit and some above."""
    wanted, most = request.param
    settings = {"_WANTED": wanted, "_MOST": most, "_LEAST_OBJECTS": 30, "_LEAST_TIES": 1}
    for name, value in (settings | {"_VALUES_PER_TASK": 1000}).items():
        monkeypatch.setattr(close_pairs, name, value)
    monkeypatch.setattr(contraction, "_ROWS_PER_TASK", 7)
    monkeypatch.setattr(single, "_MOST_SHARE_OF_GROUPS", 0.9)


@pytest.mark.usefixtures("few_close_pairs")
@pytest.mark.parametrize("shape", SHAPES)
def test_single_linkage_by_close_pairs(shape):
    for seed, n in enumerate([*range(30, 90, 4), 400]):
        x = table(shape, n, seed)
        d = rd.dist(x)
        tree = rd.hclust(d, "single")
        assert_is_naive_tree(tree, d, "single")
        assert rd.hclust_points(x, "single") == tree


@pytest.mark.usefixtures("few_close_pairs")
def test_single_linkage_by_close_pairs_of_few_values():
    rng = np.random.default_rng(0)
    for n in rng.integers(30, 60, 60):
        d = rng.integers(-2, rng.integers(5, 150), n * (n - 1) // 2)
        assert_is_naive_tree(rd.hclust(d, "single"), d, "single")


@pytest.mark.usefixtures("few_close_pairs")
@pytest.mark.parametrize(
    ("value", "word"), [(np.nan, "missing"), (np.inf, "infinite"), (-np.inf, "infinite")]
)
def test_close_pairs_hide_no_bad_distance(value, word):
    d = rd.dist(table("continuous", 100, seed=0)).values.copy()
    d[100] = value
    with pytest.raises(rd.InputError, match=f"between 1 and 3 is {word}"):
        rd.hclust(d, "single")


def test_single_linkage_without_a_matrix_on_missing_values():
    x = np.random.default_rng(0).integers(0, 9, (1200, 5)).astype(float)
    x[::3, 0] = x[::7, 2] = np.nan
    assert rd.hclust_points(x, "single") == rd.hclust(rd.dist(x), "single")
    x[4, :3] = x[1100, 3:] = np.nan
    with pytest.raises(rd.InputError, match="between 4 and 1100 is missing"):
        rd.hclust_points(x, "single")


@pytest.mark.parametrize(("method", "copies"), [("average", 1.05), ("single", 0.05)])
def test_points_hold_no_second_copy(method, copies):
    x = table("one decimal", 3000, seed=0)
    rd.hclust_points(x, method)
    tracemalloc.start()
    rd.hclust_points(x, method)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < copies * 8 * 3000 * 2999 / 2
