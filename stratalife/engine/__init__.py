"""Life and its lineage, in numpy alone."""
