"""A history as an object in a Blender scene."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from numbers import Real
from typing import Any, cast

import bpy
from bpy.types import Collection, Mesh, Object

from ...engine.history import Census, History, check_held
from ...engine.worlds.world import CellName, World
from ...errors import StratalifeError, warn_user
from ...recipe.run import fit_recipe_to_span, get_first_kept, make_run, replace_picks, resolve_picks
from ...recipe.schema.export_settings import EXPORT_KEYS
from ...recipe.schema.recipe import Recipe, Setting, get_setting, list_settings
from ...recipe.schema.run_settings import RUN_SECTIONS
from ...recipe.schema.scene_settings import TIMING_NAMES, PlaybackSettings
from ...recipe.schema.toml import read_recipe, write_recipe
from ...recipe.schema.value_types import validate_whole_number
from ...recipe.timing import Period, find_period
from ...recipe.traits import compute_family_colors
from ...recipe.worlds.registry import WORLD_TYPES, get_sides, get_world_type, make_world
from ...recipe.worlds.world_type import WorldType
from ...tasks import Task, run_task
from ..nodes.builder.duplicates import merge_duplicate_parts
from ..nodes.builder.groups import is_outdated, read_version
from ..ownership import Ledger, is_editable
from ..untyped import has_custom_property
from ..worlds.lookup import get_display
from . import storage
from .applied_transforms import check_in_place, undo_applied_transform
from .data import FigureData, TracedHighlight, compute_figure_data, trace_highlight
from .fonts import check_captions, set_font
from .inputs import (
    CAPTION_KEYS,
    FIRST_GENERATION,
    FIRST_PICKED,
    FORWARD,
    KEEP,
    LAST_GENERATION,
    LAST_PICKED,
    LONGEST_DECAY,
    PRESENT,
    SIDES,
    ModifierInputs,
    check_data_names,
    list_input_settings,
)
from .linking import choose_collection
from .modifier import add_camera_drivers, find_modifier, set_up_modifier
from .playback import Playback, check_fits_timeline, get_timing, get_tolerance
from .spans import Span
from .user_layers import keep_user_layers

_OBJECT_SETTINGS_PROPERTY = "stratalife_notes"
_OBJECT_SETTING_KEYS = ["look.name", "playback.chart", "film.shots", "film.fade", "film.font"]
_OBJECT_SETTING_KEYS += [key for key in EXPORT_KEYS if not key.startswith("view.")]
"""The settings that are stored on the object, because neither the mesh nor the modifier holds them."""

_DEPTH_KEYS = ["view.horizon", "view.generations", "view.flat", "view.trail", "view.stagger"]
"""The settings that decide how much of the past a picture shows."""
_SHADOW = "visible_shadow"

_read_recipe_cached = lru_cache(maxsize=16)(read_recipe)


def is_figure(candidate: Object | None) -> bool:
    return candidate is not None and candidate.type == "MESH" and has_custom_property(candidate.data, storage.RECIPE)


def find_figures(objects: Iterable[Object]) -> list["Figure"]:
    return [Figure(candidate) for candidate in objects if is_figure(candidate)]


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
    """A wrapper around a figure's object. It holds no state of its own, so make one whenever it is needed."""

    def __init__(self, owner: Object) -> None:
        if not is_figure(owner):
            raise StratalifeError(f"{owner.name} is not a Stratalife figure." if owner else "No figure is active.")
        self.object = owner

    @classmethod
    def create(cls, recipe: Recipe | FigureData, collection: Collection | None = None) -> "Figure":
        """Add a figure, by default to the active collection, or to the scene's own if that one is hidden or linked."""
        collection = collection or choose_collection()
        data = recipe if isinstance(recipe, FigureData) else run_task(compute_figure_data(recipe))
        check_fits_timeline(bpy.context.scene, data.history.generations, data.recipe.playback.speed)
        check_captions(data.recipe)
        mesh = bpy.data.meshes.new(WORLD_TYPES[data.recipe.world.kind].name)
        _store_recipe(mesh, data.recipe)
        figure = cls(bpy.data.objects.new(mesh.name, mesh))
        collection.objects.link(figure.object)
        figure.replace_recipe(data)
        return figure

    @property
    def mesh(self) -> Mesh:
        """The mesh that stores the history."""
        return cast(Mesh, self.object.data)

    @property
    def inputs(self) -> ModifierInputs:
        """The view and look settings, by key: `figure.inputs["view.fur"] = False`."""
        if modifier := find_modifier(self.object):
            return ModifierInputs(modifier)
        raise StratalifeError(f"{self.object.name} has lost its Stratalife modifier. Press Rebuild.")

    @property
    def is_outdated(self) -> bool:
        """Whether an earlier version made the tree. Such a tree still plays and renders, but lacks newer settings."""
        return is_outdated(self.inputs.modifier.node_group)

    @property
    def playback(self) -> Playback:
        return Playback(self.object, self.inputs, self.find_period)

    @property
    def stored_recipe(self) -> Recipe:
        """The part of the recipe that decides the history and its highlight. Run may hold fewer than it keeps."""
        return _read_recipe_cached(self.mesh[storage.RECIPE])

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
            _read_recipe_cached(self.object[_OBJECT_SETTINGS_PROPERTY])
            if has_custom_property(self.object, _OBJECT_SETTINGS_PROPERTY)
            else Recipe()
        )
        return {key: stored[key] for key in _OBJECT_SETTING_KEYS}

    def get_setting(self, key: str) -> Any:
        """Return one value of `recipe`, much faster than reading the whole recipe."""
        setting = get_setting(key)
        if setting.section in RUN_SECTIONS:
            return self.stored_recipe[key]
        if setting.section == "playback" and setting.name in TIMING_NAMES:
            return getattr(get_timing(self.object), setting.name)
        return self.object_settings[key] if key in _OBJECT_SETTING_KEYS else self.inputs[key]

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
        return storage.read_generations(self.mesh)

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
        return str(self.mesh[storage.FATE])

    @property
    def readout(self) -> list[list[str]]:
        """The (label, value) rows that describe the highlight in the sidebar."""
        rows: list[list[str]] = json.loads(self.mesh.get(storage.READOUT, "[]"))
        return rows

    def census(self) -> Census:
        """Return the counts of cells in the generation on display."""
        generation = self.generation
        return Census(generation, self.world.cell_count, *storage.read_counts(self.mesh, generation))

    def read_history(self) -> History:
        """Read the whole history from the mesh."""
        self._check_not_edit_mode()
        self._check_mesh()
        return storage.read_history(self.mesh, self.world)

    def find_period(self) -> Period | None:
        recipe = self.stored_recipe.updated({key: self.inputs[key] for key in _DEPTH_KEYS if key in self.inputs})
        return find_period(recipe, make_run(recipe), self.read_history())

    def read_span(self) -> Span:
        return Span(self.read_history(), storage.read_traits(self.mesh), storage.read_eased(self.mesh))

    def show(self, generation: float) -> None:
        """Move the scene to the frame that shows a generation."""
        if isinstance(generation, Real) and 0 <= generation < self.first_generation:
            check_held(math.floor(generation), self.generations)
        self.playback.show(bpy.context.scene, generation)

    def show_still(self, recipe: Recipe) -> None:
        """Show the generation that a recipe asks for in its still, which by default is the last."""
        still = recipe.playback.still
        generation = self.last_generation if still < 0 else max(still, self.first_generation)
        self.playback.show_unless_theirs(bpy.context.scene, generation)

    def adjust(self, values: Mapping[str, Any]) -> None:
        """Change view, look and film settings, by key. They need no new run."""
        self.check_editable()
        earlier = self.recipe
        recipe = earlier.updated(values)
        check_data_names(recipe)
        check_captions(recipe, earlier)
        self._migrate_shadow()
        self.migrate_first_version()
        inputs = self.inputs
        changed = [setting for setting in list_input_settings(self.kind) if inputs[setting] != recipe[setting.key]]
        # An outdated figure keeps its picture, unless it is given a setting that its tree lacks.
        if not all(setting in inputs for setting in changed):
            set_up_modifier(self.object, recipe)
            inputs = self.inputs

        for setting in changed:
            inputs[setting] = recipe[setting.key]
        self.object[_OBJECT_SETTINGS_PROPERTY] = write_recipe(recipe, map(get_setting, _OBJECT_SETTING_KEYS))
        casts_shadow = recipe.look.finish == "lit" or (recipe.look.finish == "glow" and "look.body" in inputs)
        Ledger(self.object).write_unless_theirs(_SHADOW, casts_shadow, True)
        set_font(inputs.modifier, recipe.film.font)
        if any(recipe[key] for key in CAPTION_KEYS):
            add_camera_drivers(self.object, inputs)

    def migrate_first_version(self) -> None:
        """Rebuild a figure whose tree is of version 1. Its mesh lacks attributes that looks and exports need."""
        if read_version(self.inputs.modifier.node_group) == 1:
            self.check_editable()
            self._migrate_shadow()
            set_up_modifier(self.object, self.recipe)
            self.extend(self.last_generation)
            self.adjust({})

    def replace_recipe(self, data: FigureData) -> None:
        """Apply a whole recipe, of any world. The transform and the user's additions stay."""
        self.check_editable()
        recipe = data.recipe
        scene = bpy.context.scene
        check_fits_timeline(scene, data.history.generations, recipe.playback.speed)
        check_captions(recipe, self.recipe if find_modifier(self.object) else None)

        if recipe.world.kind != self.kind:
            if self.mesh.users > 1:
                self.object.data = self.mesh.copy()
            for block in (self.object, self.mesh):
                # A name that the user has given stays.
                if block.name.partition(".")[0] == self.world_type.name:
                    block.name = WORLD_TYPES[recipe.world.kind].name

        set_up_modifier(self.object, recipe)
        self.playback.store_timing(recipe.playback)
        self.store_history(data)
        keys = [*_OBJECT_SETTING_KEYS, *(setting.key for setting in list_input_settings(self.kind))]
        self.adjust({key: recipe[key] for key in keys})
        self.playback.write_keys(scene, data.history.generations, recipe.playback)
        merge_duplicate_parts()

    def rebuild(self, data: FigureData) -> None:
        """Repair the mesh and the modifier, and bring the tree up to date. `data` is for the figure's own recipe."""
        self.check_editable()
        had_modifier = find_modifier(self.object) is not None
        undo_applied_transform(self.mesh, data.layout.centres)
        set_up_modifier(self.object, data.recipe)
        self.replace_history(data)
        if not had_modifier:
            self.playback.write_keys(bpy.context.scene, data.history.generations, get_timing(self.object))
        self.adjust({})

    def set_speed(self, speed: float) -> None:
        """Rewrite the keys on Generation to play `speed` generations a second. The same generation stays on display."""
        self.set_timing(replace(self.playback.timing, speed=get_setting("playback.speed").read(speed)))

    def set_timing(self, settings: PlaybackSettings) -> None:
        """Rewrite the keys on Generation with the timing of these settings. The same generation stays on display."""
        self.check_editable()
        present = self.present
        self.playback.write_keys(bpy.context.scene, self.generations, settings)
        self.playback.show_unless_theirs(bpy.context.scene, present)

    def extend(self, generations: int) -> None:
        """Continue the run up to a later generation."""
        self.replace_history(run_task(self.compute_extension(max(generations, self.last_generation))))

    def compute_extension(self, generations: int) -> Task[FigureData]:
        """Return a task that continues the run. Pass its result to `replace_history`."""
        return self.compute_change(
            self.stored_recipe.updated({"run.generations": generations}), self.last_generation + 1
        )

    def compute_change(self, recipe: Recipe, first: int) -> Task[FigureData]:
        """Return a task that runs a changed recipe from generation `first` on.

        The recipe must agree with the figure's own before that generation, because those generations are reused.
        """
        self.check_editable()
        held = self.generations
        past = self.read_span().until(first - 1) if first > held.start else None
        # What Run has let go, or held on to, stays so.
        first_held = get_first_kept(recipe)
        if recipe.run.keep == self.stored_recipe.run.keep and recipe.run.generations >= held[-1]:
            first_held = held.start if recipe.run.generations == held[-1] else max(first_held, held.start)
        return compute_figure_data(self.add_coloring(recipe), past, keep_picks=False, first=first_held)

    def add_coloring(self, recipe: Recipe) -> Recipe:
        """Return a recipe for another history with the figure's Color By, which decides whether it may skip ahead."""
        return recipe.updated({"look.color_by": self.inputs["look.color_by"]}) if find_modifier(self.object) else recipe

    def replace_history(self, data: FigureData) -> None:
        """Store another history of the same kind of world. The look, the transform and the user's additions stay."""
        self.check_editable()
        check_fits_timeline(bpy.context.scene, data.history.generations, self.playback.speed)
        self.store_history(data)
        if not self.playback.is_edited:
            self.playback.extend_keys(bpy.context.scene, data.history.generations)
        merge_duplicate_parts()

    def store_history(self, data: FigureData) -> None:
        """Do what `replace_history` does, but leave the keyframes as they are."""
        mesh = self.mesh
        if data.history.first_generation and FIRST_GENERATION not in self.inputs:
            for owner in [cast(Object, inputs.modifier.id_data) for inputs in self.list_inputs_sharing_mesh()]:
                set_up_modifier(owner, Figure(owner).recipe)
        with keep_user_layers(self.object, self.world, data.run.world, data.layout):
            storage.write_history(mesh, data.layout)
            mesh[storage.FATE] = str(data.fate)
            self._write_highlight(data.recipe, data.highlight)
        get_display(self.kind).update_inputs(self)
        sides = dict(zip(SIDES, get_sides(data.recipe), strict=False))
        self._set_history_inputs({FIRST_GENERATION: data.history.first_generation, KEEP: data.recipe.run.keep})
        self._set_history_inputs(
            {LAST_GENERATION: data.history.last_generation, LONGEST_DECAY: data.run.max_states - 2, **sides}
        )

    def highlight(
        self, cells: Iterable[CellName], generation: int | None = None, add: bool = False, mode: str = ""
    ) -> None:
        """Highlight the lineage of cells that are alive in a generation, by default the one on display."""
        world = self.world
        cells = list(cells)
        if generation is None and cells:
            self.check_present_held()
        generation = self.generation if generation is None else validate_whole_number("The generation", generation)
        picks = resolve_picks(self.stored_recipe, world) if add else []
        picks += [(cell, generation) for cell in world.find_cells(cells)]
        recipe = replace_picks(self.stored_recipe, world, picks)
        self.replace_highlight(recipe.updated({"highlight.mode": mode} if mode else {}))

    def replace_highlight(self, recipe: Recipe) -> None:
        """Apply a recipe's highlight. The rest of the recipe must equal `stored_recipe`."""
        self.check_editable()
        if recipe.highlight.mode != "ancestors":
            self.migrate_first_version()
        self._write_highlight(recipe, trace_highlight(recipe, self.read_history()))

    def recolor(self, values: Mapping[str, Any]) -> None:
        """Change the family settings, by key."""
        self.check_editable()
        recipe = self.stored_recipe.updated(values)
        # This raises an error if the settings do not fit together.
        make_run(recipe)
        storage.write_family(self.mesh, run_task(compute_family_colors(recipe, self.read_history())))
        _store_recipe(self.mesh, recipe)

    def clear_highlight(self) -> None:
        self.highlight([])

    def check(self) -> None:
        """Raise an error that says what is wrong, if the figure needs to be rebuilt."""
        inputs = self.inputs
        settings = [] if self.is_outdated else list_input_settings(self.kind)
        for setting in [PRESENT, *settings]:
            # This raises an error if the input is missing.
            inputs.get_path(setting)
        if not self.mesh.is_editmode:
            self._check_mesh()
        get_display(self.kind).check_inputs(self)

    def check_present_held(self) -> None:
        """Raise an error if the playhead asks for a generation that has been let go."""
        if (missing := self.missing_generation) is not None:
            raise StratalifeError(
                f"Generation {missing:,} of {self.object.name} is no longer in memory. "
                "Go To Generation computes it again."
            )

    def check_editable(self) -> None:
        """Raise an error if the figure is in Edit Mode, is linked from another file or is a library override."""
        self._check_not_edit_mode()
        if self.object.library or self.mesh.library:
            raise StratalifeError(f"{self.object.name} is linked from another file. Make it local to change it.")
        if not (is_editable(self.object) and is_editable(self.mesh)):
            raise StratalifeError(
                f"{self.object.name} is a library override, which cannot keep a history of its own. "
                "Make it local to change it."
            )

    def _migrate_shadow(self) -> None:
        """Enter in the ledger the shadow visibility that release 0.1.0 gave by the finish, and kept no record of."""
        ledger = Ledger(self.object)
        if _SHADOW not in ledger and has_custom_property(self.object, _OBJECT_SETTINGS_PROPERTY):
            actual = self.object.visible_shadow
            ledger.write(_SHADOW, self.inputs["look.finish"] == "lit")
            self.object.visible_shadow = actual

    def _check_mesh(self) -> None:
        world = self.world
        storage.check_intact(self.mesh, world)
        check_in_place(self.mesh, world)

    def list_inputs_sharing_mesh(self) -> list[ModifierInputs]:
        """Return the modifier inputs of this object and of its linked duplicates."""
        users = [user for user in bpy.data.objects if user.data == self.mesh]
        return list(map(ModifierInputs, filter(None, map(find_modifier, users))))

    def _check_not_edit_mode(self) -> None:
        if self.mesh.is_editmode:
            raise StratalifeError(f"{self.object.name} is in Edit Mode. Go to Object Mode first.")

    def _write_highlight(self, recipe: Recipe, highlight: TracedHighlight) -> None:
        storage.write_highlight(self.mesh, highlight.lit, highlight.picked)
        self.mesh[storage.READOUT] = json.dumps(highlight.readout)
        _store_recipe(self.mesh, recipe)
        generations = [generation for _, generation in resolve_picks(recipe, self.world)] or [0]
        self._set_history_inputs({FIRST_PICKED: min(generations), LAST_PICKED: max(generations)})
        self._set_history_inputs({FORWARD: int(recipe.highlight.mode == "descendants")})

    def _set_history_inputs(self, values: dict[Setting, int]) -> None:
        """Set inputs that describe the history, on the modifier of every object that shares the mesh."""
        for inputs in self.list_inputs_sharing_mesh():
            for setting, value in values.items():
                if setting in inputs:
                    inputs[setting] = value


def _store_recipe(mesh: Mesh, recipe: Recipe) -> None:
    mesh[storage.RECIPE] = write_recipe(recipe, list_settings(recipe.world.kind, *RUN_SECTIONS))
