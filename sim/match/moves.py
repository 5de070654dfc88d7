"""All that a player can do in a turn, as small data. The turn decides whether a move is legal."""

from dataclasses import dataclass
from typing import NamedTuple

from sim.parts.placed import Placed


class Move:
    """One thing that a player does. An index in it counts the pieces of the turn's `scene` from 0.

    Make one with the functions here.

    >>> sim.Move.take(2)
    Take(indices=(2,))
    """

    @staticmethod
    def put(placed: Placed) -> "Move":
        """Bring a spare piece to this pose, and let go of it."""
        return Put(placed)

    @staticmethod
    def take(*indices: int) -> "Move":
        """Take pieces off the table, back to the spares."""
        return Take(indices)

    @staticmethod
    def hold(placed: Placed) -> "Move":
        """Bring a spare piece to this pose and keep it in the hand, or steer the held one toward it."""
        return Hold(placed)

    @staticmethod
    def let_go() -> "Move":
        """Let go of the held piece where it is."""
        return LetGo()

    @staticmethod
    def lift() -> "Move":
        """Lift the held piece away, back to the spares."""
        return Lift()

    @staticmethod
    def nudge(index: int, dx: float, dy: float) -> "Move":
        """Slide a laid piece by so many cubes, with what it carries."""
        return Nudge(index, dx, dy)

    @staticmethod
    def done() -> "Move":
        """Junior: stop building before the sand has run out."""
        return Done()

    @staticmethod
    def give_up() -> "Move":
        """Mini: leave the card unfinished. In Junior it is the same as `done`."""
        return GiveUp()


@dataclass(frozen=True)
class Put(Move):
    placed: Placed


@dataclass(frozen=True)
class Take(Move):
    indices: tuple[int, ...]


@dataclass(frozen=True)
class Hold(Move):
    placed: Placed


@dataclass(frozen=True)
class LetGo(Move):
    pass


@dataclass(frozen=True)
class Lift(Move):
    pass


@dataclass(frozen=True)
class Nudge(Move):
    index: int
    dx: float
    dy: float


@dataclass(frozen=True)
class Done(Move):
    pass


@dataclass(frozen=True)
class GiveUp(Move):
    pass


class TimedMove(NamedTuple):
    """A move, and the second of the seat's clock at which it is made."""

    at: float
    move: Move


Script = tuple[TimedMove, ...]  # a whole turn that was worked out beforehand, in order of time
