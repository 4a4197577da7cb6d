"""R's `dendrogram` class."""

from dataclasses import dataclass

from rbridge_dendro.core.tree import Tree


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Dendrogram(Tree):
    """A tree whose nodes carry attributes."""
