"""The `modecluster` command."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import click
import numpy as np
import pandas as pd

from rbridge_dendro.cli import options
from rbridge_dendro.cli.data import as_observations, load_named
from rbridge_dendro.cli.output import check_outputs, print_table, say
from rbridge_dendro.core.numeric import as_floats
from rbridge_dendro.errors import InputError
from rbridge_dendro.files.objects import format_of, is_table, save
from rbridge_dendro.mode.arguments import as_length, as_threshold
from rbridge_dendro.mode.cluster import ModeClustering, mode_cluster
from rbridge_dendro.mode.growth import growing_radii
from rbridge_dendro.mode.nifti import is_nifti, read_voxels, write_label_volume

_R_FORMATS = ("rds", "rdata")


@click.command()
@click.argument("file", default="-")
@click.option("-r", "--radius", type=float, required=True, metavar="R", help="The radius.")
@click.option(
    "-t",
    "--threshold",
    type=int,
    required=True,
    metavar="K",
    help="How many other points a dense point has within R.",
)
@click.option("--rjmerge", is_flag=True, help="Merge by the Romeo and Juliet rule.")
@click.option("--everittmerge", is_flag=True, help="Merge by Everitt's rule.")
@click.option("--strict", is_flag=True, help="Do not join points that are exactly R apart.")
@click.option("--startradius", type=float, metavar="R0", help="Grow the radius from R0 to R.")
@click.option("--step", type=float, metavar="S", help="The step by which it grows.")
@click.option("--bucket", is_flag=True, help="Search by buckets in more than three dimensions too.")
@click.option("--densepoints", is_flag=True, help="Mark the dense points, not their clusters.")
@click.option("-n", "--nonmembers", is_flag=True, help="Print the other points too, with 0.")
@click.option("--variance", is_flag=True, help="Report the variance ratio, by centroids.")
@click.option("--nnbetween", is_flag=True, help="Report it by nearest neighbours.")
@click.option("--above", type=float, metavar="V", help="For NIfTI: take the voxels above V.")
@click.option(
    "-o",
    "--outfile",
    metavar="FILE",
    help="Write to FILE: CSV, .rds, or .nii(.gz) for a label volume.",
)
@click.option("--observations", is_flag=True, help="FILE holds points, even if it is symmetric.")
@options.json_option
@options.name_option
@options.table_options
def modecluster(
    file: str,
    radius: float,
    threshold: int,
    above: float | None,
    startradius: float | None,
    step: float | None,
    outfile: str | None,
    as_json: bool,
    name: str | None,
    table_options: dict[str, Any],
    **flags: bool,
) -> None:
    """Find dense clusters of points, and print each clustered point with its cluster.

    FILE holds a point on each line, as CSV or separated by spaces; the default is standard input.
    It may also be a table in .rds or .npy, or a NIfTI volume, whose voxels are measured in
    millimetres. Clusters merge by nearest neighbours unless another rule is named.

    \b
    Examples:
      rbridge-dendro modecluster points.txt -r 1.5 -t 4 --variance
      rbridge-dendro modecluster zmap.nii.gz --above 3.1 -r 2 -t 4 -o labels.nii.gz
    """
    settings = _settings(radius, threshold, startradius, step, flags)
    _check_files(file, outfile, above, as_json, {"name": name, **table_options})
    if above is None:
        table = _points_in(file, name, flags["observations"], table_options)
        labelled = not isinstance(table.index, pd.RangeIndex)
        # Messages count the rows of a file from 1.
        points = table if labelled else table.set_axis(table.index + 1)
        found = mode_cluster(points, radius, threshold, **settings)
    else:
        voxels, labelled = read_voxels(file, above), False
        say(f"{file}: read {voxels}")
        found = voxels.cluster(radius, threshold, **settings)
    _report(found, flags)
    if flags["densepoints"]:
        found = replace(found, numbers=np.sign(found.numbers))
    if outfile is not None and is_nifti(outfile):
        write_label_volume(found, voxels, outfile)
        say(f"{outfile}: wrote the label volume")
    elif outfile is not None and format_of(outfile) in _R_FORMATS:
        save(_listing(found, labelled, flags), outfile)
    else:
        print_table(_listing(found, labelled, flags), as_json, outfile)


def _points_in(
    file: str, name: str | None, observations: bool, reading: dict[str, Any]
) -> pd.DataFrame:
    table = as_observations(file, load_named(file, name, distances=False, **reading), reading)
    # A few points can be symmetric by chance.
    if 3 < len(table) == table.shape[1] and not observations:
        square = as_floats(table, file)
        if square.any() and not square.diagonal().any() and np.allclose(square, square.T):
            raise InputError(
                f"{file} is symmetric with a zero diagonal, so it seems to hold distances; "
                "give --observations if its rows are points"
            )
    return table


def _settings(
    radius: float, threshold: int, start: float | None, step: float | None, flags: dict[str, bool]
) -> dict[str, Any]:
    """Keywords for `mode_cluster`, checked before a long file is read."""
    if flags["rjmerge"] and flags["everittmerge"]:
        raise InputError("give either --rjmerge or --everittmerge, not both")
    as_threshold(threshold, "--threshold")
    for flag, length in {"--radius": radius, "--startradius": start, "--step": step}.items():
        if length is not None:
            as_length(length, flag)
    if (start is None) != (step is None):
        raise InputError("a growing radius needs both --startradius and --step")
    growing_radii(radius, start, step)
    return {
        "merge": "rj" if flags["rjmerge"] else "everitt" if flags["everittmerge"] else "nn",
        "strict": flags["strict"],
        "start_radius": start,
        "step": step,
        "bucket": flags["bucket"] or None,
    }


def _check_files(
    file: str, outfile: str | None, above: float | None, as_json: bool, reading: dict[str, Any]
) -> None:
    check_outputs([outfile], [file])
    writes_volume = outfile is not None and is_nifti(outfile)
    if outfile is not None and not is_table(outfile):
        if format_of(outfile) not in _R_FORMATS:
            raise InputError(f"{outfile} cannot hold a table of points; use .csv or .rds")
        if as_json:
            raise InputError(f"--json is for text, but {outfile} is a file of R")
    if not is_nifti(file):
        if above is not None or writes_volume:
            needs = "a label volume" if above is None else "--above"
            raise InputError(f"{needs} needs a .nii or .nii.gz file as input")
    elif above is None:
        raise InputError(f"{file} is a volume; say which voxels to cluster with --above VALUE")
    elif given := [name for name, value in reading.items() if value or value is False]:
        raise InputError(f"--{given[0]} is for tables, but {file} is a volume")
    elif writes_volume and as_json:
        raise InputError(f"--json is for tables, but {outfile} is a volume")


def _report(found: ModeClustering, flags: dict[str, bool]) -> None:
    clusters = f"{found.n_clusters} cluster{'s' * (found.n_clusters != 1)}"
    say(found.hint or f"{found.n_dense} of {len(found.points)} points are dense, in {clusters}")
    if flags["variance"] or flags["nnbetween"]:
        between, by = (
            ("nn", "nearest neighbours") if flags["nnbetween"] else ("centroid", "centroids")
        )
        ratio = found.variance_ratio(between)
        shown = f"{ratio:.7g}" if found.n_clusters > 1 else "NaN, as it needs two clusters"
        say(f"Variance ratio by {by}: {shown}")


def _listing(found: ModeClustering, labelled: bool, flags: dict[str, bool]) -> pd.DataFrame:
    rows = np.flatnonzero((found.numbers > 0) | flags["nonmembers"])
    table = pd.DataFrame(found.points[rows], columns=found.columns, copy=False)
    result = "dense" if flags["densepoints"] else "cluster"
    table.columns = pd.Index(_distinct(table.columns, {result, "label"} if labelled else {result}))
    if labelled:
        table.insert(0, "label", np.asarray(found.row_names)[rows])
    table[result] = found.numbers[rows]
    return table


def _distinct(names: Iterable[str], taken: set[str]) -> list[str]:
    """Number repeated names as R does, so that no column hides another."""
    distinct = []
    for name in names:
        new, count = name, 0
        while new in taken:
            count += 1
            new = f"{name}.{count}"
        taken.add(new)
        distinct.append(new)
    return distinct
