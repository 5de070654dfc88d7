"""After the last round: the winners, and for everyone their best tower and an award."""

import math
from functools import partial

import numpy as np
from msgspec.structs import replace

from sim.draw.models.look import INK, SEAT_COLOURS
from sim.game.setup import is_users_own
from sim.parts.scene import Scene
from sim.room import words
from sim.room.commands import Configure, GoOn
from sim.room.view import Event, SeatView
from sim.support.language import _
from sim.viewer.gl.events import Rect
from sim.viewer.play import flat, hud
from sim.viewer.play.room_screen import Connection, RoomScreen
from sim.viewer.play.saved_games import who_wins
from sim.viewer.play.showcase import draw_photo
from sim.viewer.ui.dialog import Answer
from sim.viewer.ui.lettering import LINE
from sim.viewer.ui.widgets import FAINT, MUTED, PAPER, Spot, Ui, style_of

_CONFETTI = np.random.default_rng(0).random((90, 4)).tolist()
_COLOURS = ("#e2483d", "#4aa0e6", "#f9d13f", "#62bd55", "#e877ae")
_CARD, _HEAD, _AWARD = 330, 76, 78  # units: a player's card at its widest, and its top and bottom parts


class Winners(RoomScreen):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.since = 0.0
        self.winners = [number for number, seat in enumerate(self.view.seats) if seat.wins]

    def advance(self, seconds: float, events: list[Event]) -> None:
        self.since += seconds

    def draw(self, ui: Ui) -> None:
        seats, banner = self.view.seats, Rect(0, hud.GAP, ui.rect.width, 76).centred(760, 76)
        self._draw_banner(ui, banner)
        top = banner.bottom + 30
        room = Rect(0, top, ui.rect.width, hud.floor_of(ui) - hud.BAR - 14 - top).inset(14, 0)
        cards = room.centred(min(room.width, _CARD * len(seats)), min(room.height, 620)).columns(
            len(seats), 14
        )
        ranked = sorted(range(len(seats)), key=lambda number: -seats[number].score)
        for card, number in zip(cards, ranked, strict=True):
            self._draw_card(ui, card, number, seats[number])
        hud.button_bar(ui, self.buttons())
        if self.winners:
            self._draw_confetti(ui)
        ui.help_bar([("Esc", _("start screen"))])

    def buttons(self) -> list[Answer]:
        go, view, game = self.shell.go, self.view, self.connection.game
        answers = [Answer(_("Start screen"), self.to_menu, icon="home")]
        again = self.sender(GoOn())
        if game is not None:
            again = partial(self.leave_for, partial(go.play_again, view.setup))
            people = (replace(seat.player, face=seat.face) for seat in view.seats if seat.player.bot is None)
            album = partial(go.open_album, next(people, None))
            answers += [
                Answer(_("Album"), partial(self.leave_for, album), icon="album"),
                Answer(_("Watch it again"), partial(self.leave_for, partial(go.watch, game)), icon="eye"),
            ]
        # A file that is only watched must not get to run a builder's code.
        if view.mode == "replay" and any(is_users_own(seat.bot or "") for seat in view.setup.seats):
            return answers
        answers.append(Answer(_("Play again"), again, style_of(view.harder is None), "again"))
        if view.harder is not None:
            text = _("On to level {level}").format(level=view.harder)
            answers.append(Answer(text, partial(self._play_level, int(view.harder)), "primary", "up"))
        return answers

    def _play_level(self, level: int) -> None:
        if self.connection.game is None:
            self.send(Configure(level=level))
            self.send(GoOn())
            return
        setup, choices = self.view.setup, self.shell.choices
        adults = max(level, setup.adult_level) if isinstance(setup.adult_level, int) else setup.adult_level
        choices.level = max(choices.level, level)
        self.shell.memory.keep()
        self.leave_for(partial(self.shell.go.play_again, replace(setup, level=level, adult_level=adults)))

    def _words(self) -> tuple[str, str]:
        """The title, and the line under it."""
        view, game = self.view, self.connection.game
        if game is not None and not game.over:
            return _("The scores so far"), _("This game is not finished.")
        if not self.winners:
            return _("Nobody wins this time."), _("Try again")
        most = words.prizes_text(view.seats[self.winners[0]].score, view.setup.rulebook.prize)
        if len(view.seats) == 1:
            possible = len(view.results) * len(view.setup.scale.lines)
            return f"{most}!", _("The most that one can win is {n}.").format(n=possible)
        return who_wins([view.setup.seats[seat] for seat in self.winners]), most

    def _draw_banner(self, ui: Ui, banner: Rect) -> None:
        ui.panel(banner, radius=24)
        ui.face(banner._replace(width=96).inset(2), "giraffe", "cheer" if self.winners else "watch")
        row, (title, under) = Rect(banner.x + 92, banner.y + 4, banner.width - 184, 44), self._words()
        if self.winners:
            ui.icon(Rect(row.right + 10, banner.y + 6, 64, 64), "trophy")
        colour = SEAT_COLOURS[self.winners[0]] if len(self.winners) == 1 else INK
        ui.label(row, title, 32, colour, "centre", True)
        ui.label(row.moved(0, 33), under, 17, MUTED, "centre")

    def _draw_card(self, ui: Ui, card: Rect, number: int, seat: SeatView) -> None:
        if seat.wins:
            ui.box(card.inset(-5), hud.GOLD, 27)
        ui.panel(card, "#fff3c4" if seat.wins else PAPER, 22)
        self._draw_player(ui, card._replace(height=_HEAD), number, seat)
        if seat.award is None:
            return
        self._draw_best(
            ui, Rect(card.x, card.y + _HEAD, card.width, card.height - _HEAD - _AWARD), seat.award.best
        )
        strip = Rect(card.x, card.bottom - _AWARD, card.width, _AWARD).inset(7, 0)._replace(height=_AWARD - 7)
        ui.box(strip, FAINT, 16)
        saying = words.award(seat.award)
        ui.icon(Rect(strip.x + 4, strip.y, 50, strip.height), saying.icon)
        text = Rect(strip.x + 58, strip.y, strip.width - 62, 0)
        lines = len(ui.lines_of(saying.text, text.width, 16))
        ui.paragraph(text.moved(0, (strip.height - LINE * 16 * lines) / 2), saying.text, 16)

    def _draw_player(self, ui: Ui, head: Rect, number: int, seat: SeatView) -> None:
        places = [places[number] for places in self.view.results]
        ui.spot(Spot(f"Score: {number + 1}", head, tip=" + ".join(str(place.points) for place in places)))
        hop = 8 * abs(math.sin(math.pi * min(2 * self.since, 10))) if seat.wins else 0
        face = Rect(head.x + 6, head.y + 6 - hop, 68, 68)
        ui.face(face, seat.face, "cheer" if seat.wins else "watch")
        if seat.wins:
            ui.icon(face.moved(0, -38).inset(13), "crown")
        name = Rect(face.right + 6, head.y + 6, head.right - face.right - 12, 30)
        ui.label(name, seat.name, 21, SEAT_COLOURS[number], bold=True)
        ui.icon(Rect(name.x, name.bottom, 34, 34), self.view.setup.rulebook.prize)
        ui.label(Rect(name.x + 36, name.bottom, 54, 34), str(seat.score), 26, bold=True)
        if hints := sum(place.hints for place in places):
            ui.icon(Rect(name.right - 60, name.bottom + 4, 26, 26), "hint")
            ui.label(Rect(name.right - 36, name.bottom, 40, 34), f"×{hints}", 15, MUTED, bold=True)

    def _draw_best(self, ui: Ui, room: Rect, best: Scene) -> None:
        if self.flat and best.board:
            flat.draw_card(ui, flat.CardOnScreen.within(room.inset(12), best.board), best)
        else:
            draw_photo(self.window, room.inset(8, 4), best, lambda: best)

    def _draw_confetti(self, ui: Ui) -> None:
        for n, (across, late, pace, spin) in enumerate(_CONFETTI):
            y = (self.since - 2.5 * late) * (190 + 150 * pace)
            if 0 < y < ui.rect.height:
                x, angle = across * ui.rect.width + 24 * math.sin(y / 60 + n), n + y * (spin - 0.5) / 12
                end = x + 9 * math.cos(angle), y + 9 * math.sin(angle)
                ui.line((x, y), end, _COLOURS[n % len(_COLOURS)], 7)

    def key(self, name: str) -> None:
        if name == "escape":
            self.to_menu()
        else:
            super().key(name)
