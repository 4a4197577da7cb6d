"""Options that several commands share. Each group reaches the command as one argument."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import click

Command = Callable[..., Any]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of CSV.")
name_option = click.option("--name", metavar="NAME", help="The object in an .RData file or list.")


def _split(_: click.Context, __: click.Parameter, given: Sequence[str]) -> list[str] | None:
    return [name.strip() for names in given for name in names.split(",")] or None


def _label_column(_: click.Context, __: click.Parameter, given: str | None) -> str | bool | None:
    return False if given == "none" else given


def _columns_option(flag: str, help: str) -> Callable[[Command], Command]:
    return click.option(flag, metavar="A,B", multiple=True, callback=_split, help=help)


_TABLE = {
    "header": click.option(
        "--header/--no-header", default=None, help="Whether the first row names the columns."
    ),
    "labels": click.option(
        "--labels", metavar="COLUMN", callback=_label_column, help="The column of labels, or none."
    ),
    "columns": _columns_option("--columns", "Use only these columns: names, or numbers from 1."),
    "drop": _columns_option("--drop", "Leave these columns out."),
    "sep": click.option("--sep", metavar="CHAR", help="The separator: a character, tab or space."),
    "decimal": click.option("--decimal", type=click.Choice(".,"), help="The decimal mark."),
    "encoding": click.option("--encoding", metavar="NAME", help="The encoding, if not UTF-8."),
    "sheet": click.option("--sheet", metavar="NAME", help="The sheet of an .xlsx workbook."),
    "skip": click.option(
        "--skip", type=click.IntRange(0), metavar="N", default=0, help="Skip the first N lines."
    ),
}
_DATA = {
    "scale": click.option("--scale", is_flag=True, help="Standardise the columns first."),
    "metric": click.option(
        "--metric",
        metavar="NAME",
        help="euclidean (default), maximum, manhattan, canberra, binary or minkowski.",
    ),
    "p": click.option("-p", type=float, help="The power of the minkowski metric."),
    "distances": click.option("--distances", is_flag=True, help="DATA holds distances."),
    "similarities": click.option("--similarities", is_flag=True, help="DATA holds similarities."),
    "observations": click.option(
        "--observations", is_flag=True, help="DATA holds observations, even if it is symmetric."
    ),
    "name": name_option,
}
_METHOD = {
    "par_method": click.option(
        "--par-method",
        type=float,
        multiple=True,
        metavar="X",
        help="The parameter of versatile, flexible or agnes:gaverage. May be repeated.",
    ),
    "weighted": click.option(
        "--weighted", is_flag=True, help="Weight a multidendrogram's clusters equally."
    ),
    "digits": click.option(
        "--digits", type=int, metavar="N", help="Decimals that decide its ties."
    ),
}


def _grouped(argument: str, options: dict[str, Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        @wraps(command)
        def gather(**given: Any) -> Any:
            group = {name: given.pop(name) for name in options}
            return command(**given, **{argument: group})

        for option in reversed(options.values()):
            option(gather)
        return gather

    return decorate


# Gives the command `table_options`: keywords for `read_table` and `load`.
table_options = _grouped("table_options", _TABLE)
# Gives the command `method_options`: keywords for `build_tree`.
method_options = _grouped("method_options", _METHOD)
# Gives the command `data_options`: keywords for `load_data`.
data_options = _grouped("data_options", _DATA | _TABLE)
