"""A figure's inputs, its shadow and its mesh."""

from typing import Any

import numpy as np

from ....engine.stepping import simulate
from ....recipe.run import make_run
from ...blender.ownership import Ledger
from ...figure.figure import OBJECT_SETTINGS, Figure
from ...storage import history_mesh
from ...storage.inputs import IDENTIFIERS, write_input_identifiers
from ...storage.marks import SQUARE_BOARD

_KEYS_BY_OLD_LABEL = {
    "Generation": "figure.present",
    "Last Generation": "figure.last_generation",
    "Longest Decay": "figure.longest_decay",
    "First Picked": "figure.first_picked",
    "Last Picked": "figure.last_picked",
    "Forward": "figure.forward",
    "Size X": "figure.size_x",
    "Size Y": "figure.size_y",
    "Size Z": "figure.size_z",
    "Baking": "figure.baking",
    "Camera Type": "figure.camera.data.type",
    "Camera Lens": "figure.camera.data.lens",
    "Camera Scale": "figure.camera.data.ortho_scale",
    "Sensor Fit": "figure.camera.data.sensor_fit",
    "Sensor Width": "figure.camera.data.sensor_width",
    "Sensor Height": "figure.camera.data.sensor_height",
    "Clip Start": "figure.camera.data.clip_start",
    "Picture Width": "figure.render.resolution_x",
    "Picture Height": "figure.render.resolution_y",
    "Density Gradient": "view.gradient",
    "Horizon": "view.horizon",
    "Generations Shown": "view.generations",
    "Window": "view.window",
    "Aim Right": "view.window_right",
    "Aim Up": "view.window_up",
    "Cut Away the Near Side": "view.cut",
    "Fix the Cut": "view.cut_fixed",
    "Cut Direction": "view.cut_direction",
    "Show the Fur": "view.fur",
    "Fur Width": "view.fur_width",
    "Fur Brightness": "view.fur_brightness",
    "Turn Slowly": "view.turn",
    "Turn per Second": "view.turn_speed",
    "AutoSpin": "view.spin",
    "Spin X": "view.spin_x",
    "Spin Y": "view.spin_y",
    "Flat Board": "view.flat",
    "Height": "view.height",
    "Follow the Cells": "view.follow",
    "Show the Frame": "view.frame",
    "Trail": "view.trail",
    "Slice Open": "view.slice",
    "Across": "view.slice_axis",
    "Layer": "view.layer",
    "First Cells": "view.first_cells",
    "Peel": "view.peel",
    "Highlight": "view.highlight",
    "Traced": "view.traced",
    "Caption: Generation": "view.caption_generation",
    "Caption: Counts": "view.caption_counts",
    "Caption: Legend": "view.caption_legend",
    "Caption Size": "view.caption_size",
    "Smallest Shell": "view.smallest_shell",
    "Viewport Links": "view.viewport_links",
    "Finish": "look.finish",
    "Cells": "look.cells",
    "Color By": "look.color_by",
    "Cell Object": "look.cell_object",
    "Cell Size": "look.cell_size",
    "Past Cells": "look.past_cells",
    "Links": "look.links",
    "Link Width": "look.link_width",
    "Shell Rims": "look.shells",
    "Rim Every": "look.shell_step",
    "Depth From": "look.depth",
    "Size by Depth": "look.size_by_depth",
    "Color by Depth": "look.color_by_depth",
    "See the Core": "look.see_core",
    "Color 1": "look.color_1",
    "Color 2": "look.color_2",
    "Color 3": "look.color_3",
    "Color 4": "look.color_4",
    "Color 5": "look.color_5",
    "Color 6": "look.color_6",
    "Color 7": "look.color_7",
    "Cell Color": "look.cell_color",
    "Skin Color": "look.skin_color",
    "Line Color": "look.line_color",
    "Trace Color": "look.trace_color",
    "Background": "look.background",
    "Metal": "look.metal",
    "Roughness": "look.roughness",
    "Cell Material": "look.cell_material",
    "Link Material": "look.link_material",
}


def identify_inputs(figure: Figure) -> None:
    tree: Any = figure.inputs.modifier.node_group
    if tree.get(IDENTIFIERS) is None:
        inputs = [item for item in tree.interface.items_tree if getattr(item, "in_out", "") == "INPUT"]
        known = [item for item in inputs if item.name in _KEYS_BY_OLD_LABEL]
        write_input_identifiers(tree, {_KEYS_BY_OLD_LABEL[item.name]: item.identifier for item in known})
        tree[SQUARE_BOARD] = True


def adopt_figure(figure: Figure) -> None:
    """Enter the shadow that the finish gave in the ledger, and note an open plane's cells by running it again."""
    owner = figure.object
    if "visible_shadow" not in Ledger(owner) and owner.get(OBJECT_SETTINGS):
        actual = owner.visible_shadow
        Ledger(owner).write("visible_shadow", figure.inputs["look.finish"] == "lit")
        owner.visible_shadow = actual
    if history_mesh.read_cell_samples(figure.mesh) is None and figure.world.cell_count is None:
        cells = simulate(make_run(figure.stored_recipe), figure.last_generation).cell
        # The first generation's decaying cells come before the records.
        decaying = history_mesh.read_cells(figure.mesh, figure.world)[: history_mesh.get_first_record(figure.mesh)]
        history_mesh.write_cell_samples(figure.mesh, np.concatenate([decaying, cells]))
