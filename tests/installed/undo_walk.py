"""Calls operators, undo and redo in a seeded random order, and checks what each undo and redo restores."""

import random
import tempfile
from pathlib import Path

import bpy
from bl_ext.user_default.stratalife.stratalife.scene.figure.figure import find_figures
from window import (
    get_figure,
    get_viewport,
    is_idle,
    press_button,
    wait_until,
    window,
)


def snapshot():
    """Return the state that undo must restore."""
    figures = find_figures(window.scene.objects)
    states = {
        figure.object.name: (
            figure.stored_recipe,
            figure.object_settings,
            figure.last_generation,
            len(figure.object.data.edges),
            figure.inputs["look.finish"],
        )
        for figure in figures
    }
    return states, sorted(obj.name for obj in window.scene.objects)


def undo_and_redo_at_random():
    """Call every operator that can be undone, and compare Blender's undo stack with our own list of snapshots."""
    rng = random.Random(6)
    folder = tempfile.mkdtemp()
    picture = bpy.data.images.new("Picture", 8, 8)
    picture.generated_type = "COLOR_GRID"
    picture.save(filepath=f"{folder}/picture.png")
    Path(folder, "row.cells").write_text("OOOOOO")
    for obj in list(window.scene.objects):
        bpy.data.objects.remove(obj)
    bpy.ops.mesh.primitive_cube_add(location=(0, 9, 0))
    window.scene.objects["Cube"].vertex_groups.new(name="All").add(range(8), 1, "REPLACE")
    yield from press_button("apply_preset", preset="pulsar")
    yield from wait_until(is_idle)
    arguments = {
        **{name: {"filepath": f"{folder}/picture.png"} for name in ("start_from_picture", "color_from_picture")},
        **{name: {"preset": "pulsar"} for name in ("apply_preset", "apply_look")},
        "import_pattern": {"filepath": f"{folder}/row.cells"},
        "start_from_mesh": {"source": "Cube"},
        "life_on_selected": {"faces": "KEEP", "follow": True},
        "start_from_vertex_group": {"source": "Cube", "vertex_group": "All"},
        "overgrow": {"cells": 300},
        "add_influence": {"source": "Cube"},
        "draw": {"cells": "[1, 2, 3]"},
        "trace": {"at": (-2, 0, 0), "generation": 0},
        "try_rule": {"rule": ""},
        "use_rule": {"name": "Coral"},
        "set_look": {"look": "ink"},
        "add_shot": {"shot": "birth"},
        "use_tool": {"tool": "stratalife.draw_tool"},
    }
    names = [name for name in dir(bpy.ops.stratalife) if "UNDO" in getattr(bpy.ops.stratalife, name).bl_options]
    # It needs Run, which lasts until it is paused and has steps of its own in `in_window.py`.
    names.remove("stop_run")
    # These need a node editor, which `object_walk.py` opens.
    names = [name for name in names if not name.endswith("_node")]
    bpy.context.preferences.edit.undo_steps = 256
    bpy.context.window_manager.clipboard = "3o!"
    prepared_by = {
        "start_from_mesh": ["new_volume"],
        "start_from_vertex_group": ["new_surface"],
        "cut_from_here": ["new_sphere"],
        **{name: ["apply_preset", "add_shot"] for name in ("move_shot", "remove_shot")},
        **{name: ["apply_preset", "suggest_cell"] for name in ("select_highlight", "separate_highlight")},
        "trace_selection": ["apply_preset", "suggest_cell", "select_highlight"],
        **{name: ["apply_preset", "step"] for name in ("links_to_curves", "make_solid")},
        "trace": ["apply_preset"],
        **{name: ["life_on_selected"] for name in ("bind", "add_mask", "reveal_material")},
        **{name: ["apply_preset"] for name in ("add_influence", "set_start")},
        **{name: ["apply_preset", "add_influence"] for name in ("edit_influence", "remove_influence")},
        "lay_on_object": ["apply_preset", "new_plane"],
        "remove_mask": ["life_on_selected", "add_mask"],
    }
    drawn = [name for _ in range(3) for name in rng.sample(names + ["undo"] * 18 + ["redo"] * 9, len(names) + 27)]
    past = [snapshot()]
    future = []
    done = set()
    for name in [step for drawn_name in drawn for step in [*prepared_by.get(drawn_name, []), drawn_name]]:
        arguments["select_figure"] = {"name": get_figure().object.name}
        if name in ("life_on_selected", "lay_on_object", "overgrow"):
            window.scene.objects["Cube"].modifiers.clear()
            window.scene.objects["Cube"].hide_set(False)
            window.scene.objects["Cube"].select_set(True)
        area, region = get_viewport()
        with bpy.context.temp_override(window=window, area=area, region=region):
            if name in ("undo", "redo"):
                source, target = (past, future) if name == "undo" else (future, past)
                # The first snapshot is the starting state, which cannot be undone.
                is_possible = len(past) > 1 if name == "undo" else bool(future)
                if is_possible:
                    getattr(bpy.ops.ed, name)()
                    target.append(source.pop())
                    assert snapshot() == past[-1], name
            elif try_operator(name, arguments.get(name, {})):
                past.append(snapshot())
                future.clear()
                done.add(name)
        # Without a graphics card, drawing takes longer than any step.
        if rng.random() < 0.1:
            yield
    assert done == set(names), set(names) - done


def shrink_scene():
    """Keep one small figure, because drawing more without a graphics card would take most of the time."""
    get_viewport()[0].spaces.active.shading.type = "SOLID"
    for other in find_figures(window.scene.objects):
        if other.object != get_figure().object:
            bpy.data.batch_remove([other.object, *other.object.children])
    if len(get_figure().object.data.edges) > 8000:
        properties = get_figure().object.stratalife
        properties.width = 10
        properties.run_generations = 6
        properties.depth = properties.height = 10
        bpy.ops.stratalife.restart()


def try_operator(name, properties):
    """Call the operator and return whether it made an undo step. If it refuses, check that nothing changed."""
    before = snapshot()
    figure = get_figure()
    try:
        getattr(bpy.ops.stratalife, name)("EXEC_DEFAULT", **properties)
    except RuntimeError as error:
        refusal = str(error)
    else:
        bpy.ops.object.mode_set(mode="OBJECT")
        if name in ("select_records", "separate_highlight"):
            window.view_layer.objects.active = window.view_layer.objects.active.parent
        if name in ("links_to_curves", "make_solid"):
            window.view_layer.objects.active.hide_viewport = True
            window.view_layer.objects.active = figure.object
        shrink_scene()
        bpy.ops.ed.undo_push(message=name)
        return True
    assert "Traceback" not in refusal, refusal
    assert snapshot() == before, name
    return False
