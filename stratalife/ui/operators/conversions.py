"""Operators that make ordinary objects from a figure."""

import bpy
from bpy.types import Context
from mathutils import Vector

from ...scene.export.link_curves import make_link_curves
from ...scene.export.solid import add_solid
from ..context import activate_object, get_region_3d
from .base import BaseOperator, OperatorResult


class STRATALIFE_OT_links_to_curves(BaseOperator):
    bl_idname = "stratalife.links_to_curves"
    bl_label = "Links to Curves"
    bl_description = "Make a curve object of the links on display. Each unbroken line of descent is one spline"
    bl_options = {"REGISTER", "UNDO"}

    only_lit: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Only the Highlight", description="Leave out the links that are not highlighted", options={"SKIP_SAVE"}
    )
    type: bpy.props.EnumProperty(  # type: ignore[valid-type]
        name="Type",
        description="The kind of object",
        items=[
            ("CURVES", "With Attributes", "For Geometry Nodes and shaders: radius, displayColor and generation"),
            ("CURVE", "With Bevel", "For the Bevel settings: a radius on each point, and colours as materials"),
        ],
    )

    def execute(self, context: Context) -> OperatorResult:
        activate_object(context, make_link_curves(self.get_figure(context), self.only_lit, self.type == "CURVE"))
        return {"FINISHED"}


class STRATALIFE_OT_make_solid(BaseOperator):
    bl_idname = "stratalife.make_solid"
    bl_label = "Make Solid"
    bl_description = "Make one watertight body to print, of the living cells and their ancestors, or of the highlight"

    def execute(self, context: Context) -> OperatorResult:
        solid, notes = add_solid(self.get_figure(context))
        activate_object(context, solid)
        if view := get_region_3d(context):
            # At its true size it is small beside the figure.
            view.view_perspective = "PERSP"
            view.view_location = solid.location + Vector((0, 0, solid.dimensions.z / 2))
            view.view_distance = 2.5 * max(solid.dimensions[:])
        self.report({"INFO"}, " ".join(notes))
        return {"FINISHED"}


CLASSES = (STRATALIFE_OT_links_to_curves, STRATALIFE_OT_make_solid)
