"""Following a tutorial of the manual, which has each thing to press or to read in bold.

With STRATALIFE_SCREENSHOTS set, a walk stops at each of its pictures, for docs/make_screenshots.py to take.
"""

import os
import re
import tempfile
from pathlib import Path

import bpy
import sidebar
from bl_ext.user_default.stratalife.stratalife.ui.session import SESSION
from window import choose_in_browser, get_viewport, tap_key, wait_until, window

SCREENSHOTS = os.environ.get("STRATALIFE_SCREENSHOTS")
FOLDER = tempfile.mkdtemp()
_text = []
_unused_words = []


def follow(page, steps):
    """The steps must meet all the words in bold, in order."""
    _text.append((Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8"))
    _unused_words.extend(re.findall(r"\*\*(.+?)\*\*", _text[0].replace("\n", " ")))
    window.scene.eevee.taa_samples = 4
    yield from tap_key("ESC")
    for step in steps:
        print(step.__name__, flush=True)
        yield from step()
    assert _unused_words == []


def meet(words):
    assert _unused_words.pop(0) == words
    return words


def press(label):
    yield from sidebar.press(meet(label))


def toggle(label):
    yield from sidebar.toggle_panel(meet(label))


def read(words):
    yield from sidebar.redraw()
    assert meet(words) in sidebar.read_words(), sidebar.read_words()


def take_screenshot(name):
    assert f"(images/{name}.jpg)" in _text[0]
    assert sidebar.fits_without_scrolling(), name
    if SCREENSHOTS:
        yield from tap_key("ESC")
        yield from wait_until(lambda: not bpy.app.is_job_running("SHADER_COMPILATION"))
        # The viewport refines its picture while nothing changes.
        for _ in range(30):
            yield
        area = get_viewport()[0]
        print("Screenshot", name, area.x, window.height - area.y - area.height, area.width, area.height, flush=True)
        yield from sidebar.pause(2)


def render(label, name):
    yield from press(label)
    yield from choose_in_browser(FOLDER, name)
    yield from wait_until(
        lambda: SESSION.render.error or (SESSION.render.written and SESSION.render.written.name == name)
    )
    assert not SESSION.render.error


def close_picture():
    yield from wait_until(lambda: len(bpy.context.window_manager.windows) == 2)
    with bpy.context.temp_override(window=bpy.context.window_manager.windows[1]):
        bpy.ops.wm.window_close()
