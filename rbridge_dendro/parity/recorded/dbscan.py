"""Core clusters and tree heights from R's dbscan package."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from rbridge_dendro.mode.cluster import mode_cluster
from rbridge_dendro.mode.tree import mode_tree
from rbridge_dendro.parity.cases import Case, Check


def cases(folder: Path) -> Iterator[Case]:
    recorded = json.loads((folder / "cases.json").read_bytes())
    points = recorded["points"]
    for cut in recorded["cuts"]:
        name = "dbscan on {data}, radius {radius}, threshold {threshold}".format(**cut)
        yield Case("mode_cluster", name, partial(_core_clusters, points[cut["data"]], cut))
    for tree in recorded["trees"]:
        name = "hdbscan on {data}, threshold {threshold}".format(**tree)
        yield Case("mode_tree", name, partial(_heights, points[tree["data"]], tree))


def _core_clusters(points: Any, cut: dict[str, Any]) -> Iterator[Check]:
    yield Check(
        "labels", mode_cluster(points, cut["radius"], cut["threshold"]).labels, cut["labels"]
    )


def _heights(points: Any, tree: dict[str, Any]) -> Iterator[Check]:
    expected = [float(height) for height in tree["height"]]
    yield Check("height", mode_tree(points, tree["threshold"]).height, expected)
