"""Ctrl-C during a render. Python hears it only inside Blender's callbacks, where it is printed and then forgotten."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def defer_interrupt() -> Iterator[None]:
    """Raise KeyboardInterrupt once the block is over."""
    heard: list[object] = []
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        with _handled_by(lambda number, _: heard.append(number)):
            yield
    else:
        yield
    if heard:
        raise KeyboardInterrupt


@contextmanager
def exit_on_interrupt() -> Iterator[None]:
    """End the process at once, since a frame can take minutes. For a command, not for a script's own Python."""
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        yield
    else:
        with _handled_by(signal.SIG_DFL):
            yield


@contextmanager
def _handled_by(handler: Any) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        # None stands for Blender's own handler, which Python cannot put back.
        signal.signal(signal.SIGINT, signal.SIG_DFL if before is None else before)
