"""Does the jobs of docs/your-object.md in a real window, by the words that are on screen."""

import sys
from pathlib import Path

import bpy

sys.path.append(str(Path(__file__).parent))
sys.path.append(str(Path(__file__).parents[2]))
sys.path.append(str(Path(__file__).parents[2] / "docs"))
import client_scenes
import sidebar
from window import get_figure, get_viewport, is_idle, play_script, press_button, show, tap_key, wait_until, window


def look(name):
    """A step at which a picture of the window is worth taking."""
    yield


def select(*objects):
    for each in window.view_layer.objects:
        each.select_set(each in objects)
    window.view_layer.objects.active = objects[-1]


def open_scene(add):
    bpy.data.batch_remove(bpy.data.objects)
    area, region = get_viewport()
    with bpy.context.temp_override(window=window, area=area, region=region):
        added = add()
    area.spaces.active.region_3d.view_perspective = "CAMERA"
    area.spaces.active.shading.type = "SOLID"
    return added


def add_node(editor, label, operator):
    """Open a node editor in the viewport's place, add a node as its Add menu does, and put it down."""
    area, _ = get_viewport()
    area.ui_type = editor
    yield from sidebar.pause(0.5)
    region = next(region for region in area.regions if region.type == "WINDOW")
    with bpy.context.temp_override(window=window, area=area, region=region):
        getattr(bpy.ops.stratalife, operator)("INVOKE_DEFAULT", True)
    for event_type, value in [("MOUSEMOVE", "NOTHING"), ("RET", "PRESS"), ("RET", "RELEASE")]:
        window.event_simulate(event_type, value, x=region.x + 200, y=region.y + 300)
        yield
    yield from wait_until(is_idle)
    node = area.spaces.active.edit_tree.nodes.active
    assert node.node_tree.name == label
    with bpy.context.temp_override(window=window, area=area, region=region):
        bpy.ops.wm.call_menu(name="NODE_MT_add")
    yield from look(operator)
    window.event_simulate("ESC", "PRESS", x=region.x + 200, y=region.y + 300)
    yield from sidebar.pause(0.3)
    area.ui_type = "VIEW_3D"
    yield from sidebar.pause(0.5)
    return node


def keep_object(owner):
    select(owner)
    bpy.context.window_manager.stratalife.keep_object = True
    yield from look("create")
    yield from sidebar.press("Life on Selected")
    yield from wait_until(is_idle)
    assert (owner.visible_get(), get_figure().object.parent) == (True, owner)
    show(20)


def light_windows():
    tower = open_scene(client_scenes.add_tower)
    yield from keep_object(tower)
    figure = get_figure()
    yield from look("kept")
    assert "Your Object" in sidebar.read_words()
    for label in ("Life", "Play", "Your Object"):
        yield from sidebar.toggle_panel(label)
    yield from sidebar.press("Add Mask")
    figure.inputs["look.cells"] = "none"
    select(tower)
    mask = yield from add_node("ShaderNodeTree", "Stratalife Mask", "add_mask_node")
    tree = mask.id_data
    product = tree.nodes.new("ShaderNodeMath")
    product.operation = "MULTIPLY"
    tree.links.new(mask.outputs["Trail"], product.inputs[0])
    tree.links.new(tree.nodes["Glass"].outputs[0], product.inputs[1])
    tree.links.new(product.outputs[0], tree.nodes["Principled BSDF"].inputs["Emission Strength"])
    select(figure.object)
    yield from look("windows")
    bpy.data.objects.remove(figure.object)
    yield from wait_until(lambda: not tower.modifiers)


def grow_grass():
    soil, tuft = open_scene(client_scenes.add_lawn)
    select(soil)
    yield from press_button("new_plane")
    yield from wait_until(is_idle)
    figure = get_figure()
    show(20)
    select(soil, figure.object)
    yield from sidebar.press("Lay on Object")
    yield from sidebar.press("Reveal Material")
    assert (figure.object.parent, len(soil.modifiers)) == (soil, 1)

    # An edit to the user's material reaches its revealing copy by itself.
    soil.active_material.node_tree.nodes["Principled BSDF"].inputs["Roughness"].default_value = 0.5
    yield from wait_until(
        lambda: (
            bpy.data.materials["Soil with Life"].node_tree.nodes["Principled BSDF"].inputs["Roughness"].default_value
            == 0.5
        )
    )
    copy = bpy.data.materials["Soil with Life"].session_uid
    yield from sidebar.pause(2)
    assert bpy.data.materials["Soil with Life"].session_uid == copy

    area, region = get_viewport()
    with bpy.context.temp_override(window=window, area=area, region=region):
        bpy.ops.mesh.primitive_plane_add()
        bpy.ops.node.new_geometry_nodes_modifier()
    grass = window.view_layer.objects.active
    cells = yield from add_node("GeometryNodeTree", "Stratalife Cells", "add_cells_node")
    tree = cells.id_data
    shape, scatter = (tree.nodes.new(f"GeometryNode{name}") for name in ("ObjectInfo", "InstanceOnPoints"))
    shape.inputs[0].default_value = tuft
    tree.links.new(cells.outputs["Points"], scatter.inputs["Points"])
    tree.links.new(shape.outputs["Geometry"], scatter.inputs["Instance"])
    tree.links.new(cells.outputs["Size"], scatter.inputs["Scale"])
    tree.links.new(scatter.outputs[0], tree.nodes["Group Output"].inputs[0])
    select(figure.object)
    yield from look("grass")
    window.view_layer.update()
    tufts = sum(
        each.is_instance and each.parent.original == grass for each in window.view_layer.depsgraph.object_instances
    )
    assert tufts == figure.census().alive


def cover_walker():
    walker = open_scene(client_scenes.add_walker)
    yield from keep_object(walker)
    yield from look("walker")
    walker.modifiers["Subdivision"].levels = 0
    yield from sidebar.redraw()
    assert "The faces of Walker have changed" in sidebar.read_words()
    yield from look("changed")
    yield from sidebar.press("Bind Again")
    yield from sidebar.redraw()
    assert "have changed" not in sidebar.read_words()


def do_jobs():
    yield from tap_key("ESC")
    bpy.context.preferences.addons["bl_ext.user_default.stratalife"].preferences.starts_playing = False
    yield from sidebar.open_sidebar()
    yield from light_windows()
    yield from grow_grass()
    yield from cover_walker()


if __name__ == "__main__":
    play_script(do_jobs())
