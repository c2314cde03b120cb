"""The glowing cloud, painted on its cells and vertices for the scene camera."""

from ...nodes.builder.geometry import delete, face_average, position, set_material, store_attributes
from ...nodes.builder.groups import Geometry, group
from ...nodes.builder.maths import dot, normalize
from ...nodes.builder.shader import geometry_attribute
from ...nodes.builder.sockets import Socket
from ...nodes.materials.cell_shapes import cube_hollowness
from ...nodes.materials.glow import shade_lattice_cell
from ...nodes.materials.light import compute_light_on_body
from ...nodes.materials.painted import painted_scenery
from ...nodes.materials.viewer import toward_viewer
from .materials import compute_cloud_light


@group
def painted_cloud_body(canvas: Geometry) -> Socket:
    """The back of the ball inside the cloud."""
    facing = -dot(normalize(position()), toward_viewer())
    light, clear = compute_light_on_body(*compute_cloud_light(facing))
    back = delete(canvas, face_average(facing) < 0, "FACE")
    return set_material(store_attributes(back, light=light, clear=clear), painted_scenery())


@group
def shaded_cubes(canvas: Geometry) -> Socket:
    """Cells with the cloud's shade in their `light`, and with how `hollow` they are."""
    light = shade_lattice_cell(geometry_attribute, position())
    return store_attributes(canvas, light=light, hollow=cube_hollowness())
