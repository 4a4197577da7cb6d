"""The bridge to an R in this process."""

import numpy as np
import pandas as pd
import pytest
from rpy2 import robjects
from rpy2.robjects import numpy2ri, pandas2ri
from scipy.cluster import hierarchy
from support.live_r import FIXTURES
from support.trees import chain

import rbridge_dendro as rd
from rbridge_dendro.bridge.live import MOST_LIVE_LEVELS

R = robjects.r
OBJECTS = R["readRDS"](str(FIXTURES / "objects.rds"))
FROM_FILE = rd.read_rds(FIXTURES / "objects.rds")
STOCK = robjects.default_converter


def identical(a, b):
    return R["identical"](a, b)[0]


@pytest.mark.parametrize("name", FROM_FILE)
def test_round_trip_is_identical(name):
    original = R("function(x, name) x[name]")(OBJECTS, name)[0]
    ours = rd.from_r(original)
    assert ours == FROM_FILE[name]
    assert identical(rd.to_r(ours), original)


@pytest.mark.parametrize(
    "combined",
    [
        lambda: rd.converter(),
        lambda: STOCK + rd.converter(),
        lambda: STOCK + numpy2ri.converter + rd.converter(),
        lambda: STOCK + pandas2ri.converter + rd.converter(),
        lambda: rd.converter() + numpy2ri.converter + pandas2ri.converter,
    ],
)
def test_converter_beside_the_stock_ones(combined):
    with combined().context():
        d = R("dist(USArrests)")
        tree = R["hclust"](d, "average")
        dend = R["as.dendrogram"](tree)
        whole = R("as.dist(matrix(1:9, 3))")
        assert list(R("c(1.5, 2)")) == [1.5, 2]
        assert rd.from_r(rd.to_r(tree)) == tree
    assert d == rd.dist(rd.datasets.usarrests())
    assert tree == rd.hclust(d, "average")
    assert dend == rd.as_dendrogram(tree)
    assert whole.values.tolist() == [2, 3, 6]


def test_converter_leaves_the_rest_to_the_others():
    with (STOCK + pandas2ri.converter + rd.converter()).context():
        assert isinstance(R("USArrests"), pd.DataFrame)
        assert isinstance(R("c(1.5, 2)"), np.ndarray)
        assert R["nrow"](rd.datasets.usarrests())[0] == 50
    with (STOCK + pandas2ri.converter).context(), pytest.raises(TypeError, match="converter"):
        rd.from_r(R("dist(1:3)"))


def test_cell_magic():
    from IPython.core.interactiveshell import InteractiveShell

    shell = InteractiveShell.instance()
    shell.run_line_magic("load_ext", "rpy2.ipython")
    d = rd.datasets.eurodist()
    shell.user_ns.update(d=d, trees=pandas2ri.converter + rd.converter())
    shell.run_cell_magic(
        "R", "-c trees -i d -o tree -o u", "tree <- hclust(d); u <- cophenetic(tree)"
    )
    assert shell.user_ns["tree"] == rd.hclust(d)
    assert shell.user_ns["u"] == rd.cophenetic(rd.hclust(d))


def test_scipy_objects_go_straight_across():
    z = hierarchy.linkage(rd.datasets.usarrests(), "average")
    theirs = R('hclust(dist(USArrests), "average")')
    np.testing.assert_allclose(hierarchy.cophenet(rd.to_scipy(theirs)), hierarchy.cophenet(z))
    assert rd.to_scipy(R("dist(c(0, 1, 3))")).tolist() == [1, 3, 2]
    for given in (z, hierarchy.to_tree(z)):
        assert list(R["cutree"](rd.to_r(given), 5)) == list(R["cutree"](theirs, 5))


def test_cutree_reaches_r_as_named_integers():
    groups = rd.cutree(rd.hclust(rd.datasets.eurodist()), 3)
    assert identical(rd.to_r(groups), R("cutree(hclust(eurodist), 3)"))


def test_distances_outlive_rs_copy():
    d = rd.from_r(R("dist(1:300)"))
    R("gc(); x <- rep(-1, 1e5)")
    assert d.values.min() == 1


def test_calls_are_not_evaluated():
    with pytest.raises(rd.InputError, match="'call'"):
        rd.from_r(R("quote(stop('evaluated'))"))


def test_depth_is_refused_before_r_would_crash():
    deepest = rd.as_dendrogram(chain(MOST_LIVE_LEVELS))
    assert rd.from_r(rd.to_r(deepest)) == deepest
    with pytest.raises(rd.TooLargeError, match="hclust"):
        rd.to_r(rd.as_dendrogram(chain(40_000)))
    with pytest.raises(rd.TooLargeError, match="hclust"):
        rd.from_r(R("local({x <- 1; for (i in 1:40000) x <- list(x); x})"))


@pytest.mark.parametrize(
    "code", ["USArrests", "matrix(c(1L, NA, 5L, 1L), 2)", "eurodist", "gl(3, 1)"]
)
@pytest.mark.parametrize("function", [rd.dist, rd.scale, rd.hclust, rd.as_dist, rd.hclust_points])
def test_an_object_of_r_is_never_taken_for_an_array(function, code):
    with pytest.raises(rd.InputTypeError, match="from_r"):
        function(R(code))
