"""A recipe, and its settings by key."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, cast

from .display_settings import LookSettings, ViewSettings
from .export_settings import ExportSettings, PrintSettings
from .features import WORLD_FEATURES, Feature
from .looks import LOOKS
from .mask_settings import MaskSettings
from .run_settings import FamilySettings, HighlightSettings, RunSettings, SpreadSettings, StartSettings, WorldSettings
from .scene_settings import CameraSettings, FilmSettings, PlaybackSettings, RenderSettings
from .value_types import ValueType, make_unknown_name_error


@dataclass(frozen=True)
class Recipe:
    """All settings that reproduce a figure."""

    description: str = ""
    world: WorldSettings = field(default_factory=WorldSettings)
    start: StartSettings = field(default_factory=StartSettings)
    run: RunSettings = field(default_factory=RunSettings)
    spread: SpreadSettings = field(default_factory=SpreadSettings)
    playback: PlaybackSettings = field(default_factory=PlaybackSettings)
    view: ViewSettings = field(default_factory=ViewSettings)
    look: LookSettings = field(default_factory=LookSettings)
    mask: MaskSettings = field(default_factory=MaskSettings)
    highlight: HighlightSettings = field(default_factory=HighlightSettings)
    family: FamilySettings = field(default_factory=FamilySettings)
    camera: CameraSettings = field(default_factory=CameraSettings)
    film: FilmSettings = field(default_factory=FilmSettings)
    render: RenderSettings = field(default_factory=RenderSettings)
    export: ExportSettings = field(default_factory=ExportSettings)
    print: PrintSettings = field(default_factory=PrintSettings)

    def __getitem__(self, key: str) -> Any:
        """Return a setting's value by its key, such as `recipe["run.seed"]`."""
        setting = get_setting(key)
        return getattr(getattr(self, setting.section), setting.name)

    def updated(self, values: Mapping[str, Any]) -> "Recipe":
        """Return a copy with some settings changed, such as `{"run.seed": 3}`. The values are validated.

        Setting `look.name` also sets that look's finish and colours, except for those that `values` gives.
        """
        recipe = self
        if "look.name" in values:
            look = LOOKS[get_setting("look.name").read(values["look.name"])]
            values = {**look.values, **values}
        for key, value in values.items():
            setting = get_setting(key)
            section = replace(getattr(recipe, setting.section), **{setting.name: setting.read(value)})
            recipe = replace(recipe, **{setting.section: section})
        return recipe

    def differences(self, other: "Recipe") -> list["Setting"]:
        """Return the settings whose values differ in the two recipes, among those that this recipe's world has."""
        return [setting for setting in list_settings(self.world.kind) if self[setting.key] != other[setting.key]]


@dataclass(frozen=True, eq=False)
class Setting:
    """One setting's declaration. Its value is held by a recipe."""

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
        return tuple(key for key, features in WORLD_FEATURES.items() if self.needs in features)

    @property
    def key(self) -> str:
        return f"{self.section}.{self.name}"

    def read(self, value: Any) -> Any:
        """Return a value in its normal form, or raise an error that names this setting."""
        return self.value_type.validate(self.key, value)


SETTINGS = {
    f"{section.name}.{member.name}": Setting(section.name, member.name, member.default, **member.metadata)
    for section in fields(Recipe)
    if section.name != "description"
    for member in fields(cast(Any, section.type))
}


def get_setting(key: str) -> Setting:
    if key not in SETTINGS:
        raise make_unknown_name_error("setting", key, SETTINGS)
    return SETTINGS[key]


def list_settings(world: str, *sections: str) -> list[Setting]:
    """Return the settings that a world has in these sections, or in all sections if none is given."""
    return [
        setting
        for setting in SETTINGS.values()
        if setting.needs in WORLD_FEATURES[world] and (setting.section in sections or not sections)
    ]
