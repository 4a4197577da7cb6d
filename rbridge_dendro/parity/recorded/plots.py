"""Where R draws branches and boxes, and the orders of its heatmaps, beside our pictures."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import rbridge_dendro as rd
from rbridge_dendro.parity.cases import Case, Check

# R's strokes were read from a PDF, to about a millionth of the page.
_PAGE_ERROR = 1e-4


def cases(folder: Path) -> Iterator[Case]:
    recorded = json.loads((folder / "cases.json").read_bytes())
    for record in recorded["branches"]:
        name = "{tree}, hang {hang}".format(**record)
        yield Case("plot", name, partial(_branches, folder / f"{record['tree']}.rds", record))
    for record in recorded["boxes"]:
        yield Case("rect_hclust", str(record["options"]), partial(_boxes, folder, record))
    for record in recorded["heatmaps"]:
        yield Case("heatmap", record["name"], partial(_orders, record))


def _drawn(tree: Any, hang: float | None = None) -> Any:
    from matplotlib.figure import Figure

    return rd.plot(tree, labels=False, hang=hang, ax=Figure().add_subplot())


def _branches(path: Path, record: dict[str, Any]) -> Iterator[Check]:
    (lines,) = _drawn(rd.read_rds(path), record["hang"]).collections
    elbows = np.concatenate([path.vertices for path in lines.get_paths()]).reshape(-1, 4, 2)
    ours = np.column_stack([elbows[:, 2, 0], np.sort(elbows[:, 1:3, 1])])
    ours, expected = ours[ours[:, 2] - ours[:, 1] > 1e-9], np.array(record["uprights"])
    nearest = np.abs(expected[:, np.newaxis] - ours).sum(axis=2).argmin(axis=1)
    yield Check("upright strokes matched", np.sort(nearest), np.arange(len(ours)))
    yield Check("upright strokes", ours[nearest], expected, atol=_PAGE_ERROR)


def _boxes(folder: Path, record: dict[str, Any]) -> Iterator[Check]:
    tree = rd.read_rds(folder / "ward.rds")
    boxes = rd.rect_hclust(tree, **record["options"], ax=_drawn(tree))
    corners = np.array([path.vertices for path in boxes.ax.collections[-1].get_paths()])
    left_right_top = np.column_stack([corners[:, 0, 0], corners[:, 2]])
    yield Check("corners", left_right_top, record["corners"], rtol=1e-14)
    yield Check("members", np.concatenate(boxes) + 1, np.concatenate(record["members"]))


def _orders(record: dict[str, Any]) -> Iterator[Check]:
    import matplotlib.pyplot as plt

    for reorder, prefix in ((True, ""), (False, "plain_")):
        figure = rd.heatmap(np.array(record["x"], float), reorder=reorder)
        plt.close(figure)
        yield Check(f"{prefix}rows", figure.row_ind + 1, record[f"{prefix}rows"])
        yield Check(f"{prefix}columns", figure.col_ind + 1, record[f"{prefix}columns"])
