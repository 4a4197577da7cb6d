"""From tables to distances."""
