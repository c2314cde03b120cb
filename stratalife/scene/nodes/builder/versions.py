"""The nodes that are put together differently in each of Blender's versions."""

import bpy

from .sockets import Socket, connect, node


def curve_to_mesh(curves: Socket, profile: Socket, caps: Socket | None = None) -> Socket:
    """Add a Curve to Mesh node that scales the profile by the curves' radius."""
    mesh = node("GeometryNodeCurveToMesh", curves, profile, Fill_Caps=caps)
    if "Scale" in mesh.output.node.inputs:
        connect(mesh.output.node.inputs["Scale"], node("GeometryNodeInputRadius"))
    return mesh


def balls_to_volume(points: Socket, radius: Socket, voxel_size: Socket) -> Socket:
    """Add a Points to Volume node. Its density rises from 0 to 1 over the outermost voxel of each ball."""
    by_size = {"Resolution_Mode": "Size"} if bpy.app.version >= (5, 0) else {"resolution_mode": "VOXEL_SIZE"}
    return node("GeometryNodePointsToVolume", points, **by_size, Voxel_Size=voxel_size, Radius=radius)


def add_bloom(image: Socket) -> Socket:
    """Add a glow around whatever is brighter than white, of about the same strength in every version."""
    if bpy.app.version < (4, 4):
        return node("CompositorNodeGlare", image, glare_type="BLOOM", quality="HIGH", threshold=0.9, size=8, mix=-0.88)
    mode = (
        {"glare_type": "BLOOM", "quality": "HIGH"} if bpy.app.version < (5, 0) else {"Type": "Bloom", "Quality": "High"}
    )
    return node("CompositorNodeGlare", image, **mode, Threshold=0.9, Strength=0.8, Size=0.6)
