"""The `modecluster` command."""

import io
import json
import subprocess
import sys
from pathlib import Path

import nibabel as nib
import numpy as np
import pandas as pd
import pytest
from support import naive_mode as naive

import rbridge_dendro as rd
from rbridge_dendro.cli import main

TEXT = "0 0\n0 1\n5 5.5\n9 0\n9 1\n"
CLUSTERED = "V1,V2,cluster\n0,0,1\n0,1,1\n9,0,2\n9,1,2\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    volume = np.zeros((4, 3, 6), np.float32)
    volume[0, 0, :2] = volume[2, 1, 3:] = volume[3, 2, 0] = 4
    nib.Nifti1Image(volume, np.diag([2.5, 2.5, 2.5, 1])).to_filename("map.nii.gz")

    def run_command(arguments, text=TEXT):
        Path("points.txt").write_text(text, encoding="utf-8")
        return main(["modecluster", *arguments.split()]), *capsys.readouterr()

    return run_command


def test_clustered_points_are_printed_with_their_cluster(run):
    status, out, err = run("points.txt -r 1 -t 1")
    assert (status, out) == (0, CLUSTERED)
    assert "4 of 5 points are dense, in 2 clusters" in err


def test_the_default_input_is_standard_input():
    command = [sys.executable, "-m", "rbridge_dendro", "modecluster", "-r", "1", "-t", "1"]
    done = subprocess.run(command, input=TEXT, text=True, capture_output=True, check=True)
    assert done.stdout == CLUSTERED


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("-n", "V1,V2,cluster\n0,0,1\n0,1,1\n5,5.5,0\n9,0,2\n9,1,2\n"),
        ("--densepoints", "V1,V2,dense\n0,0,1\n0,1,1\n9,0,1\n9,1,1\n"),
        ("--densepoints --nonmembers", "V1,V2,dense\n0,0,1\n0,1,1\n5,5.5,0\n9,0,1\n9,1,1\n"),
        ("--strict", "V1,V2,cluster\n0,0,1\n0,1,2\n9,0,3\n9,1,4\n"),
        ("--columns 2", "V2,cluster\n0,1\n1,1\n0,1\n1,1\n"),
        ("--bucket", CLUSTERED),
    ],
)
def test_flags_choose_what_is_listed(run, flags, expected):
    assert run(f"points.txt --radius 1 --threshold 1 {flags}")[:2] == (0, expected)


def test_each_rule_and_a_growing_radius_reach_the_clustering(run):
    points = np.random.default_rng(3).normal(size=(200, 2)).round(3)
    text = "\n".join(f"{x} {y}" for x, y in points)
    choices = {
        "": ([0.3], "nn"),
        "--rjmerge": ([0.3], "rj"),
        "--everittmerge": ([0.3], "everitt"),
        "--rjmerge --startradius 0.1 --step 0.1": ([0.1, 0.2, 0.3], "rj"),
    }
    seen = set()
    for flags, (radii, merge) in choices.items():
        table = pd.read_csv(io.StringIO(run(f"points.txt -r 0.3 -t 3 -n {flags}", text)[1]))
        assert table["cluster"].tolist() == naive.mode_labels(points, radii, 3, merge)
        assert table[["V1", "V2"]].to_numpy().tolist() == points.tolist()
        seen.add(tuple(table["cluster"]))
    assert len(seen) == len(choices)


@pytest.mark.parametrize(
    ("flags", "line"),
    [
        ("-r 1 --variance", "Variance ratio by centroids: 324\n"),
        ("-r 1 --variance --nnbetween", "Variance ratio by nearest neighbours: 324\n"),
        ("-r 20 --variance", "Variance ratio by centroids: NaN, as it needs two clusters\n"),
    ],
)
def test_the_variance_ratio_is_reported(run, flags, line):
    assert run(f"points.txt -t 1 {flags}")[2].endswith(line)


def test_nnbetween_measures_between_the_closest_points(run):
    assert run("points.txt -r 1 -t 1 --variance", "0\n1\n10\n11\n")[2].endswith(": 400\n")
    assert run("points.txt -r 1 -t 1 --nnbetween", "0\n1\n10\n11\n")[2].endswith(": 324\n")


def test_labels_stay_text_and_no_column_hides_another(run):
    text = "site;cluster;y\n=SUM(A1);0,5;0\n007;0,5;1\nSão Paulo;9,5;9\n"
    expected = "label,cluster.1,y,cluster\n'=SUM(A1),0.5,0,1\n007,0.5,1,1\n"
    assert run("points.txt -r 1 -t 1", text)[1] == expected
    last = json.loads(run("points.txt -r 1 -t 1 -n --json", text)[1])[-1]
    assert last == {"label": "São Paulo", "cluster.1": 9.5, "y": 9, "cluster": 0}


def test_no_dense_points_is_a_success_with_a_hint(run):
    status, out, err = run("points.txt -r 0.5 -t 1")
    assert (status, out) == (0, "V1,V2,cluster\n")
    assert "The first would be at radius 1." in err


def test_the_listing_can_go_to_a_file(run):
    assert run("points.txt -r 1 -t 1 -o out.csv")[:2] == (0, "")
    assert Path("out.csv").read_text() == CLUSTERED


def test_a_volume_gives_millimetres_or_a_label_volume(run):
    listed = "x,y,z,cluster\n0,0,0,1\n0,0,2.5,1\n5,2.5,7.5,2\n5,2.5,10,2\n5,2.5,12.5,2\n"
    assert run("map.nii.gz --above 3 -r 2.5 -t 1")[:2] == (0, listed)
    assert run("map.nii.gz --above 3 -r 2.5 -t 1 -o labels.nii")[:2] == (0, "")
    expected = np.zeros((4, 3, 6))
    expected[0, 0, :2], expected[2, 1, 3:] = 1, 2
    assert np.array_equal(nib.load("labels.nii").dataobj, expected)


@pytest.mark.parametrize(
    ("arguments", "text", "message"),
    [
        ("points.txt -r 0 -t 1", TEXT, "--radius must be positive"),
        ("points.txt -r nan -t 1", TEXT, "--radius must be a number"),
        ("points.txt -r 1 -t 0", TEXT, "--threshold must be 1 or more"),
        ("points.txt -t 1", TEXT, "--radius"),
        ("points.txt -r 1 -t 1 --startradius 0.5 --step -1", TEXT, "--step must be positive"),
        ("points.txt -r 1 -t 1 --step 1", TEXT, "both --startradius and --step"),
        ("points.txt -r 1 -t 1 --rjmerge --everittmerge", TEXT, "not both"),
        ("points.txt -r 1 -t 1", TEXT + "3\n", "line 6 has 1 field"),
        ("points.txt -r 1 -t 1", TEXT + "3 4 5\n", "line 6 has 3 fields"),
        ("points.txt -r 1 -t 1", TEXT + "3 Inf\n", "row 6 of points holds inf"),
        ("points.txt -r 1 -t 1", TEXT + "NA 3\n", "row 6 of points holds nan"),
        ("points.txt -r 1 -t 1 -o points.txt", TEXT, "is the input"),
        ("points.txt -r 1 -t 1 -o labels.nii", TEXT, "a label volume needs a .nii"),
        ("points.txt -r 1 -t 1 --above 2", TEXT, "--above needs a .nii"),
        ("map.nii.gz -r 1 -t 1", TEXT, "with --above VALUE"),
        ("map.nii.gz -r 1 -t 1 --above 9", TEXT, "the highest is 4"),
        ("map.nii.gz -r 1 -t 1 --above 1 --columns 1", TEXT, "--columns is for tables"),
        ("map.nii.gz -r 1 -t 1 --above 1 --json -o a.nii", TEXT, "--json is for tables"),
        ("absent.nii -r 1 -t 1 --above 1", TEXT, "cannot read absent.nii"),
    ],
)
def test_a_mistake_gives_one_line_and_status_2(run, arguments, text, message):
    status, out, err = run(arguments, text)
    assert (status, out) == (2, "")
    assert err.splitlines()[-1].startswith("error: ")
    assert message in err.splitlines()[-1]
    assert Path("points.txt").read_text() == text


def test_a_matrix_of_distances_is_no_list_of_points(run):
    square = rd.dist([0, 1, 3, 7]).to_frame().to_csv(header=False, index=False)
    status, _, err = run("points.txt -r 9 -t 1", square)
    assert status == 2
    assert "--observations" in err
    assert run("points.txt -r 9 -t 1 --observations", square)[0] == 0


def test_the_formats_of_numpy_and_r(run):
    np.save("points.npy", np.loadtxt(io.StringIO(TEXT)))
    assert run("points.npy -r 1 -t 1 -o found.rds")[0] == 0
    assert rd.read_rds("found.rds")["cluster"].tolist() == [1, 1, 2, 2]
    assert run("points.npy -r 1 -t 1 -o found.nwk")[0] == 2
    assert not Path("found.nwk").exists()
