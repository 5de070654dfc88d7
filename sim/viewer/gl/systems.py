"""What pyglet does on one operating system that the window cannot live with, and the way round each."""

import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

_USUAL_DPI = 96
_SENSIBLE_DPI = (48, 960)  # outside this, the setting is a slip and not a screen


def _handles_signals() -> bool:
    return threading.current_thread() is threading.main_thread()


def dpi_in(resources: bytes | None) -> int:
    """`Xft.dpi` among X's resources. Desktops write it as `144` or as `144.0`."""
    found = re.search(rb"^Xft\.dpi:\s*(\d+(?:\.\d*)?)", resources or b"", re.MULTILINE)
    dpi = round(float(found[1])) if found else _USUAL_DPI
    return dpi if _SENSIBLE_DPI[0] <= dpi <= _SENSIBLE_DPI[1] else _USUAL_DPI


def accept_fractional_dpi() -> None:
    """pyglet's `XlibScreen.get_dpi` passes the setting to `int`, and so fails on `144.0`."""
    if sys.platform in ("win32", "darwin"):
        return
    from pyglet.display.xlib import XlibScreen
    from pyglet.libs.x11 import xlib

    def get_dpi(screen: Any) -> int:
        return dpi_in(xlib.XResourceManagerString(screen.display._display))

    if XlibScreen.get_dpi.__module__.startswith("pyglet"):
        XlibScreen.get_dpi = get_dpi  # type: ignore[method-assign, assignment]


@contextmanager
def keeping_signal_handlers() -> Iterator[None]:
    """On macOS, importing `pyglet.app` binds SIGINT and SIGTERM to `terminate:`, which saves nothing."""
    numbers = (signal.SIGINT, signal.SIGTERM) if _handles_signals() else ()
    handlers = {number: signal.getsignal(number) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            if handler is not None and signal.getsignal(number) != handler:
                signal.signal(number, handler)


def quit_by_closing() -> None:
    """On macOS, make ⌘Q ask the window to close, where pyglet's menu ends the process at once."""
    system: str = sys.platform
    if system != "darwin":
        return
    from importlib import import_module

    cocoapy = import_module("pyglet.libs.darwin.cocoapy")
    import_module("pyglet.app")  # it makes the menu
    menu = cocoapy.ObjCClass("NSApplication").sharedApplication().mainMenu()
    if not menu or not menu.numberOfItems():
        return
    items = menu.itemAtIndex_(0).submenu()
    terminate, close = cocoapy.get_selector("terminate:"), cocoapy.get_selector("performClose:")
    index = items.indexOfItemWithTarget_andAction_(None, terminate) if items else -1
    if index >= 0:
        items.itemAtIndex_(index).setAction_(close)


@contextmanager
def leaving_on_signals(end_loop: Callable[[], object]) -> Iterator[None]:
    """Ctrl+C, logging out or closing the terminal raises, so that work can be saved on the way out.

    On macOS the frames may run inside a callback from Cocoa, where an exception would be swallowed.
    There the signal calls `end_loop`, and is raised once the loop has ended.
    """
    system: str = sys.platform
    received: list[BaseException] = []

    def receive(number: int, _frame: object) -> None:
        leaving = KeyboardInterrupt() if number == signal.SIGINT else SystemExit(128 + number)
        if system != "darwin" or received:
            raise leaving
        received.append(leaving)
        end_loop()

    names = ("SIGINT", "SIGTERM", "SIGHUP") if _handles_signals() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    usual = (signal.SIG_DFL, signal.default_int_handler)
    replaced = {
        number: signal.signal(number, receive) for number in numbers if signal.getsignal(number) in usual
    }
    try:
        yield
    finally:
        for number, handler in replaced.items():
            signal.signal(number, handler)
    if received:
        raise received[0]
