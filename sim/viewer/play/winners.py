"""After the last round: the scores and the winners."""

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from sim.draw.models.look import INK
from sim.draw.still.captions import counted
from sim.game.setup import is_users_own
from sim.viewer.gl.events import Rect
from sim.viewer.play import hud
from sim.viewer.play.saved_games import headline
from sim.viewer.play.showcase import Showcase
from sim.viewer.play.sitting import Sitting
from sim.viewer.ui.widgets import MUTED, Ui
from sim.viewer.ui.window import Screen

if TYPE_CHECKING:
    from sim.viewer.play.app import Evening

_CONFETTI = np.random.default_rng(0).random((90, 4)).tolist()
_COLOURS = ("#e2483d", "#4aa0e6", "#f9d13f", "#62bd55", "#e877ae")
_MOST_COLUMNS = 10  # of rounds; a longer game shows its last ones


class Winners(Screen):
    def __init__(self, evening: "Evening", sitting: Sitting) -> None:
        super().__init__(evening.window)
        self.evening, self.sitting, self.game, self.since = evening, sitting, sitting.game, 0.0
        leader = int(np.argmax(self.game.scores))
        places = [places[leader] for places in self.game.finished_rounds]
        best = max(places, key=lambda place: (place.points, place.judgement.height if place.judgement else 0))
        tower = best.judgement.tower if best.judgement else ()
        scene = best.scene.with_pieces(best.scene.pieces[n] for n in tower)
        self.showcase = Showcase(self.window, scene, self.game.setup.scale)
        if self.game.over:
            evening.sound("win")

    def update(self, seconds: float) -> None:
        self.since += seconds

    def draw(self, ui: Ui) -> None:
        game, sitting, leave = self.game, self.sitting, partial(self.evening.leave_for, self.sitting)
        height = 290 + 62 * len(game.seats)
        card = Rect(ui.rect.width - 810, (hud.floor_of(ui) - height) / 2, 780, height)
        self.showcase.draw(ui, Rect(20, 30, card.x - 40, ui.rect.height - 100))
        ui.panel(card, radius=18)
        row = Rect(card.x + 26, card.y + 24, card.width - 52, 52)
        title = headline(game) if game.over else "The scores so far"
        size = next((size for size in (38, 28) if ui.width_of(title, size, True) <= row.width), 20)
        colour = hud.SEAT_COLOURS[game.winners[0]] if len(game.winners) == 1 else INK
        ui.label(row, title, size, colour, "centre", True)
        ui.label(row.moved(0, 42), self._under_the_title(), 18, MUTED, "centre")
        self._draw_scores(ui, row.moved(0, 100))
        menu, watch, again = Rect(row.x, card.bottom - 80, row.width, 54).columns(3, 12)
        ui.button(menu, "Start screen", partial(leave, self.evening.menu), size=17)
        ui.button(watch, "Watch it again", partial(leave, partial(self.evening.watch, game)), size=17)
        # A file that is only watched must not get to run a builder's code.
        if not (sitting.watching and any(is_users_own(seat.bot or "") for seat in game.setup.seats)):
            ui.button(
                again,
                "Play again",
                partial(leave, partial(self.evening.play_again, game)),
                "primary",
                size=19,
            )
        if game.over:
            self._draw_confetti(ui)
        ui.help_bar([("Esc", "start screen")])

    def _under_the_title(self) -> str:
        game = self.game
        if not game.over:
            return "This game is not finished."
        if len(game.seats) == 1:
            return f"The most that one can win is {len(game.rounds) * len(game.setup.scale.lines)}."
        return f"with {counted(max(game.scores), self.sitting.prize)}"

    def _draw_scores(self, ui: Ui, head: Rect) -> None:
        game, rounds = self.game, list(enumerate(self.game.finished_rounds, 1))[-_MOST_COLUMNS:]
        cells = Rect(head.x + 260, head.y, head.width - 370, head.height).columns(len(rounds), 0)
        ui.label(head._replace(width=250), "Round", 14, MUTED, "right")
        for cell, (number, _) in zip(cells, rounds, strict=True):
            ui.label(cell, str(number), 14, MUTED, "centre")
        for rank, seat in enumerate(sorted(game.seats, key=lambda seat: -game.scores[seat])):
            row, won = head.moved(0, down := 44 + 62 * rank), seat in game.winners
            ui.box(row, "#ffe9a3" if won else "#f4f1e9", 12)
            ui.label(row._replace(width=44), "★" * won, 24, "#c98a00", "centre")
            name = row._replace(x=row.x + 44, width=210)
            ui.label(name, self.sitting.names[seat], 20, hud.SEAT_COLOURS[seat], bold=True)
            for cell, (_, places) in zip(cells, rounds, strict=True):
                ui.label(cell.moved(0, down), str(places[seat].points or "–"), 18, INK, "centre")
            hud.prize_icon(ui, row.right - 80, row.middle[1], self.sitting.prize, 28)
            ui.label(
                row._replace(x=row.right - 64, width=56), str(game.scores[seat]), 26, INK, "centre", True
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
            self.evening.leave_for(self.sitting, self.evening.menu)

    def closing(self) -> bool:
        return self.evening.may_leave(self.sitting, self.window.close)
