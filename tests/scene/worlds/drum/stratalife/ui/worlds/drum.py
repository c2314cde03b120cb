"""The drum in the interface."""

from .stacked import StackedInterface, ThumbnailPlacement


class DrumInterface(StackedInterface):
    icon = "MESH_CYLINDER"
    button_label = "Drum"
    button_description = "Start Life on the side of a drum"

    def place_in_thumbnail(self, recipe, history, records):
        depths = (history.generation[records] + 1) / (history.last_generation + 1)
        return ThumbnailPlacement(history.world.centres(history.cell[records]) * depths[:, None] * 0.7, depths, 0.03)
