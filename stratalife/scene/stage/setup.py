"""Setting up all that a render needs: camera, background, colour management and glow.

Nothing of the user's is deleted.
"""

from collections.abc import Sequence
from typing import Any

from bpy.types import NodeTree, Scene

from ...recipe.schema.scene_settings import CameraSettings
from .. import compat
from ..figure.figure import Figure
from ..nodes.builder.sockets import Socket, build_in, connect, node
from .backdrop import add_world, is_staged, update_backdrop
from .camera import DEFAULT_VIEW, aim_camera

_GLOW_NODE = "stratalife_stage"
_GLOW_ALPHA_NODE = "stratalife_alpha"


def set_up_stage(scene: Scene, figures: Sequence[Figure], view: CameraSettings = DEFAULT_VIEW) -> None:
    """Set the scene up to show these figures, in the first one's look. Doing it again reuses what it made."""
    aim_camera(scene, figures, view)
    if not is_staged(scene):
        add_world(scene)
    _ensure_glow(scene)
    _set_up_engines(scene)
    # The stubs lack the choices that come from the colour configuration.
    view_settings: Any = scene.view_settings
    # AgX and Filmic turn the glowing colours grey.
    view_settings.view_transform = "Standard"
    view_settings.look = "None"
    view_settings.exposure = 0
    view_settings.gamma = 1
    match_stage_to_look(scene, figures[0])


def match_stage_to_look(scene: Scene, figure: Figure) -> None:
    """Give a staged scene the background, the light and the glow that a figure's look needs."""
    if not is_staged(scene):
        return
    finish = figure.inputs["look.finish"]
    update_backdrop(scene, figure)
    tree, _ = compat.ensure_compositor(scene)
    if _GLOW_NODE in tree.nodes:
        tree.nodes[_GLOW_NODE].mute = finish != "glow"
        _ensure_glow_alpha(tree)
        tree.nodes[_GLOW_ALPHA_NODE].mute = finish != "glow"
    # Dither would speckle white paper.
    scene.render.dither_intensity = float(finish != "ink")
    if hasattr(scene, "cycles"):
        # Only the lit finish has bounced light, which is noisy. In the others, samples just smooth the edges.
        scene.cycles.use_denoising = finish == "lit" and compat.can_denoise()


def _ensure_glow(scene: Scene) -> None:
    """Put a bloom last in the compositor, after whatever the user has there."""
    tree, final_input = compat.ensure_compositor(scene)
    scene.render.use_compositing = True
    if _GLOW_NODE in tree.nodes:
        return
    x, y = final_input.node.location[:]
    with build_in(tree):
        if final_input.is_linked:
            picture = Socket(final_input.links[0].from_socket)
        else:
            picture = node("CompositorNodeRLayers", location=(x - 400, y))
        glow = compat.add_bloom(picture)
        connect(final_input, glow)
    glow.output.node.name = _GLOW_NODE
    glow.output.node.label = "Stratalife Glow"
    glow.output.node.location = (x, y)
    final_input.node.location = (x + 720, y)


def _ensure_glow_alpha(tree: NodeTree) -> None:
    """Add nodes that make the glow as opaque as it is bright.

    The bloom adds light but no alpha, so on a transparent background it would be lost.
    """
    if _GLOW_ALPHA_NODE in tree.nodes:
        return
    glow = tree.nodes[_GLOW_NODE]
    targets = [link.to_socket for link in glow.outputs[0].links]
    x, y = glow.location[:]
    with build_in(tree):
        channels = node("CompositorNodeSeparateColor", Socket(glow.outputs[0]), mode="HSV", location=(x + 180, y - 160))
        alpha = node(
            compat.COMPOSITOR_MATH,
            channels[2],
            channels[3],
            operation="MAXIMUM",
            use_clamp=True,
            location=(x + 360, y - 160),
        )
        with_alpha = node(
            "CompositorNodeSetAlpha", Socket(glow.outputs[0]), alpha, **compat.REPLACE_ALPHA, location=(x + 540, y)
        )
        for target in targets:
            connect(target, with_alpha)
    with_alpha.output.node.name = _GLOW_ALPHA_NODE
    with_alpha.output.node.label = "Keep the Glow"


def _set_up_engines(scene: Scene) -> None:
    """Set the sampling of EEVEE and Cycles, and switch from Workbench to EEVEE."""
    if str(scene.render.engine) == "BLENDER_WORKBENCH":
        scene.render.engine = compat.EEVEE
    scene.render.filter_size = 1.3
    scene.eevee.taa_render_samples = 32
    if hasattr(scene, "cycles"):
        cycles = scene.cycles
        cycles.filter_width = 1.3
        # A ray crosses many see-through layers, and ending it early by chance makes them grainy.
        cycles.transparent_max_bounces = max(cycles.transparent_max_bounces, 64)
        cycles.min_transparent_bounces = max(cycles.min_transparent_bounces, 8)
        cycles.samples = 32
        cycles.preview_samples = 16
        cycles.use_adaptive_sampling = False
