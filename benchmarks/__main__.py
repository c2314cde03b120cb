"""Print the table of docs/speed.md: `python3 bootstrap.py benchmarks [GROUP...]`."""

import importlib
import sys

import bpy

from stratalife import ui
from stratalife.scene.blender.startup_file import load_empty_scene

from .timing import print_table

GROUPS = ["sphere", "volume", "surface", "mask", "overgrow", "display", "golly"]
GROUPS += ["scale", "render", "film", "lineage", "finder", "endless"]

ui.register()
rows = []
for group in sys.argv[1:] or GROUPS:
    load_empty_scene()
    rows += importlib.import_module(f".{group}", __package__).rows()
ui.unregister()
print(f"Blender {bpy.app.version_string}\n")
print_table(rows)
