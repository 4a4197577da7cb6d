"""Making cases afresh with the user's own R. Only `Rscript` is needed, and data travel in files."""

import csv
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rbridge_dendro.cluster.formulas import METHODS
from rbridge_dendro.core.arrays import Floats
from rbridge_dendro.errors import MissingDependencyError, RBridgeError
from rbridge_dendro.parity.cases import Area, fixtures_folder

_LIST_PACKAGES = 'writeLines(.packages(all.available = TRUE), "packages.txt")'


class Request(NamedTuple):
    """A table for R to scale, measure, cluster and cut. `name` must be plain ASCII."""

    name: str
    x: Floats
    metric: str = "euclidean"
    p: float = 2
    scaled: bool = False
    methods: Sequence[str] = METHODS
    members: Floats | None = None


def remade(area: Area, folder: Path) -> Area:
    """Run the area's script in `folder`, which must not exist yet."""
    _copy_scripts(area.folder, folder)
    _run_r(area.script.name, folder)
    return Area(area.name, folder)


def answered(requests: Iterable[Request], folder: Path) -> Area:
    """Put all the requests to one R process, in `folder`, which must not exist yet."""
    _copy_scripts(fixtures_folder() / "stats", folder)
    with (folder / "requests.csv").open("w", encoding="ascii", newline="") as file:
        table = csv.writer(file)
        table.writerow(["name", "rows", "columns", "metric", "scaled", "weighted", "methods"])
        for row, request in enumerate(requests, 1):
            members = np.empty(0) if request.members is None else request.members
            numbers = np.concatenate([[request.p], request.x.ravel("F"), members])
            numbers.astype(np.float64).tofile(folder / f"{row}.bin")
            flags = (str(bool(flag)).upper() for flag in (request.scaled, len(members)))
            methods = " ".join(request.methods)
            table.writerow([request.name, *request.x.shape, request.metric, *flags, methods])
    _run_r("answer.R", folder)
    return Area("stats", folder)


def installed_packages(folder: Path) -> set[str]:
    (folder / "packages.R").write_text(_LIST_PACKAGES, encoding="ascii")
    _run_r("packages.R", folder)
    return set((folder / "packages.txt").read_text(encoding="latin-1").split())


def _copy_scripts(source: Path, folder: Path) -> None:
    folder.mkdir()
    for script in source.glob("*.R"):
        shutil.copyfile(script, folder / script.name)


def _run_r(script: str, folder: Path) -> None:
    """The user's profile is left out, since it may mask the functions under test."""
    rscript = shutil.which("Rscript")
    if rscript is None:
        raise MissingDependencyError("Rscript is not on the PATH; install R, or add its bin folder")
    command = [rscript, "--no-init-file", script]
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        message = done.stderr.decode(errors="replace").strip()[-500:]
        raise RBridgeError(f"R stopped in {script} with status {done.returncode}: {message}")
