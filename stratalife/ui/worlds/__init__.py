"""How each world appears in the interface: its button and its thumbnails."""
