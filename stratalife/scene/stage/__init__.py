"""The scene around a figure: camera, backdrop and render settings."""
