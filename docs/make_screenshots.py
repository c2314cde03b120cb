"""Remake the tutorials' pictures in a real window: `python3 bootstrap.py screenshots BLENDER [WALK]`.

The window must fill the screen, as it does under `xvfb-run --server-args "-screen 0 1920x1016x24"`.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageGrab

ROOT = Path(__file__).parent.parent
MAX_SIDE = 1280


def take_screenshot(name: str, left: int, top: int, width: int, height: int) -> None:
    """Blender's own screenshots are black without a graphics card, so this reads the screen."""
    picture = ImageGrab.grab((left, top, left + width, top + height)).convert("RGB")
    picture.thumbnail((MAX_SIDE, MAX_SIDE), Image.Resampling.LANCZOS)
    picture.save(ROOT / "docs" / "images" / f"{name}.jpg", quality=85, optimize=True)


def follow_tutorial(blender: str, profile: str, walk: str) -> None:
    options = {"cwd": ROOT, "env": {**os.environ, "BLENDER_USER_RESOURCES": profile, "STRATALIFE_SCREENSHOTS": "1"}}
    archive = str(Path(profile, "stratalife.zip"))
    extension = [blender, "--command", "extension"]
    subprocess.run([*extension, "build", "--output-filepath", archive], check=True, **options)
    subprocess.run([*extension, "install-file", "--repo", "user_default", "--enable", archive], check=True, **options)

    window = ["--enable-event-simulate", "-p", "0", "0", "1920", "1016"]
    command = [blender, *window, "--python", f"tests/installed/{walk}_walk.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        for line in process.stdout:
            print(line, end="", flush=True)
            if line.startswith("Screenshot "):
                _, name, *box = line.split()
                take_screenshot(name, *map(int, box))


if __name__ == "__main__":
    for each in sys.argv[2:] or ["tutorial", "overgrow"]:
        with tempfile.TemporaryDirectory() as folder:
            follow_tutorial(sys.argv[1] if sys.argv[1:] else "blender", folder, each)
