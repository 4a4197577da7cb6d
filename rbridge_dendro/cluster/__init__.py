"""From distances to trees."""
