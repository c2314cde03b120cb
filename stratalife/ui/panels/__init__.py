"""The Stratalife tab of the 3D viewport's sidebar."""

from .film import FilmPanel, OutputPanel
from .look import DetailsPanel, LookPanel
from .main import MainPanel
from .patterns import PatternsPanel
from .presets import PresetsPanel
from .rule import AdditionsPanel, RulePanel
from .view import ViewPanel
from .world import WorldPanel

PANELS = [
    *(MainPanel, PresetsPanel, WorldPanel, RulePanel, AdditionsPanel, PatternsPanel),
    *(ViewPanel, LookPanel, DetailsPanel, FilmPanel, OutputPanel),
]
