"""Pickers with thumbnails."""
