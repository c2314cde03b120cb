"""Which devices Cycles renders on in a Blender that runs one command. The choice itself is in py."""

import json
import os
from contextlib import suppress
from typing import Any

from bpy.types import Scene

from ...errors import warn_user
from .worker.cards import get_cycles_preferences, is_set_to_cards, use_cards

_CARDS_VARIABLE = "STRATALIFE_CARDS"


def set_device(scene: Scene, device: str) -> None:
    """Set a scene to render on the "cpu" or the "gpu". With "auto", it keeps its own choice."""
    if device != "auto" and hasattr(scene, "cycles"):
        scene.cycles.device = device.upper()


def start_cards(scene: Scene, device: str, is_scenes_choice: bool) -> list[str]:
    """Return the names of the cards that will render. Warn if cards were asked for and the processor stands in."""
    _copy_sidebars_cards()
    wants_cards = is_set_to_cards(scene)
    names = use_cards(scene, insist=device == "gpu")
    if wants_cards and not names and (device == "gpu" or is_scenes_choice):
        warn_user("Cycles has no graphics card to use, so the processor renders. See Preferences > System.")
    return names


def make_cards_environment() -> dict[str, str]:
    """Return the variables that give a second Blender this one's cards. Preferences are saved only on quitting."""
    preferences = get_cycles_preferences()
    if preferences is None or not preferences.is_property_set("compute_device_type"):
        return {}
    ticked = [device.id for device in preferences.devices if device.use]
    return {_CARDS_VARIABLE: json.dumps([preferences.compute_device_type or "NONE", ticked])}


def _copy_sidebars_cards() -> None:
    preferences: Any = get_cycles_preferences()
    if preferences is None or _CARDS_VARIABLE not in os.environ:
        return
    backend, ticked = json.loads(os.environ[_CARDS_VARIABLE])
    with suppress(TypeError):
        preferences.compute_device_type = backend
        for device in preferences.get_devices_for_type(backend) if backend != "NONE" else []:
            device.use = device.id in ticked
