"""Each cause, between trees that R itself saved and trees that scipy made."""

import subprocess

import numpy as np
import pytest
from scipy.spatial.distance import squareform
from support.parity import by_scipy, points, tied_points

import rbridge_dendro as rd

SEEDS = range(25)
SCRIPT = """
for (seed in 0:24) {
  read <- function(kind) as.matrix(read.table(paste0(kind, seed)))
  d <- dist(read("points"))
  trees <- list(
    tied = hclust(dist(read("tied")), "average"), ward = hclust(d, "ward.D"),
    complete = hclust(d), centroid = hclust(d, "centroid"), median = hclust(d^2, "median"),
    scaled = hclust(dist(scale(read("points")))), square = hclust(dist(as.matrix(d))),
    dendrogram = as.dendrogram(hclust(d, "centroid"))
  )
  for (name in names(trees)) saveRDS(trees[[name]], paste0(name, seed, ".rds"))
}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trees")
    for seed in SEEDS:
        np.savetxt(folder / f"points{seed}", points(seed))
        np.savetxt(folder / f"tied{seed}", tied_points(seed, 80))
    (folder / "trees.R").write_text(SCRIPT)
    subprocess.run(["Rscript", "trees.R"], cwd=folder, check=True)
    return folder


@pytest.mark.filterwarnings("ignore:.*suspiciously")
@pytest.mark.parametrize("seed", SEEDS)
def test_each_cause(folder, seed):
    x = points(seed)
    d = rd.dist(x)

    def causes(name, data, method, given=d):
        report = rd.compare(folder / f"{name}{seed}.rds", by_scipy(data, method), dist=given)
        return "ok" if report.ok else report.causes

    assert causes("complete", x, "complete") == "ok"
    assert causes("ward", x, "ward") == causes("complete", x, "average") == ("method",)
    assert causes("centroid", x, "centroid") == causes("median", x, "median") == ("squared",)
    assert causes("dendrogram", x, "centroid") == ("squared",)
    assert causes("scaled", x / x.std(axis=0), "complete", rd.dist(rd.scale(x))) == ("scale",)
    assert causes("square", x, "complete") == ("square-matrix",)
    assert causes("complete", squareform(d.values), "complete") == ("square-matrix",)
    assert causes("complete", x[::-1], "complete") == ("row-order",)
    assert causes("complete", points(seed + 100, len(x)), "complete") == ()


def test_ties(folder):
    verdicts = []
    for seed in SEEDS:
        d = rd.dist(tied_points(seed, 80))
        report = rd.compare(folder / f"tied{seed}.rds", by_scipy(d, "average"), dist=d)
        verdicts.append("ok" if report.ok else report.verdict)
    assert "different" not in verdicts
    assert verdicts.count("ties") > 15
