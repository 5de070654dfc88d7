"""The window, its widgets and its dialogs, under real events."""

from types import SimpleNamespace

import numpy as np
import pytest
from driver import Driver
from PIL import ImageGrab

from sim.support.errors import InputError
from sim.viewer.gl.events import Rect
from sim.viewer.play import hud
from sim.viewer.ui import lettering
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import Field
from sim.viewer.ui.window import Screen


class Form(Screen):
    def __init__(self, window):
        super().__init__(window)
        self.values, self.name, self.heard = {"level": 1, "sand": 90, "easy": False}, Field("Ann"), []

    def draw(self, ui):
        def setter(key):
            return lambda value: self.values.update({key: value})

        ui.panel(card := Rect(40, 40, 400, 360))
        rows = card.inset(20).rows(6, 14)
        ui.button(rows[0], "Start", lambda: self.heard.append("start"), "primary")
        ui.button(rows[1], "Resume", lambda: self.heard.append("resume"), enabled=False)
        ui.choice(rows[2], {1: "One", 2: "Two"}, self.values["level"], setter("level"))
        ui.slider(rows[3], "Sand", self.values["sand"], (0, 120, 10), setter("sand"))
        ui.toggle(rows[4], "Easy", self.values["easy"], setter("easy"))
        ui.field(rows[5], self.name, "Name")
        ui.help_bar([("Click", "choose"), ("Esc", "back")])

    def pointer(self, event):
        if event.kind == "release":
            self.heard.append(("dragged" if event.dragged else "clicked", round(event.x), round(event.y)))

    def key(self, name):
        self.heard.append(name)


@pytest.mark.parametrize("size", [(1280, 720), (1024, 600), (2560, 1440)])
def test_widgets_take_their_clicks_at_any_size(user, size):
    form = user.show(Form(user.window))
    user.resize(*size)
    for name in ("Start", "Resume", "Two", "Sand", "Easy", (45, 200), (800, 400)):
        user.click(name)
    assert form.values == {"level": 2, "sand": 60, "easy": True}
    assert form.heard == ["start", ("clicked", 800, 400)]
    shot, (x, y, *_) = user.screenshot(), user.spot("Start")
    assert shot.size == size
    assert shot.getpixel(((x + 20) * user.ui.scale, (y + 20) * user.ui.scale)) == (0x23, 0x86, 0x3F)


def test_on_a_high_density_screen_the_picture_is_finer_and_clicks_still_hit(display, monkeypatch):
    import pyglet

    screen = pyglet.display.get_display().get_default_screen()
    monkeypatch.setattr(type(screen), "get_dpi", lambda _: 192)
    user = Driver((1024, 576))
    try:
        form = user.show(Form(user.window))
        user.click("Start")
        user.click((800, 400))
        assert user.screenshot().size == (2048, 1152) and user.window.native.get_size() == (1024, 576)
        assert form.heard == ["start", ("clicked", pytest.approx(800, abs=2), pytest.approx(400, abs=2))]
    finally:
        user.window.close()


def test_what_is_painted_reaches_the_screen(user, display):
    form = user.show(Form(user.window))
    x, y, *_ = user.spot("Two")
    for level, colour in ((1, (0xF7, 0xE7, 0xBD)), (2, (0x23, 0x86, 0x3F))):
        form.values["level"] = level
        for _ in range(3):
            user.window.frame()
        user.move((900, 100 * level))  # a round trip to the server
        assert ImageGrab.grab((0, 0, 640, 480), xdisplay=display).getpixel((x + 20, y + 20))[:3] == colour


def test_a_shaky_click_is_no_drag(user):
    form = user.show(Form(user.window))
    user.drag((800, 400), (805, 404))
    user.drag((800, 400), (830, 400))
    assert [kind for kind, *_ in form.heard] == ["clicked", "dragged"]


def test_a_double_click_does_not_act_on_what_its_first_half_has_uncovered(user):
    form, asked = user.show(Form(user.window)), []
    user.click("Start")
    user.click()  # the same button counts twice, as a plus must
    user.window.ask(Dialog("Sure?", answers=[Answer("Yes", lambda: asked.append("yes"))]))
    user.wait(0)
    user.click("Yes")
    user.click()
    assert (asked, form.heard) == (["yes"], ["start", "start"])

    user.click("Start")
    other = user.show(Form(user.window))
    user.wait(0.3)
    user.click()
    assert other.heard == []
    user.wait(0.3)
    user.click()
    assert other.heard == ["start"]


def test_a_field_takes_letters_of_any_script_and_keeps_them_from_the_screen(user):
    form = user.show(Form(user.window))
    user.click("Name")
    user.type("Zoë Яx")
    user.key("BackSpace", "Return", "Escape", "ctrl+z")
    assert form.name.text == "Zoë Я"
    assert [name for name in form.heard if "ctrl" not in name.split("+")[-1]] == ["escape", "ctrl+z"]
    assert not user.window.closed


def test_the_letters_of_an_overfull_field_stay_where_its_caret_counts_them(user):
    form, pictures = user.show(Form(user.window)), []
    x, y, _, height = user.spot("Name")
    for length in (20, 200):
        form.name.text = "n" * length
        pictures.append(user.screenshot().crop((x, y, x + 150, y + height)).tobytes())
    assert pictures[0] == pictures[1]


def test_a_text_that_is_far_too_long_shrinks_only_once(user, monkeypatch):
    sizes, shortened = [], lettering.shortened

    def watched(text, pixels, *more):
        sizes.append(pixels)
        return shortened(text, pixels, *more)

    user.wait(0)
    monkeypatch.setattr(lettering, "shortened", watched)
    user.ui.label(Rect(0, 0, 100, 20), "n" * 300, 16)
    user.ui.pill(100, 100, "n" * 300, size=16)
    hud.name_tag(user.ui, 100, 100, 0, SimpleNamespace(name="n" * 40, face="lion"))
    assert sizes == [12, 12, 12]


def test_a_dialog_blocks_the_screen_and_stays_open_on_bad_input(user):
    form, field, got = user.show(Form(user.window)), Field(), []

    def accept():
        if not field.text.isdigit():
            raise InputError("that is no number. Type one.")
        got.append(field.text)

    start = user.spot("Start").middle
    user.window.ask(Dialog("Count", answers=[Answer("Cancel"), Answer("Go", accept, "primary")], field=field))
    user.wait(0)
    user.click(start)
    user.key("Return")
    assert user.says("that is no number") and not form.heard
    user.type("20")
    user.click("Go")
    assert got == ["20"] and user.window.dialog is None


def test_letters_are_drawn_as_themselves():
    from sim.viewer.ui.lettering import lettered, shortened, width_of, wrapped

    pictures = [np.asarray(lettered(letter, 20))[..., 3].tobytes() for letter in "AЯΩשع\U0010fffd"]
    assert len(set(pictures)) == len(pictures)
    assert width_of(shortened("Bartholomew " * 5, 16, False, 100), 16) <= 100
    lines = wrapped("a " + "w" * 60, 16, False, 200)
    assert "".join(lines) == "a" + "w" * 60 and all(width_of(line, 16) <= 200 for line in lines)
