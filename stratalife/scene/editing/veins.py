"""Keeping a figure's veins up to date."""

from typing import cast

from bpy.types import Mesh, Object

from ...engine.veins import Veins, trace_veins
from ...engine.worlds.faces import Faces
from ...recipe.schema.features import Feature
from ...recipe.schema.run_settings import CELL_SECTIONS
from ...recipe.spreads import is_spread
from ...recipe.worlds.surface import get_surface, measure_cell_width
from ..blender.attributes import read_attribute
from ..blender.meshes import find_nearest, read_mesh
from ..blender.ownership import Notes
from ..figure.figure import Figure
from ..storage import history_mesh
from ..storage.inputs import VEINS_OBJECT
from ..storage.vein_curves import ROLE, make_vein_curves
from ..worlds.surface.skeleton import find_skeleton
from .binding import get_binding
from .hidden_objects import update_hidden_object


def update_veins(figure: Figure) -> None:
    """Trace the veins of a figure that shows them, unless they are as they should be. Any other figure has none."""
    if VEINS_OBJECT not in figure.inputs:
        return
    source = None
    if figure.has_veins or figure.inputs.is_animated("look.links"):
        binding = get_binding(figure)
        run = [getattr(figure.stored_recipe, section) for section in CELL_SECTIONS]
        source = [run, figure.generations, binding and Notes(binding)["stack"]]
    update_hidden_object(figure, VEINS_OBJECT, ROLE, source, lambda: _make_veins(figure))


def _make_veins(figure: Figure) -> Object:
    recipe = figure.stored_recipe
    veins = trace_veins(figure.read_history())
    if figure.world_type.has(Feature.FACES) and len(veins.sizes):
        veins = _lay_on_faces(figure, veins)
    return make_vein_curves(veins, recipe.spread.recovery if is_spread(recipe) else 0)


def _lay_on_faces(figure: Figure, veins: Veins) -> Veins:
    """Move the points onto the object that the figure follows, whose edges are sharper than the cells'."""
    surface = get_surface(figure.stored_recipe)
    faces = surface.faces
    cells = history_mesh.read_by_record(figure.mesh, "cell")[veins.records, 0]
    # Smoothing has sunk them a little, and inside a thin wall the far side might be the nearer.
    raised = veins.positions + find_skeleton(surface).normals[cells] * (0.3 * measure_cell_width(faces) * faces.radius)
    if binding := get_binding(figure):
        mesh = cast(Mesh, binding.data)
        bound = read_mesh(mesh)
        faces = Faces(read_attribute(mesh.attributes["place"]), bound.sizes, bound.corners)
    return veins._replace(positions=find_nearest(faces, raised)[1])
