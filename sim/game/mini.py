"""The rules of Ubongo Mini."""

import math
from collections.abc import Sequence

from sim.game.events import Out, Stop
from sim.game.rules import Game, Place
from sim.game.setup import Setup
from sim.parts.boxes import TOUCH
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.support.errors import IllegalMove
from sim.tower.verdict.judge import judge


def finished(place: Place) -> bool:
    return bool(place.judgement and place.judgement.base_ok)


def caller_of(places: list[Place]) -> int | None:
    """The seat that finished first; at the same instant, the earlier seat."""
    finishers = [seat for seat, place in enumerate(places) if finished(place)]
    return min(finishers, key=lambda seat: places[seat].at, default=None)


def end_of_count(places: list[Place], setup: Setup) -> float:
    """The second at which the count ends; infinite until someone has called."""
    caller = caller_of(places)
    return math.inf if caller is None else places[caller].at + (setup.count or 0)


def in_time(place: Place, count_ends: float) -> bool:
    return finished(place) and place.at < count_ends


class MiniGame(Game):
    """`deal`, then `lay` until each seat has filled its card, has given up, or is counted out by `tick`.

    Filling a card is the call. Seats may be played one after another, each on its own clock.
    """

    @property
    def caller(self) -> int | None:
        return caller_of(self.places)

    @property
    def count_ends(self) -> float:
        return end_of_count(self.places, self.setup)

    @property
    def discarded(self) -> int:
        """Cards of the rounds that everyone gave up."""
        return sum(len(places) for places in self.finished_rounds if caller_of(places) is None)

    def give_up(self, seat: int, at: float) -> None:
        self.apply(Out(seat, at))

    def tick(self, at: float, seat: int | None = None) -> None:
        """The clock of `seat`, or of everyone, shows `at` seconds. Whom the count has ended on is out."""
        for number, place in enumerate(self.places):
            if seat in (None, number) and not place.done and at >= self.count_ends:
                self.apply(Out(number, max(self.count_ends, place.at)))

    def record_end(self, seat: int, at: float, rested: Scene) -> None:
        self.give_up(seat, at)

    def deadline(self, seat: int) -> float:
        return self.count_ends

    def objection(self, seat: int, at: float, pieces: Sequence[Placed]) -> str | None:
        if at >= self.count_ends:
            return "the count has ended."
        for placed in pieces:
            if placed.top > 1 + TOUCH:
                return f"{placed.name} must lie flat on the table."
        return None

    def _laid(self, seat: int) -> None:
        place = self.places[seat]
        judgement = judge(place.scene)
        if judgement.base_ok:
            place.judgement, place.done = judgement, True

    def _ending(self, event: Stop | Out) -> None:
        if not isinstance(event, Out):
            raise IllegalMove("in Mini a round ends with a full card, with giving up, or with the count.")
        place = self.places[event.seat]
        place.judgement, place.at, place.done = judge(place.scene), event.at, True

    def _score(self) -> None:
        """Whoever finished in time keeps their card, and the caller takes all the others."""
        caller = self.caller
        if caller is None:
            return
        for place in self.places:
            taker = place if in_time(place, self.count_ends) else self.places[caller]
            taker.points += 1
