"""The nodes of a figure's masks. A named value is a setting's key, a path from the figure, or a number that we set."""

from collections.abc import Callable
from functools import reduce

from bpy.types import Image, NodeTree

from ..nodes.builder.geometry import (
    attribute,
    index,
    join,
    position,
    sample_index,
    set_position,
    store_attributes,
)
from ..nodes.builder.groups import Float, Vector, group
from ..nodes.builder.maths import (
    clamp,
    dot,
    exp,
    floor,
    is_equal,
    maximum,
    minimum,
    mix,
    multiply_add,
    smoothstep,
    vector,
)
from ..nodes.builder.shader import choose_shader, emit, geometry_attribute
from ..nodes.builder.sockets import Socket, Value, node
from ..nodes.builder.tables import named_value, named_vector, read_table
from ..nodes.formulas.afterglow import mask_trail
from ..nodes.groups.cells import combine_axes
from ..storage.inputs import FIRST_GENERATION, LAST_GENERATION, PACE, PRESENT
from ..worlds.mask_layout import MaskLayout

ReadState = Callable[[Socket, Socket, Socket, Value, Socket], Socket]
"""Adds the node of `read_state`."""
_PLACE = "stratalife_place"
_SIDE = "stratalife_side"
_OWN_CELL = "stratalife_own_cell"
_SUMS = ("Life", "Arrivals", "Families", "Weights")
_MAX_WARP = 3.0
"""In cell widths."""


def store_mask(layout: MaskLayout, read: ReadState, geometry: Socket, skin: Socket, binding: Socket) -> Socket:
    """Give a geometry's own faces the attributes of Life, and those that the shader group needs."""
    parts = node("GeometryNodeSeparateComponents", geometry)
    figure = combine_axes(*(named_vector(f"matrix_world[{column}]") for column in range(4)))
    own = node("GeometryNodeObjectInfo", node("GeometryNodeSelfObject"))["Transform"]
    to_figure = node("FunctionNodeMatrixMultiply", node("FunctionNodeInvertMatrix", figure), own)
    in_figure = node("FunctionNodeTransformPoint", position(), to_figure)
    hidden = (node("GeometryNodeObjectInfo", each)["Geometry"] for each in (skin, binding))
    place, cell, is_whole = layout.locate(parts["Mesh"], in_figure, *hidden)

    mesh = store_attributes(store_attributes(parts["Mesh"], **{_PLACE: place}), "FACE", **{_OWN_CELL: cell})
    at_rest = set_position(mesh, attribute(_PLACE, "FLOAT_VECTOR"))
    side = sample_index(at_rest, node("GeometryNodeInputNormal"), index(), "FACE")
    present, trail, height = _get_state_inputs()
    state = read(attribute(_OWN_CELL), present, trail, 0.0, height)
    arrival = mix(-1, minimum(state["Arrival"], 2**24), state["Arrived"])
    mesh = store_attributes(
        mesh, "FACE", life_alive=state["Alive"], life_age=state["Age"], life_trail=state["Trail"], life_arrival=arrival
    )
    mesh = node(
        "GeometryNodeStoreNamedAttribute",
        mesh,
        Name="life_family",
        Value=state["Family"],
        domain="FACE",
        data_type="FLOAT_COLOR",
    )
    mesh = store_attributes(mesh, "FACE", **{_SIDE: side, _OWN_CELL: attribute(_OWN_CELL) * is_whole + 1})
    return join(mesh, *(Socket(output) for output in parts.output.node.outputs[1:]))


def shade_mask(
    layout: MaskLayout, read: ReadState, map_table: Image | None, softness: Socket, noise: Socket, fade: Socket
) -> dict[str, Socket]:
    """Blend the states of the cells around the point. Without softness, only the nearest counts."""
    place, side = (geometry_attribute(name, "Vector") for name in (_PLACE, _SIDE))
    own = floor(geometry_attribute(_OWN_CELL) - 0.5)
    warp = (node("ShaderNodeTexNoise", place, Scale=0.45, Detail=5, Roughness=0.62)["Color"] - 0.5) * (
        noise * 2 * _MAX_WARP
    )
    place += warp - side * dot(warp, side)

    def read_map(row: Value) -> tuple[Socket, Socket]:
        assert map_table
        return read_table(map_table, row, named_value("map height"))

    nearby = layout.list_nearby(place, side, own, read_map)
    # A face that is a cell has that cell's outline, wherever the centres lie.
    preference = (own > 0.5) * clamp(1 - (softness + noise) * 10) ** 8 * 1e3
    distances = [each.distance - is_equal(each.cell, own) * preference for each in nearby]
    least = reduce(minimum, distances)
    sharpness = 2.8 / maximum(softness * softness, 1e-6)
    present, trail, height = _get_state_inputs()
    sums: list[Value] = [0.0] * len(_SUMS)
    for each, distance in zip(nearby, distances, strict=True):
        state = read(each.cell, present, trail, fade, height)
        values = (state[name] for name in ("Alive", "Age", "Trail", "Arrival", "Arrived", "Reached", "Family"))
        added = add_weighted_state(distance, least, sharpness, *values, *sums)
        sums = [added[name] for name in _SUMS]
    weight, family_weight, _ = added["Weights"].xyz()
    scale = (own > -0.5) / weight
    alive, age, faded = (added["Life"] * scale).xyz()
    arrival, arrived, reached = (added["Arrivals"] * scale).xyz()

    def round_off(value: Socket) -> Socket:
        return mix(value, smoothstep(0.14, 0.72, value), softness)

    return {
        "Alive": round_off(alive),
        "Age": age,
        "Trail": faded,
        "Arrival": mix(-1, arrival / arrived, arrived > 0.43),
        "Reached": round_off(reached),
        "Family": node("ShaderNodeMix", 0.0, added["Families"] * ((own > -0.5) / family_weight), data_type="RGBA"),
    }


@group
def add_weighted_state(
    distance: Float, least: Float, sharpness: Float, alive: Float, age: Float, trail: Float, arrival: Float,
    arrived: Float, reached: Float, family: Vector, life: Vector, arrivals: Vector, families: Vector, weights: Vector,
) -> dict[str, Socket]:  # fmt: skip
    """Add one cell's state to the sums over the cells near a point."""
    # A weight ends where a cell may no longer be among the nearby ones.
    weight = maximum(exp((least - distance) * sharpness) - exp(-sharpness), 0)
    terms = [
        vector(alive, age, trail),
        vector(arrival * arrived, arrived, reached),
        family,
        vector(1, dot(family, (1, 1, 1)) > 0, 0),
    ]
    sums = [life, arrivals, families, weights]
    return {name: multiply_add(term, weight, total) for name, term, total in zip(_SUMS, terms, sums, strict=True)}


def shade_reveal(mask_group: NodeTree, first: Socket, second: Socket | None, reveal: str) -> Socket:
    """Mix a second shader, or else the recipe's colour, into the first."""
    edge = named_value("mask.edge")
    fade = edge * _get_trail()
    mask = node("ShaderNodeGroup", named_value("mask.softness"), named_value("mask.noise"), fade, node_tree=mask_group)
    half_width = maximum(edge / 2, 0.01)
    amount = smoothstep(0.5 - half_width, 0.5 + half_width, mask[reveal.title()])
    if second is None:
        metal, roughness = (named_value(f"mask.{name}") for name in ("metal", "roughness"))
        second = node("ShaderNodeBsdfPrincipled", named_vector("mask.color"), Metallic=metal, Roughness=roughness)
    glow = emit(named_vector("look.glow_color"), strength=named_value("mask.glow") * mask["Trail"] ** 2)
    return choose_shader(amount, first, node("ShaderNodeAddShader", second, glow))


def _get_state_inputs() -> tuple[Socket, Socket, Socket]:
    """Return the present, the trail and the table's height, for `read_state`."""
    present = clamp(*(named_value(setting.key) for setting in (PRESENT, FIRST_GENERATION, LAST_GENERATION)))
    return present, _get_trail(), named_value("states height")


def _get_trail() -> Socket:
    return mask_trail(*map(named_value, ("view.trail", "view.afterglow", PACE.key)))
