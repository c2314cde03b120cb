"""Run the command line in a Blender that may not have the extension enabled: `blender -b -P standalone.py -- VERB`.

If the environment variable STRATALIFE_REPORT_FILE names a file, the reports that reports.py describes go to it.
"""

import importlib
import importlib.util
import os
import sys
from pathlib import Path

if __name__ == "__main__":
    # A private name keeps this copy of the package apart from the extension, if that is enabled too.
    spec = importlib.util.spec_from_file_location("_stratalife", Path(__file__).parent.parent / "__init__.py")
    assert spec is not None
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    cli = importlib.import_module(f"{spec.name}.cli")

    with cli.send_reports_to(Path(os.environ.get("STRATALIFE_REPORT_FILE", os.devnull))):
        status = cli.main(sys.argv[sys.argv.index("--") + 1 :])
    sys.exit(status)
