"""What the host can do when a player is missing, and the pause in which there is time to do it."""

from functools import partial

from sim.draw.models.look import SEAT_COLOURS
from sim.game.players import face_of, in_sentence, name_of
from sim.support.language import _
from sim.viewer.gl.events import Rect
from sim.viewer.hosting import invitation
from sim.viewer.hosting.common_table import CommonTable
from sim.viewer.play import hud
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import BAD, GOOD, MUTED, WHITE, Action, Ui

_BANNER_WIDTH = 620  # units


def draw_banner(ui: Ui, table: CommonTable) -> None:
    """For the first player who is missing. The game goes on meanwhile."""
    party = table.party
    number = party.chairs.number_of(next(iter(party.missing), None))
    if number is None or party.paused or party.match is None or party.match.over:
        return
    banner = Rect((ui.rect.width - _BANNER_WIDTH) / 2, hud.TOP, _BANNER_WIDTH, 60)
    ui.panel(banner, radius=18)
    ui.icon(Rect(banner.x + 10, banner.y + 8, 44, 44), "no-wifi")
    words = _("{name} is away.").format(name=in_sentence(name_of(party.chairs[number].seat)))
    room = Rect(banner.x + 62, banner.y, 210, banner.height)
    ui.label(room, words, ui.fitting(words, room.width, 18, True), BAD, bold=True)
    wait = Rect(room.right + 6, banner.y + 6, 124, 48)
    ui.button(wait, _("Wait"), partial(party.pause, until_all_are_back=True), icon="pause")
    bot = wait._replace(x=wait.right + 6, width=banner.right - wait.right - 14)
    ui.button(bot, _("Computer plays"), partial(party.give_to_bot, number), icon="computer")


def pause_dialog(table: CommonTable, to_menu: Action) -> Dialog:
    def body(ui: Ui, room: Rect) -> None:
        invitation.draw(ui, room._replace(width=290, height=room.height - 10), table)
        rows = room._replace(x=room.x + 306, width=room.width - 306, height=room.height - 16).rows(4, 8)
        for number, chair in enumerate(table.party.chairs):
            if chair.seat.bot is None:
                _draw_person(ui, rows.pop(0), table, number)

    answers = (
        Answer(_("Go on"), table.party.carry_on, "primary", "play"),
        Answer(_("Start screen"), to_menu, icon="home"),
    )
    text = _("The clock stands still.")
    if not table.party.saver.unsaved:
        text += " " + _("The game is saved, so you can also go on another day.")
    return Dialog(_("Pause"), text, answers, None, body, 350, 900, icon="pause", closing_keys=("p",))


def _draw_person(ui: Ui, row: Rect, table: CommonTable, number: int) -> None:
    party = table.party
    chair = party.chairs[number]
    ui.box(row, WHITE, 14)
    ui.face(row._replace(width=row.height).inset(6), face_of(chair.seat, number))
    name, words = name_of(chair.seat), Rect(row.x + row.height, row.y + 10, 170, 30)
    ui.label(words, name, ui.fitting(name, words.width, 20, True), SEAT_COLOURS[number], bold=True)
    if party.is_simulated(number):
        state, colour = _("Computer plays"), MUTED
    elif chair.present:
        state, colour = _("Here"), GOOD
    else:
        state, colour = _("Free seat") if chair.open else _("Away"), BAD
    ui.label(words.moved(0, 28), state, 16, colour)
    if chair.present or party.match is None or party.match.over:
        return
    free, bot = Rect(words.right, row.y + 5, row.right - words.right - 6, row.height - 10).columns(2, 6)
    ui.button(free, _("Another phone"), partial(party.release, number), icon="phone", enabled=not chair.open)
    hand_over, is_persons = partial(party.give_to_bot, number), not party.is_simulated(number)
    ui.button(bot, _("Computer plays"), hand_over, icon="computer", enabled=is_persons)
