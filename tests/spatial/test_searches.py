"""The searches, against the full matrix from `dist`."""

import itertools
import math

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from support import naive_mode as naive

import rbridge_dendro as rd
from rbridge_dendro.spatial.geometry import squared_limit
from rbridge_dendro.spatial.groups import closest_pairs, index_groups
from rbridge_dendro.spatial.spanning_tree import spanning_tree


@pytest.mark.parametrize("seed", range(30))
def test_the_spanning_tree_has_the_bits_of_dist(seed):
    points = naive.random_case(seed)[0]
    d = squareform(rd.dist(points).values)
    floors = np.random.default_rng(seed).choice(d[0], len(d)) * (seed % 2) / 2
    weights = np.maximum(d, np.maximum.outer(floors, floors))
    first, second, found = spanning_tree(points, floors if seed % 2 else None)
    assert found.tolist() == weights[first, second].tolist()
    assert found.tolist() == linkage(squareform(weights, checks=False), "single")[:, 2].tolist()
    assert rd.Hclust.from_joins(first, second, found).n_leaves == len(points)


def test_one_point_has_no_edges():
    assert [len(part) for part in spanning_tree(np.zeros((1, 2)))] == [0, 0, 0]


@pytest.mark.parametrize("steps", [10**8, 1], ids=["whole", "in pieces"])
@pytest.mark.parametrize("seed", range(30))
def test_closest_pairs_take_the_lowest_rows_among_equals(monkeypatch, seed, steps):
    monkeypatch.setattr("rbridge_dendro.spatial.groups.STEPS_PER_BLOCK", steps)
    points = naive.random_case(seed)[0]
    d, parts = squareform(rd.dist(points).values), np.array_split(np.arange(len(points)), 3)
    groups = index_groups(points, np.array([len(part) for part in parts]))
    for first, second in itertools.permutations(range(3), 2):
        between = d[np.ix_(parts[first], parts[second])]
        i, j = np.unravel_index(between.argmin(), between.shape)
        found = closest_pairs(groups, np.array([first]), np.array([second]), np.array([np.inf]))
        assert np.ravel(found).tolist() == [between.min(), parts[first][i], parts[second][j]]


@pytest.mark.parametrize("distance", [0.0, 5e-324, 1e-160, 0.1, math.sqrt(2), math.sqrt(3), 1e300])
def test_the_squared_limit_is_the_last_square_in_reach(distance):
    limit = squared_limit(distance)
    assert math.sqrt(limit) <= distance < math.sqrt(math.nextafter(limit, math.inf))
