"""Whether two results agree, and if not, why."""

from typing import Any

from rbridge_dendro.core.arguments import as_number
from rbridge_dendro.core.dist import Dist
from rbridge_dendro.core.tree import Tree
from rbridge_dendro.errors import InputError
from rbridge_dendro.parity.assignments import compare_assignments
from rbridge_dendro.parity.distances import compare_distances
from rbridge_dendro.parity.inputs import comparable_pair, source_distances
from rbridge_dendro.parity.report import Comparison
from rbridge_dendro.parity.tolerance import Tolerance
from rbridge_dendro.parity.trees import compare_trees


def compare(a: Any, b: Any, *, dist: Any = None, rtol: float = 1e-9) -> Comparison:
    """Compare two trees, two `Dist`s or two cluster assignments.

    Each may be one of ours, an rpy2 object, scipy's or scikit-learn's form, or the path of a file.
    Objects are matched by label where both have labels, and else by position. Heights and
    distances count as equal within the relative tolerance `rtol`.

    Given `dist`, the distances that the trees were made from, trees that differ are replayed
    against each method to prove the cause.
    """
    tolerance = Tolerance(as_number(rtol, "rtol"))
    if not 0 <= tolerance.rtol < 1:
        raise InputError(f"rtol must be at least 0 and below 1, not {rtol}")
    a, b = comparable_pair(a, b)
    if isinstance(a, Tree):
        return compare_trees(a, b, None if dist is None else source_distances(dist), tolerance)
    if dist is not None:
        raise InputError("dist serves to replay trees, but a and b are not trees; leave it out")
    return compare_distances(a, b, tolerance) if isinstance(a, Dist) else compare_assignments(a, b)
