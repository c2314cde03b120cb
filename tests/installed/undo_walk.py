"""A seeded walk of operators, undo and redo."""

import random
import tempfile
from pathlib import Path

import bpy
from bl_ext.user_default.stratalife.stratalife.scene.figure.figure import find_figures
from window import (
    figure,
    idle,
    press,
    until,
    viewport,
    window,
)


def snapshot():
    """What undo must bring back."""
    figures = find_figures(window.scene.objects)
    told = {
        each.object.name: (
            each.stored_recipe,
            each.object_settings,
            each.last,
            len(each.object.data.edges),
            each.inputs["look.finish"],
        )
        for each in figures
    }
    return told, sorted(each.name for each in window.scene.objects)


def undo_and_redo_at_random():
    """Every operator that can be undone, with a model of the undo stack beside Blender's."""
    draw, folder = random.Random(6), tempfile.mkdtemp()
    picture = bpy.data.images.new("Picture", 8, 8)
    picture.generated_type = "COLOR_GRID"
    picture.save(filepath=f"{folder}/picture.png")
    Path(folder, "row.cells").write_text("OOOOOO")
    for each in list(window.scene.objects):
        bpy.data.objects.remove(each)
    bpy.ops.mesh.primitive_cube_add(location=(0, 9, 0))
    yield from press("apply_preset", preset="pulsar")
    yield from until(idle)
    arguments = {
        **{name: {"filepath": f"{folder}/picture.png"} for name in ("start_from_picture", "color_from_picture")},
        **{name: {"preset": "pulsar"} for name in ("apply_preset", "apply_look")},
        "import_pattern": {"filepath": f"{folder}/row.cells"},
        "start_from_mesh": {"source": "Cube"},
        "draw": {"cells": "[1, 2, 3]"},
        "trace": {"at": (-2, 0, 0), "generation": 0},
        "try_rule": {"rule": ""},
        "set_look": {"look": "ink"},
        "add_shot": {"shot": "birth"},
        "use_tool": {"tool": "stratalife.draw_tool"},
    }
    names = [name for name in dir(bpy.ops.stratalife) if "UNDO" in getattr(bpy.ops.stratalife, name).bl_options]
    # It lasts until it is paused, and has a step of its own above.
    names.remove("run")
    bpy.context.preferences.edit.undo_steps = 256
    bpy.context.window_manager.clipboard = "3o!"
    prepared_by = {
        "start_from_mesh": ["new_volume"],
        "cut_from_here": ["new_sphere"],
        **{name: ["apply_preset", "add_shot"] for name in ("move_shot", "remove_shot")},
        **{name: ["apply_preset", "suggest_cell"] for name in ("select_highlight", "separate_highlight")},
        "trace_selection": ["apply_preset", "suggest_cell", "select_highlight"],
        "trace": ["apply_preset"],
    }
    drawn = [each for _ in range(3) for each in draw.sample(names + ["undo"] * 18 + ["redo"] * 9, len(names) + 27)]
    past, future, done = [snapshot()], [], set()
    for name in [step for each in drawn for step in [*prepared_by.get(each, []), each]]:
        arguments["select_figure"] = {"name": figure().object.name}
        area, region = viewport()
        with bpy.context.temp_override(window=window, area=area, region=region):
            if name in ("undo", "redo"):
                source, target = (past, future) if name == "undo" else (future, past)
                if len(source) > (name == "undo"):
                    getattr(bpy.ops.ed, name)()
                    target.append(source.pop())
                    assert snapshot() == past[-1], name
            elif attempt(name, arguments.get(name, {})):
                past.append(snapshot())
                future.clear()
                done.add(name)
        # Without a graphics card, drawing takes longer than any step.
        if draw.random() < 0.1:
            yield
    assert done == set(names), set(names) - done


def keep_it_small():
    """Or drawing without a graphics card would take all the time."""
    viewport()[0].spaces.active.shading.type = "SOLID"
    for other in find_figures(window.scene.objects):
        if other.object != figure().object:
            bpy.data.batch_remove([other.object, *other.object.children])
    if len(figure().object.data.edges) > 8000:
        shown = figure().object.stratalife
        shown.width, shown.run_generations = 10, 6
        shown.depth = shown.height = 10
        bpy.ops.stratalife.restart()


def attempt(name, properties):
    """Whether it made a step. An operator may refuse, with a message and no change."""
    before = snapshot()
    try:
        getattr(bpy.ops.stratalife, name)("EXEC_DEFAULT", **properties)
    except RuntimeError as error:
        refusal = str(error)
    else:
        bpy.ops.object.mode_set(mode="OBJECT")
        if name in ("select_records", "separate_highlight"):
            window.view_layer.objects.active = window.view_layer.objects.active.parent
        keep_it_small()
        bpy.ops.ed.undo_push(message=name)
        return True
    assert "Traceback" not in refusal, refusal
    assert snapshot() == before, name
    return False
