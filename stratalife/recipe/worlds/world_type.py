"""A world's entry in the registry. Other code asks the entry what a world has, and never which world it is."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple

from ...engine.arrays import Floats, Ints
from ...engine.history import Census
from ...engine.rules.rule import Rule
from ...engine.worlds.world import World
from ...errors import StratalifeError
from ...formats.bounds import MAX_SIDE
from ...formats.patterns.pattern import Pattern
from ...formats.patterns.rle import write_rle
from ..schema.features import WORLD_FEATURES, Feature
from ..schema.recipe import Recipe

NET_FORM_MESSAGE = "A net starts a sphere, and is RLE with bounds of n by 6n, such as :P18,108."


class Side(NamedTuple):
    """One of the numbers in `world.size`, as the sidebar shows it."""

    name: str
    label: str
    minimum: int = 1
    maximum: int = MAX_SIDE


class PictureAreas(NamedTuple):
    """The rectangle of a picture that each cell covers, in pixels from the top left."""

    column: Floats
    row: Floats
    half_width: Floats | float
    half_height: Floats | float
    world_size: tuple[float, float] | None = None
    """The pixels that the whole world would cover, if not the picture's own."""


class WorldType(ABC):
    """One kind of world: its names and features, and how it makes worlds and starts from a recipe."""

    key: ClassVar[str]
    """Its value of `world.kind`, and the name of its folder in `scene/worlds`."""
    name: ClassVar[str]
    """What its figures and its node tree are called."""
    default_preset: ClassVar[str]
    dimensions: ClassVar[int] = 2
    sides: ClassVar[tuple[Side, ...]]
    size_form: ClassVar[str] = "one number"
    """How `world.size` is written, for error messages."""
    default_view: ClassVar[tuple[float, float]]
    """The camera's degrees round from the front, and up."""
    color_wheel_axis: ClassVar[int] = 2
    """Founders' colours turn from this axis toward X."""

    @property
    def cell_count_label(self) -> str:
        return f"Cells on the {self.key}"

    def has(self, features: Feature) -> bool:
        return features in WORLD_FEATURES[self.key]

    def get_sides(self, recipe: Recipe) -> tuple[int, ...]:
        """Return the size along each axis. In a recipe, one number stands for all."""
        size = recipe.world.size
        if len(size) not in (1, len(self.sides)):
            size_text = "x".join(map(str, size))
            raise StratalifeError(f"world.size of a {self.key} must be {self.size_form}, not {size_text}.")
        return size * (len(self.sides) // len(size))

    @abstractmethod
    def make_world(self, recipe: Recipe) -> World: ...

    def get_horizon(self, recipe: Recipe) -> float:
        """Return about how many generations can be seen at once."""
        return recipe.view.horizon or self.choose_horizon(recipe)

    def choose_horizon(self, recipe: Recipe) -> float:
        """Return the horizon that a `view.horizon` of 0 stands for in this recipe."""
        return self.get_default_horizon(self.get_sides(recipe))

    @abstractmethod
    def get_default_horizon(self, sides: tuple[int, ...]) -> float:
        """Return how many generations are seen at once when `view.horizon` is 0."""

    def count_generations_shown(self, recipe: Recipe) -> int:
        """Return how many generations before the present a picture shows at most."""
        return recipe.view.trail

    def find_first_seamless(self, recipe: Recipe, cycle_start: int) -> int:
        """Return the first generation whose picture shows nothing from before a cycle, and so repeats with it."""
        # The spacing of shells settles only late in a run.
        settled = 30 * self.get_horizon(recipe) if self.has(Feature.SHELLS) else 0
        return max(cycle_start + self.count_generations_shown(recipe), round(settled))

    @abstractmethod
    def locate_in_picture(self, recipe: Recipe, cells: Ints, width: int, height: int) -> PictureAreas:
        """Lay a picture over the world, and return where these cells fall in it."""

    def choose_start_cell(self, world: World) -> int:
        """Return where a spread starts if no point has been chosen."""
        return world.middle_cell

    def list_picture_cells(self, world: World, sides: tuple[int, ...]) -> Ints:
        """Return the cells that a picture can bring to life."""
        return world.spawn_cells

    def frame_lettering(self, letters: Floats) -> Floats:
        """Return a (height, width) picture of a line of text, padded so that it reads well in this world."""
        return letters

    def make_start_settings(self, world: World, cells: Ints, rule: Rule) -> dict[str, Any]:
        """Return the settings, by key, that start a run from exactly these cells."""
        if net := self.write_net(world, cells, 1):
            return {"start.kind": "net", "start.pattern": write_rle(net)}
        return {"start.kind": "empty", "run.changes": [{"generation": 0, "drawn": world.get_cell_names(cells)}]}

    def get_pattern_settings(self, pattern: Pattern) -> dict[str, Any]:
        """Return the settings, by key, in which a pattern runs if it gives no bounds."""
        return {}

    def write_net(self, world: World, cells: Ints, states: Ints | int) -> Pattern | None:
        """Return cells that have no coordinates laid flat, or None if this world has no way to."""
        return None

    def read_net(self, pattern: Pattern, world: World, rule: Rule) -> tuple[Ints, Ints]:
        """Return the cells of a start of the kind `net`, and their states."""
        raise StratalifeError(NET_FORM_MESSAGE)

    def label_census(self, census: Census) -> list[tuple[str, str]]:
        """Return the five counts as labels and values, for people to read."""
        labels = ["Generation", self.cell_count_label, "Alive now", "Lives so far", "On a line to the present"]
        values = ["endless" if count is None else f"{count:,}" for count in census]
        return list(zip(labels, values, strict=True))


def describe_counted_span(first_generation: int) -> str:
    """Return the note under the five counts, for a history that does not begin at generation 0."""
    return f"The last two count since generation {first_generation:,}"
