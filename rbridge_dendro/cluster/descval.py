"""A measure of the multidendrogram as a function of its method's parameter."""

from typing import Any

import pandas as pd

from rbridge_dendro.cluster.linkage import WITH_PARAMETER, linkage
from rbridge_dendro.core.arguments import match_name
from rbridge_dendro.core.numeric import as_floats
from rbridge_dendro.distance.as_dist import given_dist
from rbridge_dendro.errors import InputError
from rbridge_dendro.trees.measures import MEASURES, measures


def descval(
    prox: Any,
    method: str = "versatile",
    par_method: Any = (-1, 0, 1),
    measure: str = "cor",
    **options: Any,
) -> "pd.Series[float]":
    """One of the `measures` for each parameter of versatile or flexible linkage.

    The `options` go to `linkage`. The Series is indexed by the parameter.
    """
    method = match_name(method, WITH_PARAMETER, "method")
    measure = match_name(measure, MEASURES, "measure")
    prox, parameters = given_dist(prox, "prox"), as_floats(par_method, "par_method").ravel()
    if len(parameters) == 0:
        raise InputError("par_method is empty; give at least one value")
    values = []
    for parameter in parameters:
        tree = linkage(prox, method, par_method=parameter, **options)
        known = hasattr(tree, measure)
        values.append(getattr(tree, measure) if known else measures(tree, prox)[measure])
    return pd.Series(values, pd.Index(parameters, name="par_method", copy=True), name=measure)
