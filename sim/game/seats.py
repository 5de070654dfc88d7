"""Who sits at a game, and reading that from what a user types."""

import re

import msgspec

from sim.game.rulebooks import rulebook_of
from sim.support import limits
from sim.support.errors import InputError, suggest

PERSON = "person"
MOST_SEATS = 4
OWN_BUILDER = re.compile(r"(?P<file>.+\.py):(?P<name>[^\W\d]\w*)(?P<changes>(?::[^:]*)*)", re.IGNORECASE)

_FLAGS = ("adult", "easy", "handicap")
_ROOM_FOR_A_NUMBER = 2  # characters that tell equal names apart


class Seat(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One player's place in a game.

    `bot` names a simulated player, and is None for a person. `hourglass` overrides the game's.

    >>> seats = sim.Seat("Zoë", hourglass=120), sim.Seat("Owl", "expert")
    >>> sim.Setup("junior", seats).hourglass_of(0)
    120
    """

    name: str
    bot: str | None = None
    adult: bool = False  # in the family variant: fills two storeys
    hourglass: float | None = None  # seconds
    easy: bool = False  # the window offers only placements that fit
    handicap: bool = False  # in Mini: plays without I3
    face: str | None = None  # the name of the picture that stands for this player


def is_users_own(spec: str) -> bool:
    """Whether making this builder would run a file of Python."""
    return OWN_BUILDER.fullmatch(spec.strip()) is not None


def parse_seats(text: str, kind: str, bots_only: bool = False) -> tuple[Seat, ...]:
    """Seats from a number, or from a list such as `Zoë=person+easy+120s,Dad=expert+adult`."""
    if not re.fullmatch(r"\s*[-+]?\d{1,9}\s*", text):
        # A comma between digits is a decimal comma, as in `eager:slip=0,1`: no seat begins with a digit.
        return told_apart([_seat(part) for part in re.split(r"(?<!\d),|,(?!\d+(?:[:+,s]|$))", text)])
    count = int(text)
    if not 1 <= count <= MOST_SEATS:
        raise InputError(f"a game has 1 to {MOST_SEATS} players, not {count}. Change --players.")
    rulebook = rulebook_of(kind)
    players = rulebook.usual_bots if bots_only else (PERSON, *rulebook.usual_bots)
    children = max(count // 2, 1) if rulebook.has_adults else count
    seats = [_seat(player) for player in players[:children]]
    seats += [_seat(f"{player}+adult") for player in players[children:count]]
    return told_apart(seats)


def _seat(text: str) -> Seat:
    named = re.fullmatch(r"(?:([^=:]*)=)?(.*)", text.strip(), re.DOTALL)
    assert named is not None
    player, *marks = (part.strip() for part in named[2].split("+"))
    if not player:
        raise InputError("a seat is empty. Write seats like Zoë=person,careful,eager.")
    hourglass = None
    marks = [mark.lower() for mark in marks]
    for mark in marks:
        seconds = re.fullmatch(r"(\d+(?:[.,]\d+)?) ?s?", mark)
        if seconds:
            hourglass = float(seconds[1].replace(",", "."))
        elif mark not in (*_FLAGS, "child"):
            raise InputError(f"a seat cannot be +{mark[:40]}. {suggest(mark, [*_FLAGS, 'child', '120s'])}")
    bot = None if player.lower() == PERSON else player
    name = named[1] or _usual_name(bot)
    return Seat(name, bot, "adult" in marks, hourglass, "easy" in marks, "handicap" in marks)


def _usual_name(bot: str | None) -> str:
    if bot is None:
        return "You"
    builder = re.sub(r".*\.py:", "", bot).partition(":")[0]
    return builder.capitalize()[: limits.NAME_LETTERS - _ROOM_FOR_A_NUMBER]


def told_apart(seats: list[Seat]) -> tuple[Seat, ...]:
    names = [seat.name for seat in seats]
    numbered = []
    for index, seat in enumerate(seats):
        if names.count(seat.name) > 1:
            seat = msgspec.structs.replace(seat, name=f"{seat.name} {names[: index + 1].count(seat.name)}")
        numbered.append(seat)
    return tuple(numbered)
