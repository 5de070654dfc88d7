"""All that can happen in a game. A game is its setup, its piles and a list of these.

`at` is in seconds on that seat's own clock for the round, so people can take turns at one screen.
"""

import msgspec

from sim.parts.scene_file import PieceRow


class _Event(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="event", tag=str.lower):
    pass


class Deal(_Event, frozen=True):
    """Everyone draws a board or card, and the clocks start."""


class Lay(_Event, frozen=True):
    """A seat's pieces after it let a piece go or took one off. A piece in the hand is not among them.

    One with the same second and the same pieces as the seat's last says where those came to rest.
    """

    seat: int
    at: float
    pieces: tuple[PieceRow, ...]


class Stop(_Event, frozen=True):
    """Junior: "Done" or "Stop!" for a seat, and its pieces once they have all come to rest."""

    seat: int
    at: float
    pieces: tuple[PieceRow, ...]


class Out(_Event, frozen=True):
    """Mini: a seat gives up, or the count ends on it."""

    seat: int
    at: float


class Hinted(_Event, frozen=True):
    """A seat has been given a hint."""

    seat: int
    at: float


class HandOver(_Event, frozen=True):
    """From now on `bot` plays a person's seat. With None the person is back."""

    seat: int
    bot: str | None


class Adjust(_Event, frozen=True):
    """From now on a seat plays in easy mode or not, and with this hourglass. None is the game's own."""

    seat: int
    easy: bool
    hourglass: float | None


Event = Deal | Lay | Stop | Out | Hinted | HandOver | Adjust
