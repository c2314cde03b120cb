"""The interface inside Blender: thin operators and panels that call `scene`."""

import bpy
from bpy.props import PointerProperty
from bpy.types import Object, SpaceView3D, WindowManager

from ..session import SESSION
from . import cell_label, chart, handlers, menus, render_monitor, tools
from .operators import (
    cells,
    changes,
    conversions,
    explanation,
    exports,
    film,
    finders,
    highlight,
    new_figure,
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
from .panels import MENUS, PANELS
from .panels.play import redraw_sidebar_during_playback
from .preferences import Preferences
from .previews.patterns import list_pattern_items
from .previews.presets import load_preset_picker
from .properties.figure import FigureProperties
from .properties.window_manager import WindowManagerProperties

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
    *new_figure.CLASSES,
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
    for draw in (redraw_sidebar_during_playback, chart.draw_chart, cell_label.draw_cell_label):
        SESSION.draw_handlers.append(SpaceView3D.draw_handler_add(draw, (), "WINDOW", "POST_PIXEL"))


def unregister() -> None:
    render_monitor.stop_job()
    for handler in SESSION.draw_handlers:
        SpaceView3D.draw_handler_remove(handler, "WINDOW")
    tools.unregister()
    menus.unregister()
    handlers.unregister()
    del WindowManager.stratalife  # type: ignore[attr-defined]
    del Object.stratalife  # type: ignore[attr-defined]
    for cls in reversed(CLASSES):
        bpy.utils.unregister_class(cls)

    # These caches hold the ids of icons, which closing the session frees.
    list_pattern_items.cache_clear()
    load_preset_picker.cache_clear()
    SESSION.close()
