"""Masks: Life on the user's own objects, as attributes, a shader group and a second material."""
