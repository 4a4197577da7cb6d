"""Saving and loading in every format."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rbridge_dendro as rd
from rbridge_dendro.files.objects import load, save

STORED = Path(__file__).with_name("npz_version_1")
LABELS = ["=SUM(A1)", "NA", "007", 'São "Paulo", SP', "'=x", "-5"]
D = rd.as_dist([1, 1, 4, 7.5, 9, 1.25, 5, 6, 0.1 + 8.2, 3, 7, 8, 2.5, 6.5, 10 / 3], LABELS)


def objects():
    coloured = rd.as_dendrogram(rd.hclust(D), hang=0.1)
    return {
        "dist": D,
        "hclust": rd.hclust(D, "average"),
        "agnes": rd.agnes(D),
        "diana": rd.diana(D),
        "multidendrogram": rd.linkage(D, "complete"),
        "dendrogram": coloured.with_attribute("edgePar", {0: {"col": "red", "lwd": 2.0}}),
    }


KINDS = ["dist", "hclust", "agnes", "diana", "multidendrogram", "dendrogram"]


@pytest.mark.parametrize("kind", KINDS)
def test_npz_keeps_everything(tmp_path, kind):
    rd.write_npz(objects()[kind], tmp_path / "a")
    assert rd.read_npz(tmp_path / "a") == objects()[kind]


@pytest.mark.parametrize("kind", KINDS)
def test_files_of_version_1_still_open(kind):
    expected = objects()[kind]
    if kind == "multidendrogram":  # Computed afresh, their last bit depends on the processor.
        with np.load(STORED / f"{kind}.npz") as stored:
            expected = replace(
                expected, **{name: float(stored[name]) for name in ("cor", "tb", "ac")}
            )
    assert rd.read_npz(STORED / f"{kind}.npz") == expected


def test_numpy_alone_can_use_an_npz(tmp_path):
    tree = rd.hclust(D)
    rd.write_npz(tree, tmp_path / "a.npz")
    with np.load(tmp_path / "a.npz") as archive:
        assert archive["version"] == 1
        assert archive["labels"].tolist() == LABELS
        np.testing.assert_array_equal(archive["linkage"], rd.to_scipy(tree))
    np.savez(tmp_path / "b.npz", Z=rd.to_scipy(tree), labels=LABELS)
    assert rd.ultrametric(rd.read_npz(tmp_path / "b.npz")) == rd.ultrametric(tree)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"version": 2, "kind": "dist"}, "version 2; upgrade"),
        ({"version": 1, "kind": "dist"}, "cannot read"),
        ({"version": 1, "kind": "dist", "values": [1.0], "size": 2, "labels": 3}, "cannot read"),
        (
            {"version": 1, "kind": "hclust", "offsets": [], "children": [], "node_heights": []},
            "read",
        ),
        ({"Z": np.array([{}], object)}, "nothing is unpickled"),
        ({"a": [1], "b": [2]}, "holds a, b"),
    ],
)
def test_a_bad_npz_is_refused(tmp_path, arrays, message):
    np.savez(tmp_path / "a.npz", **arrays)
    with pytest.raises(rd.InputError, match=message):
        load(tmp_path / "a.npz")


def test_an_npy_is_never_unpickled(tmp_path):
    np.save(tmp_path / "a.npy", np.array([{}], object))
    with pytest.raises(rd.InputError, match="nothing is unpickled"):
        load(tmp_path / "a.npy")


@pytest.mark.parametrize("kind", ["hclust", "multidendrogram"])
@pytest.mark.parametrize("ending", ["rds", "RData", "npz", "csv"])
def test_trees_keep_their_order_heights_and_labels(tmp_path, kind, ending):
    tree = objects()[kind]
    save(tree, tmp_path / f"a.{ending}")
    back = load(tmp_path / f"a.{ending}")
    assert rd.ultrametric(back) == rd.ultrametric(tree)
    np.testing.assert_array_equal(back.order, tree.order)


@pytest.mark.parametrize("ending", ["rds", "RData", "npz", "csv"])
def test_distances_keep_their_bits_and_labels(tmp_path, ending):
    save(D, tmp_path / f"a.{ending}")
    assert load(tmp_path / f"a.{ending}") == D


@pytest.mark.parametrize("ending", ["rds", "csv"])
def test_clusters_keep_their_labels(tmp_path, ending):
    clusters = rd.cutree(rd.hclust(D), 3)
    save(clusters, tmp_path / f"a.{ending}")
    pd.testing.assert_series_equal(load(tmp_path / f"a.{ending}"), clusters, check_names=False)


def test_every_double_survives_csv_under_both_parsers(tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(20_000, 2)) * [1, 1e-30], columns=["x", "y"])
    save(table, tmp_path / "a.csv")
    np.testing.assert_array_equal(load(tmp_path / "a.csv"), table)
    rounded_once = np.loadtxt(tmp_path / "a.csv", delimiter=",", skiprows=1)
    np.testing.assert_array_equal(rounded_once[:, 1:], table)


def test_a_spreadsheet_finds_no_formula(tmp_path):
    labels = ["=SUM(A1)", "+cmd", "-a", "@x", "-5", "a=b"]
    save(D.with_labels(labels), tmp_path / "a.csv")
    header = (tmp_path / "a.csv").read_text().splitlines()[0]
    assert header == ",'=SUM(A1),'+cmd,'-a,'@x,-5,a=b"


def test_a_linkage_matrix_in_text_is_a_tree(tmp_path):
    z = rd.to_scipy(rd.hclust(D))
    np.savetxt(tmp_path / "z.csv", z, delimiter=",")
    assert load(tmp_path / "z.csv") == rd.from_scipy(z)


def test_a_missing_label_stays_missing_in_an_npz(tmp_path):
    rd.write_npz(rd.as_dist([1, 2, 3], ["a", None, "nan"]), tmp_path / "d.npz")
    assert rd.read_npz(tmp_path / "d.npz").labels.isna().tolist() == [False, True, False]
