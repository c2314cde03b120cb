"""A figure: the mesh that stores a history, its modifier and its playback keys."""
