"""Turning the bytes of a user's file into text."""

import io
import json

UNDECODABLE = "\ufffd"
"""Stands for a byte of an older encoding. Outside comments that is nearly always a non-breaking space."""


def decode_text(data: bytes) -> str:
    """Return UTF-8, UTF-16 or UTF-32 data as text whose lines end in a line feed. It never fails."""
    text = data.decode(json.detect_encoding(data), errors="replace")
    # Editors can leave a second byte-order mark, and old DOS editors end a file with Ctrl-Z.
    text = text.lstrip("\ufeff").rstrip("\x1a")
    # A line end that was converted twice would count as two, which adds empty rows to a plaintext pattern.
    return io.StringIO(text.replace("\r\r\n", "\n"), newline=None).read()
