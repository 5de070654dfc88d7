"""A round of Mini. Each person races, from second 0, against everyone who has already played."""

import math
from collections.abc import Sequence
from functools import partial

from sim.draw.models.look import INK, SEAT_COLOURS
from sim.game.players import in_sentence
from sim.game.setup import HURRY
from sim.game.stars import MOST_STARS, stars_in_time
from sim.parts.scene import Scene
from sim.room import words
from sim.room.view import Event, Playing, Solo
from sim.support.language import _
from sim.viewer.gl.events import Pointer, Rect
from sim.viewer.play import flat, guide, hud
from sim.viewer.play.pointing import Gesture
from sim.viewer.play.room_screen import Connection
from sim.viewer.play.round import RoundScreen
from sim.viewer.play.round_panels import READY_HEIGHT, STARS_WIDTH
from sim.viewer.tiles import turn as tile_turn
from sim.viewer.tiles.turn import TileTurn
from sim.viewer.ui.dialog import Answer
from sim.viewer.ui.widgets import BAD, FAINT, GOOD, MUTED, Spot, Ui

_TILE = 0.7  # seconds between the tiles of a solution
_MOST_BULBS = 4  # under a card, one for each hint
_FULL = "#4be37a"  # the rim of a card that was filled in time
_LOST = "#3c3c46a8"  # over a card that was not


class TileRound(RoundScreen):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.building: TileTurn | None = None
        self.solving = self._sent = False

    def scene_of(self, seat: int) -> Scene | None:
        """None for a card that lies face down."""
        playing = self.view.playing[seat]
        solution = playing.puzzle.tower if self.solving and not playing.board.judgement.base_ok else None
        if solution is not None:
            return solution.with_pieces(solution.pieces[: int(self.since / _TILE)])
        return None if playing.board.face_down else playing.board.scene

    def advance(self, seconds: float, events: list[Event]) -> None:
        super().advance(seconds, events)
        view = self.view
        at_the_card = self.at_work and view.phase != "deal"
        self.building = (self.building or TileTurn(self)) if at_the_card else None
        if self.building:
            self.building.point()
        if view.phase == "measure" and not self._sent:
            self._send_cards()
        elif view.phase == "measure" and not (self.prizes.flying or self.awarded):
            self.award()

    def _send_cards(self) -> None:
        view, self._sent = self.view, True
        if view.caller is not None and not (self.awarded or view.solo):
            for seat, card in enumerate(self._cards(self.window.ui)):
                self.prizes.send(
                    seat if view.playing[seat].filled else view.caller, card.rect.middle, wait=0.4
                )

    def _board(self, ui: Ui) -> Rect:
        """The table on which the cards lie side by side, when nobody is at the screen."""
        floor = hud.floor_of(ui) - (READY_HEIGHT if self.view.phase == "ready" else hud.BAR) - hud.GAP
        if self.view.solo and self.view.phase == "measure":
            width = ui.rect.width - STARS_WIDTH - 5 * hud.GAP
            return Rect(hud.GAP, ui.rect.middle[1] - 220, width, 440).centred(min(width, 460), 440)
        top = hud.TOP + (4 if self.view.phase == "ready" else 96)
        room = Rect(hud.GAP, top, ui.rect.width - 2 * hud.GAP, floor - top)
        return room.centred(min(room.width, 340 * len(self.row) + 40), room.height)

    def _cards(self, ui: Ui) -> list[flat.CardOnScreen]:
        board = self._board(ui)
        has_outcome = self.view.phase not in ("ready", "deal") and not self.view.solo
        row = Rect(board.x + 28, board.y + 48, board.width - 56, board.height - (166 if has_outcome else 76))
        rooms = zip(row.columns(len(self.row), 22), self.view.playing, strict=True)
        return [flat.CardOnScreen.within(room, place.puzzle.board) for room, place in rooms]

    def _draw_seat(self, ui: Ui, seat: int, card: flat.CardOnScreen) -> None:
        """A card with its tiles and its owner's name."""
        scene, playing = self.scene_of(seat), self.view.playing[seat]
        state = self, card, scene, playing.filled, playing.board.ended, self.solving, self.own_seat
        ui.reuse(f"card {seat}", state, partial(self._draw_card, ui, seat, card, scene))

    def _draw_card(self, ui: Ui, seat: int, card: flat.CardOnScreen, scene: Scene | None) -> None:
        playing, rect = self.view.playing[seat], card.rect
        flat.draw_card(ui, card, scene, _FULL if scene is not None and playing.filled else "")
        if playing.board.ended and not playing.filled and scene is playing.board.scene:
            ui.box(rect, _LOST, rect.width / 22)
            ui.icon(rect.inset(0.3 * rect.height), words.result(self.view, seat).icon)
        own = seat == self.own_seat
        hud.name_tag(ui, rect.middle[0], rect.y - 8, seat, self.view.seats[seat], rect.width, own)

    def draw_table(self, ui: Ui) -> None:
        if self.building:
            others = [seat for seat in self.row if seat != self.view.seat]
            for seat, room in zip(others, tile_turn.others_room(ui).rows(3, 34), strict=False):
                self._draw_seat(
                    ui, seat, flat.CardOnScreen.within(room, self.view.playing[seat].puzzle.board)
                )
            flat.draw_table(ui, tile_turn.table_room(ui))
            assert self.view.seat is not None
            self._draw_seat(ui, self.view.seat, self.building.card)
            self.building.draw(ui)
            self._draw_count(ui, tile_turn.count_room(ui))
            return
        flat.draw_table(ui, self._board(ui))
        for seat, card in zip(self.row, self._cards(ui), strict=True):
            self._draw_seat(ui, seat, card)
            if self.view.phase == "measure" and not self.view.solo:
                self._draw_outcome(ui, self.view.playing[seat], card.rect)
        if self.view.phase not in ("ready", "deal") and not self.view.solo:
            self._draw_count(ui, Rect(ui.rect.width / 2 - 210, hud.TOP + 4, 420, hud.BAR))

    def draw_in_hand(self, ui: Ui) -> None:
        if self.building:
            self.building.draw_held(ui)

    def _draw_count(self, ui: Ui, rect: Rect) -> None:
        ui.panel(rect, radius=18)
        picture, caller = rect._replace(width=rect.height).inset(10), self.view.caller
        row = Rect(picture.right + 8, rect.y + 10, rect.right - picture.right - 22, 36)
        track = Rect(row.x, rect.bottom - 30, row.width, 16)
        if self.view.solo:
            self._draw_stars_left(ui, rect, self.view.solo)
            return
        ui.box(track, FAINT, 8)
        if caller is None:
            ui.icon(picture, "clock")
            text = _("No hurry") if self.view.mode == "practice" else f"{int(self.view.clock)} s"
            ui.label(row, text, 22, MUTED, bold=True)
            return
        left = max(self.view.count_ends - self.view.clock, 0.0)
        colour = BAD if left <= HURRY else SEAT_COLOURS[caller]
        ui.face(picture, self.view.seats[caller].face, "cheer")
        text = _("{name}: “Ubongo!”").format(name=in_sentence(self.view.seats[caller].name))
        ui.label(row._replace(width=row.width - 70), text, 18, SEAT_COLOURS[caller], bold=True)
        ui.label(row, f"{math.ceil(left)} s", 26, colour, "right", True)
        ui.box(track._replace(width=track.width * left / (self.view.setup.count or 1)), colour, 8)

    def _draw_stars_left(self, ui: Ui, rect: Rect, solo: Solo) -> None:
        """The stars that can still be won, and how long the last of them stays."""
        playing, clock = self.view.playing[0], self.view.clock
        if playing.board.ended:
            stars, clock = solo.stars, playing.at
        else:
            stars = 0 if solo.shown else stars_in_time(solo.lines, clock, playing.hints)
        inner = rect.inset(14)
        left = inner._replace(width=MOST_STARS * inner.height)
        hud.standing(ui, left, solo._replace(stars=stars))
        row = inner._replace(x=left.right + 12, width=inner.right - left.right - 12)
        ui.label(row._replace(height=32), f"{int(clock)} s", 22, MUTED, bold=True)
        if stars > 1:
            track = Rect(row.x, row.bottom - 16, row.width, 16)
            ui.box(track, FAINT, 8)
            ui.box(track._replace(width=track.width * (1 - clock / solo.lines[stars - 2])), hud.GOLD, 8)

    def _outcome(self, playing: Playing) -> tuple[str, str]:
        """A heading, and a line that gives the times."""
        solved = _("Solved in {n} s").format(n=round(playing.at)) if playing.at >= 1 else ""
        if playing.filled:
            return _("Wins {cards}").format(cards=words.prizes_text(playing.points, "card")), solved
        if self.view.caller is None:
            return _("Nobody wins this card"), ""
        if playing.board.judgement.base_ok:
            times = {"n": round(playing.at), "end": round(self.view.count_ends)}
            return _("Too late"), _("{n} s, but the count ended at {end} s").format(**times)
        return _("Loses the card"), ""

    def _draw_outcome(self, ui: Ui, place: Playing, card: Rect) -> None:
        heading, times = self._outcome(place)
        size = ui.fitting(heading, card.width - 44, 16, True)
        colour, icon = (
            (GOOD, "done") if place.filled else (BAD, "slow" if place.board.judgement.base_ok else "close")
        )
        ui.pill(card.middle[0], card.bottom + 26, heading, colour, size, icon)
        line = Rect(card.x - 8, card.bottom + 44, card.width + 16, 24)
        ui.label(line, times, 16, INK, "centre", True)
        marks = ["card"] * place.points + ["hint"] * min(place.hints, _MOST_BULBS)
        if place.new_best:
            marks.append("star")
        row = line.moved(0, 24)._replace(height=32).centred(min(32 * len(marks), line.width), 32)
        for cell, mark in zip(row.columns(len(marks), 0), marks, strict=True):
            ui.icon(cell, mark)
            if mark != "card":
                tip = _("New best!") if mark == "star" else hud.hints_text(place.hints)
                ui.spot(Spot("", cell, tip=tip))

    def task(self, seat: int) -> list[tuple[str, str]]:
        count = _("After the first has finished, {n} seconds are left").format(n=self.view.setup.count)
        return [("card", _("Cover the white squares")), ("short", _("Be quick!")), ("clock", count)]

    def lesson(self) -> Gesture | None:
        view = self.view
        assert self.building is not None and view.hand is not None and view.own is not None
        return guide.for_a_card(view.hand, view.own, self.building.card)

    def gestures(self) -> list[tuple[str, str]]:
        return tile_turn.gestures(self.view.hand) if self.view.hand else []

    def all_gestures(self) -> Sequence[tuple[str, str]]:
        return [*tile_turn.all_gestures(), *super().all_gestures()]

    def extras(self) -> list[Answer]:
        def solve() -> None:
            self.solving, self.since = not self.solving, 0.0

        if all(place.board.judgement.base_ok or not place.puzzle.rows for place in self.view.playing):
            return []
        return [Answer(_("Hide solutions") if self.solving else _("Show solutions"), solve, icon="hint")]

    def pointer(self, event: Pointer) -> None:
        if self.building:
            self.building.pointer(event)

    def key(self, name: str) -> None:
        if not (self.building and self.building.key(name)):
            super().key(name)
