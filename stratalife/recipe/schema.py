"""Every setting, declared once.

TOML validation, `--set`, sidebar properties and modifier inputs all come from these declarations.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar, cast

from ..errors import StratalifeError
from .kinds import Choice, Color, Direction, Extent, Kind, Number, ObjectName, Pick, Picks, Switch, Text, Whole, unknown

T = TypeVar("T")

MOST_GENERATIONS = 1_000_000


def _setting(default: T, kind: Kind, label: str, tooltip: str) -> T:
    return field(default=default, metadata={"kind": kind, "label": label, "tooltip": tooltip})


@dataclass(frozen=True)
class WorldSettings:
    kind: str = _setting("sphere", Choice(("sphere",)), "World", "The cells and who neighbours whom")
    size: int = _setting(18, Whole(2, 256), "Cells Along an Edge", "Cells along each edge of the inflated cube")


@dataclass(frozen=True)
class StartSettings:
    density: float = _setting(0.3, Number(0, 1), "Starting Density", "The share of cells that live in generation 0")


@dataclass(frozen=True)
class RunSettings:
    rule: str = _setting("B3/S23", Text(), "Rule", "The neighbour counts that give birth and survival")
    spontaneous: float = _setting(
        0.002, Number(0, 1), "Spontaneous Births", "The chance in each generation that an empty cell comes alive"
    )
    seed: int = _setting(1, Whole(0, 2**31 - 1), "Seed", "The same seed and settings always give the same cells")
    generations: int = _setting(
        62, Whole(0, MOST_GENERATIONS), "Generations", "The last generation to compute. Run goes on past it"
    )


@dataclass(frozen=True)
class PlaybackSettings:
    speed: float = _setting(
        6.0, Number(0.01, 1000), "Generations per Second", "How fast the figure plays, whatever the frame rate"
    )


@dataclass(frozen=True)
class ViewSettings:
    gradient: float = _setting(
        2.0, Number(0.25, 8), "Density Gradient", "Higher values pack the past more tightly around the centre"
    )
    horizon: float = _setting(
        0.0,
        Number(0, MOST_GENERATIONS),
        "Horizon",
        "Past this generation the outer shells keep their spacing and the far past recedes. "
        "0 is 3.5 times the cells along an edge",
    )
    generations: int = _setting(
        0, Whole(0, MOST_GENERATIONS), "Generations Shown", "How far back from the present to show. 0 shows all"
    )
    window: float = _setting(
        60.0, Number(0, 180, degrees=True), "Window", "How far the skin dissolves to show the inside. 0 closes it"
    )
    window_right: float = _setting(
        26.5, Number(-180, 180, degrees=True), "Aim Right", "How far to the viewer's right the window opens"
    )
    window_up: float = _setting(
        -20.5, Number(-90, 90, degrees=True), "Aim Up", "How far above the line of sight the window opens"
    )
    cut: bool = _setting(False, Switch(), "Cut Away the Near Side", "Remove the half that faces the scene camera")
    cut_fixed: bool = _setting(False, Switch(), "Fix the Cut", "Cut along a fixed direction, wherever the camera is")
    cut_direction: tuple[float, ...] = _setting(
        (0.0, -1.0, 0.0), Direction(), "Cut Direction", "The side that a fixed cut removes, in the object's own axes"
    )
    fur: bool = _setting(True, Switch(), "Show the Fur", "Show the dead ends: lines with no descendant in the present")
    fur_width: float = _setting(0.35, Number(0, 1), "Fur Width", "The width of dead ends, against living lines")
    fur_brightness: float = _setting(
        0.35, Number(0, 1), "Fur Brightness", "The brightness of dead ends, against living lines"
    )
    turn: bool = _setting(False, Switch(), "Turn Slowly", "Turn the figure about its Z axis as time passes")
    turn_speed: float = _setting(
        8.0, Number(-720, 720, degrees=True), "Turn per Second", "How far the figure turns in a second"
    )
    smallest_shell: float = _setting(
        0.012, Number(0, 1), "Smallest Shell", "Shells below this radius are not built, which keeps long runs fast"
    )
    viewport_links: int = _setting(
        120_000,
        Whole(1000, 2**24),
        "Viewport Links",
        "Past this many links, the viewport draws only a sample of the deep ones. Renders draw them all",
    )


def _spectrum(color: str, place: str) -> str:
    return _setting(color, Color(), f"Color {place}", "One of seven colours, from the deepest past to the present")


@dataclass(frozen=True)
class LookSettings:
    cells: str = _setting(
        "tiles", Choice(("tiles", "spheres", "cubes", "points", "object")), "Cells", "What a living cell is drawn as"
    )
    cell_object: str = _setting(
        "", ObjectName(), "Cell Object", "The object to draw for each cell. Two units across fills a cell"
    )
    cell_size: float = _setting(0.84, Number(0, 4), "Cell Size", "How much of its cell a living cell fills")
    past_cells: str = _setting(
        "points", Choice(("none", "points", "cells")), "Past Cells", "What the cells of earlier shells are drawn as"
    )
    links: str = _setting(
        "eased",
        Choice(("eased", "straight")),
        "Links",
        "Eased links flow like roots and leave past cells slightly off their places. Straight links are exact",
    )
    link_width: float = _setting(1.0, Number(0, 10), "Link Width", "Makes all links thicker or thinner")
    shells: float = _setting(1.0, Number(0, 10), "Shell Rims", "The brightness of the soft rims that mark shells")
    shell_step: int = _setting(
        0, Whole(0, 10_000), "Rim Every", "Generations from one rim to the next. 0 is a ninth of the horizon"
    )
    color_1: str = _spectrum("#fff3d0", "1")
    color_2: str = _spectrum("#ffc860", "2")
    color_3: str = _spectrum("#ff8a30", "3")
    color_4: str = _spectrum("#f5406a", "4")
    color_5: str = _spectrum("#9a48e0", "5")
    color_6: str = _spectrum("#3a7cff", "6")
    color_7: str = _spectrum("#58e0ff", "7")


@dataclass(frozen=True)
class HighlightSettings:
    cells: tuple[Pick, ...] = _setting((), Picks(), "Picked Cells", "The cells whose ancestry is lit")


@dataclass(frozen=True)
class RenderSettings:
    resolution: tuple[int, ...] = _setting(
        (1600, 1200), Extent(Whole(4, 16384), (2,), '"1920x1080"'), "Resolution", "The picture's size in pixels"
    )
    samples: int = _setting(16, Whole(1, 65536), "Samples", "More samples give smoother edges and take longer")
    engine: str = _setting("cycles", Choice(("cycles", "eevee")), "Engine", "Cycles needs no graphics card")


@dataclass(frozen=True)
class Recipe:
    """All settings that reproduce a figure."""

    description: str = ""
    world: WorldSettings = WorldSettings()
    start: StartSettings = StartSettings()
    run: RunSettings = RunSettings()
    playback: PlaybackSettings = PlaybackSettings()
    view: ViewSettings = ViewSettings()
    look: LookSettings = LookSettings()
    highlight: HighlightSettings = HighlightSettings()
    render: RenderSettings = RenderSettings()

    def __getitem__(self, key: str) -> Any:
        declared = setting(key)
        return getattr(getattr(self, declared.section), declared.name)

    def updated(self, values: Mapping[str, Any]) -> "Recipe":
        """A copy with other values, which are checked. Keys read `section.name`."""
        recipe = self
        for key, value in values.items():
            declared = setting(key)
            section = replace(getattr(recipe, declared.section), **{declared.name: declared.read(value)})
            recipe = replace(recipe, **{declared.section: section})
        return recipe


@dataclass(frozen=True)
class Setting:
    section: str
    name: str
    default: Any
    kind: Kind
    label: str
    tooltip: str

    @property
    def key(self) -> str:
        return f"{self.section}.{self.name}"

    def read(self, value: Any) -> Any:
        normal = self.kind.read(value)
        if normal is None:
            shown = str(value).lower() if isinstance(value, bool) else repr(value)
            raise StratalifeError(f"{self.key} must be {self.kind.expected}, not {shown:.80}.")
        return normal


SETTINGS = {
    f"{section.name}.{declared.name}": Setting(section.name, declared.name, declared.default, **declared.metadata)
    for section in fields(Recipe)[1:]
    for declared in fields(cast(Any, section.default))
}


def setting(key: str) -> Setting:
    if key not in SETTINGS:
        raise unknown("setting", key, SETTINGS)
    return SETTINGS[key]


def settings_in(*sections: str) -> list[Setting]:
    return [declared for declared in SETTINGS.values() if declared.section in sections]
