"""The settings of how a history is drawn. A figure keeps them as its modifier's inputs."""

from dataclasses import dataclass
from typing import Any

from .declaration import declare
from .features import Feature
from .looks import LOOKS
from .run_settings import MAX_GENERATIONS
from .value_types import Boolean, Choice, Color, DataName, Direction, Integer, Number, Text, ValueType

COLOR_SOURCES = ("radius", "generation", "age", "reach", "spontaneous", "family")
FINISHES = ("glow", "ink", "lit")
STAGGER_SIDES = {
    "left": (-1, 0, 0),
    "right": (1, 0, 0),
    "front": (0, -1, 0),
    "back": (0, 1, 0),
    "bottom": (0, 0, -1),
    "top": (0, 0, 1),
}
CAPTION_PLACES = {
    "bottom": (0, -1),
    "bottom-left": (-1, -1),
    "bottom-right": (1, -1),
    "top": (0, 1),
    "top-left": (-1, 1),
    "top-right": (1, 1),
    "middle": (0, 0),
}


@dataclass(frozen=True)
class ViewSettings:
    gradient: float = declare(
        2.0,
        Number(0.25, 8),
        "Density Gradient",
        "How tightly earlier generations are packed around the centre",
        Feature.SHELLS,
    )
    horizon: float = declare(
        0.0,
        Number(0, MAX_GENERATIONS),
        "History Depth",
        "How many generations fit before the far past recedes, or how far back a volume's ancestry is shown. "
        "0 suits the world's size",
    )
    generations: int = declare(
        0,
        Integer(0, MAX_GENERATIONS),
        "Generations Shown",
        "How many past generations to show. 0 shows all",
        Feature.STACKED,
    )
    skin: bool = declare(
        True,
        Boolean(),
        "Show Empty Cells",
        "Draw the empty cells too. A flat board without them is cells alone",
    )
    halo: float = declare(1.0, Number(0, 4), "Halo", "In the glow finish, the glow around the figure. 0 is none")
    window: float = declare(
        60.0,
        Number(0, 180, degrees=True),
        "Window",
        "How wide an opening among the empty cells shows the inside. 0 closes it",
        Feature.WINDOW,
    )
    window_right: float = declare(
        26.5,
        Number(-180, 180, degrees=True),
        "Aim Right",
        "How far to the viewer's right the window opens",
        Feature.WINDOW,
    )
    window_up: float = declare(
        -20.5,
        Number(-90, 90, degrees=True),
        "Aim Up",
        "How far above the line of sight the window opens",
        Feature.WINDOW,
    )
    cut: bool = declare(
        False, Boolean(), "Cut Away the Near Side", "Remove the half that faces the scene camera", Feature.CUT
    )
    cut_fixed: bool = declare(
        False, Boolean(), "Fix the Cut", "Cut along a fixed direction, wherever the camera is", Feature.CUT
    )
    cut_direction: tuple[float, ...] = declare(
        (0.0, -1.0, 0.0),
        Direction(),
        "Cut Direction",
        "The side that a fixed cut removes, in the object's own axes",
        Feature.CUT,
    )
    fur: bool = declare(
        True,
        Boolean(),
        "Show the Fur",
        "Show the dead ends: the thin lines of cells that have no living descendant",
        Feature.STACKED,
    )
    fur_width: float = declare(
        0.35, Number(0, 1), "Fur Width", "The width of dead ends, against living lines", Feature.STACKED
    )
    fur_brightness: float = declare(
        0.35, Number(0, 1), "Fur Brightness", "The brightness of dead ends, against living lines", Feature.STACKED
    )
    turn: bool = declare(False, Boolean(), "Turn Slowly", "Turn the figure about its Z axis as time passes")
    turn_speed: float = declare(
        8.0, Number(-720, 720, degrees=True), "Turn per Second", "How far the figure turns in a second"
    )
    spin: bool = declare(False, Boolean(), "AutoSpin", "Spin the figure about its X and Y axes as time passes")
    spin_x: float = declare(7.0, Number(-720, 720, degrees=True), "Spin X", "How far it spins about X in a second")
    spin_y: float = declare(11.0, Number(-720, 720, degrees=True), "Spin Y", "How far it spins about Y in a second")
    flat: bool = declare(
        False, Boolean(), "Flat Board", "Show only the living cells, as on the classic board", Feature.BOARD
    )
    at_origin: bool = declare(
        True,
        Boolean(),
        "Lie at the Origin",
        "A flat board lies at its object's origin, and not where the top of its box would be",
        Feature.BOARD,
    )
    resolve: bool = declare(
        False,
        Boolean(),
        "Resolve",
        "During the hold of In and Out, the cells turn into the clean text or the image",
        Feature.BOARD,
    )
    image: str = declare("", DataName("image"), "Image", "What a start from an image resolves into", Feature.BOARD)
    height: float = declare(
        1.3, Number(0.01, 20), "Height", "The height of the box. The board is 2 across", Feature.BOARD
    )
    follow: bool = declare(
        True,
        Boolean(),
        "Follow the Cells",
        "On an open plane, move and widen the board to keep all cells on it",
        Feature.BOARD,
    )
    frame: bool = declare(True, Boolean(), "Show the Frame", "Draw the edges of the world", Feature.EDGES)
    fade_in: float = declare(0.0, Number(0, 10), "Fade In", "For how many seconds a newborn cell grows")
    afterglow: float = declare(
        0.0, Number(0, 60), "Afterglow", "For how many seconds a dead cell fades away, in the Glow Color"
    )
    trail: int = declare(0, Integer(0, 255), "Trail", "An afterglow in generations, and in the look's own colours")
    jitter: float = declare(
        0.0,
        Number(0, 100),
        "Jitter",
        "Each cell lags by up to so many generations, so that they do not change together",
    )
    slice: bool = declare(False, Boolean(), "Slice Open", "Hide the cells in front of one layer", Feature.CLOUD)
    slice_axis: str = declare(
        "y", Choice(("x", "y", "z")), "Slice Axis", "The axis that the layer lies across", Feature.CLOUD
    )
    layer: int = declare(
        0,
        Integer(-(2**15), 2**15),
        "Layer",
        "The layer that a slice shows and Draw works on. 0 is the middle",
        Feature.CLOUD,
    )
    first_cells: float = declare(
        0.0,
        Number(0, 1),
        "Generation 0 Size",
        "The size at which the cells of generation 0 are drawn in the depths",
        Feature.STACKED,
    )
    peel: float = declare(
        0.0, Number(0, 1), "Peel", "Takes away the front half of the cells, by degrees", Feature.CLOUD
    )
    peel_corner: bool = declare(
        False,
        Boolean(),
        "Peel a Corner",
        "Peel only the eighth that is in front, at the right and on top",
        Feature.CLOUD,
    )
    highlight: float = declare(1.0, Number(0, 1), "Highlight", "Fades the highlight in and out")
    traced: float = declare(1.0, Number(0, 1), "Trace Progress", "How far through time the highlight has spread")
    caption_generation: bool = declare(False, Boolean(), "Caption: Generation", "Write the generation in the picture")
    caption_counts: bool = declare(False, Boolean(), "Caption: Counts", "Write the counts in the picture")
    caption_legend: bool = declare(False, Boolean(), "Caption: Legend", "Show in the picture what the colours mean")
    caption_chart: bool = declare(False, Boolean(), "Caption: Chart", "Draw the population so far in the picture")
    caption_text: str = declare(
        "",
        Text(),
        "Text",
        "Your own caption. {generation}, {alive}, {lives} and {on_line} stand for counts. A shot's text replaces it",
    )
    caption_place: str = declare("bottom", Choice(tuple(CAPTION_PLACES)), "Place", "Where your own text stands")
    caption_color: str = declare(
        "#e7ecf3", Color(), "Text Color", "The captions' colour. As it comes, it turns dark on a light background"
    )
    caption_backing: float = declare(0.0, Number(0, 1), "Backing", "The opacity of a plate behind each caption")
    caption_opacity: float = declare(1.0, Number(0, 1), "Caption Opacity", "Fades all captions in and out")
    caption_size: float = declare(1.0, Number(0.2, 4), "Caption Size", "Makes all captions larger or smaller")
    stagger: float = declare(
        0.0, Number(0, 1000), "Stagger", "By how many generations the far side's display lags. The run stays exact"
    )
    stagger_from: str = declare(
        "left", Choice((*STAGGER_SIDES, "point")), "Stagger From", "The side or the point that does not lag"
    )
    stagger_point: tuple[float, ...] = declare(
        (0.0, 0.0, 0.0), Direction(), "Stagger Point", "Where a stagger begins. The figure reaches from -1 to 1"
    )
    clearance: float = declare(
        0.0,
        Number(0, 1),
        "Camera Clearance",
        "Links this near to the scene camera thin away, in the figure's radii. A dive sets it",
        Feature.STACKED,
    )
    real_mesh: bool = declare(
        False,
        Boolean(),
        "Real Mesh",
        "Put out one plain coloured mesh, for exporters and your own modifiers. It has no glow, and plays slower",
    )
    detail: str = declare(
        "medium",
        Choice(("low", "medium", "high")),
        "Detail",
        "How smooth veins and a fused body are, and how smooth, and so how large, a real mesh or an export is",
    )
    smallest_shell: float = declare(
        0.012,
        Number(0, 1),
        "Smallest Shell",
        "Shells below this radius are not built, which keeps long runs fast",
        Feature.SHELLS,
    )
    viewport_links: int = declare(
        120_000,
        Integer(1000, 2**24),
        "Viewport Links",
        "Past this many links, the viewport draws only a sample of the deep ones. Renders draw them all",
        Feature.STACKED,
    )
    past: str = declare(
        "auto",
        Choice(("auto", "skeleton", "centre", "outward", "nowhere")),
        "Past Goes",
        "The past sinks to the skeleton or the centre, or stays on the surface while the present grows outward. "
        "Auto is outward for an open sheet, and otherwise the skeleton. Nowhere shows only the present",
        Feature.FACES,
    )
    lift: float = declare(
        0.2,
        Number(0, 2),
        "Outward Height",
        "How far a history grows outward, against the surface's radius",
        Feature.FACES,
    )
    source: str = declare(
        "",
        DataName("object"),
        "Follow",
        "An object of the surface's shape that the figure bends with, as by an armature or shape keys",
        Feature.FACES,
    )


def _declare_from_look(name: str, value_type: ValueType, label: str, tooltip: str) -> Any:
    """Declare a setting that every look gives a value. Its default is the glow look's value."""
    return declare(LOOKS["glow"].values[f"look.{name}"], value_type, label, tooltip)


def _declare_spectrum_color(number: int) -> Any:
    return _declare_from_look(
        f"color_{number}", Color(), f"Color {number}", "One of seven colours, from the deepest to the nearest"
    )


@dataclass(frozen=True)
class LookSettings:
    name: str = declare(
        "glow", Choice(tuple(LOOKS)), "Look", "Gives the finish and the colours, unless they are set beside it"
    )
    finish: str = _declare_from_look(
        "finish", Choice(FINISHES), "Finish", "Made of light, flat like ink, or solid and lit"
    )
    cells: str = declare(
        "tiles",
        Choice(("tiles", "spheres", "cubes", "points", "object", "none")),
        "Cells",
        "What a living cell is drawn as",
    )
    color_by: str = declare(
        "radius",
        Choice(COLOR_SOURCES),
        "Color By",
        "What the colour of links and cells shows. "
        "Radius is depth, Reach is how long a cell's descendants last, and Family is inherited",
    )
    cell_object: str = declare(
        "", DataName("object"), "Cell Object", "The object to draw for each cell. Two units across fills a cell"
    )
    cell_size: float = declare(0.84, Number(0, 4), "Cell Size", "How much of its cell a living cell fills")
    cell_collection: str = declare(
        "", DataName("collection"), "Cell Collection", "In place of one object, each cell is one of these"
    )
    size_by_age: float = declare(
        0.0, Number(-1, 1), "Size by Age", "Above 0 young cells are the smaller, and below 0 old ones"
    )
    height_by_age: float = declare(
        0.0, Number(0, 50), "Height by Age", "By how many times its own height a cell grows as it ages"
    )
    random_size: float = declare(0.0, Number(0, 1), "Random Size", "By how much cells may be smaller")
    random_turn: float = declare(0.0, Number(0, 180, degrees=True), "Random Turn", "How far cells may be turned")
    random_offset: float = declare(0.0, Number(0, 4), "Random Offset", "By how many cells they may lie aside")
    fused: bool = declare(False, Boolean(), "Fuse", "Melt the cells and the links into one smooth body")
    thickness: float = declare(1.0, Number(0.2, 5), "Thickness", "Makes a fused body thicker or thinner")
    smoothness: float = declare(0.5, Number(0, 1), "Smoothness", "How far a fused body's parts melt together")
    tile_thickness: float = declare(
        0.35,
        Number(0, 2),
        "Empty Thickness",
        "In the lit finish, how thick empty tiles are against their width. Thick ones open toward the scene camera",
        Feature.STACKED,
    )
    past_cells: str = declare(
        "points",
        Choice(("none", "points", "cells")),
        "Past Cells",
        "What the cells of earlier shells are drawn as",
        Feature.STACKED,
    )
    links: str = declare(
        "eased",
        Choice(("eased", "straight", "veins")),
        "Links",
        "Eased links flow like roots and leave past cells slightly off their places. Straight links are exact. "
        "Veins lie on the surface, and are as thick as they have descendants",
        Feature.STACKED,
    )
    twigs: int = declare(
        3,
        Integer(0, 1000),
        "Shortest Twig",
        "A vein shows only where a line of so many births descends from it. Fewer give more detail",
        Feature.STACKED,
    )
    vein_glow: float = declare(
        0.0, Number(0, 100), "Vein Glow", "In the lit finish, how brightly veins shine", Feature.STACKED
    )
    link_width: float = _declare_from_look(
        "link_width", Number(0, 10), "Link Width", "Makes all links thicker or thinner"
    )
    shells: float = declare(
        1.0, Number(0, 10), "Shell Rims", "The brightness of the soft rims that mark shells", Feature.RIMS
    )
    shell_step: int = declare(
        0,
        Integer(0, 10_000),
        "Rim Every",
        "Generations from one rim to the next. 0 is a ninth of the history depth",
        Feature.RIMS,
    )
    depth: str = declare(
        "centre",
        Choice(("centre", "x", "y", "z")),
        "Depth From",
        "What gives a cell its colour and size: how near the centre it is, or its place along an axis",
        Feature.CLOUD,
    )
    size_by_depth: float = declare(
        0.5,
        Number(-1, 1),
        "Size by Depth",
        "Above 0 the deep cells are the larger, and below 0 the smaller",
        Feature.CLOUD,
    )
    color_by_depth: float = declare(
        1.0, Number(0, 1), "Color by Depth", "How much of its colour a cell takes from its depth", Feature.CLOUD
    )
    occlusion: float = declare(
        1.0, Number(0, 1), "Occlusion", "How much cells shade each other, which shows a cloud's form", Feature.CLOUD
    )
    depth_by_cover: float = declare(
        0.0,
        Number(0, 1),
        "Depth by Cover",
        "How much of a cell's depth comes from the cells around it, so that hollows and cracks count as deep",
        Feature.CLOUD,
    )
    see_core: float = declare(
        1.0,
        Number(0, 1),
        "See the Core",
        "Cubes between the viewer and the middle of a large cloud are hollow",
        Feature.CLOUD,
    )
    color_1: str = _declare_spectrum_color(1)
    color_2: str = _declare_spectrum_color(2)
    color_3: str = _declare_spectrum_color(3)
    color_4: str = _declare_spectrum_color(4)
    color_5: str = _declare_spectrum_color(5)
    color_6: str = _declare_spectrum_color(6)
    color_7: str = _declare_spectrum_color(7)
    cell_color: str = _declare_from_look("cell_color", Color(), "Cell Color", "The colour of living cells")
    skin_color: str = _declare_from_look("skin_color", Color(), "Empty Color", "The colour of empty cells")
    line_color: str = _declare_from_look(
        "line_color", Color(), "Line Color", "The colour of the grid, the rim and the frame"
    )
    trace_color: str = _declare_from_look("trace_color", Color(), "Highlight Color", "The colour of a highlight")
    glow_color: str = declare("#ff8a30", Color(), "Glow Color", "The colour of an afterglow, and of a mask's glow")
    background: str = _declare_from_look("background", Color(), "Background", "The colour behind the figure")
    strength: float = declare(1.0, Number(0, 100), "Strength", "In the glow finish, how brightly the figure shines")
    body: float = declare(
        1.0,
        Number(0, 1),
        "Opacity",
        "In the glow finish, how much the figure hides of what is behind it, and how dark its shadow is",
    )
    light: float = declare(
        1.0, Number(0, 100), "Cast Light", "In the glow finish, how much light the figure casts on its surroundings"
    )
    metal: float = _declare_from_look("metal", Number(0, 1), "Metal", "In the lit finish, how metallic the links are")
    roughness: float = _declare_from_look(
        "roughness", Number(0, 1), "Roughness", "In the lit finish, from polished to matt"
    )
    cell_material: str = declare("", DataName("material"), "Cell Material", "A material of your own for the cells")
    link_material: str = declare("", DataName("material"), "Link Material", "A material of your own for the links")
    skin_material: str = declare(
        "",
        DataName("material"),
        "Empty Material",
        "In the lit finish, a material of your own for the empty tiles",
        Feature.STACKED,
    )
