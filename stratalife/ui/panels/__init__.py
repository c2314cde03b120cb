"""The Stratalife tab of the 3D viewport's sidebar."""

from .film import FilmPanel, OutputPanel
from .lineage import LineagePanel
from .look import DetailsPanel, LookPanel
from .main import MainPanel
from .patterns import PatternsPanel
from .presets import PresetsPanel
from .rule import AdditionsPanel, FinderPanel, RulePanel
from .view import ViewPanel
from .world import WorldPanel

PANELS = [
    *(MainPanel, PresetsPanel, WorldPanel, LookPanel, DetailsPanel, ViewPanel, LineagePanel, FilmPanel, OutputPanel),
    *(RulePanel, AdditionsPanel, FinderPanel, PatternsPanel),
]
