"""Which worlds there are, and what each has. A world has the settings that need only its features."""

from enum import Flag, auto


class Feature(Flag):
    """What a world may have. A setting that needs a feature is left out of the worlds that lack it."""

    NONE = 0
    STACKED = auto()
    """Its generations lie one on another, with links between them."""
    SHELLS = auto()
    """Its generations are shells that pack together in the depths."""
    WINDOW = auto()
    """It has a skin that opens toward the viewer."""
    RIMS = auto()
    """Soft rims mark every few generations."""
    CUT = auto()
    """Its near half can be cut away."""
    BOARD = auto()
    """The present lies on a flat board."""
    CLOUD = auto()
    """The present is a cloud of cells, which can be sliced and peeled."""
    FACES = auto()
    """Its cells are the faces of a mesh."""
    EDGES = auto()
    """It has a choice of edges, and a frame that shows them."""
    PATTERNS = auto()
    """Its cells have coordinates, so pattern files can hold them."""
    RULE_BOUNDS = auto()
    """A rule's suffix, such as `:T48`, can give its size and edges."""
    MASK = auto()
    """Its cells can lie on an object, and be handed to that as a mask."""


WORLD_FEATURES = {
    "sphere": Feature.STACKED | Feature.SHELLS | Feature.RIMS | Feature.WINDOW | Feature.CUT,
    "plane": Feature.STACKED
    | Feature.RIMS
    | Feature.BOARD
    | Feature.EDGES
    | Feature.PATTERNS
    | Feature.RULE_BOUNDS
    | Feature.MASK,
    "volume": Feature.CLOUD | Feature.EDGES | Feature.PATTERNS,
    "surface": Feature.STACKED | Feature.SHELLS | Feature.WINDOW | Feature.FACES | Feature.MASK,
}
"""By the value of `world.kind`. The first is the default."""
