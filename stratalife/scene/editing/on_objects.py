"""Putting Life on the user's own object, which stays as it is, and giving that a mask."""

from typing import Any

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...errors import StratalifeError
from ...recipe.run import resolve_rule_and_bounds
from ...recipe.schema.features import Feature
from ...recipe.schema.recipe import Recipe, get_setting
from ...recipe.schema.run_settings import OWN_MESH
from ...recipe.spreads import is_spread
from ...recipe.starts.surfaces import suits_life
from ...recipe.worlds.plane import FLAT_HEIGHT
from ...recipe.worlds.registry import get_sides, get_world_type
from ...tasks import Task, run_task
from ..blender.linking import choose_collection
from ..figure.figure import Figure, is_figure
from ..masks.mask import list_masks
from ..masks.parts import compute_states
from ..sources.objects import read_objects
from ..sources.remesh import DEFAULT_REMESH_CELLS
from ..sources.surfaces import count_spread_cells, make_surface_recipe
from .binding import update_binding
from .change import change_figure, create_figure
from .data import FigureData, compute_figure_data
from .following import follow, take_place
from .masking import check_maskable, get_own_object, remove_masks, update_masks
from .modifier import set_up_modifier
from .runs import with_color_by

_PRESENT_ALONE = {"view.skin": False, "view.halo": 0, "view.turn": False, "view.spin": False}
_FLAT = {"view.flat": True, "view.follow": False, "view.at_origin": True}


def show_present_alone(recipe: Recipe) -> Recipe:
    """Return a recipe that draws nothing but living cells, which lie where its world does."""
    values: dict[str, Any] = _FLAT if get_world_type(recipe).has(Feature.BOARD) else {"view.past": "nowhere"}
    return recipe.updated(_PRESENT_ALONE | values)


def compute_on_object(recipe: Recipe, owner: Object) -> Task[FigureData]:
    """Run a recipe for an object. Unless it is a plane or has a mesh, it gets the object's faces."""
    if is_figure(owner):
        raise StratalifeError(f"{owner.name} is a figure. Choose a mesh, text, curve or metaball of your own.")
    faces = read_objects([owner])
    world_type = get_world_type(recipe)
    has_mesh = world_type.has(Feature.FACES) and recipe.world.shape == OWN_MESH and recipe.world.mesh
    if not (has_mesh or world_type.has(Feature.BOARD)):
        if is_spread(recipe):
            cell_count: int | None = count_spread_cells(recipe)
        else:
            cell_count = None if suits_life(faces) else DEFAULT_REMESH_CELLS
        recipe = yield from make_surface_recipe(recipe, faces, owner, cell_count)
    return (yield from compute_figure_data(show_present_alone(recipe).updated({"view.source": ""})))


def create_on_object(data: FigureData, owner: Object) -> Figure:
    """Add a figure that lies on an object and moves with it. It gets the mask that its recipe asks for."""
    wants_mask = data.recipe.mask.on or data.recipe.mask.reveal != "none"
    if wants_mask:
        check_maskable(owner)
    # Veins are traced only once the figure is bound to the object that they are to lie on.
    unveined = data._replace(recipe=data.recipe.updated({"look.links": "straight"}))
    figure = create_figure(unveined, choose_collection(owner.users_collection))
    figure.object.name = figure.mesh.name = f"Life on {owner.name}"
    if figure.world_type.has(Feature.BOARD):
        lay_board(figure, owner)
    else:
        take_place(figure, owner, as_child=True)
        follow(figure, owner)
    change_figure(figure, {"look.links": data.recipe.look.links})
    if wants_mask:
        add_mask(figure, owner)
    return figure


def lay_board(figure: Figure, owner: Object) -> None:
    """Make a plane's living cells lie on an object, as its child."""
    if figure.object in _list_ancestors(owner):
        raise StratalifeError(f"{owner.name} is a child of the figure, so the figure cannot lie on it.")
    matrix = _fit_board(figure.stored_recipe, owner)
    change_figure(figure, _PRESENT_ALONE | _FLAT)
    figure.object.parent = owner
    figure.object.matrix_parent_inverse.identity()
    figure.object.matrix_basis = matrix


def add_mask(figure: Figure, owner: Object | None = None) -> None:
    """Give an object the figure's mask. By default it is the one that the figure lies on."""
    figure.check()
    figure.check_editable()
    owner = owner or get_own_object(figure)
    if owner is None:
        raise StratalifeError(f"{figure.object.name} lies on no object. Choose the object that is to get the mask.")
    check_maskable(owner, figure)
    if figure.is_outdated:
        set_up_modifier(figure.object, figure.recipe)
    span = figure.read_span()
    data = None
    if figure.first_generation and not span.visits:
        recipe = with_color_by(figure, figure.stored_recipe).updated({"mask.on": True})
        data = run_task(compute_figure_data(recipe, first=figure.first_generation))
    states = compute_states(figure.stored_recipe, data.span if data else span)
    update_binding(figure)
    update_masks(figure, states, added=owner)
    if data:
        change_figure(figure, data=data)


def reveal_material(figure: Figure, where: str, owner: Object | None = None) -> None:
    """Show the figure's second material on an object, in place of cells that lie on it."""
    values = {"mask.reveal": get_setting("mask.reveal").read(where)}
    if owner or not list_masks(figure):
        add_mask(figure, owner)
    if not figure.inputs["view.skin"] and figure.inputs["mask.reveal"] == "none":
        values["look.cells"] = "none"
    change_figure(figure, values)


def remove_all_masks(figure: Figure) -> None:
    """Cells that a revealed material stood in for come back."""
    masks = list_masks(figure)
    if not masks:
        raise StratalifeError(f"{figure.object.name} has no mask.")
    figure.check_editable()
    remove_masks(masks)
    was_replaced = figure.inputs["mask.reveal"] != "none" and figure.inputs["look.cells"] == "none"
    change_figure(figure, {"mask.reveal": "none"} | ({"look.cells": "tiles"} if was_replaced else {}))


def _list_ancestors(owner: Object) -> list[Object]:
    return [owner.parent, *_list_ancestors(owner.parent)] if owner.parent else []


def _fit_board(recipe: Recipe, owner: Object) -> Matrix:
    """Return the transform, in the object's space, that lays a board on its broadest side, as large as fits there.

    Its cells are square in the world. On a floor it faces up, and on a wall its top is up.
    """
    vertices = read_objects([owner]).vertices
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    scale = np.abs(owner.matrix_world.to_scale()[:]).clip(1e-6)
    size = (high - low) * scale
    axes = np.array(owner.matrix_world.to_3x3().normalized()).T
    # Of sides that are about as broad, the one on top is taken.
    across = int(np.argmin((size + size.max() * 1e-3) * (1 - 0.1 * np.abs(axes[:, 2]))))
    normal = np.eye(3)[across] * (1 if axes[across] @ (0.01, -0.1, 1) > 0 else -1)
    upward = axes @ (0.01, 0.1, 1) * (normal == 0)
    up = np.eye(3)[np.abs(upward).argmax()] * np.sign(upward[np.abs(upward).argmax()])
    right = np.cross(up, normal) * np.sign(np.linalg.det(axes))

    sides = np.array(get_sides(resolve_rule_and_bounds(recipe)))
    half = (np.abs([right, up]) @ size / sides).min() * sides.max() / 2
    matrix = np.eye(4)
    matrix[:3, :3] = np.column_stack([right, up, normal]) * half / scale[:, None]
    matrix[:3, 3] = (low + high) / 2 + normal * ((high - low) / 2 - half / scale * FLAT_HEIGHT / 2)
    return Matrix(matrix.tolist())
