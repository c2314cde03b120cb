"""The Geometry Nodes trees that display a history."""
