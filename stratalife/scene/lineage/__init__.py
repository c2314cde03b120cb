"""Picking records, and turning a highlight into words, a selection or a mesh."""
