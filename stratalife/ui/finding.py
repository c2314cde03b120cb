"""Operators that search for seeds and rules, and take what they offer."""

from dataclasses import replace
from typing import Any, NamedTuple

import bpy

from ..engine.arrays import Floats
from ..formats.png import write_png
from ..recipe.presets import Preset
from ..recipe.rule_finder import NONE_FOUND, TRIES, RuleOffer, finding_rules, with_rule
from ..recipe.saving import save_preset
from ..recipe.schema import Recipe, setting
from ..recipe.seeds import Seed, finding_seeds
from ..recipe.sketch import sketch_of_run
from ..scene.computing import Computed, computing
from ..scene.figure import Figure
from ..scene.presetting import recipe_in_scene
from ..work import Progress, Work
from .context import redraw
from .creating import restart
from .drafts import Draft
from .fields import schema_property
from .icons import icon_of_pixels
from .shelving import Shelving, replace_property
from .working import LongOperator

_SHOWN = 6


class Offer(NamedTuple):
    value: Any
    about: str
    icon: int


offers: dict[tuple[str, int], list[Offer]] = {}
"""By what was searched for, and the `session_uid` of the figure's object."""


def forget_offers(figure: Figure) -> None:
    for sought in ("seeds", "rules"):
        offers.pop((sought, figure.object.session_uid), None)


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


class _Trying(LongOperator):
    """Subclasses write `tried`."""

    def tried(self, draft: Draft) -> Recipe:
        raise NotImplementedError

    def work(self, context: Any) -> Work[Computed]:
        self.figure(context).check_editable()
        return computing(self.tried(Draft(self.figure(context))))

    def conclude(self, context: Any, result: Computed) -> None:
        figure = self.figure(context)
        restart(context, figure, result)
        figure.show(figure.last)


class UseSeed(_Trying):
    bl_idname = "stratalife.use_seed"
    bl_label = "Use Seed"
    bl_description = "Run the figure again from this seed, and show its last generation"

    seed: schema_property(setting("run.seed"))  # type: ignore[valid-type]

    def tried(self, draft: Draft) -> Recipe:
        return draft.reseeded(self.seed)


class FindRules(LongOperator):
    bl_idname = "stratalife.find_rules"
    bl_label = "Find Rules"
    bl_description = (
        "Search for rules that stay alive in this world, grow at a pace that can be watched, and keep changing"
    )
    bl_options: set[Any] = set()

    near: bpy.props.BoolProperty(name="Near", description="Search near the present rule")  # type: ignore[valid-type]
    masks: bpy.props.BoolProperty(name="Masks", description="Search neighbourhoods too")  # type: ignore[valid-type]
    tries: bpy.props.IntProperty(  # type: ignore[valid-type]
        name="Tries", description="How many rules to try. The figure's seed is the search's", default=TRIES, min=1
    )

    def work(self, context: Any) -> Work[list[tuple[RuleOffer, Floats]]]:
        figure = self.figure(context)
        draft = Draft(figure)
        recipe = replace(with_rule(draft.restarted(), draft["run.rule"]), look=figure.recipe.look)
        pictured: list[tuple[RuleOffer, Floats]] = []
        for offer in (yield from finding_rules(recipe, self.tries, _SHOWN, self.near, self.masks)):
            yield Progress("Drawing thumbnails", len(pictured), _SHOWN)
            pictured.append((offer, sketch_of_run(with_rule(recipe, offer.rule))))
        return pictured

    def conclude(self, context: Any, result: list[tuple[RuleOffer, Floats]]) -> None:
        uid = self.figure(context).object.session_uid
        offers["rules", uid] = [
            Offer(offer.rule, offer.about, icon_of_pixels(f"rules {uid} {number}", thumbnail))
            for number, (offer, thumbnail) in enumerate(result)
        ]
        if not result:
            self.warn(NONE_FOUND)
        redraw(context)


def _rule_property() -> Any:
    return bpy.props.StringProperty(name="Rule", description="The rule as text", options={"HIDDEN"})


class TryRule(_Trying):
    bl_idname = "stratalife.try_rule"
    bl_label = "Try"
    bl_description = "Run the figure again under this rule, and show its last generation"

    rule: _rule_property()  # type: ignore[valid-type]

    def tried(self, draft: Draft) -> Recipe:
        return with_rule(draft.restarted(), self.rule)


class SaveRule(Shelving):
    bl_idname = "stratalife.save_rule"
    bl_label = "Save as Preset"
    bl_description = "Save this figure's world and look under this rule as a preset of your own, to share"
    needs_figure = True

    rule: _rule_property()  # type: ignore[valid-type]
    replace: replace_property()  # type: ignore[valid-type]

    def store(self, context: Any) -> Preset:
        figure = self.figure(context)
        recipe = recipe_in_scene(figure, context.scene).updated({**Draft(figure).edits, "playback.still": -1})
        recipe = replace(with_rule(recipe, self.rule), description="A rule from the rule finder")
        return save_preset(f"Rule {self.rule}", recipe, write_png(sketch_of_run(recipe)), self.replace)
