"""The settings that decide a history and what is traced in it. A figure keeps them on its mesh."""

from dataclasses import dataclass
from typing import Any

from ...engine.influences import EFFECTS
from ...engine.rules.spread import SpreadRule
from ...engine.worlds.edges import EDGE_TYPES
from ...engine.worlds.models import MODELS
from ...engine.worlds.shapes import SHAPES
from ...formats.bounds import MAX_SIDE
from .declaration import declare
from .features import WORLD_FEATURES, Feature
from .value_types import (
    Boolean,
    Cells,
    Choice,
    Color,
    Colors,
    Extent,
    Integer,
    Number,
    Pick,
    Picks,
    Points,
    Swatch,
    Tables,
    Text,
    ValueType,
)

CELL_SECTIONS = ("world", "start", "run", "spread")
"""Those that decide which cells live."""
RUN_SECTIONS = (*CELL_SECTIONS, "highlight", "family")
MAX_GENERATIONS = 2**24 - 2
"""Nodes count exactly up to 2^24, and look two generations ahead."""
AXES = ("x", "y")
OWN_MESH = "mesh"
"""The value of `world.shape` for a surface that is kept in `world.mesh`."""
EDGE_NAMES = tuple(dict.fromkeys(["dead", "wrapped", "open", *EDGE_TYPES]))
STEP_SETTING_TYPES: dict[str, ValueType] = {
    "rule": Text(),
    "spontaneous": Number(0, 1),
    "lower_limit": Integer(0, 2**24),
    "upper_limit": Integer(0, 2**24),
    "autospawn": Integer(0, MAX_GENERATIONS),
}
"""The run settings that a change can give new values."""

INFLUENCE_FIELDS: dict[str, ValueType] = {
    "effect": Choice(EFFECTS),
    "name": Text(),
    "distance": Number(0, 1e6),
    "density": Number(0, 1),
    "color": Color(),
    "vertex_group": Text(),
    "prop": Choice(("ball", "logo")),
    "cells": Text(),
}
"""`density` is also how much a spread is slowed. `prop` is the built-in object that a preset shows in its place."""


@dataclass(frozen=True)
class WorldSettings:
    kind: str = declare(
        next(iter(WORLD_FEATURES)),
        Choice(tuple(WORLD_FEATURES)),
        "Simulation",
        "Where the cells live: on a sphere, a plane, in a volume or on a surface",
    )
    size: tuple[int, ...] = declare(
        (18,),
        Extent(Integer(1, MAX_SIDE), (1, 2, 3), '18, "50x40" or "50x50x50"'),
        "Size",
        "Cells along each edge of the sphere's cube, along each axis, or round and across a built-in surface. "
        "On an open plane, the start region",
    )
    edges: str = declare(
        "wrapped",
        Choice(EDGE_NAMES),
        "Edges",
        "Past a dead edge nothing lives. Wrapped edges join the opposite ones. An open plane has no edges. "
        "The rest, for a plane, are joined with a twist, or are endless along one axis",
        Feature.EDGES,
    )
    axis: str = declare(
        "x",
        Choice(AXES),
        "Along",
        "The axis along which a tube or a strip is endless, a Klein bottle is mirrored, or a shift goes",
        Feature.RULE_BOUNDS,
    )
    shift: int = declare(
        0,
        Integer(-MAX_SIDE, MAX_SIDE),
        "Shift",
        "How many cells sideways a pattern comes back after crossing a wrapped edge. A Klein bottle takes 0 or 1",
        Feature.RULE_BOUNDS,
    )
    shape: str = declare(
        "torus",
        Choice((*SHAPES, OWN_MESH, *MODELS)),
        "Shape",
        "A built-in surface, or a mesh of your own",
        Feature.FACES,
    )
    mesh: str = declare(
        "", Text(), "Mesh", "The faces of your own mesh, as Life on Selected stores them", Feature.FACES
    )


@dataclass(frozen=True)
class StartSettings:
    kind: str = declare(
        "random",
        Choice(("random", "solid", "pattern", "empty", "net", "text", "points")),
        "Start",
        "What lives in generation 0: random cells, a solid block, a pattern, nothing, "
        "saved cells of a sphere or a surface (a net), text, or the cells at some points",
    )
    density: float = declare(0.3, Number(0, 1), "Starting Density", "The share of cells that live in generation 0")
    region: int = declare(
        0,
        Integer(0, 4096),
        "Start Region",
        "The side of the square or cube in the middle that the start fills. 0 is the whole world, "
        "or a third of it for a solid start",
    )
    pattern: str = declare("", Text(), "Pattern", "The name of a pattern in the library, or the cells as RLE")
    points: tuple[tuple[float, ...], ...] = declare(
        (),
        Points(),
        "Points",
        "In the world's own space. With none, the middle, or on a surface a point low on its front",
    )
    fill: float = declare(
        1.0, Number(0, 1), "Fill", "The share of a pattern's or a picture's cells that live. Solid areas soon die"
    )
    text: str = declare("", Text(), "Text", "The words of a text start, on one line or several")
    font: str = declare("", Text(), "Font", "The font file of a text start. If empty, Blender's own")
    scale: float = declare(1.0, Number(0.01, 10), "Size", "The size of a text or a picture. At 1 it fits the world")
    x: float = declare(0.0, Number(-1, 1), "Right", "Moves a text or a picture to the right, by half the world at most")
    y: float = declare(0.0, Number(-1, 1), "Up", "Moves a text or a picture up, by half the world at most")
    tile: int = declare(
        1001,
        Integer(0, 2000),
        "UDIM Tile",
        "The tile that a text or a picture lies on, if the UV map has several. 0 repeats it on all of them",
        Feature.FACES,
    )
    threshold: float = declare(0.5, Number(0, 1), "Threshold", "A cell lives where a text covers this much of it")
    invert: bool = declare(False, Boolean(), "Invert", "The cells around a text live, and not those in it")
    letters: str = declare(
        "", Text(), "Letters", "The text as a picture, so that it needs no font. Stratalife writes this"
    )


@dataclass(frozen=True)
class RunSettings:
    rule: str = declare(
        "",
        STEP_SETTING_TYPES["rule"],
        "Rule",
        "The rule as text. If empty, Conway's B3/S23, or one that suits a volume or a surface's cells",
    )
    spontaneous: float = declare(
        0.0,
        STEP_SETTING_TYPES["spontaneous"],
        "Random Births",
        "The chance in each generation that an empty cell comes alive",
    )
    lower_limit: int = declare(
        0,
        STEP_SETTING_TYPES["lower_limit"],
        "Lower Limit",
        "Clumps of cells appear to keep the population up to this. 0 is off",
    )
    upper_limit: int = declare(
        0,
        STEP_SETTING_TYPES["upper_limit"],
        "Upper Limit",
        "Births that would take the population past this fail. 0 is off",
    )
    autospawn: int = declare(
        0,
        STEP_SETTING_TYPES["autospawn"],
        "AutoSpawn After",
        "A clump of cells appears when the population has not changed for this many generations. 0 is off",
    )
    seed: int = declare(1, Integer(0, 2**31 - 1), "Seed", "The same seed and settings always give the same cells")
    generations: int = declare(
        62, Integer(0, MAX_GENERATIONS), "Generations", "The last generation to compute. Run goes on past it"
    )
    keep: int = declare(
        0,
        Integer(0, MAX_GENERATIONS),
        "Keep Last",
        "Keep only this many of the newest generations, and skip quickly to them. 0 keeps all that fit",
    )
    changes: tuple[dict[str, Any], ...] = declare(
        (),
        Tables(
            "run.changes",
            {"generation": Integer(0, MAX_GENERATIONS), **STEP_SETTING_TYPES, "drawn": Cells(), "erased": Cells()},
        ),
        "Changes",
        "New values for the settings above, and cells drawn or erased, each from its generation on",
    )
    influences: tuple[dict[str, Any], ...] = declare(
        (),
        Tables("run.influences", INFLUENCE_FIELDS),
        "Influences",
        "Cells that are seeded, killed, blocked or slowed, as Add Influence bakes them",
    )


@dataclass(frozen=True)
class SpreadSettings:
    chance: float = declare(
        SpreadRule.chance,
        Number(0.005, 0.5),
        "Chance",
        "How likely a cell is to infect a neighbour in a generation. More gives straighter lines",
    )
    irregularity: float = declare(
        SpreadRule.irregularity, Number(0, 3), "Irregularity", "How much easier some places are to infect than others"
    )
    scale: float = declare(
        SpreadRule.scale, Number(0.005, 2), "Scale", "The size of those places, as a share of the whole world's"
    )
    recovery: int = declare(
        0,
        Integer(0, 100_000),
        "Recovery",
        "After this many generations a cell can be infected again, and the start sends out endless waves. 0 is never",
    )
    coverage: float = declare(
        0.0,
        Number(0, 1),
        "Coverage",
        "Without recovery, the run lasts until this share of the cells is reached. At 0, Generations decides",
    )


@dataclass(frozen=True)
class HighlightSettings:
    cells: tuple[Pick, ...] = declare((), Picks(), "Picked Cells", "The cells that are traced")
    mode: str = declare(
        "ancestors",
        Choice(("ancestors", "descendants", "shared")),
        "Trace",
        "Highlight the picked cells' ancestors, their descendants, or only the ancestors that they all share",
    )


@dataclass(frozen=True)
class FamilySettings:
    source: str = declare(
        "position",
        Choice(("position", "palette", "picture", "start")),
        "Colors From",
        "Where cells that have no parents get their colours. Start gives each of the start's points its own",
    )
    mixing: str = declare(
        "majority",
        Choice(("majority", "blend")),
        "Inherit By",
        "A newborn takes the colour that most of its parents have, or the mean of theirs",
    )
    palette: tuple[str, ...] = declare(
        ("#ff5a3c", "#ffc233", "#3ddc84", "#22b8ff", "#a05cff", "#ff5cc0"),
        Colors(),
        "Palette",
        "Cells with no parents take these at random, or round the world by their position",
    )
    picture: str = declare(
        "", Swatch(), "Family Picture", "A small copy of the picture that cells with no parents take their colours from"
    )
    picture_size: tuple[int, ...] = declare(
        (0, 0),
        Extent(Integer(0, 2**20), (2,), '"640x480"'),
        "Family Picture Size",
        "The pixels of the picture that it is a copy of, so that it lies where a start from that picture does",
    )
