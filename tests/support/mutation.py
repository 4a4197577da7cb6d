"""Seeded damage for testing parsers."""

import random

_TELLING_BYTES = [0, 1, 2, 3, 4, 6, 9, 10, 13, 14, 16, 19, 21, 127, 128, 238, 254, 255]


def mutations(data, count, alphabet=_TELLING_BYTES, seed=0):
    """Copies of `data` with a few bytes changed, dropped or repeated."""
    rng = random.Random(seed)
    for _ in range(count):
        damaged = bytearray(data)
        for _ in range(rng.choice([1, 1, 1, 2, 4])):
            at, how = rng.randrange(len(damaged)), rng.random()
            if how < 0.6:
                damaged[at] = rng.choice(alphabet)
            elif how < 0.8:
                damaged[at] ^= 1 << rng.randrange(8)
            elif how < 0.9:
                del damaged[at : at + rng.choice([1, 4, 8])]
            else:
                start = rng.randrange(len(damaged))
                damaged[at:at] = damaged[start : start + rng.choice([1, 4, 20])]
        yield bytes(damaged)
