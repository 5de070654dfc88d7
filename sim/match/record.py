"""Where a turn writes what happens, and where it learns when its time is up."""

import math

from sim.game.rules import Game
from sim.parts.placed import Placed
from sim.parts.scene import Scene

_TICKS = 1000  # in a second: a game's record has its times to the millisecond
_ROUNDING = 1e-6  # ticks


class Record:
    """Keeps nothing. It serves a round that is part of no game, with an hourglass of so many seconds."""

    def __init__(self, hourglass: float = math.inf) -> None:
        self._hourglass = hourglass

    @property
    def deadline(self) -> float:
        return self._hourglass

    @property
    def ended(self) -> bool:
        """Whether the rules have ended the seat's round."""
        return False

    @property
    def at_rest(self) -> bool:
        """Whether its last entry came from `rest`."""
        return False

    def refusal(self, at: float, placed: Placed) -> str | None:
        """What the game's own rules have against this piece."""
        return None

    def lay(self, at: float, scene: Scene) -> None:
        """The hand has let go of a piece, or has taken some."""

    def rest(self, scene: Scene) -> None:
        """The pieces of the last `lay` have come to rest like this."""

    def end(self, at: float, rested: Scene) -> None:
        """The seat has stopped, and its pieces have come to rest."""


class SeatRecord(Record):
    """One seat's part of a game's round."""

    def __init__(self, game: Game, seat: int) -> None:
        self._game, self._seat = game, seat
        self._place = game.places[seat]

    @property
    def deadline(self) -> float:
        return self._game.deadline(self._seat)

    @property
    def ended(self) -> bool:
        return self._place.done

    @property
    def at_rest(self) -> bool:
        return self._place.at_rest

    def refusal(self, at: float, placed: Placed) -> str | None:
        return self._game.objection(self._seat, self._second(at), [placed])

    def lay(self, at: float, scene: Scene) -> None:
        self._game.record_lay(self._seat, self._second(at), scene)

    def rest(self, scene: Scene) -> None:
        self._game.record_lay(self._seat, self._place.at, scene)

    def end(self, at: float, rested: Scene) -> None:
        second = at if at == self.deadline else self._second(at)
        self._game.record_end(self._seat, second, rested)

    def _second(self, at: float) -> float:
        """Rounded down, so that a move just before the deadline stays before it."""
        return max(self._place.at, math.floor(at * _TICKS + _ROUNDING) / _TICKS)
