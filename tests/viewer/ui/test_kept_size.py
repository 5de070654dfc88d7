"""Full screen, and the size that the window remembers."""

from contextlib import contextmanager
from pathlib import Path

import pytest
from driver import Driver

from sim.game.home import home
from sim.viewer.ui.window import Screen

SAMPLE = Path(__file__).parents[2] / "samples" / "v1" / "window.json"
SCREEN = (2560, 1440)


@contextmanager
def opened():
    user = Driver(size=None)
    try:
        user.show(Screen(user.window))
        yield user
    finally:
        user.window.close()


def test_the_window_opens_as_it_was_closed_and_f11_still_works_in_full_screen(display):
    with opened() as user:
        user.resize(900, 640)
        user.key("F11")
        assert user.ui.pixels == SCREEN
    assert (home() / "window.json").read_text() == SAMPLE.read_text()
    with opened() as user:
        assert user.screenshot().size == SCREEN
        user.key("F11")
        assert user.ui.pixels == (900, 640)
    with opened() as user:
        assert user.ui.pixels == (900, 640)


@pytest.mark.parametrize("text", ["{", '{"format": "ubongo-window", "version": 1, "size": [3840, 2160]}'])
def test_a_damaged_size_or_one_from_a_larger_screen_gives_the_usual_one(display, text):
    (home() / "window.json").write_text(text)
    with opened() as user:
        assert user.ui.pixels == (1280, 720)
