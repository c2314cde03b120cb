"""A history as an object in a Blender scene."""

import json
import math
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import bpy

from ...engine.history import Census, History
from ...engine.lineage import trace_lineage
from ...engine.worlds.world import CellName, World
from ...errors import StratalifeError
from ...recipe.run import find_picked_records, get_picks, make_run, replace_picks
from ...recipe.schema.recipe import Recipe, get_setting, list_settings
from ...recipe.schema.run_settings import RUN_SECTIONS
from ...recipe.schema.toml import read_recipe, write_recipe
from ...recipe.traits import compute_family_colors
from ...recipe.worlds.registry import WORLD_TYPES, get_sides, get_world_type, make_world
from ...recipe.worlds.world_type import WorldType
from ...tasks import Task, run_task
from ..lineage.readout import describe_highlight
from ..nodes.builder.groups import is_outdated
from ..worlds.lookup import get_display
from . import inputs as facts
from . import storage
from .data import FigureData, compute_figure_data
from .inputs import CAPTION_KEYS, PRESENT, ModifierInputs, check_data_names, list_input_settings
from .modifier import add_camera_drivers, find_modifier, set_up_modifier
from .playback import Playback, check_fits_timeline, get_speed

_NOTES = "stratalife_notes"
_NOTED = ["look.name", "film.shots", "playback.chart"]
_read_stored = lru_cache(maxsize=16)(read_recipe)


def is_figure(candidate: Any) -> bool:
    return candidate is not None and candidate.type == "MESH" and storage.RECIPE in candidate.data


def find_figures(objects: Iterable[Any]) -> list["Figure"]:
    return [Figure(candidate) for candidate in objects if is_figure(candidate)]


class Figure:
    """A view of a figure's object. It holds no state of its own, so make one whenever it is needed."""

    def __init__(self, owner: Any) -> None:
        if not is_figure(owner):
            raise StratalifeError(f"{owner.name} is not a Stratalife figure." if owner else "No figure is active.")
        self.object = owner

    @classmethod
    def create(cls, recipe: Recipe | FigureData) -> "Figure":
        """Add a figure to the current collection."""
        data = recipe if isinstance(recipe, FigureData) else run_task(compute_figure_data(recipe))
        check_fits_timeline(bpy.context.scene, data.history.last, data.recipe.playback.speed)
        mesh = bpy.data.meshes.new(WORLD_TYPES[data.recipe.world.kind].name)
        _store(mesh, data.recipe)
        figure = cls(bpy.data.objects.new(mesh.name, mesh))
        collection: Any = bpy.context.collection
        collection.objects.link(figure.object)
        figure.replace_recipe(data)
        return figure

    @property
    def inputs(self) -> ModifierInputs:
        """The view and look settings, by key: `figure.inputs["view.fur"] = False`."""
        if modifier := find_modifier(self.object):
            return ModifierInputs(modifier)
        raise StratalifeError(f"{self.object.name} has lost its Stratalife modifier. Press Rebuild.")

    @property
    def is_outdated(self) -> bool:
        """Whether its tree is an earlier version's. That plays and renders as it did, but lacks newer settings."""
        return is_outdated(self.inputs.modifier.node_group)

    @property
    def playback(self) -> Playback:
        return Playback(self.object, self.inputs)

    @property
    def stored_recipe(self) -> Recipe:
        """The part of the recipe that decides the history and its highlight."""
        return _read_stored(self.object.data[storage.RECIPE])

    @property
    def recipe(self) -> Recipe:
        """All settings that reproduce the figure as it now is."""
        inputs = self.inputs
        shown = {declared.key: inputs[declared] for declared in list_input_settings(self.kind)}
        return self.stored_recipe.updated({**self.object_settings, **shown, "playback.speed": self.playback.speed})

    @property
    def object_settings(self) -> dict[str, Any]:
        """The settings that are neither the run's nor the modifier's."""
        noted = _read_stored(self.object[_NOTES]) if _NOTES in self.object else Recipe()
        return {key: noted[key] for key in _NOTED}

    def get_setting(self, key: str) -> Any:
        """One value of `recipe`, at far less cost."""
        if get_setting(key).section in RUN_SECTIONS:
            return self.stored_recipe[key]
        return self.object_settings[key] if key in _NOTED else self.inputs[key]

    @property
    def kind(self) -> str:
        return self.stored_recipe.world.kind

    @property
    def world_type(self) -> WorldType:
        return get_world_type(self.stored_recipe)

    @property
    def world(self) -> World:
        return make_world(self.stored_recipe)

    @property
    def last(self) -> int:
        """The last generation computed."""
        return storage.read_last_generation(self.object.data)

    @property
    def present(self) -> float:
        return min(float(self.inputs[PRESENT]), self.last)

    @property
    def generation(self) -> int:
        """The present, rounded down. Keyframes can land a hair short of a whole number."""
        return min(math.floor(self.present * (1 + 3e-7) + 1e-3), self.last)

    @property
    def fate(self) -> str:
        return str(self.object.data[storage.FATE])

    @property
    def readout(self) -> list[list[str]]:
        """Labels and values that tell of the highlight."""
        rows: list[list[str]] = json.loads(self.object.data.get(storage.READOUT, "[]"))
        return rows

    def census(self) -> Census:
        generation = self.generation
        return Census(generation, self.world.cell_count, *storage.read_counts(self.object.data, generation))

    def history(self) -> History:
        self._check_mode()
        return storage.read_history(self.object.data, self.world)

    def show(self, generation: float) -> None:
        """Move the scene to the frame that shows a generation."""
        self.playback.show(bpy.context.scene, generation)

    def show_still(self, recipe: Recipe) -> None:
        self.show(self.last if recipe.playback.still < 0 else recipe.playback.still)

    def adjust(self, values: Mapping[str, Any]) -> None:
        """Change view, look and film settings, by key. They need no new run."""
        self.check_editable()
        recipe = self.recipe.updated(values)
        check_data_names(recipe)
        if self.is_outdated:
            set_up_modifier(self.object, recipe)
            # Its mesh lacks the attributes that the newer tree reads.
            self.extend(self.last)
        inputs = self.inputs
        for declared in list_input_settings(self.kind):
            if inputs[declared] != recipe[declared.key]:
                inputs[declared] = recipe[declared.key]
        self.object[_NOTES] = write_recipe(recipe, map(get_setting, _NOTED))
        # A figure of light or ink casts no shadow, and its halo would cost shadow rays for nothing.
        self.object.visible_shadow = recipe.look.finish == "lit"
        if any(recipe[key] for key in CAPTION_KEYS):
            add_camera_drivers(self.object, inputs)

    def replace_recipe(self, data: FigureData) -> None:
        """Take on a whole recipe, of any world. The transform and the user's additions stay."""
        self.check_editable()
        recipe, scene = data.recipe, bpy.context.scene
        check_fits_timeline(scene, data.history.last, recipe.playback.speed)
        if recipe.world.kind != self.kind and self.object.data.users > 1:
            self.object.data = self.object.data.copy()
        for named in (self.object, self.object.data) if recipe.world.kind != self.kind else ():
            # A name that the user has given stays.
            if named.name.partition(".")[0] == self.world_type.name:
                named.name = WORLD_TYPES[recipe.world.kind].name
        set_up_modifier(self.object, recipe)
        self.playback.write_keys(scene, data.history.last, recipe.playback.speed)
        self.replace_history(data)
        self.adjust({key: recipe[key] for key in [*_NOTED, *(each.key for each in list_input_settings(self.kind))]})

    def rebuild(self, data: FigureData) -> None:
        """Mend the mesh and the modifier, or bring the tree up to date. `computed` is the figure's own run."""
        self.check_editable()
        had_modifier = find_modifier(self.object) is not None
        get_display(self.kind).tree.retire_if_damaged()
        set_up_modifier(self.object, data.recipe)
        if not had_modifier:
            self.playback.write_keys(bpy.context.scene, data.history.last, get_speed(self.object))
        self.replace_history(data)
        self.adjust({})

    def set_speed(self, speed: float) -> None:
        """Replace the keys on Generation with ones that play so many generations a second. The present stays."""
        self.check_editable()
        present = self.present
        self.playback.write_keys(bpy.context.scene, self.last, get_setting("playback.speed").read(speed))
        self.show(present)

    def extend(self, generations: int) -> None:
        """Compute on to a later generation."""
        self.replace_history(run_task(self.compute_extension(max(generations, self.last))))

    def compute_extension(self, generations: int) -> Task[FigureData]:
        """The work of `extend`. `replace_history` takes the result."""
        return self.compute_change(self.stored_recipe.updated({"run.generations": generations}), self.last + 1)

    def compute_change(self, recipe: Recipe, first: int) -> Task[FigureData]:
        """Run a recipe that agrees with the figure's own before generation `first`, keeping that past."""
        self.check_editable()
        if first == 0:
            return compute_figure_data(recipe, keep_picks=False)
        past = self.history().until(first - 1)
        return compute_figure_data(recipe, past, storage.read_eased(self.object.data, len(past.cell)), keep_picks=False)

    def replace_history(self, data: FigureData) -> None:
        """Take another history of the same kind of world. The look, the transform and the user's additions stay."""
        self.check_editable()
        mesh, playback = self.object.data, self.playback
        check_fits_timeline(bpy.context.scene, data.history.last, playback.speed)
        storage.write_history(mesh, data.run, data.history, data.eased, data.traits, data.world_attributes)
        mesh[storage.FATE] = str(data.fate)
        self._write_highlight(data.recipe, data.history)
        sides = dict(zip(facts.SIDES, get_sides(data.recipe), strict=False))
        self._tell({facts.LAST_GENERATION: data.history.last, facts.LONGEST_DECAY: data.run.max_states - 2, **sides})
        if not playback.edited:
            playback.extend_keys(bpy.context.scene, data.history.last)

    def highlight(
        self, cells: Iterable[CellName], generation: int | None = None, add: bool = False, mode: str = ""
    ) -> None:
        """Trace cells that live in a generation, by default the present."""
        world, at = self.world, self.generation if generation is None else generation
        picks = (get_picks(self.stored_recipe, world) if add else []) + [
            (cell, at) for cell in world.find_cells(list(cells))
        ]
        self.replace_highlight(
            replace_picks(self.stored_recipe, world, picks).updated({"highlight.mode": mode} if mode else {})
        )

    def replace_highlight(self, recipe: Recipe) -> None:
        """Take the highlight of a recipe that is otherwise the figure's own."""
        self.check_editable()
        if recipe.highlight.mode != "ancestors" and self.is_outdated:
            self.adjust({})
        self._write_highlight(recipe, self.history())

    def recolor(self, values: Mapping[str, Any]) -> None:
        """Change the family settings, by key."""
        self.check_editable()
        recipe = self.stored_recipe.updated(values)
        make_run(recipe)
        storage.write_family(self.object.data, run_task(compute_family_colors(recipe, self.history())))
        _store(self.object.data, recipe)

    def clear_highlight(self) -> None:
        self.highlight([])

    def check(self) -> None:
        """Raise an error that says what is wrong, if the figure needs to be rebuilt."""
        inputs = self.inputs
        for declared in [PRESENT, *([] if self.is_outdated else list_input_settings(self.kind))]:
            inputs.path(declared)
        if not self.object.data.is_editmode:
            storage.check_intact(self.object.data)

    def check_editable(self) -> None:
        self._check_mode()
        if self.object.library or self.object.data.library:
            raise StratalifeError(f"{self.object.name} is linked from another file. Make it local to change it.")

    def _check_mode(self) -> None:
        if self.object.data.is_editmode:
            raise StratalifeError(f"{self.object.name} is in Edit Mode. Go to Object Mode first.")

    def _write_highlight(self, recipe: Recipe, history: History) -> None:
        records, mode = find_picked_records(recipe, history), recipe.highlight.mode
        lit = trace_lineage(history, records, mode)
        storage.write_highlight(self.object.data, lit, records)
        self.object.data[storage.READOUT] = json.dumps(describe_highlight(history, records, mode, lit))
        _store(self.object.data, recipe)
        generations = [generation for _, generation in get_picks(recipe, history.world)] or [0]
        self._tell({facts.FIRST_PICKED: min(generations), facts.LAST_PICKED: max(generations)})
        self._tell({facts.FORWARD: int(mode == "descendants")})

    def _tell(self, values: dict[Any, int]) -> None:
        """Give facts about the mesh to the modifier of every object that shares it."""
        users = [user for user in bpy.data.objects if user.data == self.object.data]
        for inputs in map(ModifierInputs, filter(None, map(find_modifier, users))):
            for fact, value in values.items():
                if fact in inputs:
                    inputs[fact] = value


def _store(mesh: Any, recipe: Recipe) -> None:
    mesh[storage.RECIPE] = write_recipe(recipe, list_settings(recipe.world.kind, *RUN_SECTIONS))
