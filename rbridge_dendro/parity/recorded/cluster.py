"""`agnes` and `diana` of R's cluster package."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from rbridge_dendro.cluster.agnes import agnes
from rbridge_dendro.cluster.diana import diana
from rbridge_dendro.core.banner import Banner
from rbridge_dendro.parity.cases import Case, Check
from rbridge_dendro.trees.convert import as_hclust
from rbridge_dendro.trees.cophenetic import cophenetic


def cases(folder: Path) -> Iterator[Case]:
    recorded = json.loads((folder / "cases.json").read_bytes())
    for case in recorded["cases"]:
        parts = [case["data"], case.get("method"), case.get("par_method")]
        name = ", ".join(str(part) for part in parts if part)
        yield Case(case["name"], name, partial(_checks, recorded["data"][case["data"]], case))


def _checks(values: list[str], case: dict[str, Any]) -> Iterator[Check]:
    d = np.array(values, float)
    tree: Banner
    if case["name"] == "agnes":
        tree = agnes(d, case["method"], case["par_method"] or None)
        coefficient = tree.ac
    else:
        tree = diana(d)
        coefficient = tree.dc
    yield Check("merge", tree.merge, case["merge"])
    yield Check("order", tree.order + 1, case["order"])
    yield Check("height", tree.height, np.array(case["height"], float))
    yield Check("as.hclust", as_hclust(tree).height, np.array(case["hclust_height"], float))
    yield Check("cophenetic", cophenetic(tree)[: tree.n_inner], np.array(case["from_first"], float))
    yield Check("coefficient", coefficient, float(case["coefficient"][0]))
