"""All that a person can mean. The window, the page and the terminal differ only in how they recognise it.

A page sends some of these as JSON, so their names and fields are released; see docs/reference.md.
"""

import math
from typing import Annotated, Literal, Self

import msgspec
import numpy as np

from sim.game.rulebooks import Kind
from sim.game.seats import MOST_SEATS
from sim.match.raycast import Ray, Target
from sim.parts.placed import Placed
from sim.parts.rotation import Point as Vector
from sim.support.errors import IllegalMove
from sim.support.limits import SET_PIECES

REACH = 10_000.0  # cubes from the board to the eye of a ray
_SHORTEST_DIRECTION = 0.5  # a screen sends length 1, so anything shorter is no rounding

_Length = Annotated[float, msgspec.Meta(ge=-REACH, le=REACH)]
SeatNumber = Annotated[int, msgspec.Meta(ge=0, lt=MOST_SEATS)]
Way = Literal["next", "last", "flip", "x", "-x", "y", "-y", "z", "-z"]


class Refused(IllegalMove):
    """Its text is for the person who gave the command. It is English, and a screen translates it."""


class Command(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="type", tag=str.lower):
    pass


class Join(Command, frozen=True):
    """Sit down, in `seat` if that is free or its player is away. A `draft` keeps a seat while one chooses."""

    name: str
    face: str = ""
    adult: bool = False
    easy: bool = False
    handicap: bool = False
    seat: SeatNumber | None = None
    draft: bool = False


class Leave(Command, frozen=True):
    """In the lobby: stand up to choose again. The seat is kept meanwhile."""


class Watch(Command, frozen=True):
    """Give the seat up."""


class Ready(Command, frozen=True):
    ready: bool = True


class Free(Command, frozen=True):
    """Take a player out of a seat."""

    seat: SeatNumber


class Configure(Command, frozen=True):
    """In the lobby: another game, level or length."""

    kind: Kind | None = None
    level: int | str | None = None
    rounds: int | None = None


class PlayBoard(Command, frozen=True, tag="board"):
    """One board alone: the next, the same again, the same with its best tower shown, or back to the lobby."""

    which: Literal["next", "again", "show", "end"] = "next"


class HostCommand(Command, frozen=True):
    """Only the computer's own window and terminal give these."""


class GoOn(HostCommand, frozen=True):
    """Do not wait for anyone to be ready."""


class Pause(HostCommand, frozen=True):
    until_all_are_back: bool = False


class Resume(HostCommand, frozen=True):
    """End a pause, and ask a simulated player that has failed again."""


class GiveToBot(HostCommand, frozen=True):
    seat: int


class SeatBot(HostCommand, frozen=True):
    """In the lobby: one more simulated player, or the next animal in `seat`."""

    seat: int | None = None


class Adjust(HostCommand, frozen=True):
    """During a game: a person's easy mode, and their own hourglass in seconds."""

    seat: int
    easy: bool
    hourglass: float | None


class Skip(HostCommand, frozen=True):
    """Do not watch the simulated players finish."""


class SetSpeed(HostCommand, frozen=True):
    times: float


class ShowRound(HostCommand, frozen=True):
    """In a replay. Rounds are counted from 1."""

    number: int


class Save(HostCommand, frozen=True):
    """Now, so that the next view says whether it worked."""


class HandCommand(Command, frozen=True):
    """It concerns the sender's own pieces. Places are in the frame of their own board."""


class Choose(HandCommand, frozen=True):
    """A piece by its place in the tray. Choosing the one in the hand turns it."""

    piece: Annotated[int, msgspec.Meta(ge=0, lt=SET_PIECES)]


class _Aimed(HandCommand, frozen=True):
    start: tuple[_Length, _Length, _Length]
    along: tuple[_Length, _Length, _Length]

    def __post_init__(self) -> None:
        if math.hypot(*self.along) < _SHORTEST_DIRECTION:
            raise ValueError("the ray has no direction")

    @classmethod
    def of(cls, ray: Ray) -> Self:
        return cls(tuple(ray.start.tolist()), tuple(ray.along.tolist()))

    @property
    def ray(self) -> Ray:
        return Ray(np.array(self.start), np.array(self.along) / math.hypot(*self.along))


class Point(_Aimed, frozen=True):
    """A page numbers these, to know which one an answer belongs to."""

    n: Annotated[int, msgspec.Meta(ge=0, le=2**53)] = 0


class Tap(_Aimed, frozen=True):
    """With an empty hand, follow the hint or take a piece. Otherwise turn, lay or aim the held one."""


class Take(_Aimed, frozen=True):
    """Drag a laid piece away."""


class TurnPiece(HandCommand, frozen=True, tag="turn"):
    way: Way


class LayPiece(HandCommand, frozen=True, tag="lay"):
    pass


class Back(HandCommand, frozen=True):
    """Put the held piece back in the tray."""


class AskHint(HandCommand, frozen=True, tag="hint"):
    pass


class Sweep(HandCommand, frozen=True):
    """Return the fallen pieces to the tray."""


class Teach(HandCommand, frozen=True):
    """This player builds for the first time, and is shown the first pieces."""


class Finish(HandCommand, frozen=True, tag="done"):
    """Stop building, which in Mini is giving up."""


class AimAt(HandCommand, frozen=True):
    target: Target


class HoldAs(HandCommand, frozen=True):
    """Turn the held piece freely, until it is turned like this."""

    turned: Placed


class MoveGhost(HandCommand, frozen=True):
    """One step along a level direction of the grid."""

    way: Vector


class Lower(HandCommand, frozen=True):
    """Until the tower carries the piece, which stays in the hand."""


class Lift(HandCommand, frozen=True):
    pass


class Nudge(HandCommand, frozen=True):
    """Slide a laid piece by so many cubes."""

    index: int
    dx: float
    dy: float
