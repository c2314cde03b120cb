"""Operators that search for seeds and rules, and apply or save one that was found."""

from dataclasses import replace
from typing import Any

import bpy
from bpy.types import Context

from ...engine.arrays import Floats
from ...formats.png import encode_png
from ...recipe.named_rules import use_named_rule
from ...recipe.presets.catalog import Preset
from ...recipe.presets.user_presets import save_preset
from ...recipe.rule_finder import DEFAULT_TRIES, NO_RULE_FOUND, RuleOffer, find_rules, replace_rule
from ...recipe.schema.recipe import Recipe, get_setting
from ...recipe.seed_finder import SeedOffer, find_seeds
from ...scene.editing.data import FigureData, compute_figure_data
from ...scene.editing.playhead import show_unless_theirs
from ...scene.editing.scene_recipe import read_scene_recipe
from ...scene.figure.figure import Figure
from ...tasks import Progress, Task
from ..context import redraw_regions
from ..previews.icons import make_icon
from ..properties.draft import Draft
from ..properties.fields import make_setting_property
from ..session import SESSION, Offer
from ..worlds.thumbnails import draw_thumbnail, run_and_draw_thumbnail
from .new_figure import restart_figure
from .preset_files import WritePresetOperator, replace_property
from .tasks import TaskOperator

_MAX_OFFERS = 6


def forget_offers(figure: Figure) -> None:
    for search in ("seeds", "rules"):
        SESSION.offers.pop((search, figure.object.session_uid), None)


def _rule_property() -> Any:
    return bpy.props.StringProperty(name="Rule", description="The rule as text", options={"HIDDEN"})


class _UseOfferOperator(TaskOperator):
    """Runs the figure again with a seed or a rule that was found, and shows its last generation."""

    def make_recipe(self, draft: Draft) -> Recipe:
        """Return the draft's recipe with the seed or the rule in it."""
        raise NotImplementedError

    def make_task(self, context: Context) -> Task[FigureData]:
        figure = self.get_figure(context)
        figure.check_editable()
        return compute_figure_data(self.make_recipe(Draft(figure)))

    def apply_result(self, context: Context, result: FigureData) -> None:
        figure = self.get_figure(context)
        restart_figure(figure, result)
        show_unless_theirs(figure, figure.last_generation)


class STRATALIFE_OT_find_seeds(TaskOperator):
    bl_idname = "stratalife.find_seeds"
    bl_label = "Find Seeds"
    bl_description = "Try many seeds, and show those that end with the most living cells and the longest ancestries"
    bl_options = set()

    tries: bpy.props.IntProperty(  # type: ignore[valid-type]
        name="Tries", description="How many seeds to try, counting up from the figure's", default=200, min=1
    )

    def make_task(self, context: Context) -> Task[list[SeedOffer]]:
        figure = self.get_figure(context)
        draft = Draft(figure)
        recipe = replace(draft.make_reseeded_recipe(draft["run.seed"]), look=figure.recipe.look)
        self._recipe = recipe
        return find_seeds(recipe, self.tries, _MAX_OFFERS)

    def apply_result(self, context: Context, result: list[SeedOffer]) -> None:
        uid = self.get_figure(context).object.session_uid
        SESSION.offers["seeds", uid] = [
            Offer(
                seed,
                f"{census.alive:,} alive",
                make_icon(f"seeds {uid} {index}", draw_thumbnail(self._recipe, history)),
            )
            for index, (seed, census, history) in enumerate(result)
        ]
        redraw_regions(context)


class STRATALIFE_OT_use_seed(_UseOfferOperator):
    bl_idname = "stratalife.use_seed"
    bl_label = "Use Seed"
    bl_description = "Run the figure again from this seed, and show its last generation"

    seed: make_setting_property(get_setting("run.seed"))  # type: ignore[valid-type]

    def make_recipe(self, draft: Draft) -> Recipe:
        return draft.make_reseeded_recipe(self.seed)


class STRATALIFE_OT_find_rules(TaskOperator):
    bl_idname = "stratalife.find_rules"
    bl_label = "Find Rules"
    bl_description = (
        "Search for rules that stay alive in this world, grow at a pace that can be watched, and keep changing"
    )
    bl_options = set()

    near: bpy.props.BoolProperty(name="Near", description="Search near the present rule")  # type: ignore[valid-type]
    masks: bpy.props.BoolProperty(name="Masks", description="Search neighbourhoods too")  # type: ignore[valid-type]
    tries: bpy.props.IntProperty(  # type: ignore[valid-type]
        name="Tries",
        description="How many rules to try. The figure's seed is the search's",
        default=DEFAULT_TRIES,
        min=1,
    )

    def make_task(self, context: Context) -> Task[list[tuple[RuleOffer, Floats]]]:
        figure = self.get_figure(context)
        draft = Draft(figure)
        recipe = replace(replace_rule(draft.make_restart_recipe(), draft["run.rule"]), look=figure.recipe.look)
        offers = yield from find_rules(recipe, self.tries, _MAX_OFFERS, self.near, self.masks)

        offers_with_thumbnails: list[tuple[RuleOffer, Floats]] = []
        for offer in offers:
            yield Progress("Drawing thumbnails", len(offers_with_thumbnails), _MAX_OFFERS)
            offers_with_thumbnails.append((offer, run_and_draw_thumbnail(replace_rule(recipe, offer.rule))))
        return offers_with_thumbnails

    def apply_result(self, context: Context, result: list[tuple[RuleOffer, Floats]]) -> None:
        uid = self.get_figure(context).object.session_uid
        SESSION.offers["rules", uid] = [
            Offer(offer.rule, offer.about, make_icon(f"rules {uid} {index}", thumbnail))
            for index, (offer, thumbnail) in enumerate(result)
        ]
        if not result:
            self.report_warnings(NO_RULE_FOUND)
        redraw_regions(context)


class STRATALIFE_OT_try_rule(_UseOfferOperator):
    bl_idname = "stratalife.try_rule"
    bl_label = "Try"
    bl_description = (
        "Run the figure again under this rule from start to end, and show its last generation. Drawings stay"
    )

    rule: _rule_property()  # type: ignore[valid-type]

    def make_recipe(self, draft: Draft) -> Recipe:
        return replace_rule(draft.make_restart_recipe(), self.rule)


class STRATALIFE_OT_use_rule(TaskOperator):
    bl_idname = "stratalife.use_rule"
    bl_label = "Use Rule"
    bl_description = "Start again under this rule. A random start becomes one that suits it, and your own start stays"

    name: bpy.props.StringProperty(name="Name", description="A well-known rule's name")  # type: ignore[valid-type]

    def make_task(self, context: Context) -> Task[FigureData]:
        figure = self.get_figure(context)
        figure.check_editable()
        return compute_figure_data(use_named_rule(Draft(figure).make_restart_recipe(), self.name))

    def apply_result(self, context: Context, result: FigureData) -> None:
        restart_figure(self.get_figure(context), result)


class STRATALIFE_OT_save_rule(WritePresetOperator):
    bl_idname = "stratalife.save_rule"
    bl_label = "Save as Preset"
    bl_description = "Save this figure's world and look under this rule as a preset of your own, to share"
    needs_figure = True

    rule: _rule_property()  # type: ignore[valid-type]
    replace: replace_property()  # type: ignore[valid-type]

    def write_preset(self, context: Context) -> Preset:
        figure = self.get_figure(context)
        recipe = read_scene_recipe(figure, context.scene).updated({**Draft(figure).edits, "playback.still": -1})
        recipe = replace(replace_rule(recipe, self.rule), description="A rule from the rule finder")
        return save_preset(f"Rule {self.rule}", recipe, encode_png(run_and_draw_thumbnail(recipe)), self.replace)


CLASSES = (
    STRATALIFE_OT_find_seeds,
    STRATALIFE_OT_use_seed,
    STRATALIFE_OT_find_rules,
    STRATALIFE_OT_try_rule,
    STRATALIFE_OT_use_rule,
    STRATALIFE_OT_save_rule,
)
