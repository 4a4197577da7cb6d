"""scipy, scikit-learn, and what happens without rpy2."""

import subprocess
import sys

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist
from sklearn.cluster import AgglomerativeClustering, FeatureAgglomeration
from support.live_r import FIXTURES
from support.tables import table
from support.trees import chain, random_tree

import rbridge_dendro as rd

FROM_R = rd.read_rds(FIXTURES / "objects.rds")
TREES = {name: x for name, x in FROM_R.items() if isinstance(x, rd.Tree) and x.n_leaves > 1}
TREES |= {f"multiway {seed}": random_tree(seed) for seed in range(5)}
POINTS = table("continuous", 30, 0)


@pytest.mark.parametrize("name", TREES)
def test_every_tree_is_a_valid_linkage_in_its_own_order(name):
    tree = TREES[name]
    z = rd.to_scipy(tree)
    assert hierarchy.is_valid_linkage(z)
    assert np.array_equal(hierarchy.leaves_list(z), tree.order)
    assert np.array_equal(hierarchy.cophenet(z), rd.ultrametric(tree).values)


@pytest.mark.parametrize("method", ["single", "average", "centroid", "ward"])
@pytest.mark.parametrize("shape", ["continuous", "likert"])
def test_round_trips_keep_merges_heights_and_child_order(method, shape):
    points = table(shape, 30, 1)
    z = hierarchy.linkage(points, method, optimal_ordering=True)
    assert np.array_equal(rd.to_scipy(rd.from_scipy(z)), z)
    assert rd.from_scipy(hierarchy.to_tree(z)) == rd.from_scipy(z)
    tree = rd.hclust(rd.dist(points), "ward.D2" if method == "ward" else method)
    back = rd.from_scipy(rd.to_scipy(tree))
    assert np.array_equal(back.merge, tree.merge)
    assert np.array_equal(back.height, tree.height)


def test_cluster_nodes_of_a_branch_and_of_a_deep_chain():
    branch = hierarchy.to_tree(hierarchy.linkage(POINTS, "complete")).right
    rows = sorted(branch.pre_order())
    assert list(rd.labels(rd.from_scipy(branch, rows))) == branch.pre_order()
    assert rd.from_scipy(hierarchy.to_tree(rd.to_scipy(chain(3000)))) == chain(3000)


def test_condensed_vectors():
    d = rd.from_scipy(pdist(POINTS), labels=range(1, 31))
    assert (d.size, d.labels[0]) == (30, 1)
    vector = rd.to_scipy(d)
    assert np.array_equal(vector, pdist(POINTS))
    assert vector.flags.writeable


@pytest.mark.parametrize(
    ("z", "message"),
    [
        (np.zeros((2, 3)), "four columns"),
        (np.zeros((0, 4)), "four columns"),
        ([[0, 1.5, 1, 2]], "no cluster"),
        ([[0, np.nan, 1, 2]], "no cluster"),
        ([[0, 9, 1, 2]], "no cluster"),
        ([[0, 1, -1, 2]], "negative height"),
        ([[0, 1, np.inf, 2]], "finite"),
        ([[0, 1, 1, 3]], "joins 2 leaves"),
        ([[0, 3, 1, 2], [1, 2, 2, 3]], "not yet formed"),
        ([[0, 1, 1, 2], [0, 3, 2, 3]], "same leaf"),
        ([1.0, 2.0], "cannot have 2 values"),
        ("z", "must be a tree"),
    ],
)
def test_malformed_linkage(z, message):
    with pytest.raises(rd.RBridgeError, match=message):
        rd.from_scipy(z)


def test_negative_heights_are_refused():
    with pytest.raises(rd.InputError, match="negative height"):
        rd.to_scipy(rd.Hclust.from_merge([[-1, -2]], [-1]))


@pytest.mark.parametrize("linkage", ["ward", "complete", "average", "single"])
def test_from_sklearn(linkage):
    model = AgglomerativeClustering(4, linkage=linkage, compute_distances=True).fit(POINTS)
    tree = rd.from_sklearn(model, labels=[f"p{i}" for i in range(30)])
    ours = rd.hclust(rd.dist(POINTS), tree.method)
    np.testing.assert_allclose(rd.cophenetic(tree).values, rd.cophenetic(ours).values)
    assert len(set(zip(rd.cutree(tree, 4), model.labels_, strict=True))) == 4
    assert (tree.labels[3], tree.dist_method) == ("p3", "euclidean")


def test_from_sklearn_of_features():
    assert rd.from_sklearn(FeatureAgglomeration(compute_distances=True).fit(POINTS)).n_leaves == 3


def test_sklearn_models_without_a_whole_tree():
    partial = AgglomerativeClustering(
        5, connectivity=np.ones((30, 30)), compute_full_tree=False, compute_distances=True
    )
    for model, message in [
        (AgglomerativeClustering(), "not fitted"),
        (AgglomerativeClustering().fit(POINTS), "compute_distances=True"),
        (partial.fit(POINTS), "compute_full_tree=True"),
        (POINTS, "must be an AgglomerativeClustering"),
    ]:
        with pytest.raises(rd.RBridgeError, match=message):
            rd.from_sklearn(model)


def test_without_rpy2_one_message_says_what_to_install():
    code = """if True:
        import sys, rbridge_dendro as rd
        rd.to_scipy(rd.as_dist([1.0])), rd.read_rds, rd.to_r
        assert "rpy2" not in sys.modules
        sys.modules["rpy2"] = None
        for call in (lambda: rd.to_r(1), lambda: rd.from_r(1), rd.converter):
            try:
                call()
            except rd.MissingDependencyError as error:
                print(error)
    """
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.count("pip install rpy2 ") == 3
