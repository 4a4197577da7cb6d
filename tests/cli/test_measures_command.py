"""The `measures` command."""

import io
import json

import pandas as pd
import pytest

import rbridge_dendro as rd
from rbridge_dendro.cli import main


@pytest.fixture
def run(capsys):
    return lambda arguments: (main(["measures", *arguments.split()]), *capsys.readouterr())


def table_of(result):
    status, out, err = result
    assert status == 0, err
    return pd.read_csv(io.StringIO(out), index_col="method")


def test_the_default_table_has_the_published_figures(run):
    found = table_of(run("eurodist"))
    assert found.shape == (6, 7)
    published = found[["ntb", "cor", "mae", "sdr"]].round(7)
    assert published.loc["linkage:single"].tolist() == [0.2500664, 0.7842797, 0.6352011, 0.150663]
    assert published.loc["geometric"].tolist() == [0.7531278, 0.7419569, 0.2891692, 0.4548112]


def test_methods_of_every_family_stand_side_by_side(run):
    found = table_of(run("usarrests --scale -m agnes:ward,diana -m ward.D2"))
    expected = {"agnes:ward": 0.934621, "diana": 0.8514345, "ward.D2": 0.934621}
    assert found["ac"].round(7).to_dict() == expected


def test_each_parameter_gets_a_row(run):
    found = table_of(run("eurodist -m versatile,geometric --par-method 0 --par-method 1"))
    expected = {"versatile 0": 0.2891692, "versatile 1": 0.294578, "geometric": 0.2891692}
    assert found["mae"].round(7).to_dict() == expected
    three = "--par-method 0.5 --par-method 0.5 --par-method 0"
    found = table_of(run(f"eurodist -m agnes:flexible,agnes:weighted {three}"))
    assert found.loc["agnes:flexible 0.5 0.5 0"].tolist() == found.loc["agnes:weighted"].tolist()


def test_the_options_reach_linkage(run, tmp_path):
    prox = round(1 - rd.datasets.eurodist() / 5000, 3)
    prox.to_frame().to_csv(tmp_path / "s.csv")
    found = table_of(run(f"{tmp_path / 's.csv'} --similarities --weighted --digits 2"))
    tree = rd.linkage(prox, weighted=True, digits=2, type_prox="similarity")
    assert len(found) == 5
    assert found.loc["arithmetic"].tolist() == pytest.approx(rd.measures(tree, prox).tolist())


def test_an_undefined_measure_is_null_in_json(run, tmp_path):
    (tmp_path / "two.csv").write_text("name,x\na,1\nb,3\n")
    (row,) = json.loads(run(f"{tmp_path / 'two.csv'} -m arithmetic --json")[1])
    assert (row["method"], row["cor"], row["mae"]) == ("arithmetic", None, 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("eurodist -m single,best", "'best' is unknown"),
        ("eurodist --par-method 2", "needs --method versatile"),
        ("eurodist -m flexible --par-method 2", "between -1 and 1"),
        ("eurodist --similarities -m ward", "ward needs distances"),
        ("absent.csv", "absent.csv"),
    ],
)
def test_bad_input_prints_no_table(run, arguments, message):
    status, out, err = run(arguments)
    assert (status, out) == (2, "")
    assert message in err
