"""A recipe, and its settings by key."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, cast

from ..worlds.registry import WORLD_TYPES
from ..worlds.world_type import Feature
from .display_settings import LookSettings, ViewSettings
from .looks import LOOKS
from .run_settings import FamilySettings, HighlightSettings, RunSettings, StartSettings, WorldSettings
from .scene_settings import CameraSettings, FilmSettings, PlaybackSettings, RenderSettings
from .value_types import ValueType, make_unknown_name_error


@dataclass(frozen=True)
class Recipe:
    """All settings that reproduce a figure."""

    description: str = ""
    world: WorldSettings = field(default_factory=WorldSettings)
    start: StartSettings = field(default_factory=StartSettings)
    run: RunSettings = field(default_factory=RunSettings)
    playback: PlaybackSettings = field(default_factory=PlaybackSettings)
    view: ViewSettings = field(default_factory=ViewSettings)
    look: LookSettings = field(default_factory=LookSettings)
    highlight: HighlightSettings = field(default_factory=HighlightSettings)
    family: FamilySettings = field(default_factory=FamilySettings)
    camera: CameraSettings = field(default_factory=CameraSettings)
    film: FilmSettings = field(default_factory=FilmSettings)
    render: RenderSettings = field(default_factory=RenderSettings)

    def __getitem__(self, key: str) -> Any:
        declared = get_setting(key)
        return getattr(getattr(self, declared.section), declared.name)

    def updated(self, values: Mapping[str, Any]) -> "Recipe":
        """A copy with other values, which are checked. Keys read `section.name`."""
        recipe = self
        if "look.name" in values:
            values = {**LOOKS[get_setting("look.name").read(values["look.name"])].values, **values}
        for key, value in values.items():
            declared = get_setting(key)
            section = replace(getattr(recipe, declared.section), **{declared.name: declared.read(value)})
            recipe = replace(recipe, **{declared.section: section})
        return recipe

    def differences(self, other: "Recipe") -> list["Setting"]:
        """The settings of this recipe's world in which the two differ."""
        return [each for each in list_settings(self.world.kind) if self[each.key] != other[each.key]]


@dataclass(frozen=True, eq=False)
class Setting:
    section: str
    name: str
    default: Any
    value_type: ValueType
    label: str
    tooltip: str
    needs: Feature = Feature.NONE

    @property
    def worlds(self) -> tuple[str, ...]:
        """The keys of the worlds that have this setting."""
        return tuple(key for key, world_type in WORLD_TYPES.items() if world_type.has(self.needs))

    @property
    def key(self) -> str:
        return f"{self.section}.{self.name}"

    def read(self, value: Any) -> Any:
        return self.value_type.validate(self.key, value)


SETTINGS = {
    f"{section.name}.{declared.name}": Setting(section.name, declared.name, declared.default, **declared.metadata)
    for section in fields(Recipe)[1:]
    for declared in fields(cast(Any, section.type))
}


def get_setting(key: str) -> Setting:
    if key not in SETTINGS:
        raise make_unknown_name_error("setting", key, SETTINGS)
    return SETTINGS[key]


def list_settings(world: str, *sections: str) -> list[Setting]:
    """Those that mean something in a world: of these sections, or of all."""
    world_type = WORLD_TYPES[world]
    return [
        each for each in SETTINGS.values() if world_type.has(each.needs) and (each.section in sections or not sections)
    ]
