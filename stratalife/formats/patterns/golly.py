"""What Golly would refuse, or run otherwise, in a pattern that Stratalife writes."""

from ...engine.worlds.edges import WRAPPED
from .pattern import Pattern
from .rle import MAX_GOLLY_SIDE, MIN_GOLLY_SIDE


def list_golly_warnings(pattern: Pattern) -> list[str]:
    rule = pattern.rule or ""
    size, edges = pattern.bounds or ((), None)
    causes = []
    if pattern.net:
        causes.append(f"it has no such {pattern.net.kind}, and would run the cells flat")
    if pattern.dimensions == 3 and rule.startswith("R"):
        causes.append("its 3D rules have a range of 1")
    elif "@" in rule.replace(",N@", ""):
        causes.append("it does not read a neighbourhood given with @")
    elif pattern.dimensions == 3 and rule and not rule.startswith("3D"):
        causes.append("its 3D rules have no decay and no birth on 0")
    if pattern.dimensions == 3 and size:
        if not MIN_GOLLY_SIDE <= min(size) <= max(size) <= MAX_GOLLY_SIDE:
            causes.append(f"its volumes are from {MIN_GOLLY_SIDE} to {MAX_GOLLY_SIDE} cells along a side")
        elif len(set(size)) > 1 or edges != WRAPPED:
            causes.append("its volumes are cubes with wrapped edges")
    return [f"Stratalife can read this back, but Golly cannot run it as it is: {'; '.join(causes)}."] if causes else []
