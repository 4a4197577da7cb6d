"""Comparing two cluster assignments, whose numbers are mere names."""

import numpy as np
import pandas as pd

from rbridge_dendro.core.labels import as_labels
from rbridge_dendro.core.matching import Objects, match_objects
from rbridge_dendro.parity.matching import inverse, is_in_order, matching_notes, names_of
from rbridge_dendro.parity.report import Comparison, Divergence, Verdict


def compare_assignments(a: pd.Series, b: pd.Series) -> Comparison:
    of_a = Objects("a", len(a), as_labels(a.index, len(a)))
    of_b = Objects("b", len(b), as_labels(b.index, len(b)))
    rows = match_objects(of_a, of_b)
    in_order = is_in_order(rows)
    # Numbered by first appearance, the same clusters have the same numbers.
    codes_a, names_a = pd.factorize(a)
    codes_b, names_b = pd.factorize(b if in_order else b.iloc[inverse(rows)])
    notes, divergence = matching_notes(of_a, of_b, rows), None
    if np.array_equal(codes_a, codes_b):
        identical = in_order and names_a.tolist() == names_b.tolist()
        verdict = Verdict.IDENTICAL if identical else Verdict.REORDERED
    else:
        later = int((codes_a != codes_b).argmax())
        earlier = int((codes_a == min(codes_a[later], codes_b[later])).argmax())
        pair = names_of(of_b.labels if of_a.labels is None else of_a.labels, [earlier, later])
        states = ("together", "apart") if codes_a[later] < codes_b[later] else ("apart", "together")
        verdict, divergence = Verdict.DIFFERENT, Divergence(*states, pair)
        counts = f"a has {len(names_a)} clusters and b has {len(names_b)}."
        notes += (f"{counts} Compare the trees to learn why they differ.",)
    return Comparison(
        kind="clusters", size=len(a), verdict=verdict, first_divergence=divergence, notes=notes
    )
