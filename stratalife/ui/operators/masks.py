"""Operators that hand Life to the user's objects, materials and nodes."""

from typing import Any, ClassVar, cast

import bpy
from bpy.types import Context, Event, NodeTree, Object, SpaceNodeEditor

from ...errors import StratalifeError
from ...recipe.schema.features import Feature
from ...scene.editing import on_objects
from ...scene.editing.change import change_figure
from ...scene.editing.history import lacks_lineage
from ...scene.editing.masking import check_maskable, get_own_object
from ...scene.figure.figure import Figure, find_figures, is_figure
from ...scene.masks.mask import find_mask, list_masks
from ...scene.masks.parts import SHADER_ROLE, find_group
from ...scene.nodes.groups.markers import ensure_cells_group
from ...scene.sources.objects import has_surface
from ..context import shows_materials
from ..session import SESSION
from .base import BaseOperator, OperatorResult


def list_chosen_objects(context: Context) -> list[Object]:
    """Return the objects that are selected beside the figure."""
    return [each for each in context.selected_objects if has_surface(each) and not is_figure(each)]


def _add_masks(context: Context, figure: Figure) -> None:
    chosen = list_chosen_objects(context)
    if not chosen and get_own_object(figure) is None:
        raise StratalifeError("Select the object that is to get the mask, and then the figure with Shift.")
    for owner in chosen:
        check_maskable(owner, figure)
    for each in chosen or [None]:
        on_objects.add_mask(figure, each)


class STRATALIFE_OT_lay_on_object(BaseOperator):
    bl_idname = "stratalife.lay_on_object"
    bl_label = "Lay on Object"
    bl_description = "Lay this plane's living cells on the other selected object, such as a floor or a wall"

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        chosen = list_chosen_objects(context)
        if not figure.world_type.has(Feature.BOARD) or len(chosen) != 1:
            raise StratalifeError("Select one floor or wall, and then a plane's figure with Shift.")
        on_objects.lay_board(figure, chosen[0])
        return {"FINISHED"}


class STRATALIFE_OT_add_mask(BaseOperator):
    bl_idname = "stratalife.add_mask"
    bl_label = "Add Mask"
    bl_description = (
        "Let your own materials and nodes read Life. It adds a modifier to the other selected objects, "
        "or else to the one that the figure lies on"
    )

    def execute(self, context: Context) -> OperatorResult:
        _add_masks(context, self.get_figure(context))
        self.report({"INFO"}, "In the Shader Editor, Add > Stratalife Mask reads it")
        return {"FINISHED"}


class STRATALIFE_OT_reveal_material(BaseOperator):
    bl_idname = "stratalife.reveal_material"
    bl_label = "Reveal Material"
    bl_description = "Show a second material on your object where Life is. Your own materials are not changed"

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        if list_chosen_objects(context) or not list_masks(figure):
            _add_masks(context, figure)
        where = figure.inputs["mask.reveal"]
        on_objects.reveal_material(figure, "alive" if where == "none" else where)
        if not shows_materials(context):
            self.report({"INFO"}, "To see it, switch the viewport to Material Preview")
        return {"FINISHED"}


class STRATALIFE_OT_remove_mask(BaseOperator):
    bl_idname = "stratalife.remove_mask"
    bl_label = "Remove Mask"
    bl_description = "Take this figure's mask off your objects, which leaves them as they were"

    def execute(self, context: Context) -> OperatorResult:
        on_objects.remove_all_masks(self.get_figure(context))
        return {"FINISHED"}


class _AddNodeOperator(BaseOperator):
    """Adds a group to the tree in a node editor, and lets the mouse place it."""

    tree_type: ClassVar[str]
    needs_figure = False

    @classmethod
    def poll(cls, context: Context) -> bool:
        space = context.space_data
        tree = space.edit_tree if isinstance(space, SpaceNodeEditor) else None
        return tree is not None and tree.bl_idname == cls.tree_type and tree.library is None

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        cast(SpaceNodeEditor, context.space_data).cursor_location_from_region(
            event.mouse_region_x, event.mouse_region_y
        )
        result = self.execute(context)
        if result == {"FINISHED"}:
            bpy.ops.node.translate_attach_remove_on_cancel("INVOKE_DEFAULT")
        return result

    def add_node(self, context: Context, group: NodeTree) -> Any:
        space = cast(SpaceNodeEditor, context.space_data)
        nodes: Any = space.edit_tree.nodes
        for each in nodes:
            each.select = False
        node = nodes.active = nodes.new(self.tree_type.replace("Tree", "Group"))
        node.node_tree = group
        node.location = space.cursor_location
        node.width = 170
        return node


class STRATALIFE_OT_add_mask_node(_AddNodeOperator):
    bl_idname = "stratalife.add_mask_node"
    bl_label = "Stratalife Mask"
    bl_description = "Life on the active object, as sharp as its cells. The object gets a mask if it has none"
    tree_type = "ShaderNodeTree"

    def execute(self, context: Context) -> OperatorResult:
        owner = context.view_layer.objects.active
        mask = find_mask(owner) if owner else None
        figures = find_figures(filter(None, [mask and mask.figure_object, *(owner.children if owner else ())]))
        if not figures:
            raise StratalifeError(
                "The active object has no Life on it. Use Life on Selected with Keep My Object first."
            )
        if mask is None or find_group(figures[0], SHADER_ROLE) is None:
            on_objects.add_mask(figures[0], owner)
        self.add_node(context, find_group(figures[0], SHADER_ROLE))
        return {"FINISHED"}


class STRATALIFE_OT_add_cells_node(_AddNodeOperator):
    bl_idname = "stratalife.add_cells_node"
    bl_label = "Stratalife Cells"
    bl_description = "A figure's living cells as points, with their age, family, normal and size"
    tree_type = "GeometryNodeTree"

    def execute(self, context: Context) -> OperatorResult:
        node = self.add_node(context, ensure_cells_group())
        # An object cannot read itself, nor a figure that follows it.
        owner = context.view_layer.objects.active
        figures = [each for each in find_figures(context.scene.objects) if owner not in (each.object, each.source)]
        if figure := min(figures, key=lambda each: each.object.session_uid != SESSION.last_figure, default=None):
            node.inputs[0].default_value = figure.object
            if figure.is_outdated:
                self.report_warnings(f"{figure.object.name} has older nodes, which give no cells. Press Rebuild.")
            elif lacks_lineage(figure):
                change_figure(figure)
        elif any(each.source == owner for each in find_figures(context.scene.objects)):
            self.report_warnings(
                f"The figure follows {owner.name}, which so cannot read it. Use the node on another object."
            )
        return {"FINISHED"}


CLASSES = (
    STRATALIFE_OT_lay_on_object,
    STRATALIFE_OT_add_mask,
    STRATALIFE_OT_reveal_material,
    STRATALIFE_OT_remove_mask,
    STRATALIFE_OT_add_mask_node,
    STRATALIFE_OT_add_cells_node,
)
