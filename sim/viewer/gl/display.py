"""Opening a window with OpenGL 3.3, or saying in one message why there is none."""

import os
import sys
from typing import Any

from sim.support.errors import UbongoError
from sim.viewer.gl import systems

Size = tuple[int, int]
DESIGN: Size = (1280, 720)
"""Every screen has at least this many units each way, whatever the window's size in pixels."""

_INSTEAD = "To see a scene without a window, run: ubongo render SCENE --out picture.png"
DRIVER = (
    "Update the graphics driver; on Debian or Ubuntu, install libgl1, libglx-mesa0 and libgl1-mesa-dri."
    if sys.platform == "linux"
    else "Update the graphics driver."
)


class NoWindow(UbongoError):
    """This computer cannot show the window. `cause` is the message without the pointer to `render`."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} {_INSTEAD}")
        self.cause = cause


def why_no_window() -> str | None:
    """What is missing for a window, or None. It shows nothing, and is instant where there is no display."""
    try:
        open_native("Ubongo", (64, 64), visible=False).close()
    except NoWindow as error:
        return error.cause
    return None


def open_native(title: str, size: Size | None = None, *, visible: bool = True) -> Any:
    """A pyglet window of that size if the screen holds it, or by default as large as suits the screen."""
    if sys.platform not in ("win32", "darwin") and not os.environ.get("DISPLAY"):
        raise NoWindow("there is no display for a window: DISPLAY is not set. Run this on a desktop.")
    with systems.keeping_signal_handlers():
        native = _opened(title, size, visible)
        systems.quit_by_closing()
    version = native.context.get_info().get_version()
    if version < (3, 3):
        native.close()
        raise NoWindow(f"the window needs OpenGL 3.3, and this has {version[0]}.{version[1]}. {DRIVER}")
    return native


def _opened(title: str, size: Size | None, visible: bool) -> Any:
    import pyglet

    pyglet.options.shadow_window = False
    pyglet.options.debug_gl = False  # it checks for errors after every call, which triples their cost
    pyglet.options.dpi_scaling = "stretch"  # sizes and the pointer in points, the framebuffer in pixels
    # pyglet reports a missing library, server or driver with a different exception on each system.
    try:
        systems.accept_fractional_dpi()
        screen = pyglet.display.get_display().get_default_screen()
    except Exception as error:
        raise NoWindow(f"the display cannot be opened ({error}). Run this on a desktop.") from None
    try:
        from pyglet import gl, window

        config: Any = gl.Config
        native: Any = window.Window
        native = native(
            *_size_for(screen, size),
            caption=title,
            resizable=True,
            visible=visible,
            file_drops=True,
            config=config(
                double_buffer=True, depth_size=24, major_version=3, minor_version=3, forward_compatible=True
            ),
        )
    except Exception as error:
        detail = " ".join(str(error).split())[:120] or type(error).__name__
        raise NoWindow(f"the window needs OpenGL 3.3, which is missing here ({detail}). {DRIVER}") from None
    return native


def _size_for(screen: Any, wanted: Size | None) -> Size:
    density = 1.0 if sys.platform == "darwin" else screen.get_scale() or 1.0
    if wanted and wanted[0] * density <= screen.width and wanted[1] * density <= screen.height:
        return wanted
    share = min(1.0, 0.96 * screen.width / density / DESIGN[0], 0.86 * screen.height / density / DESIGN[1])
    return round(DESIGN[0] * share), round(DESIGN[1] * share)
