"""What has happened between two views. Each screen turns it into its own pictures and sounds."""

import math
from collections import deque
from collections.abc import Iterator

from sim.game.setup import HURRY
from sim.room.view import Event, EventKind, Playing, View

_KEPT = 24  # events; a screen that has missed more has been away too long to play them


class Events:
    def __init__(self) -> None:
        self._latest: deque[Event] = deque(maxlen=_KEPT)
        self._before: View | None = None
        self._gems: dict[int, int] = {}  # of each tower when it was last at rest

    def added_to(self, view: View) -> View:
        for kind, seat in self._happened(self._before, view) if self._before else ():
            self._latest.append(Event(self._latest[-1].number + 1 if self._latest else 1, kind, seat))
        self._before = view
        return view._replace(events=tuple(self._latest))

    def _happened(self, before: View, now: View) -> Iterator[tuple[EventKind, int | None]]:
        if now.phase != before.phase:
            # Phones count down first. At one screen the call itself is the countdown.
            counted = (before.phase, now.phase) == ("deal", "build")
            if counted if now.mode == "hosted" else now.phase == "deal":
                yield "began", None
            elif now.phase == "measure":
                yield "measured", None
            elif now.phase == "winners" and any(seat.wins for seat in now.seats):
                yield "won", None
        present = [sum(seat.state == "present" for seat in view.seats) for view in (before, now)]
        if present[1] > present[0]:
            yield "joined", None
        if now.dealt != before.dealt or before.phase not in ("build", "stop"):
            self._gems = {seat: one.board.judgement.gems for seat, one in enumerate(now.playing)}
            return
        if now.caller is not None and before.caller is None:
            yield "called", now.caller
        for seat, (was, playing) in enumerate(zip(before.playing, now.playing, strict=False)):
            yield from ((kind, seat) for kind in self._of_a_seat(seat, was, playing))

    def _of_a_seat(self, seat: int, was: Playing, now: Playing) -> Iterator[EventKind]:
        board = now.board
        if len(board.scene.pieces) > len(was.board.scene.pieces):
            yield "laid"
        if board.falling and not was.board.falling:
            yield "fell"
        if board.at_rest:
            if board.judgement.gems > self._gems.get(seat, 0):
                yield "rose"
            self._gems[seat] = board.judgement.gems
        if now.calling and not was.calling:
            yield "stopped"
        hurried = not board.ended and 0 < now.sand_left <= HURRY
        if hurried and math.ceil(now.sand_left) < was.sand_left < math.inf:
            yield "ticked"


def sound_of(view: View, event: Event) -> str | None:
    """What this screen plays for it. The start, a crash and the call are heard at the whole table."""
    flat, own = view.setup.flat, view.own
    for_all = {"began": "start" if flat else "ubongo", "fell": "fall", "called": "ubongo", "won": "win"}
    if event.kind in for_all:
        return for_all[event.kind]
    if event.kind == "joined" and view.phase == "lobby":
        return "base"
    if own is None or event.seat != view.seat or (event.kind == "stopped" and view.caller == view.seat):
        return None
    stopped = "base" if flat and own.filled else "stop"
    return {"laid": "lay", "rose": "base", "ticked": "tick", "stopped": stopped}.get(event.kind)
