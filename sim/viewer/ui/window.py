"""The window: it shows one screen at a time, and hands it the pointer, the keys and the time."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PIL import Image

from sim.game.players import DOUBLE_TAP
from sim.support.errors import UbongoError
from sim.support.language import _
from sim.support.worker import Worker
from sim.viewer.gl.display import DESIGN, NoWindow, Size, open_native
from sim.viewer.gl.events import Kind, Pointer
from sim.viewer.gl.opengl import Framebuffer, gl, read_pixels
from sim.viewer.gl.stage import Stage
from sim.viewer.gl.systems import leaving_on_signals
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.field import Edit
from sim.viewer.ui.kept_size import KeptSize, keep_size, kept_size
from sim.viewer.ui.keys import key_name, name_keys_by_place
from sim.viewer.ui.widgets import Ui

_LEAST = (640, 360)
_SHAKY = 10  # units that the pointer may slip during a click
_SLIP = 20  # units that it may move between the halves of a double click
_WHEEL_PAUSE = 0.4  # seconds without scrolling, after which a part of a notch is forgotten
_NEARLY = 1e-6  # ten tenths are a whole notch
_BUTTONS = {1: "left", 2: "middle", 4: "right"}


class Screen:
    """One thing that the window can show. Override what it needs."""

    least: Size = DESIGN  # the units that it needs each way; with fewer, everything is drawn larger
    notice_y: float = 92  # where `Window.notify` shows its line

    def __init__(self, window: "Window") -> None:
        self.window = window

    def update(self, seconds: float) -> None:
        """So much time has passed since the last frame. It passes under a dialog too."""

    def draw(self, ui: Ui) -> None:
        """Draw this frame's widgets. For a table behind them, call `window.stage.show`."""

    def pointer(self, event: Pointer) -> None:
        """What the pointer did, unless a widget took it."""

    def key(self, name: str) -> None:
        """A key went down: "a", "1", "space", "enter", "escape", "left", "shift+left", "ctrl+z" (or ⌘Z)."""

    def dropped(self, path: Path) -> None:
        """A file was dropped on the window."""

    def closing(self) -> bool:
        """Whether the window may close now. To ask first, open a dialog that calls `window.close`."""
        return True

    def leave(self) -> None:
        """Another screen takes over, or the window has closed."""


class Window:
    """Raises NoWindow where there can be none. `clock` gives seconds; tests pass their own.

    Without a `size` it opens as it was last closed.
    """

    def __init__(
        self,
        title: str = "Ubongo",
        size: Size | None = None,
        clock: Callable[[], float] = time.monotonic,
        worker: Worker | None = None,
    ) -> None:
        kept = KeptSize(size=size) if size else kept_size()
        self.native = open_native(title, kept.size)
        self.full_screen = kept.full_screen  # the next frame makes it so
        self._windowed: Size = self.native.get_size()
        self._opened_as = None if size else self._size
        self.native.set_minimum_size(*_LEAST)
        self.clock, self.now = clock, clock()
        try:
            self.ui, self.stage = Ui(), Stage()
        except NoWindow:
            self.native.close()
            raise
        self.worker = worker or Worker()
        self.screen = Screen(self)
        self.dialog: Dialog | None = None
        self.keys_down: set[str] = set()
        self.closed = False
        self._notice = ("", -math.inf)
        self._press: tuple[float, float] | None = None
        self._aimed_at: object = None  # by that press
        self._let_up_at = -math.inf
        self._astray = False  # the latest press is ignored until it is let up
        self._wheel = (0.0, -math.inf)  # the part of a notch that is left over, and since when
        self._dragged = self._running = self._used_up = False
        self._painted: list[tuple[float, ...]] = []
        self._owed, self._unshown = 1, False
        self._listen()

    @property
    def _size(self) -> KeptSize:
        size = self._windowed if self.native.fullscreen else self.native.get_size()
        return KeptSize(size=size, full_screen=self.full_screen)

    def switch_full_screen(self) -> None:
        self.full_screen = not self.full_screen

    def _follow_full_screen(self) -> None:
        """Between events, because on X11 pyglet makes a new window for it."""
        if self.full_screen != self.native.fullscreen:
            if self.full_screen:
                self._windowed = self.native.get_size()
            self.native.set_fullscreen(self.full_screen)
            if not self.full_screen:
                self.native.set_size(*self._windowed)
                self.native.set_minimum_size(*_LEAST)
            self.keys_down.clear()
            self._repaint()

    def show(self, screen: Screen) -> None:
        self.screen.leave()
        self.screen, self.dialog, self.ui.spots = screen, None, []

    def ask(self, dialog: Dialog) -> None:
        self.dialog, self.ui.spots, self.ui.focus = dialog, [], dialog.field
        self.keys_down.clear()

    def notify(self, text: str, seconds: float = 3.5) -> None:
        """A line that goes away by itself."""
        self._notice = text, self.now + seconds

    def run(self, screen: Screen) -> None:
        """Show the screen, and return when the window has closed."""
        import pyglet

        def tick(_seconds: float) -> None:
            self.frame()

        self.show(screen)
        self._running = True
        pyglet.clock.schedule_interval(tick, 1 / 60)
        try:
            with leaving_on_signals(pyglet.app.exit):
                pyglet.app.run(None)
        finally:
            pyglet.clock.unschedule(tick)
            self._running = False
            self.close()

    def request_close(self) -> None:
        if self.screen.closing():
            self.close()

    def close(self) -> None:
        """Close without asking."""
        if self.closed:
            return
        self.closed = True
        self.screen.leave()
        self.worker.stop()
        if self._opened_as not in (None, self._size):
            keep_size(self._size)
        self.native.close()
        if self._running:
            sys.modules["pyglet.app"].exit()

    def frame(self, paint: bool = True) -> None:
        """Let the screen catch up with the clock and draw itself. An unchanged picture is not painted."""
        if self.closed:
            return
        self._follow_full_screen()
        self.native.switch_to()
        before, self.now = self.now, self.clock()
        with self._reporting():
            self.worker.poll()
            self.screen.update(self.now - before)
        if self.closed:
            return
        self._lay_out()
        if self._unshown:
            self._show_picture()
        if paint and (self._owed or self.stage.stale or self.ui.quads != self._painted):
            self.stage.paint()
            self.ui.paint()
            # A software driver paints in its own threads, which can overlap the next frame's physics.
            self._unshown = self.stage.software
            if self._unshown:
                gl.glFlush()
            else:
                self._show_picture()
            self._painted, self._owed = self.ui.quads, max(self._owed - 1, 0)

    def _show_picture(self) -> None:
        self.native.flip()
        self._unshown = False

    def screenshot(self, widgets: bool = True) -> Image.Image:
        """The window as it is now, or only the table and what is drawn on it before the first panel."""
        self.native.switch_to()
        self._lay_out()
        target = Framebuffer(self.ui.pixels)
        self.stage.paint(target)
        if not widgets:
            del self.ui.quads[self.ui.under_panels :]
        self.ui.paint()
        image = read_pixels(self.ui.pixels).convert("RGB")
        target.delete()
        self._repaint()
        return image

    def _lay_out(self) -> None:
        width, height = self.native.get_framebuffer_size()
        pixels = max(width, 64), max(height, 64)
        self.ui.begin(pixels, self.screen.least)
        self.stage.begin(pixels)
        self.screen.draw(self.ui)
        if self.dialog:
            self.dialog.draw(self.ui, self._answer)
        if self.now < self._notice[1]:
            self.ui.pill(self.ui.rect.width / 2, self.screen.notice_y, self._notice[0])
        self.ui.show_tip()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Bad input or a full disk must not take the window, and the work in it, down."""
        try:
            yield
        except UbongoError as error:
            self.ask(Dialog(_("That did not work"), str(error)))

    def _answer(self, answer: Answer) -> None:
        asked, self.dialog, self.ui.spots, self.ui.focus = self.dialog, None, [], None
        try:
            if answer.action:
                answer.action()
        except UbongoError as error:
            assert asked is not None
            asked.problem = str(error)
            self.ask(asked)

    def _listen(self) -> None:
        from pyglet.window import key

        def handled(handler: Callable[..., object]) -> Callable[..., bool]:
            def call(*arguments: Any) -> bool:
                if not self.closed:
                    with self._reporting():
                        handler(*arguments)
                return True  # or else pyglet closes the window at Escape

            return call

        def pressed(symbol: int, held: int) -> None:
            if held & key.MOD_CTRL and held & key.MOD_ALT:
                self._used_up = False
                return  # Windows sends AltGr like this. It types a letter, such as ą, and is no shortcut.
            prefix = "ctrl+" if held & (key.MOD_CTRL | key.MOD_COMMAND) else ""
            name = key_name(symbol)
            if held & key.MOD_SHIFT and not name.isdigit():  # a French keyboard's digits need Shift
                prefix += "shift+"
            self._key(prefix, name)

        def point(
            kind: Kind, x: float, y: float, dx: float, dy: float, button: int = 0, held: int = 0
        ) -> None:
            self._point(kind, x, y, dx, dy, _BUTTONS.get(button & -button, ""), bool(held & key.MOD_SHIFT))

        def typed(text: str) -> None:
            if self.ui.focus and not self._used_up and text >= " " and text != "\x7f":
                self.ui.focus.type(text)

        def edited(motion: int) -> None:
            edits: dict[int, Edit] = {
                key.MOTION_LEFT: "left",
                key.MOTION_RIGHT: "right",
                key.MOTION_BEGINNING_OF_LINE: "home",
                key.MOTION_END_OF_LINE: "end",
                key.MOTION_BACKSPACE: "backspace",
                key.MOTION_DELETE: "delete",
            }
            if self.ui.focus and motion in edits:
                self.ui.focus.edit(edits[motion])

        handlers: dict[str, Callable[..., object]] = {
            "on_mouse_motion": lambda *event: point("move", *event),
            "on_mouse_drag": lambda *event: point("drag", *event),
            "on_mouse_scroll": lambda *event: point("scroll", *event),
            "on_mouse_press": lambda x, y, *keys: point("press", x, y, 0, 0, *keys),
            "on_mouse_release": lambda x, y, *keys: point("release", x, y, 0, 0, *keys),
            "on_key_press": pressed,
            "on_key_release": lambda symbol, _held: self.keys_down.discard(key_name(symbol)),
            "on_text": typed,
            "on_text_motion": edited,
            "on_deactivate": self.keys_down.clear,
            "on_file_drop": lambda x, y, paths: self.screen.dropped(Path(paths[0])),
            "on_expose": self._repaint,
            "on_resize": self._repaint,
            "on_close": self.request_close,
        }
        name_keys_by_place(self.native)
        self.native.push_handlers(**{name: handled(handler) for name, handler in handlers.items()})

    def _repaint(self, *_size: int) -> None:
        self._owed = 2  # a driver may resize its buffers only after the next flip

    def send_key(self, name: str) -> None:
        """As if the key had been pressed and let up."""
        held_down, plus, last = name.rpartition("+")
        self._key(held_down + plus, last)
        self.keys_down.discard(last)

    def _key(self, prefix: str, name: str) -> None:
        self._used_up = False
        if prefix + name == "f11":
            self.switch_full_screen()
        elif self.ui.focus and prefix + name == "ctrl+v":
            self.ui.focus.type("/".join(self.native.get_clipboard_text().strip("\r\n").splitlines()))
        elif self.ui.focus and prefix + name == "ctrl+a":
            self.ui.focus.selected = True
        elif self.dialog:
            answer = self.dialog.answer_to(name)
            if answer is not None:
                self._answer(answer)
        elif self.ui.focus:
            self.ui.focus = None if name in ("enter", "escape", "tab") else self.ui.focus
        else:
            if "ctrl" not in prefix:
                self.keys_down.add(name)
            self.screen.key(prefix + name)
            self._used_up = self.ui.focus is not None  # its letter is not for a field that it has opened

    def _whole_notches(self, scrolled: float) -> int:
        left_over, since = self._wheel
        if self.now - since > _WHEEL_PAUSE or left_over * scrolled < 0:
            left_over = 0.0
        total = left_over + scrolled
        whole = math.trunc(total + math.copysign(_NEARLY, total))
        self._wheel = total - whole, self.now
        return whole

    def _begin_click(self, x: float, y: float) -> None:
        """The second half of a double click must not act on what the first has brought under the pointer."""
        spot = self.ui.spot_at(x, y)
        aimed_at = self.screen, self.dialog, spot.name if spot and spot.click else None
        near = self._press is not None and math.dist(self._press, (x, y)) < _SLIP
        self._astray = near and self.now - self._let_up_at < DOUBLE_TAP and aimed_at != self._aimed_at
        if not self._astray:
            self._press, self._aimed_at, self._dragged = (x, y), aimed_at, False

    def _point(self, kind: Kind, x: float, y: float, dx: float, dy: float, button: str, shift: bool) -> None:
        width, height = self.native.get_size()
        units = self.ui.rect.width / max(width, 1)
        x, y, notches = x * units, (height - 1 - y) * units, 0
        if kind == "scroll":
            notches = self._whole_notches(dy)
            if self.ui.rect.holds(*self.ui.pointer):
                x, y = self.ui.pointer  # on Windows with scaling, pyglet gives the wheel's place in pixels
        elif kind == "press":
            self._begin_click(x, y)
        else:
            dx, dy = dx * units, -dy * units
        self.ui.pointer = x, y
        if self._astray and kind in ("press", "drag", "release"):
            return
        if kind == "release":
            self._let_up_at = self.now
        elif kind == "drag":
            self._dragged |= self._press is None or math.dist(self._press, (x, y)) > _SHAKY
        dragged = self._dragged and kind in ("drag", "release")
        on_widget = self.ui.spot_at(x, y) is not None
        event = Pointer(kind, x, y, dx, dy, button, shift, dragged, on_widget, notches)
        if not self.ui.takes(event) and not self.dialog and (kind != "drag" or dragged):
            self.screen.pointer(event)
