"""The `rbridge-dendro` command."""

from rbridge_dendro.cli.app import main

__all__ = ["main"]
