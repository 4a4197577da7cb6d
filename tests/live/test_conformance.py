"""The recorded cases made afresh, and random tables put to R."""

import io

import numpy as np
import pandas as pd
import pytest
from support.parity import METHODS

from rbridge_dendro.cli import main
from rbridge_dendro.distance.metrics import METRICS
from rbridge_dendro.parity.cases import Check, Grade, areas
from rbridge_dendro.parity.live import Request, answered, remade


@pytest.mark.parametrize(
    "area", [area for area in areas() if area.script.is_file()], ids=lambda area: area.name
)
def test_r_makes_the_recorded_cases_again(area, tmp_path):
    fresh = remade(area, tmp_path / "fresh")
    assert fresh.manifest["cases"] == area.manifest["cases"]
    for old, new in zip(area.cases(), fresh.cases(), strict=True):
        assert str(old) == str(new)
        for recorded, made in zip(old.checks(), new.checks(), strict=True):
            assert made.outcome().grade != Grade.FAILED, (str(new), made.outcome())
            again = Check(made.field, made.expected, recorded.expected, made.rtol, made.atol)
            assert again.outcome().grade != Grade.FAILED, (str(new), again.outcome())


def random_table(rng, kind, n):
    shape = n, int(rng.integers(1, 9))
    x = [
        rng.normal(size=shape) * 10.0 ** rng.integers(-3, 4, shape[1]),
        rng.integers(1, 6, shape),
        rng.integers(0, 2, shape),
        rng.normal(size=shape).round(1),
        rng.normal(size=shape)[rng.integers(0, max(2, n // 4), n)],
        np.where(rng.random(shape) < 0.08, np.nan, rng.integers(-2, 3, shape)),
        rng.choice([0, 1, -2.5, np.inf, -np.inf, np.nan], shape, p=[0.3] * 3 + [0.04, 0.03, 0.03]),
    ][kind]
    return x.astype(float)


def assert_bit_equal(requests, folder):
    area = answered(requests, folder)
    outcomes = [(str(case), case.outcome()) for case in area.cases()]
    assert len(outcomes) == area.manifest["cases"] > 2 * len(requests)
    assert [(name, o.detail) for name, o in outcomes if o.grade != Grade.BIT_EQUAL] == []


def test_random_tables(tmp_path):
    requests = []
    for seed in range(126):
        rng = np.random.default_rng(seed)
        n = int(rng.integers(2, 120))
        members = rng.integers(1, 9, n) / rng.choice([1, 3]) if rng.random() < 0.3 else None
        x, p = random_table(rng, seed % 7, n), rng.choice([0.5, 1, 1.5, 2, 3, 4.2])
        scaled = rng.random() < 0.3
        requests.append(Request(f"seed {seed}", x, METRICS[seed % 6], p, scaled, METHODS, members))
    assert_bit_equal(requests, tmp_path / "r")


def test_large_tied_tables(tmp_path):
    """`hclust` takes other paths on inputs of this size."""
    rng = np.random.default_rng(0)
    requests = [
        Request("likert", rng.integers(1, 6, (2500, 5)).astype(float)),
        Request("rounded", rng.normal(size=(1500, 2)).round(1), "manhattan"),
        Request("binary", rng.integers(0, 2, (1100, 12)).astype(float), "binary"),
        Request("members", rng.integers(0, 9, (1300, 3)) / 10, members=rng.integers(1, 5, 1300)),
    ]
    assert_bit_equal(requests, tmp_path / "r")


def test_the_live_command(capsys, monkeypatch):
    kept = [area for area in areas() if area.name in ("stats", "modecluster")]
    monkeypatch.setattr("rbridge_dendro.cli.conformance.areas", lambda: kept)
    assert main(["conformance", "--live"]) == 0
    out, err = capsys.readouterr()
    assert pd.read_csv(io.StringIO(out))["bit_equal"].sum() == kept[1].manifest["cases"]
    assert "Checking against R " in err
    assert "Left out modecluster" in err


def test_the_users_own_table_reaches_r_as_numbers_only(capsys, tmp_path):
    table = pd.DataFrame(random_table(np.random.default_rng(1), 3, 30))
    table.iloc[3, 0] = np.nan
    table.rename(index='"); stop("{}'.format, columns="`x{}".format).to_csv(tmp_path / "a 'b.csv")
    assert main(["conformance", "--data", str(tmp_path / "a 'b.csv")]) == 0
    counts = pd.read_csv(io.StringIO(capsys.readouterr().out), index_col="function")
    assert counts.loc[["dist", "hclust"], "bit_equal"].tolist() == [12, 26]
