"""The codes of R's serialization format, from the manual "R Internals"."""

from rbridge_dendro.core.r_value import PAIRLIST

# Each item starts with a word: its kind in the low byte, these flags, and its bits from the 12th.
IS_OBJECT, HAS_ATTRIBUTES, HAS_TAG = 1 << 8, 1 << 9, 1 << 10
BITS_SHIFT = 12
TAGGED_CELL = PAIRLIST | HAS_TAG  # The word that starts each attribute.
# The encoding of a string, among its bits.
BYTES, LATIN1, UTF8, ASCII = 2, 4, 8, 64

NULL, REFERENCE = 254, 255
# The global, base and empty environments, the base namespace, and two markers.
SINGLETONS = frozenset({241, 242, 250, 251, 252, 253})
# Namespaces, packages and persistent objects are stored as their names.
BY_NAME = frozenset({247, 248, 249})

XDR = b"X\n"
