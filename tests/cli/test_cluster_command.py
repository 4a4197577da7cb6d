"""`rbridge-dendro cluster`."""

import io
import json
from pathlib import Path

import matplotlib.image
import numpy as np
import pandas as pd
import pytest
import scipy.ndimage

import rbridge_dendro as rd
from rbridge_dendro.cli import main

SQUARE = "0,1,3,7\n1,0,2,6\n3,2,0,4\n7,6,4,0\n"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rd.datasets.usarrests().to_csv("arrests.csv")
    Path("square.csv").write_text(SQUARE)
    return lambda line: (main(["cluster", *line.split()]), *capsys.readouterr())


def test_from_a_file_to_two_red_boxes_and_an_rds(run):
    status, out, err = run("arrests.csv --scale --method ward.D2 --plot t.png --out t.rds")
    assert status == 0
    assert out.startswith("label,cluster\nAlabama,1\nAlaska,1\n")
    assert pd.read_csv(io.StringIO(out))["cluster"].value_counts().to_dict() == {1: 19, 2: 31}
    assert "read 50 rows and 4 columns, labels from column 1" in err
    assert "maximum fusion level: 2 clusters" in err
    assert rd.read_rds("t.rds") == rd.hclust(rd.dist(rd.scale(rd.datasets.usarrests())), "ward.D2")
    red, green, blue, _ = matplotlib.image.imread("t.png").T
    outline = (red - green > 0.25) & (np.abs(green - blue) < 0.05)
    regions, _ = scipy.ndimage.label(~scipy.ndimage.binary_dilation(outline, iterations=4))
    assert np.count_nonzero(np.bincount(regions.ravel())[1:] > 20_000) == 1 + 2


def test_cuts_and_json(run):
    tree = rd.hclust(rd.datasets.eurodist())
    for flag, cut in (("-k 4", {"k": 4}), ("--height 2500", {"h": 2500})):
        _, out, err = run(f"eurodist {flag} --json")
        rows = {row["label"]: row["cluster"] for row in json.loads(out)}
        assert rows == rd.cutree(tree, **cut).to_dict()
        assert err == ""


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("-m ave", lambda d: rd.hclust(d, "average")),
        ("-m geometric", lambda d: rd.linkage(d, "geometric")),
        ("-m linkage:single --digits 0", lambda d: rd.linkage(d, "single", digits=0)),
        (
            "-m vers --par-method -2 --weighted",
            lambda d: rd.linkage(d, "vers", par_method=-2, weighted=True),
        ),
        ("-m agnes:ward", lambda d: rd.agnes(d, "ward")),
        ("-m agnes:flexible --par-method 0.6", lambda d: rd.agnes(d, "flexible", 0.6)),
        ("-m diana", rd.diana),
    ],
)
def test_methods(run, flags, expected):
    assert run(f"arrests.csv -k 1 -o t.npz {flags}")[0] == 0
    assert rd.read_npz("t.npz") == expected(rd.dist(rd.datasets.usarrests()))


def test_metric_and_columns(run):
    run("usarrests --columns Rape,2 --metric mink -p 3 -o t.npz")
    d = rd.dist(rd.datasets.usarrests()[["Rape", "Murder"]], "minkowski", 3)
    assert rd.read_npz("t.npz") == rd.hclust(d)


@pytest.mark.parametrize("source", ["square.csv", "square.npy", "square.rds"])
def test_a_symmetric_square_is_not_observations_unless_the_user_says_so(run, source):
    square = np.loadtxt("square.csv", delimiter=",")
    np.save("square.npy", square)
    rd.write_rds(square, "square.rds")
    _, out, err = run(f"{source} -m average -o t.npz")
    assert "distances" in err
    assert out == "label,cluster\n1,1\n2,1\n3,1\n4,2\n"
    np.testing.assert_allclose(rd.read_npz("t.npz").height, [1, 2.5, 5.666667], rtol=1e-6)
    run(f"{source} -m average -o t.npz --observations")
    np.testing.assert_allclose(rd.read_npz("t.npz").height, [2, 4.645751, 9.906178], rtol=1e-6)


def test_similarities(run):
    Path("s.csv").write_text(",a,b,c\na,1,0.9,0.2\nb,0.9,1,0.3\nc,0.2,0.3,1\n")
    assert run("s.csv --similarities --height 0.5")[1] == "label,cluster\na,1\nb,1\nc,2\n"


def test_letters_that_the_font_lacks_give_one_warning(run):
    Path("c.csv").write_text("name,x\n東京,1\n大阪,2\n", encoding="utf-8")
    status, _, err = run("c.csv -k 2 --plot c.png")
    assert (status, err.count("warning")) == (0, 1)


def test_ward_gets_the_message_of_r(run):
    assert 'warning: As in R, "ward" means "ward.D"' in run("usarrests -m ward")[2]


def test_a_formula_stays_text_in_csv_and_as_typed_in_json(run):
    Path("f.csv").write_text("name,x\n=SUM(A1),1\nb,2\n")
    assert run("f.csv -k 1")[1] == "label,cluster\n'=SUM(A1),1\nb,1\n"
    assert json.loads(run("f.csv -k 1 --json")[1])[0]["label"] == "=SUM(A1)"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("missing.csv", "cannot read missing.csv"),
        (".", "cannot read ."),
        ("usarrests -k 99", "between 1 and 50"),
        ("usarrests -k two", "'two' is not a valid"),
        ("usarrests -k 2 --height 3", "not both"),
        ("usarrests --height nan", "NaN"),
        ("usarrests --bogus", "--bogus"),
        ("usarrests -m nearest", "'nearest' is unknown"),
        ("usarrests -m average --weighted", "only to multidendrograms"),
        ("usarrests -m average --par-method 2", "does not apply"),
        ("arrests.csv --sheet one", "only to an .xlsx"),
        ("usarrests -p 3", "minkowski"),
        ("arrests.csv --columns Theft", "no column 'Theft'"),
        ("arrests.csv --distances", "no square"),
        ("usarrests --distances", "square"),
        ("square.csv --scale", "--observations"),
        ("usarrests --out t.txt", "cannot tell the format"),
        ("usarrests --plot t.rds", "cannot tell the format"),
        ("usarrests --out nowhere/t.rds", "folder does not exist"),
        ("usarrests --out t.rds --out t.rds", "two outputs"),
        ("arrests.csv --out ./arrests.csv", "is the input"),
    ],
)
def test_a_mistake_gives_one_line_and_writes_nothing(run, line, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, out, err = run(line)
    *notes, error = err.splitlines()
    assert (status, out) == (2, "")
    assert error.startswith("error: ")
    assert message in error
    assert all(": read " in note for note in notes)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_columns_are_chosen_in_a_data_frame_from_r(run):
    rd.write_rds(rd.datasets.usarrests().rename_axis("State").reset_index(), "frame.rds")
    expected = run("arrests.csv -k 4 --drop Assault")[:2]
    assert expected[0] == 0
    assert run("frame.rds -k 4 --labels State --drop Assault")[:2] == expected
    assert run("frame.rds -k 4 --labels 1 --columns Murder,UrbanPop,Rape")[:2] == expected


@pytest.mark.parametrize("kept", [np.tri(4, dtype=bool), ~np.tri(4, dtype=bool)])
def test_a_triangle_from_r_holds_distances(run, kept):
    rd.write_rds(np.where(kept, np.loadtxt("square.csv", delimiter=","), np.nan), "t.rds")
    assert run("t.rds -m average -o t.npz")[1] == "label,cluster\n1,1\n2,1\n3,1\n4,2\n"
    np.testing.assert_allclose(rd.read_npz("t.npz").height, [1, 2.5, 5.666667], rtol=1e-6)


@pytest.mark.parametrize(
    ("table", "message", "fix"),
    [
        (rd.datasets.usarrests().corr(), "--similarities", "--similarities"),
        (pd.DataFrame({"id": [101, 205, 309], "y": [1, 5, 2]}), "identify the rows", "--labels id"),
        (pd.DataFrame({"town": list("abc"), "y": [1, 5, 2]}), "--drop", "--drop town"),
    ],
)
def test_a_table_from_r_is_checked_as_text_is(run, table, message, fix):
    rd.write_rds(table, "t.rds")
    status, _, err = run("t.rds -k 2")
    assert status == 2
    assert message in err
    assert run(f"t.rds -k 2 {fix}")[0] == 0


def test_a_vector_may_be_declared_observations(run):
    np.save("v.npy", [0, 1, 2, 50, 51, 52.5])
    assert run("v.npy -k 2 --observations")[1] == "label,cluster\n1,1\n2,1\n3,1\n4,2\n5,2\n6,2\n"
