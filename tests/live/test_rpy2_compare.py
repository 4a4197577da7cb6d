"""`compare` takes live R objects."""

from rpy2 import robjects

import rbridge_dendro as rd


def test_r_objects_are_compared():
    d = rd.dist(rd.datasets.usarrests())
    tree = rd.hclust(d)
    assert rd.compare(robjects.r("hclust(dist(USArrests))"), tree).verdict == "identical"
    assert rd.compare(tree, robjects.r("as.dendrogram(hclust(dist(USArrests)))")).ok
    assert rd.compare(robjects.r("dist(USArrests)"), d).verdict == "identical"
    assert rd.compare(robjects.r("cutree(hclust(dist(USArrests)), 3)"), rd.cutree(tree, 3)).ok
    other = robjects.r('hclust(dist(USArrests), "average")')
    assert rd.compare(tree, other, dist=robjects.r("dist(USArrests)")).causes == ("method",)
