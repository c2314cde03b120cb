"""The Your Object panel: handing Life to the user's materials and nodes."""

from bpy.types import Context, UILayout

from ...recipe.schema.features import Feature
from ...scene.editing.masking import get_own_object
from ...scene.figure.figure import Figure
from ...scene.masks.mask import list_masks
from ..context import require_active_figure
from ..operators.masks import (
    STRATALIFE_OT_add_mask,
    STRATALIFE_OT_lay_on_object,
    STRATALIFE_OT_remove_mask,
    STRATALIFE_OT_reveal_material,
    list_chosen_objects,
)
from ..operators.render import STRATALIFE_OT_bake_images
from .output import draw_render_status
from .widgets import FigurePanel, add_tall_row, draw_inputs


class STRATALIFE_PT_mask(FigurePanel):
    bl_idname = "STRATALIFE_PT_mask"
    bl_label = "Your Object"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        if not super().poll(context):
            return False
        figure = require_active_figure(context)
        has_object = get_own_object(figure) or list_chosen_objects(context) or list_masks(figure)
        return figure.world_type.has(Feature.MASK) and bool(has_object)

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        masked = [mask.object for mask in list_masks(figure)]
        is_revealed = masked and figure.inputs["mask.reveal"] != "none"
        has_more = any(each not in masked for each in list_chosen_objects(context))
        if figure.world_type.has(Feature.BOARD) and any(
            each != figure.object.parent for each in list_chosen_objects(context)
        ):
            layout.operator(STRATALIFE_OT_lay_on_object.bl_idname, icon="SNAP_FACE")
        if has_more or not is_revealed:
            add_tall_row(layout, 1.3).operator(STRATALIFE_OT_reveal_material.bl_idname, icon="MATERIAL")
        if has_more or not masked:
            layout.operator(STRATALIFE_OT_add_mask.bl_idname, icon="MOD_MASK")
        if masked:
            row = layout.row()
            row.label(text=f"Mask on {', '.join(each.name for each in masked)}", translate=False, icon="MOD_MASK")
            row.operator(STRATALIFE_OT_remove_mask.bl_idname, text="", icon="X")
        if is_revealed:
            _draw_reveal(layout, figure)
        draw_inputs(layout, figure, "view.afterglow")
        layout.operator(STRATALIFE_OT_bake_images.bl_idname, text="Bake to Images...", icon="IMAGE_DATA")
        draw_render_status(layout, context)


def _draw_reveal(layout: UILayout, figure: Figure) -> None:
    inputs = figure.inputs
    draw_inputs(layout, figure, "mask.reveal", "mask.material")
    if not inputs["mask.material"]:
        draw_inputs(layout, figure, "mask.color", "mask.metal", "mask.roughness")
    draw_inputs(layout, figure, "mask.softness", "mask.edge", "mask.noise")
    draw_inputs(layout, figure, "mask.glow", *["look.glow_color"] * (inputs["mask.glow"] > 0))
