"""Seeded tables of the shapes on which clustering goes wrong."""

import numpy as np

SHAPES = {
    "continuous": lambda rng, n: rng.normal(size=(n, 3)),
    "likert": lambda rng, n: rng.integers(1, 6, (n, rng.integers(1, 7))),
    "binary": lambda rng, n: rng.integers(0, 2, (n, rng.integers(2, 12))),
    "one decimal": lambda rng, n: rng.integers(0, 3 + n**0.5, (n, 2)) / 10,
    "duplicates": lambda rng, n: rng.normal(size=(1 + n // 4, 2))[rng.integers(0, 1 + n // 4, n)],
    "grid": lambda rng, n: rng.permutation(np.argwhere(np.ones((2 + int(n**0.5),) * 2)))[:n],
    "hubs": lambda rng, n: rng.normal(size=(n, 40)) * np.linspace(2, 0.1, n)[:, None],
    "chain": lambda rng, n: np.cumsum(np.arange(n))[::-1, None],
}


def table(shape, n, seed):
    return SHAPES[shape](np.random.default_rng(seed), n).astype(float)
