"""Small pieces of layout that several panels use."""

import textwrap
from typing import Any

import bpy

from ..recipe import kinds
from ..recipe.schema import setting
from ..scene.inputs import ModifierInputs


def big(layout: Any, height: float) -> Any:
    row = layout.row(align=True)
    row.scale_y = height
    return row


def paragraph(layout: Any, context: Any, text: str) -> None:
    """Text wrapped to the sidebar's width."""
    column = layout.column(align=True)
    column.scale_y = 0.85
    letters = int((context.region.width / context.preferences.system.ui_scale - 50) / 6)
    for line in textwrap.wrap(text, max(letters, 16)):
        column.label(text=line, translate=False)


def draw_inputs(layout: Any, inputs: ModifierInputs, *keys: str) -> None:
    """The modifier's own inputs, so that they act at once and take keyframes."""
    column = layout.column(align=True)
    for declared in map(setting, keys):
        if isinstance(declared.kind, kinds.ObjectName):
            column.prop_search(*inputs.slot(declared), bpy.data, "objects", text="")
        elif isinstance(declared.kind, kinds.Choice):
            row = column.split(factor=0.45, align=True)
            row.label(text=declared.label)
            row.prop(*inputs.slot(declared), text="")
        else:
            column.prop(*inputs.slot(declared), text=declared.label)
