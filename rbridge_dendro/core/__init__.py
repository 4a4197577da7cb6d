"""The value types: distances, and one array-backed tree with its kinds."""
