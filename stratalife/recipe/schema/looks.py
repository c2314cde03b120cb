"""The built-in looks. A look is a finish and the colours that suit it."""

from typing import Any, NamedTuple

_DEFAULT_SETTINGS = {
    "finish": "glow",
    "background": "#04060e",
    "cell_color": "#b0ecff",
    "skin_color": "#204cb0",
    "line_color": "#4490ff",
    "trace_color": "#ffeab0",
    "link_width": 1.0,
    "metal": 1.0,
    "roughness": 0.3,
}


class Look(NamedTuple):
    about: str
    spectrum: str
    """Seven colours, from the deepest to the nearest."""
    settings: dict[str, Any]
    """The values in which it differs from the glow look."""

    @property
    def values(self) -> dict[str, Any]:
        """All its values, by setting key. Every look has the same keys, so one look fully replaces another."""
        colors = {f"color_{number}": f"#{code}" for number, code in enumerate(self.spectrum.split(), start=1)}
        return {f"look.{name}": value for name, value in (_DEFAULT_SETTINGS | self.settings | colors).items()}


# Presets store only what differs from their look, so a look's values must never change.
LOOKS = {
    "glow": Look("A blue globe with a fiery core, on black", "fff3d0 ffc860 ff8a30 f5406a 9a48e0 3a7cff 58e0ff", {}),
    "ink": Look(
        "Red and blue ink on white, for print",
        "d02008 c81808 c01820 b82040 884078 4868a8 3070b0",
        {
            "finish": "ink",
            "background": "#ffffff",
            "cell_color": "#0c1630",
            "skin_color": "#ccd6e8",
            "line_color": "#1c2c50",
            "trace_color": "#d83010",
            "link_width": 1.1,
        },
    ),
    "porcelain": Look(
        "Gold wire and cobalt glaze in white porcelain, lit, with shadows",
        "b85820 d07828 e09030 e8a838 e0a840 7878a0 2048b8",
        {
            "finish": "lit",
            "background": "#d8d2c8",
            "cell_color": "#1030a0",
            "skin_color": "#f4f0e8",
            "line_color": "#c89840",
            "trace_color": "#e03018",
            "link_width": 2.0,
            "metal": 0.7,
        },
    ),
    "science": Look(
        "Flat colours that keep their order for colour-blind readers and in greyscale",
        "440154 453781 33638d 238a8d 29af7f 73d055 c8e020",
        {
            "finish": "ink",
            "background": "#ffffff",
            "cell_color": "#101010",
            "skin_color": "#e2e2e2",
            "line_color": "#606060",
            "trace_color": "#d55e00",
            "link_width": 1.4,
        },
    ),
    "blueprint": Look(
        "White and chalk-yellow lines on a draughtsman's blue",
        "ffd860 ffe488 fff0c0 ffffff e0f0ff b8dcff a0d0ff",
        {
            "finish": "ink",
            "background": "#0c3878",
            "cell_color": "#ffffff",
            "skin_color": "#2058a4",
            "line_color": "#c8e4ff",
            "trace_color": "#ffd040",
        },
    ),
    "obsidian": Look(
        "Copper and ivory in black glass, lit, with shadows",
        "ffe0b0 ffc080 ff9858 f07040 d85838 c08878 c8d0d8",
        {
            "finish": "lit",
            "background": "#16181c",
            "cell_color": "#fff0d8",
            "skin_color": "#20242c",
            "line_color": "#d88050",
            "trace_color": "#30e0d0",
            "link_width": 2.0,
            "metal": 0.8,
        },
    ),
}
