"""Mode clusters and the tree beside R's dbscan package, on data that was not recorded."""

import subprocess

import numpy as np
import pytest
from support import naive_mode as naive

import rbridge_dendro as rd

SCRIPT = """
shape <- scan("shape", quiet = TRUE)
x <- matrix(readBin("points", "double", shape[1] * shape[2]), shape[1], byrow = TRUE)
from <- if (shape[5]) dist(x) else x
core <- dbscan::dbscan(from, shape[3], shape[4] + 1, borderPoints = FALSE)$cluster
writeBin(c(core, dbscan::hdbscan(x, shape[4] + 1)$hc$height), "answer")
"""
RNG = np.random.default_rng(7)
CASES = {
    "blobs": (RNG.normal(size=(2000, 3)) + 5 * RNG.integers(0, 2, (2000, 3)), 0.7, 5),
    "voxels": (2.0 * np.argwhere(RNG.random((16, 16, 16)) < 0.35), 2, 2),
    "copies": (RNG.integers(0, 40, (1500, 2)).astype(float), 1, 6),
    "decimals at the radius": (np.random.default_rng(3).integers(0, 40, (60, 2)) / 10, 0.5, 2),
    "wide": (RNG.normal(size=(1000, 9)) + 9 * RNG.integers(0, 3, (1000, 1)), 2, 4),
}


@pytest.mark.parametrize("name", CASES)
def test_core_clusters_and_heights_equal_those_of_r(tmp_path, name):
    points, radius, threshold = CASES[name]
    points.tofile(tmp_path / "points")
    np.savetxt(tmp_path / "shape", [*points.shape, radius, threshold, "radius" in name])
    (tmp_path / "run.R").write_text(SCRIPT)
    subprocess.run(["Rscript", "run.R"], cwd=tmp_path, check=True)
    core, height = np.split(np.fromfile(tmp_path / "answer"), [len(points)])
    assert core.max() > 1
    assert rd.mode_cluster(points, radius, threshold).labels.tolist() == naive.by_first_appearance(
        core
    )
    assert rd.mode_tree(points, threshold).height.tolist() == height.tolist()
