"""The Geometry Nodes groups that worlds share."""
