"""The pause. At one screen it changes easy mode and time; at a hosted table it shows who is missing."""

from functools import partial

from sim.draw.models.look import SEAT_COLOURS
from sim.game.players import in_sentence
from sim.room import commands
from sim.support.language import N_, _
from sim.viewer.gl.events import Rect
from sim.viewer.play import hud, invitation
from sim.viewer.play.choices import HOURGLASSES
from sim.viewer.play.room_screen import RoomScreen
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import BAD, GOOD, MUTED, WHITE, Ui

_HEAD, _ROW, _BANNER_WIDTH = 40, 62, 620  # units
_STATES = {"present": (N_("Here"), GOOD), "bot": (N_("Computer plays"), MUTED)}


def dialog(screen: RoomScreen) -> Dialog:
    view, text = screen.view, _("The clock stands still.")
    if view.path and not view.unsaved:
        text += " " + _("The game is saved, so you can go on another day.")
    answers = (
        Answer(_("Go on"), screen.sender(commands.Resume()), "primary", "play"),
        Answer(_("Start screen"), screen.to_menu, icon="home"),
    )
    if view.mode == "hosted":
        body, height = partial(_draw_table, screen), 350
    else:
        body, height = partial(_draw_settings, screen), _HEAD + _ROW * len(view.people) + 8
    return Dialog(
        _("Pause"), text, answers, None, body, height, 900, icon="pause", closing_keys=("p", "pause")
    )


def _draw_settings(screen: RoomScreen, ui: Ui, room: Rect) -> None:
    view = screen.view
    timed = not (view.setup.flat or view.mode == "practice" or view.solo)
    who, easy, time = room._replace(height=_HEAD - 4).columns(3, 16)
    for cell, icon, text in [(easy, "easy", _("Easy mode")), (time, "hourglass", _("Time"))][: 1 + timed]:
        ui.icon(cell._replace(width=cell.height), icon)
        ui.label(cell.moved(cell.height + 6, 0), text, 17, MUTED, bold=True)
    for n, number in enumerate(view.people):
        seat, playing, whole = view.seats[number], view.playing[number], view.setup.hourglass_of(number)
        who, easy, time = Rect(room.x, room.y + _HEAD + n * _ROW, room.width, _ROW - 8).columns(3, 16)
        ui.face(who._replace(width=who.height), seat.face)
        name = who._replace(x=who.x + _ROW, width=who.width - _ROW)
        ui.label(name, seat.name, 20, SEAT_COLOURS[number], bold=True)
        set_easy = partial(_adjust, screen, number, hourglass=seat.player.hourglass)
        hud.switch(ui, easy, f"Easy mode {number + 1}", seat.player.easy, set_easy)
        if timed:
            steps = [step for step in HOURGLASSES if playing.board.ended or step > whole - playing.sand_left]
            set_time = partial(_adjust, screen, number, seat.player.easy)
            hud.stepper(ui, time, f"Time {number + 1}", whole, steps, set_time)


def _adjust(screen: RoomScreen, seat: int, easy: bool, hourglass: float | None) -> None:
    screen.send(commands.Adjust(seat, easy, hourglass and float(hourglass)))


def _draw_table(screen: RoomScreen, ui: Ui, room: Rect) -> None:
    assert screen.connection.invitation is not None
    invitation.draw(ui, room._replace(width=290, height=room.height - 10), screen.connection.invitation)
    rows = room._replace(x=room.x + 306, width=room.width - 306, height=room.height - 16).rows(4, 8)
    for number, row in zip(screen.view.people, rows, strict=False):
        seat, words = screen.view.seats[number], Rect(row.x + row.height, row.y + 10, 270, 30)
        ui.box(row, WHITE, 14)
        ui.face(row._replace(width=row.height).inset(6), seat.face)
        ui.label(words, seat.name, 20, SEAT_COLOURS[number], bold=True)
        state, colour = _STATES.get(seat.state, (N_("Away. Any phone can take this seat."), BAD))
        ui.label(words.moved(0, 28), _(state), 16, colour)
        if seat.away and not (screen.view.last or screen.view.solo):
            button = Rect(words.right + 4, row.y + 5, row.right - words.right - 10, row.height - 10)
            ui.button(button, _("Computer plays"), screen.sender(commands.GiveToBot(number)), icon="computer")


def draw_banner(ui: Ui, screen: RoomScreen) -> None:
    """For the first player whose page is gone. The game goes on meanwhile."""
    view = screen.view
    number = next((n for n, seat in enumerate(view.seats) if seat.state in ("free", "dropped")), None)
    if number is None or view.mode != "hosted" or view.paused or view.last:
        return
    banner = Rect((ui.rect.width - _BANNER_WIDTH) / 2, hud.TOP, _BANNER_WIDTH, 60)
    ui.panel(banner, radius=18)
    ui.icon(Rect(banner.x + 10, banner.y + 8, 44, 44), "no-wifi")
    words = _("{name} is away.").format(name=in_sentence(view.seats[number].name))
    room = Rect(banner.x + 62, banner.y, 210, banner.height)
    ui.label(room, words, 18, BAD, bold=True)
    wait = Rect(room.right + 6, banner.y + 6, 124, 48)
    ui.button(wait, _("Wait"), screen.sender(commands.Pause(until_all_are_back=True)), icon="pause")
    bot = wait._replace(x=wait.right + 6, width=banner.right - wait.right - 14)
    give = screen.sender(commands.GiveToBot(number))
    ui.button(bot, _("Computer plays"), give, icon="computer", enabled=not view.solo)
