"""The glowing skin, painted on its faces for the scene camera."""

from ...nodes.builder.geometry import set_material, store_attributes
from ...nodes.builder.groups import Geometry, group
from ...nodes.builder.maths import dot, maximum, mix
from ...nodes.builder.sockets import Socket, node
from ...nodes.materials.light import get_body
from ...nodes.materials.viewer import toward_viewer
from .materials import compute_tile_colors, has_body_in_gaps, is_near_side, painted_face_skin, surface_tile


@group
def painted_faces(canvas: Geometry) -> Socket:
    """A skin whose faces have their tile's size and colours, and the body's opacity around it."""
    tile = surface_tile()
    color, rim = compute_tile_colors(tile)
    is_back = dot(node("GeometryNodeInputNormal"), toward_viewer()) < 0
    skin = store_attributes(
        canvas,
        "FACE",
        tile_size=mix(1e-6, tile["Size"], is_near_side()),
        tile_color=color,
        rim_color=rim,
        body=get_body() * maximum(has_body_in_gaps(tile, is_back), 1 - is_near_side()),
    )
    return set_material(skin, painted_face_skin())
