"""`rbridge-dendro convert`."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import rbridge_dendro as rd
from rbridge_dendro.cli import main


@pytest.fixture
def tree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tree = rd.hclust(rd.datasets.eurodist(), "average")
    rd.write_rds(tree, "t.rds")
    return tree


def test_a_tree_passes_through_every_format(tree, capsys):
    for source, target in pairwise(["t.rds", "t.RData", "t.npz", "t.csv", "t.npy"]):
        assert main(["convert", source, target]) == 0
    np.testing.assert_array_equal(np.load("t.npy"), rd.to_scipy(tree))
    assert "t.npy cannot hold the labels" in capsys.readouterr().err
    assert main(["convert", "t.csv", "t.nwk"]) == main(["convert", "t.nwk", "back.rds"]) == 0
    assert Path("t.nwk").read_text().strip() == rd.to_newick(tree, digits=17)
    assert rd.labels(rd.read_rds("back.rds")).equals(rd.labels(tree))


def test_one_of_several_objects_is_chosen_by_name(tree, capsys):
    rd.write_rdata({"hc": tree, "d": rd.datasets.eurodist()}, "both.RData")
    assert main(["convert", "both.RData", "d.csv"]) == 2
    assert "holds hc, d; choose one with --name" in capsys.readouterr().err
    assert main(["convert", "both.RData", "d.csv", "--name", "d"]) == 0
    assert rd.read_dist("d.csv") == rd.datasets.eurodist()


@pytest.mark.usefixtures("tree")
def test_the_input_is_safe_under_another_name(capsys):
    Path("link.rds").symlink_to("t.rds")
    assert main(["convert", "t.rds", "link.rds"]) == 2
    assert "is the input" in capsys.readouterr().err


@pytest.mark.usefixtures("tree")
@pytest.mark.parametrize(
    "source", ["eurodist", "bad.rds", "bad.npy", "bad.npz", "bad.nwk", "bad.rda"]
)
def test_a_failure_leaves_the_old_file(source, capsys):
    Path("old.nwk").write_text("old")
    if source != "eurodist":
        Path(source).write_bytes(b"((\x93junk")
    assert main(["convert", source, "old.nwk"]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
    assert Path("old.nwk").read_text() == "old"


def test_a_tree_is_taken_from_a_named_list_and_newick_keeps_its_digits(tmp_path, capsys):
    tree = rd.hclust(rd.dist(rd.scale(rd.datasets.usarrests())))
    source, target = tmp_path / "heatmap.rds", tmp_path / "t.nwk"
    rd.write_rds({"tree_row": tree, "d": rd.datasets.eurodist()}, source)
    assert main(["convert", str(source), str(target)]) == 2
    assert "holds tree_row, d; choose one with --name" in capsys.readouterr().err
    assert main(["convert", str(source), str(target), "--name", "tree_row"]) == 0
    assert rd.compare(rd.from_newick(target.read_text()), tree, rtol=1e-13).ok
