"""Generation 0 from patterns, pictures, text and meshes."""
