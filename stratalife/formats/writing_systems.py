"""Which text comes out right when its letters are set one by one from left to right, as Blender sets them."""

import re
import unicodedata

from ..errors import StratalifeError

MAX_TEXT_LENGTH = 1000

# Soft hyphens, spaces of no width, marks of direction, and the selectors that choose a style of emoji.
_INVISIBLE = re.compile("[\u00ad\u200b\u200c\u200e\u200f\u202a-\u202c\u2060\u2066-\u2069\ufe0e\ufe0f\ufeff]")
_JOINED_NAMES = (
    *("MONGOLIAN", "PHAGS-PA", "HANGUL CHOSEONG", "HANGUL JUNGSEONG", "HANGUL JONGSEONG"),
    *("REGIONAL INDICATOR", "EMOJI MODIFIER", "ZERO WIDTH JOINER"),
)


def normalize_text(text: str) -> str:
    """Return the same words as they are to be set: with each accent part of its letter, and with plain spaces."""
    lines = _INVISIBLE.sub("", text).replace("\r\n", "\n")
    return unicodedata.normalize("NFC", re.sub(r"[^\S\n]", " ", lines))


def check_settable(text: str, advice: str) -> None:
    """Raise an error if a normalized text is too long, or would be misspelt. `advice` names the way round that."""
    if len(text) > MAX_TEXT_LENGTH:
        raise StratalifeError(f"The text has {len(text):,} characters, and the limit is {MAX_TEXT_LENGTH:,}.")
    for character in text:
        name = unicodedata.name(character, "")
        script = name.partition(" ")[0].title()
        if unicodedata.bidirectional(character) in ("R", "AL", "RLO"):
            cause = f"{script} is written from right to left, which Blender cannot set"
        elif unicodedata.category(character).startswith("M") or name.startswith(_JOINED_NAMES):
            cause = f"{name_character(character)} joins the letter beside it, which Blender cannot set"
        else:
            continue
        raise StratalifeError(f"{cause}. {advice}")


def name_character(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '').title()}".strip()
