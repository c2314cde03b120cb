"""The script that second_blender.py runs. There the package is named stratalife, however it was installed."""

import faulthandler
import json
import os
import sys
from importlib import import_module

if __name__ == "__main__":
    import bpy

    module, function, arguments, seconds = json.loads(sys.argv[-1])
    if seconds:
        # Unlike a signal's handler, this does not wait for Blender to return to Python.
        faulthandler.dump_traceback_later(seconds, exit=True)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    try:
        getattr(import_module(f"stratalife{module}"), function)(*arguments)
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    # Blender's module can hang as Python shuts down.
    os._exit(0)
