"""`agnes` and `diana` beside R's cluster package, on data that was not recorded."""

import subprocess

import numpy as np
import pytest
from support.tables import SHAPES, table

import rbridge_dendro as rd

SCRIPT = """
library(cluster)
for (file in list.files(pattern = "^[0-9]+$")) {
  values <- readBin(file, "double", 1e6)
  d <- structure(values, Size = as.integer(ceiling(sqrt(2 * length(values)))), class = "dist")
  trees <- c(
    lapply(c("average", "single", "complete", "ward", "weighted", "gaverage"),
           function(method) agnes(d, method = method)),
    list(agnes(d, method = "flexible", par.method = c(0.5, 0.45, -0.1, 0.2)), diana(d))
  )
  fields <- function(tree) c(t(tree$merge), tree$order, tree$height, tree$ac, tree$dc)
  writeBin(as.double(sapply(trees, fields)), paste0(file, ".out"))
}
"""


@pytest.mark.parametrize("shape", SHAPES)
def test_trees_equal_those_of_r(tmp_path, shape):
    sizes = [*range(3, 60, 2), 120, 200, 530]
    inputs = [rd.dist(table(shape, n, n), "manhattan" if n % 3 else "euclidean") for n in sizes]
    inputs += [d - 2.0**-52 for d in inputs[5:17]]  # as 1 - cor can be, for duplicates
    for number, d in enumerate(inputs):
        d.values.tofile(tmp_path / str(number))
    (tmp_path / "run.R").write_text(SCRIPT)
    subprocess.run(["Rscript", "run.R"], cwd=tmp_path, check=True)
    for number, d in enumerate(inputs):
        methods = ("average", "single", "complete", "ward", "weighted", "gaverage")
        trees = [rd.agnes(d, method) for method in methods]
        trees += [rd.agnes(d, "flexible", (0.5, 0.45, -0.1, 0.2)), rd.diana(d)]
        answers = np.fromfile(tmp_path / f"{number}.out").reshape(len(trees), -1)
        for tree, answer in zip(trees, answers, strict=True):
            ours = np.concatenate([tree.merge.ravel(), tree.order + 1, tree.height])
            assert ours.tolist() == answer[:-1].tolist(), (d.size, tree.method)
            coefficient = tree.ac if tree.method else tree.dc
            assert coefficient == pytest.approx(answer[-1], abs=1e-13, nan_ok=True)
