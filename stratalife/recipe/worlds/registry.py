"""The worlds that Stratalife has."""

from ...engine.worlds.world import World
from ..schema.features import Feature
from ..schema.recipe import Recipe
from .plane import PlaneType
from .sphere import SphereType
from .surface import SurfaceType
from .volume import VolumeType
from .world_type import WorldType

WORLD_TYPES: dict[str, WorldType] = {
    world_type.key: world_type for world_type in (SphereType(), PlaneType(), VolumeType(), SurfaceType())
}
DEFAULT_WORLD = next(iter(WORLD_TYPES.values()))


def get_world_type(recipe: Recipe) -> WorldType:
    return WORLD_TYPES[recipe.world.kind]


def find_world_type(features: Feature, dimensions: int) -> WorldType:
    """Return the first world that has these features and this number of dimensions."""
    return next(
        world_type
        for world_type in WORLD_TYPES.values()
        if world_type.has(features) and world_type.dimensions == dimensions
    )


def get_sides(recipe: Recipe) -> tuple[int, ...]:
    return get_world_type(recipe).get_sides(recipe)


def make_world(recipe: Recipe) -> World:
    return get_world_type(recipe).make_world(recipe)
