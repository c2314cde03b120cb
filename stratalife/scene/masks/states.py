"""The table of each cell's states, and the nodes that read it.

It has a row for each cell's number, with the first row, the first generation, the length and the arrival of its
timeline. The timelines follow.
"""

import numpy as np
from bpy.types import Image

from ...engine.arrays import Floats
from ...recipe.timelines import NEVER, Timelines, check_rows
from ..blender.colors import to_working_space
from ..nodes.builder.maths import clamp, floor, fraction, maximum, mix, smoothstep
from ..nodes.builder.sockets import Socket, math
from ..nodes.builder.tables import read_table
from ..worlds.mask_layout import Numbering


def lay_out_states(timelines: Timelines, numbering: Numbering) -> Floats:
    never = numbering.cell_count + 1
    check_rows(never + 1 + len(timelines.states))
    heads = np.tile(np.array([never, 0, 1, -NEVER], np.float32), (never + 1, 1))
    heads[numbering.numbers] = np.column_stack(
        [timelines.rows + never + 1, timelines.starts, timelines.lengths, timelines.arrivals]
    )
    heads[never] = (0, 0, 0, NEVER)
    return np.vstack([heads, np.column_stack([to_working_space(timelines.states[:, 1:]), timelines.states[:, 0]])])


def read_state(
    table: Image, cell: Socket, present: Socket, trail: Socket, fade: Socket, height: Socket
) -> dict[str, Socket]:
    """Return what `sample_timelines` does, and more. Reached rises over `fade` more generations than Alive."""
    head, arrival = read_table(table, cell, height)
    first_row, start, length = head.xyz()
    first_step = floor(present) - start
    last_step = length - 1

    def read(step: Socket) -> list[Socket]:
        held = clamp(step, 0, last_step)
        color, code = read_table(table, first_row + held, height)
        code += math("SIGN", code) * (step - held)
        return [code > 0, maximum(code - 1, 0), clamp(1 + code / trail), color]

    before, after = read(first_step), read(first_step + 1)
    share = smoothstep(0, 1, fraction(present))
    alive, age, faded = (mix(old, new, share) for old, new in zip(before[:3], after[:3], strict=True))
    passed = present - arrival
    return {
        "Alive": alive,
        "Age": age,
        "Trail": faded,
        "Arrival": arrival,
        "Arrived": passed > -1e-3,
        "Reached": clamp((passed + 1) / (1 + fade)),
        # A first life has its own colour from the moment that it begins to appear.
        "Family": mix(before[3], after[3], maximum(share, passed < 0) * (passed > -1)),
    }
