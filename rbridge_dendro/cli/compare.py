"""The `compare` command."""

from typing import Any

import click
import pandas as pd

import rbridge_dendro as rd
from rbridge_dendro.cli import options
from rbridge_dendro.cli.data import load_data, load_named
from rbridge_dendro.errors import InputError
from rbridge_dendro.files.objects import describe

# How text is laid out is likely the same in all three files; which columns to use is not.
_SHARED_OPTIONS = ("sep", "decimal", "encoding")


@click.command()
@click.argument("a")
@click.argument("b")
@click.option("--dist", metavar="DATA", help="The distances or table that the trees came from.")
@click.option("--rtol", type=float, default=1e-9, show_default=True, help="Relative tolerance.")
@click.option("--name-a", metavar="NAME", help="The object in A, if that is an .RData file.")
@click.option("--name-b", metavar="NAME", help="The object in B, if that is an .RData file.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@options.data_options
def compare(
    a: str,
    b: str,
    dist: str | None,
    rtol: float,
    name_a: str | None,
    name_b: str | None,
    as_json: bool,
    data_options: dict[str, Any],
) -> None:
    """Say whether two trees, distance matrices or cluster assignments agree, and if not, why.

    The exit status is 0 if A and B agree, 1 if they differ and 2 on bad input. With --dist, trees
    that differ are replayed against each method to prove the cause. The options from --scale on
    say how to read DATA; --sep, --decimal and --encoding hold for A and B too.

    \b
    Examples:
      rbridge-dendro compare from_r.rds from_scipy.npy
      rbridge-dendro compare from_r.rds from_scipy.npy --dist table.csv --scale
    """
    shared = {option: data_options[option] for option in _SHARED_OPTIONS}
    if dist is None:
        require_unused({k: v for k, v in data_options.items() if k not in shared}, "--dist")
    first = _load_result(a, name_a, "--name-a", shared)
    second = _load_result(b, name_b, "--name-b", shared)
    distances = None if dist is None else load_data(dist, **data_options).dist
    report = rd.compare(first, second, dist=distances, rtol=rtol)
    click.echo(report.to_json() if as_json else str(report))
    click.get_current_context().exit(0 if report.ok else 1)


def require_unused(given: dict[str, Any], file_option: str) -> None:
    """Options on how to read a file must not be silently ignored when there is no file."""
    for option, value in given.items():
        if value or (option in ("header", "labels") and value is not None):
            flag = "-p" if option == "p" else f"--{option}"
            raise InputError(
                f"{flag} says how to read the file of {file_option}, which was not given"
            )


def _load_result(
    source: str, name: str | None, name_flag: str, table_options: dict[str, Any]
) -> Any:
    try:
        content = load_named(source, name, **table_options)
    except InputError as error:
        raise InputError(str(error).replace("with --name", f"with {name_flag}")) from None
    if isinstance(content, pd.DataFrame) and content.shape[1] != 1:
        raise InputError(
            f"{source} holds {describe(content)}, not a tree, distances or one column of clusters"
        )
    return content
