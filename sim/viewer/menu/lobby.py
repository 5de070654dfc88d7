"""The screen on which people join: the invitation, and the four seats."""

from functools import partial
from typing import Any

from sim.draw.models.look import SEAT_COLOURS
from sim.game.players import PLAYER
from sim.game.rulebooks import Kind
from sim.game.seats import MOST_SEATS
from sim.game.setup import ALL_LEVELS
from sim.room import commands, lobby
from sim.room.seating import NAME_LETTERS
from sim.room.view import SeatView
from sim.support.language import _, ngettext
from sim.viewer.gl.events import Rect
from sim.viewer.play import hud, invitation
from sim.viewer.play.room_screen import RoomScreen
from sim.viewer.play.saved_games import GAME_NAMES
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.field import Field
from sim.viewer.ui.widgets import FAINT, MUTED, WHITE, Ui, style_of

_ROW = 62  # units, with the gap
_GAMES: tuple[Kind, ...] = ("junior", "mini")  # an adult at the table makes Junior the family variant
_SIGNS = {"bot": "computer", "present": "phone", "choosing": "keyboard", "dropped": "no-wifi"}


def _length(rounds: int) -> str:
    return ngettext("{n} round", "{n} rounds", rounds).format(n=rounds)


class Lobby(RoomScreen):
    def draw(self, ui: Ui) -> None:
        view = self.view
        ui.button(hud.HOME, "", self.to_menu, icon="home", tip=_("Start screen"))
        self.sound_button(ui, hud.HOME._replace(x=ui.rect.width - hud.HOME.right))
        self.full_screen_button(ui, hud.HOME._replace(x=ui.rect.width - 2 * hud.HOME.right))
        hud.title(ui, Rect(ui.rect.width / 2 - 150, 4, 300, 100))
        room = Rect(0, 108, ui.rect.width, hud.floor_of(ui) - 108).centred(930, 560)
        left = room._replace(width=420)
        right = room._replace(x=left.right + 14, width=room.width - left.width - 14)
        self._draw_invitation(ui, left)
        ui.panel(right, radius=24)
        *rows, last = right.inset(16).rows(MOST_SEATS + 1, 10)
        for number, row in enumerate(rows):
            if number < len(view.seats):
                self._draw_seat(ui, row, number, view.seats[number])
            else:
                self._draw_empty_seat(ui, row, is_first=number == len(view.seats))
        last = last.inset(0, 4)
        game, start = last._replace(width=150), last._replace(x=last.x + 158, width=last.width - 158)
        kind, length = _GAMES[self.flat], _length(view.setup.rounds or 0)
        ui.button(game, length, self._ask_game, icon=kind, tip=_("Game, level and length"), name="Game")
        text = _("Shuffling the boards…") if view.phase == "shuffle" else _("Start")
        go_on = self.sender(commands.GoOn()) if view.phase == "lobby" else None
        ui.button(start, text, go_on, "primary", icon="play", size=24)
        ui.help_bar([(_("Enter"), _("start")), ("Esc", _("start screen")), ("F1", _("help"))])

    def _draw_invitation(self, ui: Ui, card: Rect) -> None:
        host = self.connection.invitation
        assert host is not None
        ui.panel(card, radius=24)
        head = Rect(card.x + 16, card.y + 12, card.width - 32, 56)
        ui.icon(head._replace(width=56), "together")
        words = _("Open this address in a browser.")
        if host.on_the_network:
            words = _("Scan this with a phone in the same Wi-Fi.")
        ui.paragraph(head._replace(x=head.x + 66, y=head.y + 4, width=head.width - 66), words, 18)
        invitation.draw(ui, Rect(card.x + 16, head.bottom + 8, card.width - 32, card.height - 88), host)
        if len(host.addresses) > 2:
            corner = Rect(card.right - 68, card.bottom - 68, 56, 56)
            ui.button(
                corner, "", partial(invitation.next_address, host), icon="wifi", tip=_("Try another address")
            )

    def _draw_seat(self, ui: Ui, row: Rect, number: int, seat: SeatView) -> None:
        player, is_own = seat.player, number == self.view.seat
        picture = row._replace(width=row.height).inset(6)
        ui.box(row, FAINT if seat.state == "free" else WHITE, 16)
        if seat.state == "free":
            ui.icon(picture.inset(10), "phone")
        else:
            ui.face(picture, seat.face, "cheer" if seat.state == "present" else "watch")
        words = Rect(picture.right + 10, row.y + 12, 170 if is_own else 250, 38)
        ui.label(words, seat.name or _("Waiting"), 24, SEAT_COLOURS[number], bold=True)
        signs = {
            "adult": player.adult and not self.flat,
            "easy": player.easy,
            "handicap": player.handicap and self.flat,
        }
        played_on = "mouse-left" if is_own else _SIGNS.get(seat.state)
        for place, icon in enumerate(filter(None, (played_on, *filter(signs.get, signs)))):
            ui.icon(Rect(words.x + 38 * place, words.bottom + 2, 34, 34), icon)
        cell, remove = Rect(row.right - 64, row.middle[1] - 27, 54, 54), self.sender(commands.Free(number))
        ui.button(cell, "", remove, icon="close", tip=_("Remove"), name=f"remove {number + 1}")
        cell = cell.moved(-60, 0)
        if seat.state == "bot":
            ui.button(cell, "", self.sender(commands.SeatBot(number)), icon="again", tip=_("Another player"))
        elif is_own:
            wish = partial(commands.Join, player.name, seat.face, handicap=player.handicap)
            easy, adult = wish(player.adult, not player.easy), wish(not player.adult, player.easy)
            ui.button(cell, "", self.sender(easy), style_of(player.easy), icon="easy", tip=_("Easy mode"))
            if not self.flat:
                cell = cell.moved(-60, 0)
                ui.button(cell, "", self.sender(adult), style_of(player.adult), icon="adult", tip=_("Adult"))
        elif seat.can_be_taken and self.view.seat is None:
            ui.button(cell, "", partial(self._ask_name, number), icon="mouse-left", tip=_("Play here"))

    def _draw_empty_seat(self, ui: Ui, row: Rect, is_first: bool) -> None:
        ui.box(row, FAINT, 16)
        if not is_first:
            ui.label(row, _("Free seat"), 18, MUTED, "centre")
            return
        mouse, bot = row.inset(8).columns(2, 8)
        ui.button(
            mouse, _("Play here"), self._ask_name, icon="mouse-left", enabled=self.view.seat is None, size=17
        )
        ui.button(bot, _("Computer player"), self.sender(commands.SeatBot()), icon="computer", size=17)

    def _ask_name(self, number: int | None = None) -> None:
        kept = None if number is None else self.view.seats[number]
        field = Field(kept.name if kept else "", NAME_LETTERS)
        ways = (kept.player.adult, kept.player.easy, kept.player.handicap) if kept else (False, False, False)

        def sit_down() -> None:
            self.send(commands.Join(field.text.strip() or PLAYER, "", *ways, number))

        answers = Answer(_("Back"), icon="back"), Answer(_("Play"), sit_down, "primary", "play")
        self.window.ask(Dialog(_("Your name"), "", answers, field, icon="mouse-left"))

    def _ask_game(self) -> None:
        title = _("Game, level and length")
        self.window.ask(Dialog(title, body=self._draw_game, body_height=3 * _ROW, width=820, icon="gear"))

    def _configure(self, choice: str, value: Any) -> None:
        self.send(commands.Configure(**{choice: value}))

    def _draw_game(self, ui: Ui, room: Rect) -> None:
        setup, (game, level, length) = self.view.setup, room.rows(3, 8)
        games, pictures = {kind: _(GAME_NAMES[kind]) for kind in _GAMES}, {kind: str(kind) for kind in _GAMES}
        rect, choose = hud.captioned(ui, game, "box", _("Game")), partial(self._configure, "kind")
        ui.choice(rect, games, _GAMES[self.flat], choose, pictures=pictures, size=17)

        levels = {one: _("All") if one == ALL_LEVELS else str(one) for one in lobby.levels_of(setup)}
        rect = hud.captioned(ui, level, "board", _("Side") if self.flat else _("Level"))
        ui.choice(rect, levels, setup.level or "", partial(self._configure, "level"), size=19, name="Level")

        lengths = {n: _length(n) for n in lobby.lengths_of(setup)}
        rect, choose = hud.captioned(ui, length, "trophy", _("Length")), partial(self._configure, "rounds")
        glasses = dict.fromkeys(lengths, "hourglass")
        ui.choice(rect, lengths, setup.rounds or 0, choose, pictures=glasses, size=17)

    def key(self, name: str) -> None:
        if name == "enter":
            self.send(commands.GoOn())
        elif name == "escape":
            self.to_menu()
        else:
            super().key(name)
