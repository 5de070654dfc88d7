"""After the last round: the scores and the winners."""

import math
from functools import partial

import numpy as np

from sim.draw.models.look import INK, SEAT_COLOURS
from sim.game.setup import is_users_own
from sim.room.commands import GoOn
from sim.room.view import Event
from sim.room.words import prizes_text
from sim.support.language import _
from sim.viewer.gl.events import Rect
from sim.viewer.play import hud
from sim.viewer.play.room_screen import Connection, RoomScreen
from sim.viewer.play.saved_games import who_wins
from sim.viewer.play.showcase import Showcase
from sim.viewer.ui.dialog import Answer
from sim.viewer.ui.widgets import MUTED, WHITE, Ui

_CONFETTI = np.random.default_rng(0).random((90, 4)).tolist()
_COLOURS = ("#e2483d", "#4aa0e6", "#f9d13f", "#62bd55", "#e877ae")
_MOST_COLUMNS = 8  # of rounds; a longer game shows its last ones
_WIDTH, _ROW, _PODIUM = 690, 62, 150  # units


class Winners(RoomScreen):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        view, self.since = self.view, 0.0
        self.winners = [number for number, seat in enumerate(view.seats) if seat.wins]
        leader = int(np.argmax([seat.score for seat in view.seats]))
        places = [places[leader] for places in view.results]
        best = max(places, key=lambda place: (place.points, place.judgement.height if place.judgement else 0))
        tower = best.judgement.tower if best.judgement else ()
        scene = best.scene.with_pieces(best.scene.pieces[n] for n in tower)
        self.showcase = Showcase(self.window, scene, view.setup.scale, "cheer")

    def advance(self, seconds: float, events: list[Event]) -> None:
        self.since += seconds

    def draw(self, ui: Ui) -> None:
        height = _PODIUM + 136 + _ROW * len(self.view.seats)
        left = ui.rect.width - _WIDTH - 16 - max(ui.rect.width - self.least[0], 0) / 6
        card = Rect(left, (hud.floor_of(ui) - hud.BAR - height) / 2, _WIDTH, height)
        self.showcase.draw(ui, Rect(14, 30, card.x - 28, ui.rect.height - 120))
        ui.panel(card, radius=24)
        self._draw_podium(ui, card._replace(height=_PODIUM))
        row = Rect(card.x + 20, card.y + _PODIUM, card.width - 40, 48)
        title, under = self._words()
        colour = SEAT_COLOURS[self.winners[0]] if len(self.winners) == 1 else INK
        ui.label(row, title, ui.fitting(title, row.width, 34, True), colour, "centre", True)
        ui.label(row.moved(0, 36), under, 18, MUTED, "centre")
        self._draw_scores(ui, row.moved(0, 88)._replace(height=32))
        hud.button_bar(ui, self.buttons(), card)
        if self.winners:
            self._draw_confetti(ui)
        ui.help_bar([("Esc", _("start screen"))])

    def buttons(self) -> list[Answer]:
        go, view, game = self.shell.go, self.view, self.connection.game
        answers = [Answer(_("Start screen"), self.to_menu, icon="home")]
        if game is None:
            return [*answers, Answer(_("Play again"), self.sender(GoOn()), "primary", "again")]
        answers += [
            Answer(_("Album"), partial(self.leave_for, go.open_album), icon="album"),
            Answer(_("Watch it again"), partial(self.leave_for, partial(go.watch, game)), icon="eye"),
        ]
        # A file that is only watched must not get to run a builder's code.
        if not (view.mode == "replay" and any(is_users_own(seat.bot or "") for seat in view.setup.seats)):
            again = partial(self.leave_for, partial(go.play_again, view.setup))
            answers.append(Answer(_("Play again"), again, "primary", "again"))
        return answers

    def _words(self) -> tuple[str, str]:
        """The title, and the line under it."""
        view = self.view
        most = prizes_text(max(seat.score for seat in view.seats), view.setup.rulebook.prize)
        if not any(seat.score for seat in view.seats):
            return _("Nobody wins this time."), most
        if not self.winners:
            return _("The scores so far"), _("This game is not finished.")
        if len(view.seats) == 1:
            possible = len(view.results) * len(view.setup.scale.lines)
            return f"{most}!", _("The most that one can win is {n}.").format(n=possible)
        return who_wins([view.setup.seats[seat] for seat in self.winners]), most

    def _draw_podium(self, ui: Ui, room: Rect) -> None:
        seats = self.winners or range(len(self.view.seats))
        row = Rect(room.x, room.y + 40, room.width, 112).centred(120 * len(seats), 112)
        for cell, seat in zip(row.columns(len(seats), 0), seats, strict=True):
            if not self.winners:
                ui.face(cell, self.view.seats[seat].face)
                continue
            hop = 10 * abs(math.sin(math.pi * min(2 * self.since, 10)))
            ui.face(cell.moved(0, -hop), self.view.seats[seat].face, "cheer")
            ui.icon(cell.moved(0, -hop - 62).inset(28), "crown")

    def _draw_scores(self, ui: Ui, head: Rect) -> None:
        view, rounds = self.view, list(enumerate(self.view.results, 1))[-_MOST_COLUMNS:]
        cells = Rect(head.x + 214, head.y, head.width - 374, head.height).columns(len(rounds), 0)
        ui.label(head._replace(width=206), _("Round"), 15, MUTED, "right")
        for cell, (number, _places) in zip(cells, rounds, strict=True):
            ui.label(cell, str(number), 15, MUTED, "centre")
        for rank, seat in enumerate(sorted(range(len(view.seats)), key=lambda seat: -view.seats[seat].score)):
            row = Rect(head.x, head.bottom + _ROW * rank, head.width, _ROW - 6)
            ui.box(row, "#ffe27a" if seat in self.winners else WHITE, 14)
            ui.face(Rect(row.x + 4, row.y + 2, 52, 52), self.view.seats[seat].face)
            name, words = view.seats[seat].name, row._replace(x=row.x + 62, width=150)
            ui.label(words, name, ui.fitting(name, words.width, 20, True), SEAT_COLOURS[seat], bold=True)
            for cell, (_number, places) in zip(cells, rounds, strict=True):
                points = cell._replace(y=row.y, height=row.height)
                ui.label(points, str(places[seat].points or "–"), 19, INK, "centre")
            hints = sum(places[seat].hints for places in view.results)
            if hints:
                ui.icon(Rect(row.right - 160, row.y + 12, 32, 32), "hint")
                ui.label(row._replace(x=row.right - 130, width=38), f"×{hints}", 15, MUTED, bold=True)
            ui.icon(Rect(row.right - 92, row.y + 10, 36, 36), view.setup.rulebook.prize)
            ui.label(
                row._replace(x=row.right - 58, width=54), str(view.seats[seat].score), 26, INK, "centre", True
            )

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
