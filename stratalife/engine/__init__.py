"""The simulation and its lineage. It needs only numpy, not Blender."""
