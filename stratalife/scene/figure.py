"""A history as an object in a Blender scene."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import bpy

from ..engine.history import Census, History
from ..engine.run import simulating
from ..errors import StratalifeError
from ..recipe.running import picked_records, picks_of, run_of, with_picks
from ..recipe.schema import Recipe, setting, settings_in
from ..recipe.toml import read_recipe, write_recipe
from ..work import Work, finish
from . import storage
from .easing import Eased, easing
from .inputs import LAST, PRESENT, SETTINGS, SIZE, ModifierInputs, find_object
from .nodes.groups import is_ours
from .playback import Playback
from .trees.sphere import SphereTree

_STORED = settings_in("world", "start", "run", "highlight")
_read_stored = lru_cache(maxsize=16)(read_recipe)


class Computed(NamedTuple):
    """All the slow work behind a figure, done before anything in Blender changes."""

    recipe: Recipe
    history: History
    eased: Eased
    picked: list[int]


def computing(recipe: Recipe, past: History | None = None, known: Eased | None = None) -> Work[Computed]:
    """Run a recipe, continuing from an earlier part of the same run if there is one."""
    find_object(recipe.look.cell_object)
    history = yield from simulating(run_of(recipe), recipe.run.generations, past, storage.MOST_ELEMENTS)
    picked = picked_records(recipe, history)
    eased = yield from easing(history, known)
    return Computed(with_picks(recipe, picks_of(recipe)), history, eased, picked)


def is_figure(candidate: Any) -> bool:
    return candidate is not None and candidate.type == "MESH" and storage.RECIPE in candidate.data


def figures_in(objects: Iterable[Any]) -> list["Figure"]:
    return [Figure(candidate) for candidate in objects if is_figure(candidate)]


class Figure:
    """A view of a figure's object. It holds no state of its own, so make one whenever it is needed."""

    def __init__(self, owner: Any) -> None:
        if not is_figure(owner):
            raise StratalifeError(f"{owner.name if owner else 'Nothing'} is not a Stratalife figure.")
        self.object = owner

    @classmethod
    def create(cls, recipe: Recipe | Computed) -> "Figure":
        """Add a figure to the current collection."""
        computed = recipe if isinstance(recipe, Computed) else finish(computing(recipe))
        mesh = bpy.data.meshes.new("Stratasphere")
        mesh[storage.RECIPE] = write_recipe(computed.recipe, _STORED)
        figure = cls(bpy.data.objects.new(mesh.name, mesh))
        collection: Any = bpy.context.collection
        collection.objects.link(figure.object)
        # The figure is made of light, and its halo would cost shadow rays for nothing.
        figure.object.visible_shadow = False
        figure.object.modifiers.new("Stratalife", "NODES").node_group = SphereTree.get()
        inputs = figure.inputs
        for declared in SETTINGS:
            inputs[declared] = computed.recipe[declared.key]
        figure.playback.write(bpy.context.scene, computed.history.last, computed.recipe.playback.speed)
        figure.replace(computed)
        return figure

    @property
    def inputs(self) -> ModifierInputs:
        """The view and look settings, by key: `figure.inputs["view.fur"] = False`."""
        for modifier in self.object.modifiers:
            if modifier.type == "NODES" and is_ours(modifier.node_group):
                return ModifierInputs(modifier)
        raise StratalifeError(f"{self.object.name} has lost its Stratalife modifier.")

    @property
    def playback(self) -> Playback:
        return Playback(self.object, self.inputs)

    @property
    def stored(self) -> Recipe:
        """The part of the recipe that decides the history and its highlight."""
        return _read_stored(self.object.data[storage.RECIPE])

    @property
    def recipe(self) -> Recipe:
        """All settings that reproduce the figure as it now is."""
        inputs = self.inputs
        shown = {declared.key: inputs[declared] for declared in SETTINGS}
        return self.stored.updated({**shown, "playback.speed": self.playback.speed})

    @property
    def last(self) -> int:
        """The last generation computed."""
        return storage.last_generation(self.object.data)

    @property
    def present(self) -> float:
        return min(float(self.inputs[PRESENT]), self.last)

    @property
    def generation(self) -> int:
        """The present, rounded down. Keyframes can land a hair short of a whole number."""
        return min(math.floor(self.present + 1e-3), self.last)

    def census(self) -> Census:
        generation = self.generation
        return Census(generation, run_of(self.stored).world.cells, *storage.read_counts(self.object.data, generation))

    def history(self) -> History:
        self._check_mode()
        return storage.read_history(self.object.data, run_of(self.stored).world)

    def show(self, generation: float) -> None:
        """Move the scene to the frame that shows a generation."""
        self.playback.show(bpy.context.scene, generation)

    def set_speed(self, speed: float) -> None:
        """Replace the keys on Generation with ones that play so many generations a second. The present stays."""
        self.check_editable()
        present = self.present
        self.playback.write(bpy.context.scene, self.last, setting("playback.speed").read(speed))
        self.show(present)

    def extend(self, generations: int) -> None:
        """Compute on to a later generation."""
        self.replace(finish(self.extending(max(generations, self.last))))

    def extending(self, generations: int) -> Work[Computed]:
        """The work of `extend`. `replace` takes the result."""
        recipe = self.stored.updated({"run.generations": generations})
        return computing(recipe, self.history(), storage.read_eased(self.object.data))

    def replace(self, computed: Computed) -> None:
        """Take another history. The look, the transform and the user's own additions stay."""
        self.check_editable()
        mesh, playback = self.object.data, self.playback
        storage.write_history(mesh, computed.history, computed.eased)
        self._write_highlight(computed.recipe, computed.history, computed.picked)
        for figure in figures_in(user for user in bpy.data.objects if user.data == mesh):
            figure.inputs[LAST] = computed.history.last
            figure.inputs[SIZE] = computed.recipe.world.size
        if not playback.edited:
            playback.cover(bpy.context.scene, computed.history.last)

    def highlight(self, cells: Iterable[int], generation: int | None = None, add: bool = False) -> None:
        """Light the ancestry of cells that live in a generation, by default the present."""
        self.check_editable()
        at = self.generation if generation is None else generation
        earlier = picks_of(self.stored) if add else []
        recipe = with_picks(self.stored, earlier + [(int(cell), at) for cell in cells])
        history = self.history()
        self._write_highlight(recipe, history, picked_records(recipe, history))

    def clear_highlight(self) -> None:
        self.highlight([])

    def check_editable(self) -> None:
        self._check_mode()
        if self.object.library or self.object.data.library:
            raise StratalifeError(f"{self.object.name} is linked from another file. Make it local to change it.")

    def _check_mode(self) -> None:
        if self.object.data.is_editmode:
            raise StratalifeError(f"{self.object.name} is in Edit Mode. Go to Object Mode first.")

    def _write_highlight(self, recipe: Recipe, history: History, picked: list[int]) -> None:
        storage.write_highlight(self.object.data, history, picked)
        self.object.data[storage.RECIPE] = write_recipe(recipe, _STORED)
