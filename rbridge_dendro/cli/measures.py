"""The `measures` command."""

from typing import Any

import click
import pandas as pd

import rbridge_dendro as rd
from rbridge_dendro.cli import options
from rbridge_dendro.cli.data import load_data
from rbridge_dendro.cli.methods import build_tree
from rbridge_dendro.cli.output import print_table
from rbridge_dendro.errors import InputError

_FOR_ANY_PROXIMITY = ("linkage:single", "linkage:complete", "arithmetic", "geometric", "harmonic")
_FOR_DISTANCES = (*_FOR_ANY_PROXIMITY, "linkage:ward")
_WITH_PARAMETER = ("versatile", "flexible", "gaverage")


@click.command()
@click.argument("data")
@click.option(
    "-m",
    "--method",
    "methods",
    metavar="A,B",
    multiple=True,
    help="The methods, named as for the cluster command. May be repeated.",
)
@options.json_option
@options.method_options
@options.data_options
def measures(
    data: str,
    methods: tuple[str, ...],
    as_json: bool,
    data_options: dict[str, Any],
    method_options: dict[str, Any],
) -> None:
    """Tabulate how well several methods fit the data, with a row for each.

    DATA is a file, - for standard input, or a built-in name: usarrests or eurodist. The default
    methods are multidendrograms, which do not depend on the order of the rows: single, complete,
    arithmetic, geometric, harmonic and, for distances, ward. Each --par-method gives a row.

    \b
    Columns:
      ntb, tb  tree balance, normalised and plain: 1 if all splits are even
      cor      cophenetic correlation: 1 is a perfect fit
      mae      normalised mean absolute error: 0 is a perfect fit
      sdr      space distortion ratio: under 1 contracts, over 1 dilates
      ac       agglomerative coefficient: near 1 if clusters are distinct
      cc       chaining coefficient: 1 for a chain

    \b
    Examples:
      rbridge-dendro measures eurodist
      rbridge-dendro measures usarrests --scale -m average,ward.D2,diana
    """
    par_method = method_options.pop("par_method")
    defaults = _FOR_ANY_PROXIMITY if data_options["similarities"] else _FOR_DISTANCES
    names = [name.strip() for listed in methods for name in listed.split(",")] or list(defaults)
    runs = [(name, given) for name in names for given in _parameters(name, par_method)]
    if par_method and not any(given for _, given in runs):
        raise InputError("--par-method needs --method versatile, flexible or agnes:gaverage")
    loaded = load_data(data, **data_options)
    prox, rows = loaded.dist, []
    for name, given in runs:
        tree = build_tree(loaded, name, par_method=given, **method_options)
        title = " ".join([name, *(f"{value:.15g}" for value in given)])
        rows.append({"method": title, **rd.measures(tree, prox).to_dict()})
    print_table(pd.DataFrame(rows), as_json)


def _parameters(method: str, given: tuple[float, ...]) -> list[tuple[float, ...]]:
    """The `par_method` of each row of a method. `agnes` takes all the numbers at once."""
    family, _, name = method.rpartition(":")
    if not given or not any(full.startswith(name) for full in _WITH_PARAMETER):
        return [()]
    return [given] if family.startswith("a") else [(value,) for value in given]
