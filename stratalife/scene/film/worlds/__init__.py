"""How each world is filmed."""
