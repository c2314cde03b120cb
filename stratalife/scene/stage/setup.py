"""Camera, background, colour management and glow: all that F12 needs. Nothing of the user's is deleted."""

from collections.abc import Sequence
from typing import Any

from ...recipe.schema.scene_settings import CameraSettings
from .. import compat
from ..figure.figure import Figure
from ..nodes.builder.sockets import Socket, build_in, connect, node
from .backdrop import add_world, is_staged, update_backdrop
from .camera import DEFAULT_VIEW, aim_camera

_GLOW, _KEEP_GLOW = "stratalife_stage", "stratalife_alpha"


def set_up_stage(scene: Any, figures: Sequence[Figure], view: CameraSettings = DEFAULT_VIEW) -> None:
    """Set the scene up to show these figures, in the first one's look. Doing it again reuses what it made."""
    aim_camera(scene, figures, view)
    if not is_staged(scene):
        add_world(scene)
    _set_glow(scene)
    _set_engines(scene)
    colors = scene.view_settings
    # AgX and Filmic turn the glowing colours grey.
    colors.view_transform, colors.look, colors.exposure, colors.gamma = "Standard", "None", 0, 1
    match_stage_to_look(scene, figures[0])


def match_stage_to_look(scene: Any, figure: Figure) -> None:
    """Give a staged scene the background, the light and the glow that a figure's look needs."""
    if not is_staged(scene):
        return
    finish = figure.inputs["look.finish"]
    update_backdrop(scene, figure)
    tree, _ = compat.ensure_compositor(scene)
    if _GLOW in tree.nodes:
        tree.nodes[_GLOW].mute = finish != "glow"
        _keep_glow(tree)
        tree.nodes[_KEEP_GLOW].mute = finish != "glow"
    # Dither would speckle white paper.
    scene.render.dither_intensity = float(finish != "ink")
    if hasattr(scene, "cycles"):
        # Only light that bounces is noisy. Elsewhere samples just smooth the edges.
        scene.cycles.use_denoising = finish == "lit" and compat.can_denoise()


def _set_glow(scene: Any) -> None:
    """Put a bloom last in the compositor, after whatever the user has there."""
    tree, final = compat.ensure_compositor(scene)
    scene.render.use_compositing = True
    if _GLOW in tree.nodes:
        return
    x, y = final.node.location
    with build_in(tree):
        picture = (
            Socket(final.links[0].from_socket)
            if final.is_linked
            else node("CompositorNodeRLayers", location=(x - 400, y))
        )
        glow = compat.add_bloom(picture)
        connect(final, glow)
    glow.output.node.name, glow.output.node.label, glow.output.node.location = _GLOW, "Stratalife Glow", (x, y)
    final.node.location = (x + 720, y)


def _keep_glow(tree: Any) -> None:
    """Added light covers nothing, so a transparent background would lose it. Make it as opaque as it is bright."""
    if _KEEP_GLOW in tree.nodes:
        return
    glow = tree.nodes[_GLOW]
    targets, (x, y) = [link.to_socket for link in glow.outputs[0].links], glow.location
    with build_in(tree):
        parts = node("CompositorNodeSeparateColor", Socket(glow.outputs[0]), mode="HSV", location=(x + 180, y - 160))
        alpha = node(
            compat.COMPOSITOR_MATH, parts[2], parts[3], operation="MAXIMUM", use_clamp=True, location=(x + 360, y - 160)
        )
        kept = node(
            "CompositorNodeSetAlpha", Socket(glow.outputs[0]), alpha, **compat.REPLACE_ALPHA, location=(x + 540, y)
        )
        for target in targets:
            connect(target, kept)
    kept.output.node.name, kept.output.node.label = _KEEP_GLOW, "Keep the Glow"


def _set_engines(scene: Any) -> None:
    if scene.render.engine == "BLENDER_WORKBENCH":
        scene.render.engine = compat.EEVEE
    scene.render.filter_size, scene.eevee.taa_render_samples = 1.3, 32
    if hasattr(scene, "cycles"):
        cycles = scene.cycles
        cycles.filter_width = 1.3
        # A ray crosses many see-through layers, and ending it early by chance makes them grainy.
        cycles.transparent_max_bounces = max(cycles.transparent_max_bounces, 64)
        cycles.min_transparent_bounces = max(cycles.min_transparent_bounces, 8)
        cycles.samples, cycles.preview_samples, cycles.use_adaptive_sampling = 32, 16, False
