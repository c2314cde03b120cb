"""Files written from a scene: stills, video, meshes and farm jobs."""
