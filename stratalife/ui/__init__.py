"""The interface inside Blender: operators and panels over `scene`."""

import atexit

import bpy
from bpy.props import PointerProperty
from bpy.types import Object, SpaceView3D, WindowManager

from . import handlers, menus, tools
from .operators import (
    cells,
    changes,
    conversions,
    explanation,
    exports,
    film,
    finders,
    highlight,
    influences,
    masks,
    new_figure,
    overgrow,
    pattern_import,
    playback,
    preset_files,
    presets,
    rebuild,
    render,
    run,
    selection,
    sources,
    surfaces,
    view,
)
from .overlays import cell_label, chart
from .panels import MENUS, PANELS
from .panels.play import redraw_sidebar_during_playback
from .preferences import Preferences
from .previews.patterns import list_pattern_items
from .previews.presets import load_preset_picker
from .properties.figure import FigureProperties
from .properties.window_manager import WindowManagerProperties
from .rendering import monitor
from .session import SESSION

CLASSES = (
    Preferences,
    FigureProperties,
    WindowManagerProperties,
    *cells.CLASSES,
    *changes.CLASSES,
    *conversions.CLASSES,
    *explanation.CLASSES,
    *exports.CLASSES,
    *film.CLASSES,
    *finders.CLASSES,
    *highlight.CLASSES,
    *influences.CLASSES,
    *masks.CLASSES,
    *new_figure.CLASSES,
    *overgrow.CLASSES,
    *pattern_import.CLASSES,
    *playback.CLASSES,
    *preset_files.CLASSES,
    *presets.CLASSES,
    *rebuild.CLASSES,
    *render.CLASSES,
    *run.CLASSES,
    *selection.CLASSES,
    *sources.CLASSES,
    *surfaces.CLASSES,
    *view.CLASSES,
    *tools.CLASSES,
    *MENUS,
    *PANELS,
)


def register() -> None:
    for cls in CLASSES:
        bpy.utils.register_class(cls)
    Object.stratalife = PointerProperty(type=FigureProperties)  # type: ignore[attr-defined]
    WindowManager.stratalife = PointerProperty(type=WindowManagerProperties)  # type: ignore[attr-defined]
    handlers.register()
    menus.register()
    tools.register()
    run.register_key()
    for draw in (redraw_sidebar_during_playback, chart.draw_chart, cell_label.draw_cell_label):
        SESSION.draw_handlers.append(SpaceView3D.draw_handler_add(draw, (), "WINDOW", "POST_PIXEL"))
    # Blender's module frees what is still registered after Python has ended, and then crashes or hangs.
    atexit.register(unregister)


def unregister() -> None:
    if not hasattr(Object, "stratalife"):
        return
    atexit.unregister(unregister)
    monitor.stop_job()
    # Its timer ends at the next tick.
    SESSION.running = None
    for handler in SESSION.draw_handlers:
        SpaceView3D.draw_handler_remove(handler, "WINDOW")
    tools.unregister()
    menus.unregister()
    handlers.unregister()
    del WindowManager.stratalife  # type: ignore[attr-defined]
    del Object.stratalife
    for cls in reversed(CLASSES):
        bpy.utils.unregister_class(cls)

    # These caches hold the ids of icons, which closing the session frees.
    list_pattern_items.cache_clear()
    load_preset_picker.cache_clear()
    SESSION.close()
