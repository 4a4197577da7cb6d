"""Wishart's mode analysis: dense clusters of any shape, with the noise left out."""
