"""The `compare` and `conformance` commands, and the grading of cases."""

import io
import json
import platform
import shutil

import numpy as np
import pandas as pd
import pytest
from support.parity import by_scipy

import rbridge_dendro as rd
from rbridge_dendro.cli import main
from rbridge_dendro.parity.cases import Area, Case, Check, Grade, areas, fixtures_folder


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: (main(line.split()), *capsys.readouterr())


@pytest.fixture
def files(run):
    table = rd.datasets.usarrests()
    d = rd.dist(rd.scale(table))
    table.to_csv("table.csv")
    d.to_frame().to_csv("d.csv")
    rd.write_rds(rd.hclust(d, "ward.D2"), "right.rds")
    rd.write_rds(rd.hclust(d, "ward.D"), "wrong.rds")
    rd.write_rdata({"tree": rd.hclust(d, "ward.D2"), "d": d}, "all.RData")
    np.save("scipy.npy", by_scipy(d, "ward"))
    rd.cutree(rd.hclust(d), 3).to_csv("three.csv")
    (4 - rd.cutree(rd.hclust(d), 3))[::-1].to_csv("renumbered.csv")


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    ("line", "status", "expected"),
    [
        ("right.rds scipy.npy", 0, "equal within tolerance"),
        ("all.RData right.rds --name-a tree", 0, "identical"),
        ("three.csv renumbered.csv", 0, "up to numbering"),
        ("d.csv all.RData --name-b d", 0, "The distances of 50"),
        ("wrong.rds scipy.npy", 1, "unknown"),
        ("wrong.rds scipy.npy --dist d.csv", 1, "Cause (method)"),
        ("wrong.rds scipy.npy --dist table.csv --scale", 1, "Cause (method)"),
        ("wrong.rds scipy.npy --dist all.RData --name d", 1, "Cause (method)"),
        ("right.rds scipy.npy --rtol 0", 1, "different"),
    ],
)
def test_compare(run, line, status, expected):
    found, out, _ = run(f"compare {line}")
    assert found == status
    assert expected in out


@pytest.mark.usefixtures("files")
def test_compare_prints_json(run):
    status, out, _ = run("compare wrong.rds scipy.npy --dist usarrests --scale --json")
    assert (status, json.loads(out)["causes"]) == (1, ["method"])


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("right.rds absent.npy", "absent.npy"),
        ("right.rds three.csv", "cannot compare a tree"),
        ("right.rds table.csv", "table.csv holds a table of 50 rows"),
        ("right.rds wrong.rds --dist eurodist", "not of the same objects"),
        ("right.rds wrong.rds --scale", "--scale says how to read the file of --dist"),
        ("right.rds wrong.rds --rtol 2", "rtol"),
        ("all.RData right.rds", "--name-a"),
        ("right.rds", "Missing argument"),
    ],
)
def test_compare_refuses_bad_input(run, line, message):
    status, out, err = run(f"compare {line}")
    assert (status, out) == (2, "")
    assert message in err


def test_conformance_runs_every_case_with_no_r(run, monkeypatch):
    monkeypatch.setenv("PATH", "")
    status, out, _ = run("conformance")
    table = pd.read_csv(io.StringIO(out), index_col="function")
    assert status == 0
    assert list(table) == ["cases", "bit_equal", "within_tolerance", "failed"]
    assert table["cases"].sum() == sum(area.manifest["cases"] for area in areas())
    assert (table["cases"] == table["bit_equal"] + table["within_tolerance"]).all()
    if (platform.system(), platform.machine()) == ("Linux", "x86_64"):  # As recorded.
        exact = ["scale", "dist", "Dist arithmetic", "hclust", "hclust_points", "cophenetic"]
        assert not table.loc[exact, "within_tolerance"].any()


@pytest.fixture
def small_area(run, tmp_path, monkeypatch):
    """A copy of the first hclust case, as the only case there is."""
    folder = shutil.copytree(fixtures_folder() / "stats", tmp_path / "stats")
    lines = (folder / "cases.jsonl").read_text().splitlines()
    (folder / "cases.jsonl").write_text(next(x for x in lines if '"call": "hclust"' in x))
    (folder / "manifest.json").write_text('{"cases": 1}')
    monkeypatch.setattr("rbridge_dendro.cli.conformance.areas", lambda: [Area("stats", folder)])
    assert run("conformance")[0] == 0
    return folder


@pytest.mark.parametrize(("field", "byte"), [("merge", 0), ("order", 0), ("height", 4)])
def test_one_corrupt_number_fails(run, small_area, field, byte):
    at = json.loads((small_area / "cases.jsonl").read_text())["tree"][field]["at"]
    numbers = np.fromfile(small_area / "numbers.bin", np.uint8)
    numbers[at + byte] ^= 1
    numbers.tofile(small_area / "numbers.bin")
    status, out, err = run("conformance --json")
    assert (status, json.loads(out)[0]["failed"]) == (1, 1)
    assert f"failed: hclust: USArrests euclidean ward.D: {field}[0]" in err


@pytest.mark.parametrize("text", ["", "{", None])
@pytest.mark.parametrize("name", ["cases.jsonl", "numbers.bin", "manifest.json"])
def test_a_damaged_or_missing_file_fails(run, small_area, name, text):
    (small_area / name).unlink() if text is None else (small_area / name).write_text(text)
    assert run("conformance")[0] == 1


@pytest.mark.parametrize("options", ["--live", "--data usarrests"])
def test_a_missing_r_is_an_error(run, monkeypatch, options):
    monkeypatch.setenv("PATH", "")
    status, out, err = run(f"conformance {options}")
    assert (status, out) == (2, "")
    assert "Rscript is not on the PATH" in err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--data eurodist", "holds distances among 21 objects, not observations"),
        ("--drop Rape", "--data, which was not given"),
    ],
)
def test_conformance_refuses_bad_input(run, options, message):
    status, _, err = run(f"conformance {options}")
    assert status == 2
    assert message in err


def test_a_table_too_large_for_r_is_refused(run):
    np.save("long.npy", np.zeros((2_000_000, 1)))
    status, _, err = run("conformance --data long.npy")
    assert status == 2
    assert "clustering 2,000,000 rows in R needs" in err


@pytest.mark.parametrize(
    ("check", "grade"),
    [
        (Check("x", [1.0, np.nan, np.inf], [1, np.nan, np.inf]), Grade.BIT_EQUAL),
        (Check("x", ["a", None], ("a", None)), Grade.BIT_EQUAL),
        (Check("x", 1 + 1e-15, 1, rtol=1e-12), Grade.WITHIN_TOLERANCE),
        (Check("x", 1 + 1e-15, 1), Grade.FAILED),
        (Check("x", 1 + 1e-11, 1, rtol=1e-12), Grade.FAILED),
        (Check("x", np.nan, 1, rtol=1), Grade.FAILED),
        (Check("x", [1, 1], 1), Grade.FAILED),
        (Check("x", ["1"], [1]), Grade.FAILED),
    ],
)
def test_a_case_is_as_bad_as_its_worst_check(check, grade):
    assert Case("f", "name", lambda: [Check("y", 1, 1), check]).outcome().grade == grade


def test_a_case_that_checks_nothing_fails():
    assert Case("f", "name", list).outcome().grade == Grade.FAILED


@pytest.mark.usefixtures("files")
def test_a_square_from_r_is_compared_as_distances(run):
    rd.write_rds(rd.read_dist("d.csv").to_frame(), "square.rds")
    assert run("compare d.csv square.rds")[0] == 0
