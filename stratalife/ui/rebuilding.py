"""The operator that mends a damaged figure, or brings an old one up to date."""

from typing import Any

from ..recipe.kinds import DataName
from ..scene.computing import Computed, computing
from ..scene.figure import Figure
from ..scene.inputs import input_settings
from ..scene.presetting import preset_of
from ..work import Work
from .working import LongOperator


class Rebuild(LongOperator):
    bl_idname = "stratalife.rebuild"
    bl_label = "Rebuild"
    bl_description = (
        "Make the figure's mesh and modifier again from its recipe, with today's nodes. "
        "Its settings, keyframes and your own modifiers stay"
    )

    def work(self, context: Any) -> Work[Computed]:
        figure = Figure(context.view_layer.objects.active)
        figure.check_editable()
        # If the modifier is gone, so are its settings, and the preset's are the nearest that is left.
        shown = {
            each.key: preset_of(figure)[1][each.key]
            for each in input_settings(figure.kind)
            if not isinstance(each.kind, DataName)
        }
        return computing(figure.stored.updated(shown))

    def conclude(self, context: Any, result: Computed) -> None:
        Figure(context.view_layer.objects.active).rebuild(result)
