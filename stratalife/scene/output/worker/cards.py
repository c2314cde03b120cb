"""Choosing the graphics cards that Cycles renders on."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import bpy
from bpy.types import Scene

_BACKENDS = ("OPTIX", "CUDA", "HIP", "METAL", "ONEAPI")


T = TypeVar("T")


class Gpu(NamedTuple):
    """A graphics card, as one of Cycles' backends lists it in the preferences."""

    backend: str
    id: str
    name: str
    is_ticked: bool


def enable_cycles() -> None:
    """Turn the Cycles add-on on, without which a scene that is set to Cycles would render in EEVEE.

    This changes the preferences, so it is for a Blender that runs one command and does not save them.
    """
    if get_cycles_preferences() is None and bpy.app.build_options.cycles:
        bpy.ops.preferences.addon_enable(module="cycles")


def get_cycles_preferences() -> Any:
    """Return the Cycles add-on's preferences, or None if it is off."""
    addon: Any = bpy.context.preferences.addons.get("cycles")
    return addon.preferences if addon else None


def is_set_to_cards(scene: Scene) -> bool:
    return str(scene.render.engine) == "CYCLES" and hasattr(scene, "cycles") and scene.cycles.device == "GPU"


def choose_cards(list_cards: Callable[[str], list[Gpu]], chosen_backend: str | None, insist: bool) -> list[Gpu]:
    """Return the cards that the user has ticked. If they never chose a backend, return those of the best one.

    With `insist`, any card is better than none. A backend is not listed without need, since a bad driver can crash.
    """
    ticked = [card for card in list_cards(chosen_backend) if card.is_ticked] if chosen_backend in _BACKENDS else []
    if ticked or (chosen_backend is not None and not insist):
        return ticked
    for backend in _BACKENDS:
        if cards := list_cards(backend):
            return [card for card in cards if card.is_ticked] or (cards if insist else [])
    return []


def is_usable_card(device: Any) -> bool:
    """From Blender 5.3 on, Cycles also lists the cards whose driver is too old for it."""
    return bool(device.type != "CPU" and getattr(device, "meets_driver_requirement", True))


def use_cards(scene: Scene, insist: bool = False) -> list[str]:
    """Give a scene that is set to graphics cards those of `choose_cards`, or else the processor. Return their names.

    This changes the preferences, as `enable_cycles` does.
    """
    cycles = get_cycles_preferences()
    if cycles is None or not is_set_to_cards(scene):
        return []
    supported = [backend for backend, *_ in cycles.get_device_types(bpy.context)]

    def list_cards(backend: str) -> list[Gpu]:
        devices = cycles.get_devices_for_type(backend) if backend in supported else []
        return [Gpu(backend, device.id, device.name, device.use) for device in devices if is_usable_card(device)]

    chosen_backend = cycles.compute_device_type if cycles.is_property_set("compute_device_type") else None
    cards = choose_cards(list_cards, chosen_backend, insist)
    if cards:
        cycles.compute_device_type = cards[0].backend
        for device in cycles.devices:
            device.use = device.use or any(card.id == device.id for card in cards)
    else:
        scene.cycles.device = "CPU"
    return [card.name for card in cards]


def render_with_fallback(scene: Scene, render: Callable[[Scene], T], warn: Callable[[str], None]) -> T:
    """Call `render`. If it fails on a graphics card, set the scene to the processor and call it again."""
    try:
        return render(scene)
    except RuntimeError as error:
        if not is_set_to_cards(scene):
            raise
        cause = str(error).removeprefix("Error: ").strip().rstrip(".")
    scene.cycles.device = "CPU"
    result = render(scene)
    warn(f"The graphics card failed, so the processor renders: {cause}.")
    return result
