"""The Stratalife tab of the 3D viewport's sidebar."""

from .main import MainPanel
from .patterns import PatternsPanel
from .rule import AdditionsPanel, RulePanel
from .view import LookPanel, ViewPanel
from .world import WorldPanel

PANELS = [MainPanel, WorldPanel, ViewPanel, RulePanel, AdditionsPanel, PatternsPanel, LookPanel]
