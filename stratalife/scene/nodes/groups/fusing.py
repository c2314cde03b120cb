"""One smooth body around balls, for a fused figure and for a solid to print. A ball is a point with a `ball` radius."""

from ..builder.geometry import (
    attribute,
    count_points,
    delete,
    position,
    sample_index,
    separate,
    set_position,
    shade_smooth,
    store_attributes,
    switch,
)
from ..builder.groups import Bool, Float, Geometry, group
from ..builder.maths import length, mix, smoothstep
from ..builder.sockets import Socket, node
from ..builder.versions import balls_to_volume
from .style import TRAITS

_USERS_ATTRIBUTES = {**TRAITS, **dict.fromkeys(["depth", "generation", "fur", "highlight"], "FLOAT")}


@group
def fused_surface(balls: Geometry, voxel: Float, swell: Float) -> Socket:
    """The surface around balls. They are swollen for it, and it is drawn back again, which leaves webs between them."""
    # Halfway up the density's slope, the surface lies truly between the voxels, and so does not boil as it moves.
    volume = balls_to_volume(balls, attribute("ball") + swell + voxel / 2, voxel)
    mesh = node("GeometryNodeVolumeToMesh", volume, Threshold=0.5)
    mesh = set_position(mesh, _blur(position(), 2 + (swell / voxel) ** 2 * 1.5))
    drawn_back = set_position(mesh, _blur(position() - _blur(node("GeometryNodeInputNormal"), 2) * (swell * 0.6), 1))
    return shade_smooth(switch(swell > 0, mesh, drawn_back))


@group
def strand_balls(curves: Geometry, voxel: Float, thickness: Float) -> Socket:
    """Balls that lie closely along curves. The thinnest still fill a voxel, or they would break up."""
    radius = attribute("radius")
    curves = delete(curves, radius < voxel * 0.01, "CURVE")
    curves = store_attributes(curves, ball=radius * thickness + smoothstep(0, voxel * 0.04, radius, 0, voxel * 0.7))
    spacing = node("GeometryNodeFieldOnDomain", attribute("ball"), domain="CURVE") * 0.6 + voxel * 0.3
    count = node("GeometryNodeSplineLength") / spacing + 2
    return node("GeometryNodeCurveToPoints", node("GeometryNodeResampleCurve", curves, Count=count), mode="EVALUATED")


@group
def colored_body(mesh: Geometry, balls: Geometry, voxel: Float, keep_attributes: Bool) -> Socket:
    """A fused surface with the `light` of the balls in it. `on_cell` is 1 on a cell and 0 on a link."""
    cells, links = separate(balls, attribute("on_cell"))
    mesh = store_attributes(
        mesh, cell_ball=node("GeometryNodeSampleNearest", cells), link_ball=node("GeometryNodeSampleNearest", links)
    )

    def read(field: Socket) -> tuple[Socket, Socket]:
        on_link, on_cell = attribute("link_ball", "INT"), attribute("cell_ball", "INT")
        return sample_index(links, field, on_link), sample_index(cells, field, on_cell)

    radius = read(attribute("ball"))[1]
    gap = length(position() - read(position())[1]) - radius
    on_cell = smoothstep(voxel * 0.5, voxel + radius * 0.6, gap, count_points(cells) > 0, 0)
    mesh = store_attributes(mesh, on_cell=switch(count_points(links) > 0, 1.0, on_cell))
    on_cell = attribute("on_cell")
    mesh = store_attributes(mesh, light=_blur(mix(*read(attribute("light", "FLOAT_VECTOR")), on_cell), 3))
    kept = {name: switch(on_cell > 0.5, *read(attribute(name, kind))) for name, kind in _USERS_ATTRIBUTES.items()}
    return switch(keep_attributes, mesh, store_attributes(mesh, **kept))


def _blur(field: Socket, rounds: Socket | int) -> Socket:
    return node("GeometryNodeBlurAttribute", field, rounds, data_type="FLOAT_VECTOR")
