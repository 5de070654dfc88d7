"""Events as pyglet's source says that other systems send them, injected on this one."""

import os
import signal
import stat
import subprocess
import sys
from functools import partial
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from driver import Driver

from sim.viewer.gl import systems
from sim.viewer.gl.display import NoWindow
from sim.viewer.gl.events import Rect
from sim.viewer.gl.opengl import ShaderProgram
from sim.viewer.ui.widgets import Field
from sim.viewer.ui.window import Screen


class Listener(Screen):
    def __init__(self, window):
        super().__init__(window)
        self.name, self.scrolls, self.keys = Field("Ann"), [], []

    def draw(self, ui):
        ui.field(Rect(40, 40, 300, 40), self.name, "Name")

    def pointer(self, event):
        if event.kind == "scroll":
            self.scrolls.append(event)

    def key(self, name):
        self.keys.append(name)


def test_a_trackpad_s_fractions_add_up_to_whole_notches(user):
    screen = user.show(Listener(user.window))
    user.move((600, 400))
    for part in [0.1] * 25 + [-0.25] * 4:
        user.inject("on_mouse_scroll", 600, 319, 0, part)
    assert [event.notches for event in screen.scrolls if event.notches] == [1, 1, -1]
    user.inject("on_mouse_scroll", 600, 319, 0, 0.6)
    user.wait(1)
    user.inject("on_mouse_scroll", 600, 319, 0, 0.6)
    assert screen.scrolls[-1].notches == 0


def test_a_wheel_whose_place_comes_in_pixels_stays_at_the_pointer(user):
    screen = user.show(Listener(user.window))
    user.move((600, 400))
    user.inject("on_mouse_scroll", 1.5 * 600, 1.5 * 319, 0, 1)
    assert (screen.scrolls[0].x, screen.scrolls[0].y) == user.ui.pointer == (600, 400)


def test_altgr_types_its_letter_and_is_no_shortcut(user):
    from pyglet.window import key

    screen = user.show(Listener(user.window))
    user.inject("on_key_press", key.Q, key.MOD_CTRL | key.MOD_ALT)
    assert not screen.keys
    user.click("Name")
    user.type("Mi")
    user.inject("on_key_press", key.A, key.MOD_CTRL | key.MOD_ALT)
    user.inject("on_text", "ą")
    assert screen.name.text == "Mią"


@pytest.mark.parametrize(
    ("layout", "names", "text"),
    [
        ("us", "1 2 6 8 ctrl+s ctrl+q comma 1", "1s"),
        ("fr", "1 2 6 8 ctrl+s ctrl+a semicolon 1", "&s"),
        ("ru", "1 2 6 8 ctrl+s ctrl+q comma 1", "1ы"),
    ],
)
def test_digits_and_shortcuts_work_on_every_layout(user, layout, names, text):
    screen = user.show(Listener(user.window))
    user.key("space")  # X gives the simulated keyboard its layout at the first key
    subprocess.run(["setxkbmap", layout], check=True)
    try:
        user.key("10", "11", "15", "17", "37+39", "37+24", "59", "50+10")  # X11's codes; 37 is Ctrl, 50 Shift
        user.click("Name")
        user.key("10", "39")
    finally:
        subprocess.run(["setxkbmap", "us"], check=True)
    assert [name for name in screen.keys if name not in ("space", "lctrl", "shift")] == names.split()
    assert screen.name.text.endswith(text) and not user.window.keys_down


@pytest.mark.parametrize(("setting", "dpi"), [(b"144.0", 144), (b" 120", 120), (b"big", 96), (b"0", 96)])
def test_xft_dpi_is_read_as_desktops_write_it(setting, dpi):
    assert systems.dpi_in(b"Xft.antialias:\t1\nXft.dpi:\t" + setting + b"\n") == dpi


def test_a_window_opens_with_a_fractional_xft_dpi(display, monkeypatch):
    from pyglet.libs.x11 import xlib

    monkeypatch.setattr(xlib, "XResourceManagerString", lambda _: b"Xft.dpi:\t144.0\n")
    user = Driver((800, 450))
    try:
        assert user.window.native.get_framebuffer_size() == (1200, 675)
    finally:
        user.window.close()


def test_a_shader_that_does_not_link_or_compile_is_reported(user):
    vertex = "void main() { gl_Position = vec4(0); }"
    with pytest.raises(NoWindow, match=r"could not link.*missing"):
        ShaderProgram(vertex, "vec4 missing(); out vec4 pixel; void main() { pixel = missing(); }")
    with pytest.raises(NoWindow, match="could not compile"):
        ShaderProgram(vertex, "nonsense")


def test_the_worker_waits_on_no_standard_input(user):
    got = []
    user.window.worker.submit(partial(os.fstat, 0), got.append)
    user.until(lambda: got)
    assert not stat.S_ISFIFO(got[0].st_mode)


def test_signal_handlers_that_cocoa_s_loop_installs_are_taken_back():
    before = signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)
    with systems.keeping_signal_handlers():
        signal.signal(signal.SIGINT, print)
        signal.signal(signal.SIGTERM, print)
    assert (signal.getsignal(signal.SIGINT), signal.getsignal(signal.SIGTERM)) == before


def test_on_macos_a_signal_ends_the_loop_and_is_raised_outside_it(monkeypatch):
    monkeypatch.setattr(systems, "sys", SimpleNamespace(platform="darwin"))
    steps = []
    with pytest.raises(SystemExit) as left, systems.leaving_on_signals(lambda: steps.append("ended")):
        signal.raise_signal(signal.SIGTERM)
        steps.append("the callback returned")
    assert steps == ["ended", "the callback returned"] and left.value.code == 143


def test_on_macos_the_quit_item_asks_the_window_to_close(monkeypatch):
    cocoapy = MagicMock(get_selector=str)
    monkeypatch.setattr(systems, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setitem(sys.modules, "pyglet.libs.darwin.cocoapy", cocoapy)
    items = cocoapy.ObjCClass().sharedApplication().mainMenu().itemAtIndex_().submenu()
    items.indexOfItemWithTarget_andAction_ = lambda _, action: 2 if action == "terminate:" else -1
    systems.quit_by_closing()
    items.itemAtIndex_.assert_called_once_with(2)
    items.itemAtIndex_().setAction_.assert_called_once_with("performClose:")
