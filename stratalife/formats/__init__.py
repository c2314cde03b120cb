"""Files and notations, to and from engine values."""
