"""The operator that repairs a damaged figure, or brings an old one up to date."""

from bpy.types import Context

from ...recipe.schema.value_types import DataName
from ...scene.figure.data import FigureData, compute_figure_data
from ...scene.figure.inputs import list_input_settings
from ...scene.presets import get_figure_preset
from ...scene.stage.setup import match_stage_to_look
from ...tasks import Task
from ..context import require_active_figure
from .tasks import TaskOperator


class STRATALIFE_OT_rebuild(TaskOperator):
    bl_idname = "stratalife.rebuild"
    bl_label = "Rebuild"
    bl_description = (
        "Repair the figure, or bring one from an earlier version up to date. "
        "Its settings and keyframes stay, as do your modifiers, vertex groups, attributes and edits to its nodes"
    )

    def make_task(self, context: Context) -> Task[FigureData]:
        figure = require_active_figure(context)
        figure.check_editable()
        # If the modifier was deleted, its settings went with it. The preset's values are the best substitute.
        _, preset_recipe = get_figure_preset(figure)
        preset_values = {
            setting.key: preset_recipe[setting.key]
            for setting in list_input_settings(figure.kind)
            if not isinstance(setting.value_type, DataName)
        }
        recipe = figure.add_coloring(figure.stored_recipe.updated(preset_values))
        return compute_figure_data(recipe, first=figure.first_generation)

    def apply_result(self, context: Context, result: FigureData) -> None:
        figure = require_active_figure(context)
        figure.rebuild(result)
        if figure.inputs.is_animated("look.background"):
            match_stage_to_look(context.scene, figure)


CLASSES = (STRATALIFE_OT_rebuild,)
