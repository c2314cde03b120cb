"""Rules as text."""

import re

from ..engine.rule import Rule
from ..errors import StratalifeError


def read_rule(text: str) -> Rule:
    found = re.fullmatch(r"B([0-8]*)/?S([0-8]*)", text.strip().upper())
    if not found:
        raise StratalifeError(f"{text!r} is not a rule. Give birth and survival counts from 0 to 8, as in B3/S23.")
    birth, survival = (frozenset(map(int, digits)) for digits in found.groups())
    return Rule(birth, survival)
