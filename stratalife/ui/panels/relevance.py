"""Which inputs do nothing for a figure as it is set, so that the sidebar leaves them out."""

from collections.abc import Callable

from ...scene.figure.figure import Figure
from ...scene.nodes.groups.variation import VARIATIONS


def _is_on(figure: Figure, key: str) -> bool:
    return key in figure.inputs and bool(figure.inputs[key])


_IDLE_WHEN: list[tuple[Callable[[Figure], bool], list[str]]] = [
    (
        lambda figure: figure.inputs["look.cells"] == "none",
        ["look.cell_size", "look.cell_material", "view.fade_in", *(f"look.{name}" for name in VARIATIONS)],
    ),
    (
        lambda figure: not _is_on(figure, "view.skin"),
        ["view.window", "view.window_right", "view.window_up", "look.body"],
    ),
    (
        lambda figure: figure.has_veins,
        ["view.fur", "view.fur_width", "view.fur_brightness", "view.viewport_links"],
    ),
    (lambda figure: _is_on(figure, "view.flat"), ["view.horizon", "look.shells", "look.shell_step"]),
    (lambda figure: not _is_on(figure, "look.shells"), ["look.shell_step"]),
]


def is_relevant(figure: Figure, key: str) -> bool:
    return key in figure.inputs and not any(key in keys and is_idle(figure) for is_idle, keys in _IDLE_WHEN)
