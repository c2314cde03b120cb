"""Figures with version 1 of the node trees. Their meshes lack attributes that looks, highlights and exports need."""

from contextlib import suppress

from ...errors import StratalifeError
from ...tasks import run_task
from ..editing.history import store_history
from ..editing.modifier import set_up_modifier
from ..editing.runs import compute_extension
from ..editing.settings import write_settings
from ..figure.figure import Figure
from ..storage.marks import read_version


def rebuild(figure: Figure) -> None:
    if read_version(figure.inputs.modifier.node_group) == 1:
        # A damaged figure is left for Rebuild.
        with suppress(StratalifeError):
            data = run_task(compute_extension(figure, figure.last_generation))
            set_up_modifier(figure.object, figure.recipe)
            store_history(figure, data)
            write_settings(figure, figure.recipe, ())
