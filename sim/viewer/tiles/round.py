"""A round of Mini. Each person races, from second 0, against everyone who has already played."""

import math
from collections.abc import Sequence

from sim.draw.models.look import INK, SEAT_COLOURS
from sim.game.mini import caller_of, end_of_count, finished, in_time
from sim.game.players import in_sentence
from sim.parts.scene import Scene
from sim.room.hints import Hinting
from sim.support.language import _, ngettext
from sim.viewer.gl.events import Pointer, Rect
from sim.viewer.play import flat, hud
from sim.viewer.play.guide import Step
from sim.viewer.play.round import Phase, Round
from sim.viewer.play.round_panels import READY_HEIGHT
from sim.viewer.play.shell import Shell
from sim.viewer.play.sitting import Sitting
from sim.viewer.tiles import turn as tile_turn
from sim.viewer.tiles.turn import TileTurn
from sim.viewer.ui.dialog import Answer
from sim.viewer.ui.widgets import BAD, FAINT, GOOD, MUTED, Spot, Ui

_TILE = 0.7  # seconds between the tiles of a solution
_MOST_BULBS = 4  # under a card, one for each hint
_FULL = "#4be37a"  # the rim of a card that was filled in time


class MiniRound(Round):
    """The record is ahead of the picture, which shows every card as it was at the second `clock`."""

    def __init__(self, shell: Shell, sitting: Sitting) -> None:
        super().__init__(shell, sitting)
        self.own_turn: TileTurn | None = None
        self.clock = 0.0
        self.solving = False
        self._heard = False  # the call, in this turn
        self.next_turn()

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

    def scene_of(self, seat: int) -> Scene | None:
        """None for a card that lies face down."""
        place = self.places[seat]
        if seat in self.waiting or self.phase in ("ready", "call"):
            return None
        if self.phase in ("scoring", "over") and finished(place):
            return place.scene  # even if a later, faster person has moved the count before it
        solution = place.puzzle.tower if self.solving else None
        if solution is not None:
            return solution.with_pieces(solution.pieces[: int(self.since / _TILE)])
        shown = [scene for at, scene in place.history if at <= self.clock and at < self.count_ends]
        return shown[-1] if shown else place.scene.with_pieces(())

    def enter(self, phase: Phase) -> None:
        super().enter(phase)
        if phase not in ("turn", "stop"):
            self.own_turn = None

    def begin_turn(self, seat: int, hinting: Hinting) -> None:
        self.own_turn, self._heard = TileTurn(self, seat, hinting), False

    def end_turn(self, seat: int) -> None:
        assert self.own_turn is not None
        self.own_turn.hand.put_back()
        self.clock, self._heard = max(self.turns[seat].clock, self.places[seat].at), True
        full = finished(self.places[seat])
        self.shell.sound("ubongo" if full else "stop")
        self.watcher.feel("cheer" if full else "wince")

    def advance(self, seconds: float) -> None:
        if self.own_turn and self.phase == "turn":
            self.own_turn.update()
            self.clock = self.turns[self.own_turn.seat].clock
        elif self.phase == "others" and self.dealt:
            self._let_others_finish(seconds)
        elif self.phase == "scoring" and not self.prizes.flying:
            self.finish()
        if self.caller is not None and not self._heard and self.phase in ("turn", "others"):
            self._heard = True
            self.shell.sound("ubongo")
        self.watcher.update(seconds, wanted=self.seat is None)

    def _let_others_finish(self, seconds: float) -> None:
        self.catch_up(self.ends - self.clock)
        if self.clock >= self.ends:
            self._send_cards()
        before = self.clock
        self.clock = max(before, min(before + seconds * self.speed, self.ends))
        if self.caller is not None:
            self.count_down(self.count_ends - before, self.count_ends - self.clock)

    def _send_cards(self) -> None:
        self.enter("scoring")
        caller = self.caller
        self.watcher.feel("wince" if caller is None else "cheer")
        if caller is not None:
            for seat, card in zip(self.seats, self._cards(self.window.ui), strict=True):
                self.prizes.send(seat if self._full(seat) else caller, card.rect.middle, wait=0.4)

    def skip(self) -> None:
        if self.phase == "scoring":
            self.finish()
        elif self.dealt:
            self.clock = max(self.clock, self.ends)

    def _board(self, ui: Ui) -> Rect:
        """The table on which the cards lie side by side, when nobody is at the screen."""
        floor = hud.floor_of(ui) - (READY_HEIGHT if self.phase == "ready" else hud.BAR) - hud.GAP
        top = hud.TOP + (4 if self.phase == "ready" else 96)
        room = Rect(hud.GAP, top, ui.rect.width - 2 * hud.GAP, floor - top)
        return room.centred(min(room.width, 340 * len(self.seats) + 40), room.height)

    def _cards(self, ui: Ui) -> list[flat.CardOnScreen]:
        board = self._board(ui)
        row = Rect(
            board.x + 28,
            board.y + 48,
            board.width - 56,
            board.height - (76 if self.phase in ("ready", "call") else 166),
        )
        rooms = zip(row.columns(len(self.seats), 22), self.places, strict=True)
        return [flat.CardOnScreen.within(room, place.puzzle.board) for room, place in rooms]

    def _draw_seat(self, ui: Ui, seat: int, card: flat.CardOnScreen) -> None:
        scene = self.scene_of(seat)
        flat.draw_card(ui, card, scene, _FULL if scene is not None and self._full(seat) else "")
        name, face = self.sitting.name(seat), self.sitting.face(seat)
        hud.name_tag(ui, card.rect.middle[0], card.rect.y - 8, seat, name, face, card.rect.width)

    def draw_table(self, ui: Ui) -> None:
        if self.own_turn:
            others = [seat for seat in self.seats if seat != self.seat]
            for seat, room in zip(others, tile_turn.others_room(ui).rows(3, 34), strict=False):
                self._draw_seat(ui, seat, flat.CardOnScreen.within(room, self.places[seat].puzzle.board))
            self.own_turn.draw(ui)
            self._draw_count(ui, tile_turn.count_room(ui))
            return
        flat.draw_table(ui, self._board(ui))
        for seat, card in zip(self.seats, self._cards(ui), strict=True):
            self._draw_seat(ui, seat, card)
            if self.phase in ("scoring", "over"):
                self._draw_outcome(ui, seat, card.rect)
        if self.phase in ("others", "scoring", "over"):
            self._draw_count(ui, Rect(ui.rect.width / 2 - 210, hud.TOP + 4, 420, hud.BAR))
        self.watcher.draw(ui, hud.TOP, ui.rect.right + 200, ui.rect.middle)

    def draw_in_hand(self, ui: Ui) -> None:
        if self.own_turn and self.phase == "turn":
            self.own_turn.draw_held(ui)

    def draw_call(self, ui: Ui) -> None:
        if self.own_turn is None:
            hud.call(ui, ui.rect.width / 2, _("Go!"), GOOD, "play")
            return
        seat, x = self.own_turn.seat, self.own_turn.card.rect.middle[0]
        if seat == self.caller:
            hud.call_ubongo(ui, x, hud.TOP + 100, self.since)
        elif finished(self.places[seat]):
            hud.call(ui, x, _("In time!"), GOOD, "done")
        elif self.clock >= self.count_ends:
            hud.call(ui, x, _("Time is up!"), BAD, "stop")
        else:
            hud.call(ui, x, _("Next time!"), BAD, "flag")

    def _draw_count(self, ui: Ui, rect: Rect) -> None:
        ui.panel(rect, radius=18)
        picture, caller = rect._replace(width=rect.height).inset(10), self.caller
        row = Rect(picture.right + 8, rect.y + 10, rect.right - picture.right - 22, 36)
        track = Rect(row.x, rect.bottom - 30, row.width, 16)
        ui.box(track, FAINT, 8)
        if caller is None:
            ui.icon(picture, "clock")
            ui.label(
                row, _("No hurry") if self.sitting.practice else f"{int(self.clock)} s", 22, MUTED, bold=True
            )
            return
        left = max(self.count_ends - self.clock, 0.0)
        colour = BAD if left <= hud.HURRY else SEAT_COLOURS[caller]
        ui.face(picture, self.sitting.face(caller), "cheer")
        words, room = (
            _("{name}: “Ubongo!”").format(name=in_sentence(self.sitting.name(caller))),
            row.width - 70,
        )
        size = ui.fitting(words, room, 18, True)
        ui.label(row._replace(width=room), words, size, SEAT_COLOURS[caller], bold=True)
        ui.label(row, f"{math.ceil(left)} s", 26, colour, "right", True)
        ui.box(track._replace(width=track.width * left / (self.setup.count or 1)), colour, 8)

    def _outcome(self, seat: int) -> tuple[str, str]:
        """A heading, and a line that gives the times."""
        place = self.places[seat]
        solved = _("Solved in {n} s").format(n=round(place.at)) if place.at >= 1 else ""
        if self._full(seat):
            return _("Wins {cards}").format(cards=hud.prizes_text(place.points, "card")), solved
        if self.caller is None:
            return _("Nobody wins this card"), ""
        if finished(place):
            return solved, _("The count ended at {n} s").format(n=round(self.count_ends))
        return _("Loses the card"), ""

    def _draw_outcome(self, ui: Ui, seat: int, card: Rect) -> None:
        place, (heading, times) = self.places[seat], self._outcome(seat)
        size = ui.fitting(heading, card.width - 44, 16, True)
        colour, icon = (GOOD, "done") if self._full(seat) else (INK, "slow" if finished(place) else "close")
        ui.pill(card.middle[0], card.bottom + 26, heading, colour, size, icon)
        line = Rect(card.x - 8, card.bottom + 44, card.width + 16, 24)
        ui.label(line, times, ui.fitting(times, line.width, 16, True), INK, "centre", True)
        marks = ["card"] * place.points + ["hint"] * min(place.hints, _MOST_BULBS)
        if seat in self.new_bests:
            marks.append("star")
        row = line.moved(0, 24)._replace(height=32).centred(min(32 * len(marks), line.width), 32)
        for cell, mark in zip(row.columns(len(marks), 0), marks, strict=True):
            ui.icon(cell, mark)
            if mark != "card":
                tip = _("New best!") if mark == "star" else hud.hints_text(place.hints)
                ui.spot(Spot("", cell, tip=tip))

    def status(self, seat: int) -> hud.Status:
        place, scene = self.places[seat], self.scene_of(seat)
        if scene is None:
            return hud.Status("clock", _("Waiting"))
        if self._full(seat):
            return hud.Status("done", "Ubongo!" if seat == self.caller else _("In time"), mood="cheer")
        if self.clock >= self.count_ends:
            return hud.Status("slow", _("Too late"), mood="wince")
        if place.done and place.at <= self.clock:
            return hud.Status("flag", _("Gave up"), mood="wince")
        laid = len(scene.pieces)
        return hud.Status("mini", ngettext("{n} tile", "{n} tiles", laid).format(n=laid), str(laid))

    def task(self, seat: int) -> list[tuple[str, str]]:
        count = _("After the first has finished, {n} seconds are left").format(n=self.setup.count)
        return [("card", _("Cover the white squares")), ("short", _("Be quick!")), ("clock", count)]

    def guide_step(self) -> Step:
        assert self.own_turn is not None
        return self.own_turn.guide_step()

    def gestures(self) -> list[tuple[str, str]]:
        return self.own_turn.gestures() if self.own_turn and self.phase == "turn" else []

    def all_gestures(self) -> Sequence[tuple[str, str]]:
        return [*tile_turn.all_gestures(), *super().all_gestures()]

    def extras(self) -> list[Answer]:
        def solve() -> None:
            self.solving, self.since = not self.solving, 0.0

        if all(finished(place) or not place.puzzle.rows for place in self.places):
            return []
        return [Answer(_("Hide solutions") if self.solving else _("Show solutions"), solve, icon="hint")]

    def pointer(self, event: Pointer) -> None:
        if self.own_turn and self.phase == "turn":
            self.own_turn.pointer(event)

    def key(self, name: str) -> None:
        if not (self.own_turn and self.phase == "turn" and self.own_turn.key(name)):
            super().key(name)
