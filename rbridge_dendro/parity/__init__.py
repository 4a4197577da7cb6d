"""Comparing results, explaining their differences, and checking the package against R."""
