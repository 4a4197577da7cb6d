"""R opens what the command line writes, and reads numbers as we do."""

import subprocess

import numpy as np
import pytest

import rbridge_dendro as rd
from rbridge_dendro.cli import main


@pytest.fixture
def in_r(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda script: subprocess.run(["Rscript", "-e", script], check=True)


def test_r_opens_the_tree_and_the_clusters_made_from_its_file(in_r, capsys, tmp_path):
    in_r('write.csv(USArrests, "a.csv")')
    line = "cluster a.csv --scale --method ward.D2 --plot t.png --out t.rds"
    assert main(line.split()) == 0
    (tmp_path / "k.csv").write_text(capsys.readouterr().out)
    in_r(
        'ours <- readRDS("t.rds"); own <- hclust(dist(scale(USArrests)), "ward.D2");'
        'fields <- c("merge", "height", "order", "labels", "method");'
        "stopifnot(identical(ours[fields], own[fields]),"
        '  identical(read.csv("k.csv")$cluster, unname(cutree(own, 2))));'
        "pdf(NULL); plot(ours)"
    )


def test_numbers_have_the_bits_of_read_csv(in_r):
    rng = np.random.default_rng(11)
    values = rng.normal(size=(20_000, 7)) * 10.0 ** rng.integers(-9, 9, (20_000, 7))
    values[:, -1] *= 10.0 ** rng.integers(-270, 290, 20_000)
    formats = ["%.6f", "%.10g", "%.15g", "%.16g", "%.18e", "%.22f", "%.12g"]
    np.savetxt("n.csv", values, formats, ",")
    in_r('writeBin(c(as.matrix(read.csv("n.csv", header = FALSE))), "n.bin")')
    expected = np.fromfile("n.bin").reshape(7, -1).T
    np.testing.assert_array_equal(rd.read_table("n.csv"), expected)
    assert (np.loadtxt("n.csv", delimiter=",") != expected).any()


def test_r_reads_our_distances_back_to_the_bit(in_r):
    d = rd.dist(np.random.default_rng(2).normal(size=(200, 3)))
    rd.write_npz(d, "d.npz")
    assert main(["convert", "d.npz", "d.csv"]) == 0
    in_r('writeBin(c(as.dist(read.csv("d.csv", row.names = 1))), "d.bin")')
    np.testing.assert_array_equal(np.fromfile("d.bin"), d.values)
