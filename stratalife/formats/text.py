"""Turning the bytes of a user's file into text."""

import codecs
import io
import json

_AS_WINDOWS_1252 = "stratalife.windows-1252"


def _replace_undecodable_bytes(error: UnicodeError) -> tuple[str, int]:
    """Return the rest of the data as Windows-1252. U+FFFD would lose accents and non-breaking spaces."""
    assert isinstance(error, UnicodeDecodeError)
    # A call for each bad byte would take seconds if the user chose a picture by mistake.
    return error.object[error.start :].decode("cp1252", errors="replace"), len(error.object)


codecs.register_error(_AS_WINDOWS_1252, _replace_undecodable_bytes)


def decode_text(data: bytes) -> str:
    """Return UTF-8, UTF-16 or UTF-32 data as text whose lines end in a line feed. It never fails."""
    text = data.decode(json.detect_encoding(data), errors=_AS_WINDOWS_1252)
    # Editors can leave a second byte-order mark, and old DOS editors end a file with Ctrl-Z.
    text = text.lstrip("\ufeff").rstrip("\x1a")
    # A line end that was converted twice would count as two, which adds empty rows to a plaintext pattern.
    return io.StringIO(text.replace("\r\r\n", "\n"), newline=None).read()
