"""Every recorded case of every area, each as a test of its own."""

import pytest

from rbridge_dendro.parity.cases import Grade, areas, fixtures_folder

CASES = {area.name: area.cases() for area in areas()}


@pytest.mark.parametrize(
    "case",
    [pytest.param(case, id=f"{name}/{case}") for name, cases in CASES.items() for case in cases],
)
def test_case(case):
    outcome = case.outcome()
    assert outcome.grade != Grade.FAILED, outcome.detail


@pytest.mark.parametrize("area", areas(), ids=lambda area: area.name)
def test_the_manifest_counts_the_cases_and_names_their_source(area):
    names = [str(case) for case in CASES[area.name]]
    assert len(set(names)) == len(names) == area.manifest["cases"] > 0
    assert area.manifest["source"]
    assert area.manifest["platform"]


def test_every_folder_of_fixtures_is_run():
    assert {path.parent.name for path in fixtures_folder().glob("*/manifest.json")} == set(CASES)
