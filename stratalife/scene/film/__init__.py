"""Films: shots, and the keys that play them."""
