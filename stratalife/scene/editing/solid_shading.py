"""Showing a figure's own colours in Solid shading."""

from ...recipe.schema.recipe import get_setting
from ..blender.colors import hex_to_working_color
from ..figure.figure import Figure
from ..nodes.builder.solid_colors import set_solid_colors


def update_solid_colors(figure: Figure) -> None:
    """Figures of one finish share materials, so they all take this one's colours."""
    inputs = figure.inputs
    finish = inputs["look.finish"]

    def choose_color(key: str, built: list[float]) -> list[float]:
        # What glows is as much brighter than its setting as it is in the default look.
        gain = max(built) / max(hex_to_working_color(get_setting(key).default)) if finish == "glow" else 1.3
        return [channel * gain for channel in hex_to_working_color(inputs[key])]

    set_solid_colors(inputs.modifier.node_group, finish, choose_color)
