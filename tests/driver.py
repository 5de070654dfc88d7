"""Drives the real window on a virtual X server, with real pointer and key events and its own clock."""

import ctypes
import math
import os
import shutil
import subprocess
import time
from contextlib import contextmanager

PACKAGES = (
    "xvfb xdotool libgl1-mesa-dri libglx-mesa0 libegl1 libgl1 libglu1-mesa fontconfig fonts-dejavu-core"
)
_STRIDE = 70  # pixels between two events of a travelling pointer
_BUTTONS = {"left": 1, "middle": 2, "right": 3}


def missing_programs():
    return [name for name in ("Xvfb", "xdotool") if not shutil.which(name)]


@contextmanager
def virtual_display():
    """Yield the name of a new display. Xvfb picks a free number itself, so parallel runs do not collide."""
    read, write = os.pipe()
    command = [
        "Xvfb",
        "-displayfd",
        str(write),
        "-screen",
        "0",
        "2560x1440x24",
        "-nolisten",
        "tcp",
        "-terminate",
    ]
    server = subprocess.Popen(command, pass_fds=[write], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    os.close(write)
    with os.fdopen(read) as pipe:
        number = pipe.readline().strip()
    if not number:
        raise OSError(f"Xvfb stopped with exit code {server.wait()}")
    # Xlib ends a program whose server goes away, so -terminate lets the server outlive its last client.
    try:
        yield f":{number}"
    except BaseException:
        server.terminate()
        raise


class _Hands:
    """xdotool's library. Starting the program for each click and key would be slow."""

    def __init__(self):
        self._library = ctypes.CDLL("libxdo.so.3")
        self._library.xdo_new.restype = ctypes.c_void_p
        self._xdo = ctypes.c_void_p(self._library.xdo_new(None))
        assert self._xdo, "libxdo cannot open the display"

    def do(self, action, *arguments):
        """It returns when the X server has passed the events on."""
        focused_window = ctypes.c_ulong(0)
        assert getattr(self._library, f"xdo_{action}")(self._xdo, focused_window, *arguments) == 0, action
        self._library.XSync(ctypes.c_void_p.from_address(self._xdo.value), False)  # its first field

    def __del__(self):
        self._library.xdo_free(self._xdo)


def stage_of(screen):
    """What a round's screen shows: "ready", "deal", "turn", "stop", "others", "scoring" or "over"."""
    if not hasattr(screen, "awarded"):
        return ""
    view = screen.view
    if view.phase == "measure":
        return "over" if screen.awarded else "scoring"
    if view.phase in ("ready", "deal"):
        return view.phase
    return "turn" if view.hand else "stop" if screen.at_work else "others"


class Driver:
    """Places are in the window's units. Time passes only in `wait` and `until`.

    `presses` counts the clicks and key presses so far.
    """

    def __init__(self, size=(1280, 720)):
        from sim.viewer.ui.window import Window

        self.seconds, self.presses = 0.0, 0
        self.window = Window(size=size, clock=lambda: self.seconds)
        self.window.native.set_location(0, 0)
        self.ui = self.window.ui
        self._at, self._hands = (0, 0), _Hands()
        self._send("mousemove", 0, 0)

    def show(self, screen):
        self.window.show(screen)
        self.wait(0)
        self.wait(0)
        return screen

    def _send(self, *words):
        sender = subprocess.Popen(["xdotool", *map(str, words)])
        # To type a letter that no key has, xdotool borrows a key for a moment, so keep listening.
        while sender.poll() is None:
            self._receive()
            time.sleep(0.001)
        assert sender.returncode == 0, f"xdotool {words} failed"
        self._receive()
        self.wait(0)

    def _do(self, *actions):
        for action in actions:
            self._hands.do(*action)
        self._receive()
        self.wait(0)

    def _receive(self):
        from pyglet.libs.x11 import xlib

        if not self.window.closed:
            xlib.XSync(self.window.native._x_display, False)
            self.window.native.dispatch_events()

    def wait(self, seconds, step=1 / 30):
        """Let the window's clock run. Nothing is painted until a screenshot."""
        for _ in range(frames := max(1, round(seconds / step))):
            self.seconds += seconds / frames
            self.window.frame(paint=False)

    def until(self, done, seconds=30, step=1 / 30, real_seconds=120):
        """Run frames until `done()`. The clock stands while the worker is busy."""
        end, real_end = self.seconds + seconds, time.monotonic() + real_seconds
        while not done():
            assert self.seconds < end and time.monotonic() < real_end, f"gave up waiting at {self.ui.texts}"
            if self.window.worker.busy:
                time.sleep(0.01)
            self.wait(0 if self.window.worker.busy else step, step)

    def spot(self, name):
        """The rectangle of the widget with that name or caption."""
        found = [spot.rect for spot in self.ui.spots if spot.name == name]
        assert found, f"no {name!r} among {[spot.name for spot in self.ui.spots if spot.name]}"
        return found[-1]

    def says(self, words):
        return words in " ".join(self.ui.texts)

    def move(self, to, seconds=0.0):
        """Travel to (x, y) or to a widget's name, with a frame at each stride. It never jumps."""
        from pyglet.libs.x11 import xlib

        x, y = self.spot(to).middle if isinstance(to, str) else to
        (x0, y0), self._at = self._at, (round(x * self.ui.scale), round(y * self.ui.scale))
        strides = max(1, math.ceil(math.dist((x0, y0), self._at) / _STRIDE))
        display = self.window.native._x_display
        for n in range(1, strides + 1):
            x, y = (round(a + (b - a) * n / strides) for a, b in zip((x0, y0), self._at, strict=True))
            xlib.XWarpPointer(display, 0, xlib.XDefaultRootWindow(display), 0, 0, 0, 0, x, y)
            self._receive()
            self.wait(seconds / strides)

    @contextmanager
    def pressing(self, button="left"):
        self.presses += 1
        self._do(("mouse_down", _BUTTONS[button]))
        yield
        self._do(("mouse_up", _BUTTONS[button]))

    def click(self, at=None, button="left"):
        if at is not None:
            self.move(at)
            self.window._let_up_at = -math.inf  # an aimed click is no second half, though no time has passed
        self.presses += 1
        self._do(("mouse_down", _BUTTONS[button]), ("mouse_up", _BUTTONS[button]))

    def drag(self, start, *through, button="left"):
        self.move(start)
        with self.pressing(button):
            for place in through:
                self.move(place)

    def scroll(self, notches):
        self._send("click", "--repeat", abs(notches), "--delay", 1, 4 if notches > 0 else 5)

    def key(self, *keys):
        """X's names: "a", "Left", "Return", "Escape", "space", "ctrl+s"."""
        for key in keys:
            self.presses += 1
            self._do(("send_keysequence_window", key.encode(), 0))

    @contextmanager
    def holding(self, key):
        self._do(("send_keysequence_window_down", key.encode(), 0))
        yield
        self._do(("send_keysequence_window_up", key.encode(), 0))

    def type(self, text):
        self.presses += len(text)
        self._send("type", "--delay", 4 if text.isascii() else 150, "--", text)

    def resize(self, width, height):
        self._send("windowsize", "--sync", self.window.native._window, width, height)
        self.wait(0)

    def inject(self, event, *arguments):
        """An event of pyglet's that X cannot be made to send."""
        from pyglet.event import EventDispatcher

        EventDispatcher.dispatch_event(self.window.native, event, *arguments)
        self.wait(0)

    def press_close(self):
        """What the window manager does when the close box is clicked."""
        self.inject("on_close")

    def screenshot(self, path=None):
        image = self.window.screenshot()
        if path:
            image.save(path)
        return image
