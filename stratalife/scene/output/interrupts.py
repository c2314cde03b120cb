"""Handling Ctrl-C during a render.

Python gets the signal only inside Blender's callbacks, where the KeyboardInterrupt is printed and then ignored.
"""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any


@contextmanager
def defer_interrupt() -> Iterator[None]:
    """Hold back a Ctrl-C during the block, and raise KeyboardInterrupt once the block is over."""
    received: list[object] = []
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        with _use_interrupt_handler(lambda number, _: received.append(number)):
            yield
    else:
        yield
    if received:
        raise KeyboardInterrupt


@contextmanager
def exit_on_interrupt() -> Iterator[None]:
    """Make Ctrl-C end the process at once, since a frame can take minutes.

    This is for the command line only: it would also end the Python of a user's script.
    """
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        yield
    else:
        with _use_interrupt_handler(signal.SIG_DFL):
            yield


@contextmanager
def _use_interrupt_handler(handler: Any) -> Iterator[None]:
    """Set the SIGINT handler for the block. Only the main thread may, so in other threads this does nothing."""
    with ExitStack() as stack:
        with suppress(ValueError):
            previous = signal.signal(signal.SIGINT, handler)
            # None stands for Blender's own handler, which Python cannot put back.
            stack.callback(signal.signal, signal.SIGINT, signal.SIG_DFL if previous is None else previous)
        yield
