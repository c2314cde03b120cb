"""Runs the command line in a Blender that may not have the extension enabled: `blender -b -P standalone.py -- VERB`."""

import importlib
import importlib.util
import sys
from pathlib import Path

if __name__ == "__main__":
    spec = importlib.util.spec_from_file_location("_stratalife", Path(__file__).parent.parent / "__init__.py")
    assert spec is not None
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.exit(importlib.import_module(f"{spec.name}.cli").main(sys.argv[sys.argv.index("--") + 1 :]))
