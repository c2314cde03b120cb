"""A label with a tooltip, which Blender has only for buttons."""

import bpy
from bpy.types import Context, OperatorProperties

from .base import BaseOperator, OperatorResult


class STRATALIFE_OT_explain(BaseOperator):
    bl_idname = "stratalife.explain"
    bl_label = "Meaning"
    bl_description = "Say what this means"
    bl_options = {"INTERNAL"}

    text: bpy.props.StringProperty(name="Text", description="The explanation")  # type: ignore[valid-type]

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        return str(properties.text)

    def execute(self, context: Context) -> OperatorResult:
        self.report({"INFO"}, self.text)
        return {"FINISHED"}


CLASSES = (STRATALIFE_OT_explain,)
