"""The pause, in which each person's easy mode and time can be changed."""

from collections.abc import Callable
from functools import partial

from sim.draw.models.look import SEAT_COLOURS
from sim.support.language import _
from sim.viewer.gl.events import Rect
from sim.viewer.play import hud
from sim.viewer.play.choices import HOURGLASSES
from sim.viewer.play.sitting import Sitting
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import MUTED, Ui

_HEAD, _ROW = 40, 62  # units


def dialog(sitting: Sitting, people: list[int], to_menu: Callable[[], object]) -> Dialog:
    text = _("The clock stands still.")
    if sitting.counts and not sitting.unsaved:
        text += " " + _("The game is saved, so you can go on another day.")
    answers = Answer(_("Go on"), None, "primary", "play"), Answer(_("Start screen"), to_menu, icon="home")
    body, height = partial(_draw, sitting, people), _HEAD + _ROW * len(people) + 8
    return Dialog(
        _("Pause"), text, answers, None, body, height, 820, icon="pause", closing_keys=("p", "pause")
    )


def _draw(sitting: Sitting, people: list[int], ui: Ui, room: Rect) -> None:
    game, match = sitting.game, sitting.match
    timed = not (game.setup.flat or sitting.practice)
    who, easy, time = room._replace(height=_HEAD - 4).columns(3, 16)
    for cell, icon, text in [(easy, "easy", _("Easy mode")), (time, "hourglass", _("Time"))][
        : 2 if timed else 1
    ]:
        ui.icon(cell._replace(width=cell.height), icon)
        ui.label(cell.moved(cell.height + 6, 0), text, 17, MUTED, bold=True)
    for n, seat in enumerate(people):
        row = Rect(room.x, room.y + _HEAD + n * _ROW, room.width, _ROW - 8)
        who, easy, time = row.columns(3, 16)
        ui.face(who._replace(width=who.height), sitting.face(seat))
        name = who._replace(x=who.x + _ROW, width=who.width - _ROW)
        ui.label(name, sitting.name(seat), 20, SEAT_COLOURS[seat], bold=True)
        on = game.setup.seats[seat].easy
        hud.switch(ui, easy, f"Easy mode {seat + 1}", on, partial(_set_easy, sitting, seat))
        if timed and match is not None:
            turn = match.turns[seat]
            steps = [seconds for seconds in HOURGLASSES if turn.state == "over" or seconds > turn.clock]
            change = partial(_set_time, sitting, seat)
            hud.stepper(ui, time, f"Time {seat + 1}", game.setup.hourglass_of(seat), steps, change)


def _set_easy(sitting: Sitting, seat: int, easy: bool) -> None:
    sitting.game.adjust(seat, easy, sitting.game.setup.seats[seat].hourglass)


def _set_time(sitting: Sitting, seat: int, seconds: int) -> None:
    sitting.game.adjust(seat, sitting.game.setup.seats[seat].easy, float(seconds))
