"""From the name of a method to its tree."""

from typing import Any

import rbridge_dendro as rd
from rbridge_dendro.cli.data import Data
from rbridge_dendro.cluster.formulas import METHODS as HCLUST_METHODS
from rbridge_dendro.core.arguments import match_name
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.errors import InputError

_ONLY_LINKAGE = ("arithmetic", "geometric", "harmonic", "versatile", "flexible")
_FAMILIES = ("hclust", "linkage", "agnes")


def build_tree(
    data: Data,
    method: str,
    *,
    par_method: tuple[float, ...] = (),
    weighted: bool = False,
    digits: int | None = None,
) -> Tree:
    """`method` is hclust's if hclust has it, else linkage's, or diana.

    A prefix chooses the function, as in linkage:single and agnes:ward.
    """
    family, name = family_and_name(method, data.similarity)
    if family != "linkage" and (weighted or digits is not None or data.similarity):
        raise InputError(
            "--weighted, --digits and --similarities apply only to multidendrograms, "
            f"such as --method arithmetic or linkage:single, and not to {method}"
        )
    if par_method and family != "agnes" and not _takes_parameter(family, name):
        raise InputError(f"--par-method does not apply to {method}")
    if family == "diana":
        return rd.diana(data.dist)
    if family == "agnes":
        return rd.agnes(data.dist, name, par_method or None)
    if family == "linkage":
        if len(par_method) > 1:
            raise InputError(f"{method} takes one --par-method, not {len(par_method)}")
        options: dict[str, Any] = {"type_prox": "similarity" if data.similarity else "distance"}
        power = par_method[0] if par_method else 0
        return rd.linkage(
            data.dist, name, weighted=weighted, par_method=power, digits=digits, **options
        )
    if isinstance(data.content, Dist) or "dist" in vars(data):
        return rd.hclust(data.dist, name)
    return rd.hclust_points(data.content, name, data.metric, data.p)


def _takes_parameter(family: str, name: str) -> bool:
    return family == "linkage" and ("versatile".startswith(name) or "flexible".startswith(name))


def family_and_name(method: str, similarity: bool) -> tuple[str, str]:
    """Which function `method` belongs to, and what that function calls it."""
    if ":" in method:
        family, name = method.split(":", 1)
        return match_name(family, _FAMILIES, "the prefix of --method"), name
    if similarity:
        return "linkage", "arithmetic" if method == "average" else method
    if method == "ward":  # hclust says what it takes this to mean.
        return "hclust", method
    name = match_name(method, (*HCLUST_METHODS, *_ONLY_LINKAGE, "diana"), "--method")
    return "hclust" if name in HCLUST_METHODS else "diana" if name == "diana" else "linkage", name
