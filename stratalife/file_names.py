"""Which names a file may have on Windows, the strictest of the systems."""

import re
from pathlib import PurePosixPath

_ILLEGAL_CHARACTER = re.compile(r'[?*:"<>|/\\\x00-\x1f]')
_DEVICE_NAME = re.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)")
_MAX_STEM_BYTES = 200


def find_windows_name_problem(name: str) -> str | None:
    """Return why Windows does not allow a file this name, or None if it does."""
    if match := _ILLEGAL_CHARACTER.search(name):
        return f"Windows does not allow {match[0]!r} in a name"
    if match := _DEVICE_NAME.match(name):
        return f"Windows keeps the name {match[1]} for a device"
    if name.endswith((" ", ".")):
        return "Windows does not allow a name to end in a space or a dot"
    return None


def make_numbered_name(name: str, number: int) -> str:
    """Return a name like "film (2).mp4" that is close to `name` and legal on every system."""
    path = PurePosixPath(_ILLEGAL_CHARACTER.sub("_", name).rstrip(" ."))
    stem = path.stem.encode(errors="replace")[:_MAX_STEM_BYTES].decode(errors="ignore")
    numbered_name = f"{stem} ({number}){path.suffix}"
    return f"_{numbered_name}" if _DEVICE_NAME.match(numbered_name) else numbered_name
