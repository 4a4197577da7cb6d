"""The `conformance` command."""

import logging
import tempfile
from pathlib import Path
from typing import Any

import click

from rbridge_dendro.cli import options
from rbridge_dendro.cli.compare import require_unused
from rbridge_dendro.cli.data import as_observations, load_named
from rbridge_dendro.cli.output import print_table, say
from rbridge_dendro.core.numeric import as_table
from rbridge_dendro.parity import live as live_r
from rbridge_dendro.parity.cases import Area, areas
from rbridge_dendro.parity.conformance import requests_for, run_areas

_MOST_FAILURES_SHOWN = 20


@click.command()
@click.option("--live", is_flag=True, help="Make the cases afresh with the R on the PATH.")
@click.option("--data", metavar="FILE", help="Check this table against the R on the PATH instead.")
@options.json_option
@options.name_option
@options.table_options
def conformance(
    live: bool, data: str | None, as_json: bool, name: str | None, table_options: dict[str, Any]
) -> None:
    """Check this installation against R's results, and count the cases of each function.

    The recorded cases need no R. The exit status is 1 if any case fails. The options from --name
    on say how to read FILE.

    \b
    Examples:
      rbridge-dendro conformance
      rbridge-dendro conformance --data table.csv
    """
    if data is None:
        require_unused({"name": name, **table_options}, "--data")
    with tempfile.TemporaryDirectory() as scratch:
        if data is not None:
            requests = requests_for(_read_table(data, name, table_options))
            chosen = [live_r.answered(requests, Path(scratch, "data"))]
        else:
            chosen = _remade_areas(Path(scratch)) if live else areas()
        if live or data is not None:
            stats = next(area for area in chosen if area.name == "stats")
            say("Checking against {source} on {platform}".format(**stats.manifest))
        # The cases read files too, and what they read is of no interest.
        logging.getLogger("rbridge_dendro").setLevel(logging.WARNING)
        table, failures = run_areas(chosen)
    print_table(table, as_json)
    for failure in failures[:_MOST_FAILURES_SHOWN]:
        say(f"failed: {failure}")
    totals = table.iloc[:, 1:].sum()
    say("{:,} cases: {:,} bit-equal, {:,} within tolerance, {:,} failed".format(*totals))
    click.get_current_context().exit(1 if failures else 0)


def _read_table(source: str, name: str | None, table_options: dict[str, Any]) -> Any:
    content = load_named(source, name, distances=False, **table_options)
    return as_table(as_observations(source, content, table_options), source)[0]


def _remade_areas(scratch: Path) -> list[Area]:
    installed, remade = live_r.installed_packages(scratch), []
    for area in areas():
        if not area.script.is_file():
            say(f"Left out {area.name}: it was recorded from {area.manifest['source']}")
        elif missing := set(area.manifest.get("packages") or ()) - installed:
            say(f"Left out {area.name}: this R lacks {', '.join(sorted(missing))}")
        else:
            remade.append(live_r.remade(area, scratch / area.name))
    return remade
