"""The glow finish: everything is made of light."""
