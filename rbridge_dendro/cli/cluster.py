"""The `cluster` command."""

from pathlib import Path
from typing import Any

import click
import pandas as pd

import rbridge_dendro as rd
from rbridge_dendro.cli import options
from rbridge_dendro.cli.data import load_data
from rbridge_dendro.cli.methods import build_tree, family_and_name
from rbridge_dendro.cli.output import check_outputs, print_table, say
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.errors import InputError
from rbridge_dendro.files.objects import output_format, save, with_labels


@click.command()
@click.argument("data")
@click.option(
    "-m", "--method", metavar="NAME", default="complete", help="See above. Default: complete."
)
@click.option("-k", type=click.IntRange(1), metavar="K", help="Cut into K clusters.")
@click.option("--height", type=float, metavar="H", help="Cut at the height H.")
@click.option("--plot", metavar="FILE", help="Draw the tree and its clusters: .png, .pdf or .svg.")
@click.option(
    "-o",
    "--out",
    metavar="FILE",
    multiple=True,
    help="Save the tree: .rds, .RData, .npy, .npz, .nwk or .csv. May be repeated.",
)
@options.json_option
@options.method_options
@options.data_options
def cluster(
    data: str,
    method: str,
    k: int | None,
    height: float | None,
    plot: str | None,
    out: tuple[str, ...],
    as_json: bool,
    data_options: dict[str, Any],
    method_options: dict[str, Any],
) -> None:
    """Cluster a table or a distance matrix as R does, and print label,cluster.

    DATA is a file, - for standard input, or a built-in name: usarrests or eurodist. Without -k or
    --height, the tree is cut at its maximum fusion level.

    \b
    Methods:
      hclust           ward.D, ward.D2, single, complete, average, mcquitty,
                       median, centroid
      multidendrogram  arithmetic, geometric, harmonic, versatile, flexible,
                       and linkage:single, :complete, :ward, :centroid
      agnes, diana     agnes:average, :single, :complete, :ward, :weighted,
                       :flexible, :gaverage, and diana

    \b
    Examples:
      rbridge-dendro cluster usarrests --scale --method ward.D2
      rbridge-dendro cluster table.csv -m average -k 4 --plot tree.png --out tree.rds
    """
    if k is not None and height is not None:
        raise InputError("give either -k or --height, not both")
    family_and_name(method, data_options["similarities"])
    check_outputs([plot, *out], [data])
    for path in out:
        output_format(path)
    if plot is not None:
        from rbridge_dendro.plotting.picture import picture_format

        picture_format(plot)

    tree = build_tree(load_data(data, **data_options), method, **method_options)
    if k is None and height is None:
        k = _count_at_largest_jump(tree)
    clusters: pd.Series = rd.cutree(tree, k, height)
    for path in out:
        save(tree, path)
        say(f"{path}: wrote the tree")
    if plot is not None:
        from rbridge_dendro.plotting.picture import save_picture

        name = "Standard input" if data == "-" else Path(data).name
        title = (
            f"{name}{', scaled' * data_options['scale']}: {getattr(tree, 'method', '') or method}"
        )
        save_picture(tree, int(clusters.max()), title, plot)
        say(f"{plot}: wrote the picture")
    print_table(with_labels(clusters.to_frame()), as_json)


def _count_at_largest_jump(tree: Tree) -> int:
    if tree.n_inner < 2:
        raise InputError("one fusion has no jump to choose the clusters by; give -k or --height")
    *more, k = rd.max_fusion_level(tree).n_clust.tolist()
    tied = f" (tied with {', '.join(map(str, more[:-6:-1]))}{', ...' * (len(more) > 5)})"
    say(f"Cut at the maximum fusion level: {k} clusters{tied if more else ''}; -k sets another")
    return int(k)
