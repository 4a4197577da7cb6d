"""Searches among points under Euclidean distance, with the bits of `dist` and no n^2 memory."""
