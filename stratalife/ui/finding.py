"""Operators that search for seeds, and take what they offer."""

from dataclasses import replace
from typing import Any, NamedTuple

import bpy

from ..recipe.schema import setting
from ..recipe.seeds import Seed, finding_seeds
from ..scene.computing import Computed, computing
from ..work import Work
from .base import LongOperator, redraw
from .creating import restart
from .drafts import Draft
from .icons import icon_of_pixels
from .properties import schema_property

_SHOWN = 6


class Offer(NamedTuple):
    value: Any
    about: str
    icon: int


offers: dict[tuple[str, int], list[Offer]] = {}
"""By what was searched for, and the `session_uid` of the figure's object."""


class FindSeeds(LongOperator):
    bl_idname = "stratalife.find_seeds"
    bl_label = "Find Seeds"
    bl_description = (
        "Try many seeds with these settings, and show those that leave the most alive and the richest braid"
    )
    bl_options: set[Any] = set()

    tries: bpy.props.IntProperty(  # type: ignore[valid-type]
        name="Tries", description="How many seeds to try, counting up from the figure's", default=200, min=1
    )

    def work(self, context: Any) -> Work[list[Seed]]:
        figure = self.figure(context)
        draft = Draft(figure)
        return finding_seeds(replace(draft.reseeded(draft["run.seed"]), look=figure.recipe.look), self.tries, _SHOWN)

    def conclude(self, context: Any, result: list[Seed]) -> None:
        uid = self.figure(context).object.session_uid
        offers["seeds", uid] = [
            Offer(seed, f"{census.alive:,} alive", icon_of_pixels(f"seeds {uid} {number}", thumbnail))
            for number, (seed, census, thumbnail) in enumerate(result)
        ]
        redraw(context)


class UseSeed(LongOperator):
    bl_idname = "stratalife.use_seed"
    bl_label = "Use Seed"
    bl_description = "Run the figure again from this seed, and show its last generation"

    seed: schema_property(setting("run.seed"))  # type: ignore[valid-type]

    def work(self, context: Any) -> Work[Computed]:
        self.figure(context).check_editable()
        return computing(Draft(self.figure(context)).reseeded(self.seed))

    def conclude(self, context: Any, result: Computed) -> None:
        figure = self.figure(context)
        restart(context, figure, result)
        figure.show(figure.last)
