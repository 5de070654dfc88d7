"""All that a page may send. docs/messages.md describes these, and what the host sends back."""

import math
from typing import Annotated, Literal

import msgspec
import numpy as np

from sim.game.seats import MOST_SEATS
from sim.match.raycast import Ray
from sim.server import limits
from sim.support.limits import SET_PIECES

VERSION = 1
_SHORTEST_DIRECTION = 0.5  # a page sends length 1, so anything shorter is no rounding

Reason = Literal["code", "slow", "version", "full", "message", "rate", "elsewhere", "ended"]
_Length = Annotated[float, msgspec.Meta(ge=-limits.REACH, le=limits.REACH)]
_SeatNumber = Annotated[int, msgspec.Meta(ge=0, lt=MOST_SEATS)]


class SentAway(Exception):
    """It ends one connection, and tells the page why."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


class _Message(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="type", tag=str.lower):
    pass


class Hello(_Message, frozen=True):
    version: int
    code: str
    secret: str = ""


class Join(_Message, frozen=True):
    """`seat` asks for one that is being kept for someone."""

    name: str
    face: str = ""
    adult: bool = False
    easy: bool = False
    handicap: bool = False
    seat: _SeatNumber | None = None


class Leave(_Message, frozen=True):
    pass


class Ready(_Message, frozen=True):
    ready: bool = True


class Look(_Message, frozen=True):
    """At one seat's place, or with None at the whole table."""

    seat: _SeatNumber | None = None


class Choose(_Message, frozen=True):
    """A piece by its place in the tray. Choosing the one in the hand turns it."""

    piece: Annotated[int, msgspec.Meta(ge=0, lt=SET_PIECES)]


class _Aimed(_Message, frozen=True):
    start: tuple[_Length, _Length, _Length]
    along: tuple[_Length, _Length, _Length]

    def __post_init__(self) -> None:
        if math.hypot(*self.along) < _SHORTEST_DIRECTION:
            raise ValueError("the ray has no direction")

    @property
    def ray(self) -> Ray:
        return Ray(np.array(self.start), np.array(self.along) / math.hypot(*self.along))


class Point(_Aimed, frozen=True):
    """The answer names `n`."""

    n: Annotated[int, msgspec.Meta(ge=0, le=2**53)] = 0


class Tap(_Aimed, frozen=True):
    pass


class Take(_Aimed, frozen=True):
    pass


Way = Literal["next", "flip", "x", "-x", "y", "-y", "z"]


class TurnPiece(_Message, frozen=True, tag="turn"):
    way: Way


class LayPiece(_Message, frozen=True, tag="lay"):
    pass


class Back(_Message, frozen=True):
    pass


class AskHint(_Message, frozen=True, tag="hint"):
    pass


class Finish(_Message, frozen=True, tag="done"):
    pass


Gesture = Choose | Point | Tap | Take | TurnPiece | LayPiece | Back | AskHint | Finish
Message = Join | Leave | Ready | Look | Gesture


class _AnyVersion(msgspec.Struct):
    version: int


_decoder: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message)


def read_hello(text: str) -> Hello:
    """The version is read first, since another version's greeting may have other fields."""
    try:
        if msgspec.json.decode(text, type=_AnyVersion).version != VERSION:
            raise SentAway("version")
        return msgspec.json.decode(text, type=Hello)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        raise SentAway("message") from None


def read_message(text: str) -> Message:
    try:
        return _decoder.decode(text)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        raise SentAway("message") from None
