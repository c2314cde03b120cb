"""Print the table of docs/speed.md: `python -m benchmarks`."""

import bpy

from stratalife import ui
from stratalife.scene.output import empty_scene

from . import sphere, volume
from .timing import print_table

ui.register()
rows = []
for group in (sphere, volume):
    empty_scene()
    rows += group.rows()
print(f"Blender {bpy.app.version_string}\n")
print_table(rows)
