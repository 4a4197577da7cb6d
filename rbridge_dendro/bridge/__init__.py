"""Conversions to and from R, scipy, scikit-learn and Newick."""
