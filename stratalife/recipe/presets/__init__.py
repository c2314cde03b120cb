"""Presets: finding, reading and saving them."""
