"""Adding and removing masks, and keeping them up to date."""

from bpy.types import Object

from ...errors import StratalifeError, warn_user
from ...recipe.schema.features import Feature
from ..blender.ownership import is_editable
from ..figure.figure import Figure, is_figure
from ..masks.mask import Mask, find_mask, list_all_masks, list_masks
from ..masks.parts import States, remove_unused_parts, update_parts
from ..masks.reveal import update_reveal_group

_MASKED_TYPES = ("MESH", "CURVE", "SURFACE", "FONT")


def get_own_object(figure: Figure) -> Object | None:
    """Return the object that a figure lies on: the one that it follows, or else its parent."""
    parent = figure.object.parent
    return figure.source or (parent if parent and parent.type in _MASKED_TYPES else None)


def check_maskable(owner: Object, figure: Figure | None = None) -> None:
    """Raise an error unless an object can be given the mask of a figure, or of one that is yet to be made."""
    if figure and not figure.world_type.has(Feature.MASK):
        raise StratalifeError(
            f"A mask needs Life on a plane or on a surface, and {figure.object.name} is a {figure.kind}."
        )
    if is_figure(owner) or owner.type not in _MASKED_TYPES:
        raise StratalifeError(f"{owner.name} cannot have a mask. Choose a mesh, text or curve that is not a figure.")
    if not is_editable(owner):
        raise StratalifeError(
            f"{owner.name} is linked from another file, so it cannot have a mask. Make it local first."
        )
    other = mask.figure_object if (mask := find_mask(owner)) else None
    if other and not (figure and other == figure.object):
        raise StratalifeError(f"{owner.name} has the mask of {other.name} already. Remove that first.")


def update_masks(figure: Figure, states: States | None = None, added: Object | None = None) -> None:
    """Bring a figure's masks up to date, with new states if given. The object that is `added` gets one."""
    masks = list_masks(figure)
    if not (masks or added):
        return
    if not figure.world_type.has(Feature.MASK):
        warn_user(
            f"A {figure.kind} has no mask, so that on {', '.join(mask.object.name for mask in masks)} is removed."
        )
        remove_masks(masks)
        return
    attributes = update_parts(figure, states)
    reveal_group = None if figure.inputs["mask.reveal"] == "none" else update_reveal_group(figure)
    if added and added not in [mask.object for mask in masks]:
        masks.append(find_mask(added) or Mask.add(added))
    for mask in masks:
        mask.update(figure, attributes, reveal_group)
    remove_unused_parts()


def remove_masks(masks: list[Mask]) -> None:
    for mask in masks:
        mask.remove()
    remove_unused_parts()


def remove_orphaned_masks() -> None:
    """Remove the masks of figures that have been deleted."""
    if orphans := [mask for mask in list_all_masks() if mask.figure_object is None]:
        remove_masks(orphans)
