"""A round of Mini. Each person races, from second 0, against everyone who has already played."""

import math
from functools import partial
from typing import TYPE_CHECKING

from sim.bots import playing
from sim.bots.building import Attempt
from sim.draw.models.look import INK
from sim.draw.still.captions import counted
from sim.game.mini import MiniGame, caller_of, end_of_count, finished, in_time
from sim.parts.scene import Scene
from sim.viewer.gl.events import Pointer, Rect
from sim.viewer.play import flat, guide, hud
from sim.viewer.play.puzzling import Puzzling
from sim.viewer.play.round import Round
from sim.viewer.play.sitting import Sitting
from sim.viewer.ui.dialog import Answer
from sim.viewer.ui.widgets import BAD, FAINT, GOOD, MUTED, Ui

if TYPE_CHECKING:
    from sim.viewer.play.app import Evening

_CALL = 1.4  # seconds for which a call shows
_TILE = 0.7  # seconds between the tiles of a solution


class MiniRound(Round):
    def __init__(self, evening: "Evening", sitting: Sitting) -> None:
        super().__init__(evening, sitting)
        assert isinstance(sitting.game, MiniGame)
        self.game = sitting.game
        self.puzzling: Puzzling | None = None
        self.called, self.solving = "", False
        self._heard = False
        self._racers = [
            seat for seat in self.seats if seat not in self.waiting and not self.places[seat].done
        ]
        self._attempts: dict[int, Attempt] = {}
        for seat in self._racers:
            turn = partial(playing.turn, self.setup, sitting.number, seat, self.places[seat].puzzle)
            self.work_out(seat, turn, partial(self._worked_out, seat))
        self.next_turn()

    def _worked_out(self, seat: int, attempt: Attempt) -> None:
        self._attempts[seat] = attempt
        if self.dealt:
            for racer in sorted(self._racers, key=lambda racer: self._attempts[racer].seconds):
                playing.hand_in(self.game, racer, self._attempts[racer])
            self.handed_in()

    @property
    def dealt(self) -> bool:
        """The clock cannot run before the simulated players' times are known."""
        return len(self._attempts) == len(self._racers)

    @property
    def caller(self) -> int | None:
        """As far as the clock has got."""
        caller = caller_of(self.places)
        return caller if caller is not None and self.places[caller].at <= self.clock else None

    @property
    def count_ends(self) -> float:
        return end_of_count(self.places, self.setup)

    @property
    def ends(self) -> float:
        return min(self.count_ends, max(place.at for place in self.places))

    def _full(self, seat: int) -> bool:
        place = self.places[seat]
        return in_time(place, self.count_ends) and place.at <= self.clock

    def table_of(self, seat: int) -> Scene | None:
        place = self.places[seat]
        if seat in self.waiting or self.phase == "ready":
            return None
        if self.solving and not self._full(seat) and (solution := place.puzzle.tower):
            return solution.with_pieces(solution.pieces[: int(self.since / _TILE)])
        shown = [scene for at, scene in place.history if at <= self.clock and at < self.count_ends]
        return shown[-1] if shown else place.scene.with_pieces(())

    def begin_turn(self, seat: int) -> None:
        self.puzzling, self._heard = Puzzling(self, seat), False

    def lay(self, seat: int, scene: Scene) -> None:
        self.game.lay(seat, self.clock, scene)
        self.evening.sound("lay")
        if self.places[seat].done:
            self._heard = True
            self._stop("Ubongo!" if self.caller == seat else "In time!", "ubongo")

    def give_up(self) -> None:
        assert self.seat is not None
        self.game.give_up(self.seat, self.clock)
        self._stop("Next time!", "wrong")

    def _stop(self, call: str, sound: str) -> None:
        assert self.puzzling is not None
        self.puzzling.hand.put_back()
        self.called = call
        self.evening.sound(sound)
        self.enter("stop")
        self.handed_in()

    def advance(self, seconds: float) -> None:
        if self.puzzling:
            self.puzzling.follow_pointer()
        if self.phase == "turn" and not self.sitting.practice:
            self._run(seconds, self.count_ends)
            self.game.tick(self.clock, self.seat)
            if self.seat is not None and self.places[self.seat].done:
                self._stop("Time is up!", "stop")
        elif self.phase == "stop" and self.since > _CALL:
            self.puzzling = None
            self.next_turn()
        elif self.phase == "others" and self.dealt:
            self.catch_up(self.ends - self.clock)
            if self.clock >= self.ends:
                self._send_cards()
            self._run(seconds * self.speed, self.ends)
        elif self.phase == "scoring" and not self.prizes.flying:
            self.finish()

    def _run(self, seconds: float, until: float) -> None:
        before, self.clock = self.clock, max(self.clock, min(round(self.clock + seconds, 4), until))
        if self.caller is None:
            return
        if not self._heard:
            self._heard = True
            self.evening.sound("ubongo")
        self.count_down(self.count_ends - before, self.count_ends - self.clock)

    def _send_cards(self) -> None:
        self.enter("scoring")
        if (caller := self.caller) is not None:
            for seat, card in zip(self.seats, self._cards(self.window.ui), strict=True):
                self.prizes.send(seat if self._full(seat) else caller, card.rect.middle, wait=0.4)

    def skip(self) -> None:
        if self.phase == "scoring":
            self.finish()
        elif self.dealt:
            self.clock = max(self.clock, self.ends)

    def _cards(self, ui: Ui) -> list[flat.CardOnScreen]:
        """Side by side, when nobody is at the screen."""
        middle = (hud.TOP + hud.floor_of(ui) - 170) / 2
        row = Rect(0, middle - 150, ui.rect.width, 300).centred(
            min(ui.rect.width - 48, 380 * len(self.seats)), 300
        )
        rooms = row.columns(len(self.seats), 24)
        return [
            flat.CardOnScreen.within(room, place.puzzle.board)
            for room, place in zip(rooms, self.places, strict=True)
        ]

    def _draw_seat(self, ui: Ui, seat: int, card: flat.CardOnScreen, size: float) -> None:
        full = self._full(seat) and self.phase != "ready"
        flat.draw_card(ui, card, self.table_of(seat), "#4be37a" if full else "")
        hud.name_tag(ui, card.rect.middle[0], card.rect.y - 0.2 * size, seat, self.sitting.names[seat], size)

    def guide_room(self, ui: Ui) -> Rect:
        return Rect(ui.rect.width - 260, hud.TOP + 220, 250, 0)

    def draw_table(self, ui: Ui) -> None:
        flat.draw_table(ui)
        if self.puzzling:
            others = [seat for seat in self.seats if seat != self.seat]
            column = Rect(ui.rect.width - 240, hud.TOP + 22, 220, hud.floor_of(ui) - hud.TOP - 24)
            for seat, room in zip(others, column.rows(3, 28), strict=False):
                self._draw_seat(ui, seat, flat.CardOnScreen.within(room, self.places[seat].puzzle.board), 13)
            self.puzzling.draw(ui)
        else:
            for seat, card in zip(self.seats, self._cards(ui), strict=True):
                self._draw_seat(ui, seat, card, 17)
                if self.phase in ("scoring", "over"):
                    self._draw_outcome(ui, seat, card.rect)
        if self.phase in ("turn", "stop", "others"):
            self._draw_count(ui, Rect(hud.GAP + 3, hud.floor_of(ui) - 84, 414, 84))
        if self.sitting.practice and not self.puzzling:
            self.draw_guide(ui, guide.UBONGO, Rect(ui.rect.width - 400, hud.floor_of(ui) - 166, 390, 0))

    def draw(self, ui: Ui) -> None:
        super().draw(ui)
        if self.puzzling and self.phase == "turn":
            self.puzzling.draw_held(ui)
        elif self.puzzling:
            colour = GOOD if finished(self.places[self.puzzling.seat]) else BAD
            hud.call(ui, self.puzzling.card.rect.middle[0], self.called, colour)

    def _draw_count(self, ui: Ui, rect: Rect) -> None:
        ui.panel(rect)
        row, count = Rect(rect.x + 16, rect.y + 12, rect.width - 32, 32), self.setup.count or 1
        ui.box(track := Rect(row.x, rect.bottom - 30, row.width, 14), FAINT, 7)
        if (caller := self.caller) is None:
            ui.label(row, "Nobody has finished yet", 16, MUTED)
            ui.label(row, "" if self.sitting.practice else f"{int(self.clock)} s", 16, MUTED, "right")
            return
        left = max(self.count_ends - self.clock, 0.0)
        colour = BAD if left <= hud.HURRY else hud.SEAT_COLOURS[caller]
        words = f"“Ubongo!” from {self.sitting.names[caller]}"
        ui.label(row._replace(width=row.width - 96), words, 17, hud.SEAT_COLOURS[caller], bold=True)
        ui.label(row, f"{math.ceil(left)} s", 28, colour, "right", True)
        ui.box(track._replace(width=track.width * left / count), colour, 7)

    def _draw_outcome(self, ui: Ui, seat: int, card: Rect) -> None:
        place = self.places[seat]
        if self._full(seat):
            words = f"Wins {counted(place.points, 'card')}" + f" in {place.at:.0f} s" * (place.at >= 1)
        elif self.caller is None:
            words = "Nobody wins this card"
        else:
            words = "Too late for the count" if finished(place) else "Loses the card"
        ui.pill(card.middle[0], card.bottom + 28, words, GOOD if self._full(seat) else INK, 16)

    def status(self, seat: int) -> str:
        place = self.places[seat]
        if (scene := self.table_of(seat)) is None:
            return "Waiting"
        if self._full(seat):
            return "Ubongo!" if seat == self.caller else "In time"
        if self.clock >= self.count_ends:
            return "Counted out"
        if place.done and place.at <= self.clock:
            return "Gave up"
        return f"{counted(len(scene.pieces), 'tile')} laid" if scene.pieces else "Thinking"

    def task(self, seat: int) -> str:
        count = counted(self.setup.count or 0, "second")
        return f"Cover the white squares exactly, and fast!\nOnce someone has, the others have {count} left."

    def gestures(self) -> list[tuple[str, str]]:
        return self.puzzling.gestures() if self.puzzling and self.phase == "turn" else []

    def look_at(self, seat: int) -> None:
        """Every card is in sight already."""

    def extras(self) -> list[Answer]:
        def solve() -> None:
            self.solving, self.since = not self.solving, 0.0

        unsolved = any(not self._full(seat) and self.places[seat].puzzle.rows for seat in self.seats)
        return [Answer("Hide the solutions" if self.solving else "Show the solutions", solve)] * unsolved

    def pointer(self, event: Pointer) -> None:
        if self.puzzling and self.phase == "turn":
            self.puzzling.pointer(event)

    def key(self, name: str) -> None:
        if not (self.puzzling and self.phase == "turn" and self.puzzling.key(name)):
            super().key(name)
