"""Every setting, declared once.

TOML validation, `--set`, sidebar properties and modifier inputs all come from these declarations.
"""

from dataclasses import dataclass, field
from typing import Any, TypeVar

from ..formats.bounds import LONGEST_SIDE
from .kinds import (
    Cells,
    Choice,
    Color,
    Colors,
    DataName,
    Direction,
    Extent,
    Kind,
    Number,
    Pick,
    Picks,
    Swatch,
    Switch,
    Tables,
    Text,
    Whole,
)
from .looks import LOOKS

T = TypeVar("T")

MOST_GENERATIONS = 1_000_000
LAST_FRAME = 1_048_574
"""Where Blender's timeline ends."""


WORLDS = ("sphere", "plane", "volume")
_SPHERE, _PLANE, _VOLUME = ((world,) for world in WORLDS)
_STACKED = _SPHERE + _PLANE

LAW_KINDS: dict[str, Kind] = {
    "rule": Text(),
    "spontaneous": Number(0, 1),
    "lower_limit": Whole(0, 2**24),
    "upper_limit": Whole(0, 2**24),
    "autospawn": Whole(0, MOST_GENERATIONS),
}
"""The run settings that a change can give new values."""


SHOTS = {
    "turntable": (8.0, "Once round the figure. On its own, a seamless loop"),
    "growth": (8.0, "The history grows from the seed"),
    "window": (4.0, "The figure opens to show its inside"),
    "birth": (5.0, "A close-up of one birth and its parents"),
    "ancestry": (6.0, "An ancestry lights up, backward through time"),
    "dive": (7.0, "Down through the history to the first generation"),
}
"""The usual length of each in seconds, and what it shows."""
MOST_SHOTS = 32
SHOT_FIELDS: dict[str, Kind] = {"shot": Choice(tuple(SHOTS)), "seconds": Number(0.1, 600), "hold": Number(0, 600)}
COLOR_SOURCES = ("radius", "generation", "age", "reach", "spontaneous", "family")
FINISHES = ("glow", "ink", "lit")


def _setting(default: T, kind: Kind, label: str, tooltip: str, worlds: tuple[str, ...] = WORLDS) -> T:
    return field(default=default, metadata={"kind": kind, "label": label, "tooltip": tooltip, "worlds": worlds})


@dataclass(frozen=True)
class WorldSettings:
    kind: str = _setting("sphere", Choice(WORLDS), "World", "The cells and who neighbours whom")
    size: tuple[int, ...] = _setting(
        (18,),
        Extent(Whole(1, LONGEST_SIDE), (1, 2, 3), '18, "50x40" or "50x50x50"'),
        "Size",
        "Cells along each edge of the sphere's cube, or along each axis. On an open plane, the start region",
    )
    edges: str = _setting(
        "wrapped",
        Choice(("dead", "wrapped", "open")),
        "Edges",
        "Past a dead edge nothing lives. Wrapped edges join the opposite ones. An open plane has no edges",
        _PLANE + _VOLUME,
    )


@dataclass(frozen=True)
class StartSettings:
    kind: str = _setting(
        "random",
        Choice(("random", "solid", "pattern", "empty", "net")),
        "Start",
        "Generation 0: random cells, a solid square or cube, a pattern, nothing, to draw on, "
        "or the net of a sphere's six faces",
    )
    density: float = _setting(0.3, Number(0, 1), "Starting Density", "The share of cells that live in generation 0")
    region: int = _setting(
        0,
        Whole(0, 4096),
        "Start Region",
        "The side of the square or cube in the middle that the start fills. 0 is the whole world, "
        "or a third of it for a solid start",
    )
    pattern: str = _setting("", Text(), "Pattern", "The name of a pattern in the library, or the cells as RLE")
    fill: float = _setting(
        1.0, Number(0, 1), "Fill", "The share of a pattern's or a picture's cells that live. Solid areas soon die"
    )


@dataclass(frozen=True)
class RunSettings:
    rule: str = _setting(
        "", LAW_KINDS["rule"], "Rule", "The rule as text. If empty, Conway's B3/S23, or 3D4..6/5 in a volume"
    )
    spontaneous: float = _setting(
        0.0,
        LAW_KINDS["spontaneous"],
        "Spontaneous Births",
        "The chance in each generation that an empty cell comes alive",
    )
    lower_limit: int = _setting(
        0, LAW_KINDS["lower_limit"], "Lower Limit", "Clumps of cells appear to keep the population up to this. 0 is off"
    )
    upper_limit: int = _setting(
        0, LAW_KINDS["upper_limit"], "Upper Limit", "Births that would take the population past this fail. 0 is off"
    )
    autospawn: int = _setting(
        0,
        LAW_KINDS["autospawn"],
        "AutoSpawn After",
        "A clump of cells appears when the population has not changed for this many generations. 0 is off",
    )
    seed: int = _setting(1, Whole(0, 2**31 - 1), "Seed", "The same seed and settings always give the same cells")
    generations: int = _setting(
        62, Whole(0, MOST_GENERATIONS), "Generations", "The last generation to compute. Run goes on past it"
    )
    changes: tuple[dict[str, Any], ...] = _setting(
        (),
        Tables(
            "run.changes", {"generation": Whole(0, MOST_GENERATIONS), **LAW_KINDS, "drawn": Cells(), "erased": Cells()}
        ),
        "Changes",
        "New values for the settings above, and cells drawn or erased, each from its generation on",
    )


@dataclass(frozen=True)
class PlaybackSettings:
    speed: float = _setting(
        6.0, Number(0.01, 1000), "Generations per Second", "How fast the figure plays, whatever the frame rate"
    )
    chart: bool = _setting(False, Switch(), "Chart", "Show a chart of the counts in the viewport")
    still: float = _setting(
        -1.0, Number(-1, MOST_GENERATIONS), "Still", "The generation that a still shows. -1 is the last"
    )


@dataclass(frozen=True)
class ViewSettings:
    gradient: float = _setting(
        2.0, Number(0.25, 8), "Density Gradient", "Higher values pack the past more tightly around the centre", _SPHERE
    )
    horizon: float = _setting(
        0.0,
        Number(0, MOST_GENERATIONS),
        "Horizon",
        "How many generations fit before the far past recedes, or how far back a volume's ancestry is shown. "
        "0 suits the world's size",
    )
    generations: int = _setting(
        0,
        Whole(0, MOST_GENERATIONS),
        "Generations Shown",
        "How far back from the present to show. 0 shows all",
        _STACKED,
    )
    window: float = _setting(
        60.0,
        Number(0, 180, degrees=True),
        "Window",
        "How far the skin dissolves to show the inside. 0 closes it",
        _SPHERE,
    )
    window_right: float = _setting(
        26.5, Number(-180, 180, degrees=True), "Aim Right", "How far to the viewer's right the window opens", _SPHERE
    )
    window_up: float = _setting(
        -20.5, Number(-90, 90, degrees=True), "Aim Up", "How far above the line of sight the window opens", _SPHERE
    )
    cut: bool = _setting(
        False, Switch(), "Cut Away the Near Side", "Remove the half that faces the scene camera", _SPHERE
    )
    cut_fixed: bool = _setting(
        False, Switch(), "Fix the Cut", "Cut along a fixed direction, wherever the camera is", _SPHERE
    )
    cut_direction: tuple[float, ...] = _setting(
        (0.0, -1.0, 0.0),
        Direction(),
        "Cut Direction",
        "The side that a fixed cut removes, in the object's own axes",
        _SPHERE,
    )
    fur: bool = _setting(
        True, Switch(), "Show the Fur", "Show the dead ends: lines with no descendant in the present", _STACKED
    )
    fur_width: float = _setting(
        0.35, Number(0, 1), "Fur Width", "The width of dead ends, against living lines", _STACKED
    )
    fur_brightness: float = _setting(
        0.35, Number(0, 1), "Fur Brightness", "The brightness of dead ends, against living lines", _STACKED
    )
    turn: bool = _setting(False, Switch(), "Turn Slowly", "Turn the figure about its Z axis as time passes")
    turn_speed: float = _setting(
        8.0, Number(-720, 720, degrees=True), "Turn per Second", "How far the figure turns in a second"
    )
    spin: bool = _setting(False, Switch(), "AutoSpin", "Spin the figure about its X and Y axes as time passes")
    spin_x: float = _setting(7.0, Number(-720, 720, degrees=True), "Spin X", "How far it spins about X in a second")
    spin_y: float = _setting(11.0, Number(-720, 720, degrees=True), "Spin Y", "How far it spins about Y in a second")
    flat: bool = _setting(False, Switch(), "Flat Board", "Show only the present, as the classic board", _PLANE)
    height: float = _setting(1.3, Number(0.01, 20), "Height", "The height of the box. The board is 2 across", _PLANE)
    follow: bool = _setting(
        True, Switch(), "Follow the Cells", "On an open plane, move and widen the board to keep all cells on it", _PLANE
    )
    frame: bool = _setting(True, Switch(), "Show the Frame", "Draw the edges of the world", _PLANE + _VOLUME)
    trail: int = _setting(0, Whole(0, 255), "Trail", "For how many generations a dead cell fades away", _VOLUME)
    slice: bool = _setting(False, Switch(), "Slice Open", "Hide the cells in front of one layer", _VOLUME)
    slice_axis: str = _setting("y", Choice(("x", "y", "z")), "Across", "The axis that the layer lies across", _VOLUME)
    layer: int = _setting(
        0, Whole(-(2**15), 2**15), "Layer", "The layer that a slice shows and Draw works on. 0 is the middle", _VOLUME
    )
    first_cells: float = _setting(
        0.0,
        Number(0, 1),
        "First Cells",
        "The size at which the cells of generation 0 are drawn in the depths",
        _STACKED,
    )
    peel: float = _setting(0.0, Number(0, 1), "Peel", "Takes away the front half of the cells, by degrees", _VOLUME)
    highlight: float = _setting(1.0, Number(0, 1), "Highlight", "Fades the highlight in and out")
    traced: float = _setting(1.0, Number(0, 1), "Traced", "How far through time the highlight has spread")
    caption_generation: bool = _setting(False, Switch(), "Caption: Generation", "Write the generation in the picture")
    caption_counts: bool = _setting(False, Switch(), "Caption: Counts", "Write the counts in the picture")
    caption_legend: bool = _setting(False, Switch(), "Caption: Legend", "Show in the picture what the colours mean")
    caption_size: float = _setting(1.0, Number(0.2, 4), "Caption Size", "Makes all captions larger or smaller")
    smallest_shell: float = _setting(
        0.012,
        Number(0, 1),
        "Smallest Shell",
        "Shells below this radius are not built, which keeps long runs fast",
        _SPHERE,
    )
    viewport_links: int = _setting(
        120_000,
        Whole(1000, 2**24),
        "Viewport Links",
        "Past this many links, the viewport draws only a sample of the deep ones. Renders draw them all",
        _STACKED,
    )


def _of_look(name: str, kind: Kind, label: str, tooltip: str) -> Any:
    return _setting(LOOKS["glow"].values[f"look.{name}"], kind, label, tooltip)


def _spectrum(place: int) -> Any:
    return _of_look(
        f"color_{place}", Color(), f"Color {place}", "One of seven colours, from the deepest to the nearest"
    )


@dataclass(frozen=True)
class LookSettings:
    name: str = _setting(
        "glow", Choice(tuple(LOOKS)), "Look", "Gives the finish and the colours, unless they are set beside it"
    )
    finish: str = _of_look("finish", Choice(FINISHES), "Finish", "Made of light, flat like ink, or solid and lit")
    cells: str = _setting(
        "tiles", Choice(("tiles", "spheres", "cubes", "points", "object")), "Cells", "What a living cell is drawn as"
    )
    color_by: str = _setting(
        "radius",
        Choice(COLOR_SOURCES),
        "Color By",
        "What the colour of links and cells shows. Radius is depth. Family is the colour inherited from founders",
    )
    cell_object: str = _setting(
        "", DataName("object"), "Cell Object", "The object to draw for each cell. Two units across fills a cell"
    )
    cell_size: float = _setting(0.84, Number(0, 4), "Cell Size", "How much of its cell a living cell fills")
    past_cells: str = _setting(
        "points",
        Choice(("none", "points", "cells")),
        "Past Cells",
        "What the cells of earlier shells are drawn as",
        _STACKED,
    )
    links: str = _setting(
        "eased",
        Choice(("eased", "straight")),
        "Links",
        "Eased links flow like roots and leave past cells slightly off their places. Straight links are exact",
        _STACKED,
    )
    link_width: float = _of_look("link_width", Number(0, 10), "Link Width", "Makes all links thicker or thinner")
    shells: float = _setting(
        1.0, Number(0, 10), "Shell Rims", "The brightness of the soft rims that mark shells", _STACKED
    )
    shell_step: int = _setting(
        0, Whole(0, 10_000), "Rim Every", "Generations from one rim to the next. 0 is a ninth of the horizon", _STACKED
    )
    depth: str = _setting(
        "centre",
        Choice(("centre", "x", "y", "z")),
        "Depth From",
        "What gives a cell its colour and size: how near the centre it is, or its place along an axis",
        _VOLUME,
    )
    size_by_depth: float = _setting(
        0.5, Number(-1, 1), "Size by Depth", "Above 0 the deep cells are the larger, and below 0 the smaller", _VOLUME
    )
    color_by_depth: float = _setting(
        1.0, Number(0, 1), "Color by Depth", "How much of its colour a cell takes from its depth", _VOLUME
    )
    see_core: float = _setting(
        1.0,
        Number(0, 1),
        "See the Core",
        "Cubes between the viewer and the middle of a large cloud are hollow",
        _VOLUME,
    )
    color_1: str = _spectrum(1)
    color_2: str = _spectrum(2)
    color_3: str = _spectrum(3)
    color_4: str = _spectrum(4)
    color_5: str = _spectrum(5)
    color_6: str = _spectrum(6)
    color_7: str = _spectrum(7)
    cell_color: str = _of_look("cell_color", Color(), "Cell Color", "The colour of living cells")
    skin_color: str = _of_look("skin_color", Color(), "Skin Color", "The colour of empty cells")
    line_color: str = _of_look("line_color", Color(), "Line Color", "The colour of the grid, the rim and the frame")
    trace_color: str = _of_look("trace_color", Color(), "Trace Color", "The colour of a highlight")
    background: str = _of_look("background", Color(), "Background", "The colour behind the figure")
    metal: float = _of_look("metal", Number(0, 1), "Metal", "In the lit finish, how metallic the links are")
    roughness: float = _of_look("roughness", Number(0, 1), "Roughness", "In the lit finish, from polished to matt")
    cell_material: str = _setting("", DataName("material"), "Cell Material", "A material of your own for the cells")
    link_material: str = _setting("", DataName("material"), "Link Material", "A material of your own for the links")


@dataclass(frozen=True)
class HighlightSettings:
    cells: tuple[Pick, ...] = _setting((), Picks(), "Picked Cells", "The cells that are traced")
    mode: str = _setting(
        "ancestors",
        Choice(("ancestors", "descendants", "shared")),
        "Trace",
        "Light what the picked cells came from, what came from them, or the ancestry that they all share",
    )


@dataclass(frozen=True)
class FamilySettings:
    source: str = _setting(
        "position", Choice(("position", "palette", "picture")), "Founders From", "Where founders get their colours"
    )
    mixing: str = _setting(
        "majority",
        Choice(("majority", "blend")),
        "Newborns By",
        "A newborn takes the colour that most of its parents have, or the mean of theirs",
    )
    palette: tuple[str, ...] = _setting(
        ("#ff5a3c", "#ffc233", "#3ddc84", "#22b8ff", "#a05cff", "#ff5cc0"),
        Colors(),
        "Palette",
        "Founders take these at random, or round the world by their position",
    )
    picture: str = _setting(
        "", Swatch(), "Family Picture", "A small copy of the picture that founders take colours from"
    )


@dataclass(frozen=True)
class CameraSettings:
    around: float = _setting(0.0, Number(-360, 360, degrees=True), "Around", "To the right of the world's usual view")
    up: float = _setting(0.0, Number(-180, 180, degrees=True), "Up", "Above the world's usual view")
    zoom: float = _setting(1.0, Number(0.01, 100), "Zoom", "At 1 the whole figure fits. At 2 the camera is half as far")


@dataclass(frozen=True)
class FilmSettings:
    shots: tuple[dict[str, Any], ...] = _setting(
        (),
        Tables("film.shots", SHOT_FIELDS, MOST_SHOTS),
        "Shots",
        "Each with its seconds, and a hold after it. With none, a film plays the generations",
    )


@dataclass(frozen=True)
class RenderSettings:
    resolution: tuple[int, ...] = _setting(
        (1600, 1200), Extent(Whole(4, 16384), (2,), '"1920x1080"'), "Resolution", "The picture's size in pixels"
    )
    samples: int = _setting(16, Whole(1, 65536), "Samples", "More samples give smoother edges and take longer")
    engine: str = _setting("cycles", Choice(("cycles", "eevee")), "Engine", "Cycles needs no graphics card")
    fps: int = _setting(24, Whole(1, 240), "Frame Rate", "A film's frames per second")
    transparent: bool = _setting(False, Switch(), "Transparent", "Leave the background out of .png and .exr pictures")
