"""Stepping 64 cells at once, as the bits of one word."""
