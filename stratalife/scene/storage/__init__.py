"""What a figure keeps in Blender's data: the history in its mesh, and the settings in its modifier's inputs."""
