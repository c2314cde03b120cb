"""A history as an object in a Blender scene."""

import json
import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, cast

import bpy
from bpy.types import Mesh, Object

from ...engine.history import Census, History
from ...engine.worlds.world import World
from ...errors import StratalifeError, warn_user
from ...recipe.run import fit_recipe_to_span, make_run
from ...recipe.schema.export_settings import EXPORT_KEYS
from ...recipe.schema.recipe import Recipe, get_setting
from ...recipe.schema.run_settings import RUN_SECTIONS
from ...recipe.schema.scene_settings import TIMING_NAMES
from ...recipe.schema.toml import read_recipe
from ...recipe.spans import Span
from ...recipe.timing import Period, find_period
from ...recipe.worlds.registry import get_world_type, make_world
from ...recipe.worlds.world_type import WorldType
from ..blender.ownership import is_editable
from ..blender.untyped import has_custom_property
from ..storage import history_mesh
from ..storage.applied_transforms import check_in_place
from ..storage.inputs import (
    PRESENT,
    ModifierInputs,
    find_modifier,
    list_input_settings,
)
from ..storage.marks import is_outdated
from ..storage.shown import Shown
from ..worlds.placement import Placement
from ..worlds.registry import get_display
from .playback import Playback, get_timing, get_tolerance

OBJECT_SETTINGS = "stratalife_notes"
OBJECT_SETTING_KEYS = ["look.name", "playback.chart", "film.shots", "film.fade", "film.font"]
OBJECT_SETTING_KEYS += [key for key in EXPORT_KEYS if not key.startswith("view.")]
"""The settings that are stored on the object, because neither the mesh nor the modifier holds them."""

DEPTH_KEYS = ["view.horizon", "view.generations", "view.flat", "view.trail", "view.stagger"]
DEPTH_KEYS += ["view.jitter", "view.fade_in", "view.afterglow"]
"""The settings that decide how much of the past a picture shows."""

_read_recipe_cached = lru_cache(maxsize=16)(read_recipe)


def is_figure(candidate: Object | None) -> bool:
    return (
        candidate is not None and candidate.type == "MESH" and has_custom_property(candidate.data, history_mesh.RECIPE)
    )


def find_figures(objects: Iterable[Object]) -> list["Figure"]:
    return [Figure(candidate) for candidate in objects if is_figure(candidate)]


def get_placement(figure: "Figure") -> Placement:
    return get_display(figure.kind).placement(figure.shown)


def check_presents_held(objects: Iterable[Object]) -> None:
    for figure in find_figures(objects):
        if figure.first_generation and find_modifier(figure.object):
            figure.check_present_held()


def warn_of_damaged_figures(objects: Iterable[Object]) -> None:
    for figure in find_figures(objects):
        try:
            figure.check()
        except StratalifeError as error:
            warn_user(f"{figure.object.name}: {error}")


class Figure:
    """A view of a figure's object. It only reads, and holds no state, so make one whenever it is needed."""

    def __init__(self, owner: Object) -> None:
        if not is_figure(owner):
            raise StratalifeError(f"{owner.name} is not a Stratalife figure." if owner else "No figure is active.")
        self.object = owner

    @property
    def mesh(self) -> Mesh:
        """The mesh that stores the history."""
        return cast(Mesh, self.object.data)

    @property
    def inputs(self) -> ModifierInputs:
        """The view and look settings, by key."""
        if modifier := find_modifier(self.object):
            return ModifierInputs(modifier)
        raise StratalifeError(f"{self.object.name} has lost its Stratalife modifier. Press Rebuild.")

    @property
    def is_outdated(self) -> bool:
        """Whether the tree is behind this code's. It still plays and renders, but lacks newer settings."""
        return is_outdated(self.inputs.modifier.node_group)

    @property
    def source(self) -> Object | None:
        """The object that the figure follows."""
        inputs = self.inputs
        return inputs.get_object("view.source") if "view.source" in inputs else None

    @property
    def has_veins(self) -> bool:
        inputs = self.inputs
        return "look.links" in inputs and inputs["look.links"] == "veins"

    @property
    def playback(self) -> Playback:
        return Playback(self.object, self.inputs)

    @property
    def stored_recipe(self) -> Recipe:
        """The part of the recipe that decides the history and its highlight. Run may hold fewer than it keeps."""
        return _read_recipe_cached(self.mesh[history_mesh.RECIPE])

    @property
    def recipe(self) -> Recipe:
        """All the settings that reproduce the figure as it is."""
        inputs = self.inputs
        input_values = {setting.key: inputs[setting] for setting in list_input_settings(self.kind)}
        timing = get_timing(self.object)
        timing_values = {f"playback.{name}": getattr(timing, name) for name in TIMING_NAMES}
        return fit_recipe_to_span(self.stored_recipe, self.generations).updated(
            {**self.object_settings, **input_values, **timing_values}
        )

    @property
    def object_settings(self) -> dict[str, Any]:
        """The settings that are stored on the object, and not in the mesh or the modifier, by key."""
        stored = (
            _read_recipe_cached(self.object[OBJECT_SETTINGS])
            if has_custom_property(self.object, OBJECT_SETTINGS)
            else Recipe()
        )
        return {key: stored[key] for key in OBJECT_SETTING_KEYS}

    def get_setting(self, key: str) -> Any:
        """Return one value of `recipe`, much faster than reading the whole recipe."""
        setting = get_setting(key)
        if setting.section in RUN_SECTIONS:
            return self.stored_recipe[key]
        if setting.section == "playback" and setting.name in TIMING_NAMES:
            return getattr(get_timing(self.object), setting.name)
        return self.object_settings[key] if key in OBJECT_SETTING_KEYS else self.inputs[key]

    @property
    def kind(self) -> str:
        """The key of the figure's world, such as "sphere"."""
        return self.stored_recipe.world.kind

    @property
    def world_type(self) -> WorldType:
        return get_world_type(self.stored_recipe)

    @property
    def world(self) -> World:
        return make_world(self.stored_recipe)

    @property
    def generations(self) -> range:
        """The span of the run that the figure holds."""
        return history_mesh.read_generations(self.mesh)

    @property
    def first_generation(self) -> int:
        return self.generations.start

    @property
    def last_generation(self) -> int:
        """The last generation computed."""
        return self.generations[-1]

    @property
    def missing_generation(self) -> int | None:
        """The generation that the playhead asks for, if that has been let go. The figure then shows only a notice."""
        wanted = float(self.inputs[PRESENT])
        return math.floor(wanted + get_tolerance(wanted)) if wanted < self.first_generation - 0.5 else None

    @property
    def present(self) -> float:
        """The generation on display. It is fractional between two generations."""
        generations = self.generations
        return min(max(float(self.inputs[PRESENT]), generations.start), generations[-1])

    @property
    def generation(self) -> int:
        """`present`, rounded down."""
        present = self.present
        return math.floor(present + get_tolerance(present))

    @property
    def fate(self) -> str:
        """How the run ends, in words."""
        return str(self.mesh[history_mesh.FATE])

    @property
    def readout(self) -> list[list[str]]:
        """The (label, value) rows that describe the highlight in the sidebar."""
        rows: list[list[str]] = json.loads(self.mesh.get(history_mesh.READOUT, "[]"))
        return rows

    @property
    def has_whole_lineage(self) -> bool:
        """Whether the cells' colours and ages were inherited from generation 0, and not only from the span's first."""
        return bool(self.mesh.get(history_mesh.WHOLE_LINEAGE, True))

    @property
    def shown(self) -> Shown:
        return Shown(
            self.mesh,
            self.inputs,
            self.stored_recipe,
            self.world,
            self.object.matrix_world,
            self.generations,
            self.present,
            self.generation,
        )

    def list_mesh_users(self) -> list["Figure"]:
        """Return this figure and then its linked duplicates, but for those that have lost their modifier."""
        others = (
            [user for user in bpy.data.objects if user.data == self.mesh and user != self.object]
            if self.mesh.users > 1
            else []
        )
        return [Figure(user) for user in [self.object, *others] if find_modifier(user)]

    def census(self) -> Census:
        """Return the counts of cells in the generation on display."""
        generation = self.generation
        return Census(generation, self.world.cell_count, *history_mesh.read_counts(self.mesh, generation))

    def read_history(self) -> History:
        """Read the whole history from the mesh."""
        self._check_not_edit_mode()
        self._check_mesh()
        return history_mesh.read_history(self.mesh, self.world)

    def find_period(self) -> Period | None:
        recipe = self.stored_recipe.updated({key: self.inputs[key] for key in DEPTH_KEYS if key in self.inputs})
        recipe = recipe.updated({"playback.speed": self.playback.speed})
        return find_period(recipe, make_run(recipe), self.read_history())

    def read_span(self) -> Span:
        mesh = self.mesh
        return Span(
            self.read_history(),
            history_mesh.read_traits(mesh),
            history_mesh.read_eased(mesh),
            self.has_whole_lineage,
            history_mesh.read_visits(mesh),
        )

    def check(self) -> None:
        """Raise an error that says what is wrong, if the figure needs to be rebuilt."""
        inputs = self.inputs
        settings = [] if self.is_outdated else list_input_settings(self.kind)
        for setting in [PRESENT, *settings]:
            # This raises an error if the input is missing.
            inputs.get_path(setting)
        if not self.mesh.is_editmode:
            self._check_mesh()
        get_display(self.kind).check_inputs(self.world, inputs)

    def check_present_held(self) -> None:
        """Raise an error if the playhead asks for a generation that has been let go."""
        if (missing := self.missing_generation) is not None:
            raise StratalifeError(
                f"Generation {missing:,} of {self.object.name} is no longer in memory. "
                "Go To Generation computes it again."
            )

    @property
    def is_editable(self) -> bool:
        """Whether neither the object nor its mesh is linked from another file or is a library override."""
        return is_editable(self.object) and is_editable(self.mesh)

    def check_editable(self) -> None:
        """Raise an error if the figure is in Edit Mode, is linked from another file or is a library override."""
        self._check_not_edit_mode()
        if self.object.library or self.mesh.library:
            raise StratalifeError(f"{self.object.name} is linked from another file. Make it local to change it.")
        if not self.is_editable:
            raise StratalifeError(
                f"{self.object.name} is a library override, which cannot keep a history of its own. "
                "Make it local to change it."
            )

    def _check_mesh(self) -> None:
        world = self.world
        history_mesh.check_intact(self.mesh, world)
        check_in_place(self.mesh, world)

    def _check_not_edit_mode(self) -> None:
        if self.mesh.is_editmode:
            raise StratalifeError(f"{self.object.name} is in Edit Mode. Go to Object Mode first.")
