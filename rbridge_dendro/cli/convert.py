"""The `convert` command."""

from typing import Any

import click

from rbridge_dendro.cli import options
from rbridge_dendro.cli.data import load_named
from rbridge_dendro.cli.output import check_outputs, say
from rbridge_dendro.files.objects import describe, output_format, save


@click.command()
@click.argument("source")
@click.argument("target")
@options.name_option
@click.option(
    "--distances/--observations", default=None, help="What a table holds, where that is in doubt."
)
@options.table_options
def convert(
    source: str,
    target: str,
    name: str | None,
    distances: bool | None,
    table_options: dict[str, Any],
) -> None:
    """Convert a tree, distances, clusters or a table to another file format.

    The ending of each name gives its format: .rds, .RData, .npy (scipy's arrays, without labels),
    .npz (with labels), .nwk (Newick) or .csv. SOURCE may also be any table, or a built-in name.

    \b
    Examples:
      rbridge-dendro convert tree.rds tree.npz
      rbridge-dendro convert eurodist eurodist.rds
    """
    output_format(target)
    check_outputs([target], [source])
    content = load_named(source, name, distances=distances, **table_options)
    save(content, target, name)
    say(f"{target}: wrote {describe(content)}")
