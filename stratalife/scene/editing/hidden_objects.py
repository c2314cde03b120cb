"""Keeping up to date a hidden object that a figure's tree reads. Figures that need the same one share it."""

import hashlib
from collections.abc import Callable

import bpy
from bpy.types import Object

from ...recipe.schema.recipe import Setting
from ..blender.ownership import Notes, find_claimed, remove_if_unused
from ..figure.figure import Figure


def update_hidden_object(
    figure: Figure, setting: Setting, role: str, source: object, make: Callable[[], Object]
) -> None:
    """`source` is all that the object is made from, or None if the figure needs none."""
    old = figure.inputs.get_object(setting)
    new = None
    if source is not None:
        fingerprint = hashlib.sha256(repr(source).encode()).hexdigest()
        candidates = [*filter(None, [old]), *find_claimed(bpy.data.objects, role)]
        new = next((each for each in candidates if Notes(each)["of"] == fingerprint), None) or make()
        if new != old:
            Notes(new)["of"] = fingerprint
    if new != old:
        figure.inputs.set_object(setting, new)
        if old and find_claimed([old], role):
            remove_if_unused(old)
