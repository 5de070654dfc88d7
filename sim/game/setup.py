"""Who plays what: the choices made before a game. A saved game stores them as they are."""

import re

import msgspec

from sim.game.decks import level_of
from sim.game.rulebooks import KINDS as KINDS
from sim.game.rulebooks import Kind as Kind
from sim.game.rulebooks import Rulebook, rulebook_of
from sim.parts import limits
from sim.parts.editions import Edition
from sim.parts.errors import InputError, located, suggest
from sim.parts.giraffe import Giraffe
from sim.parts.pieces import checked_name
from sim.parts.scene import require_between

PERSON = "person"
MOST_SEATS = 4
_LONGEST = 3600.0  # seconds
_COUNTS = {"A": 20, "B": 30}
OWN_BUILDER = re.compile(r"(?P<file>.+\.py):(?P<name>[^\W\d]\w*)(?P<changes>(?::[^:]*)*)", re.IGNORECASE)


class Seat(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """`bot` names a simulated player, and is None for a person. `hourglass` overrides the table's."""

    name: str
    bot: str | None = None
    adult: bool = False  # in the family variant: fills two storeys
    hourglass: float | None = None  # seconds
    easy: bool = False  # the window offers only placements that fit
    handicap: bool = False  # in Mini: plays without I3


class Setup(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`level` is 1 to 4, or in Mini the side, "A" or "B". None means what the rulebook says."""

    kind: Kind
    seats: tuple[Seat, ...]
    seed: int = 0
    level: int | str | None = None
    adult_level: int | None = None  # by default the children's
    rounds: int | None = None
    hourglass: float = 90.0  # seconds
    count: int | None = None  # Mini: seconds from "Ubongo!" to the end of the round
    giraffe: tuple[float, ...] | None = None

    def completed(self) -> "Setup":
        """Checked, and with every default filled in, so that a saved game does not depend on them."""
        rulebook = self.rulebook
        if not rulebook.fewest_seats <= len(self.seats) <= MOST_SEATS:
            raise InputError(
                f"{rulebook.kind} is for {rulebook.fewest_seats} to {MOST_SEATS} players, "
                f"not {len(self.seats)}. Change the seats."
            )
        level = rulebook.edition.levels[0]
        if self.level is not None:
            level = level_of(rulebook.edition.name, self.level)
        adult_level = None
        if self.has_adults:
            adult_level = level_of("adult", level if self.adult_level is None else self.adult_level)
        count = None
        if self.flat:
            count = _COUNTS[str(level)] if self.count is None else self.count
        setup = msgspec.structs.replace(
            self,
            kind=rulebook.kind,
            seats=tuple(self._checked(number, seat) for number, seat in enumerate(self.seats, 1)),
            level=level,
            adult_level=adult_level,
            rounds=rulebook.rounds if self.rounds is None else self.rounds,
            count=count,
            giraffe=None if self.flat else self.scale.lines,
        )
        require_between("the seed", setup.seed, 0, 2**63)
        require_between("the number of rounds", setup.rounds or 0, 1, 100)
        require_between("the hourglass in seconds", setup.hourglass, 1, _LONGEST)
        require_between("the count", setup.count if setup.count is not None else 1, 1, _LONGEST)
        return setup

    def _checked(self, number: int, seat: Seat) -> Seat:
        with located(f"seat {number}"):
            if seat.hourglass is not None:
                require_between("the hourglass in seconds", seat.hourglass, 1, _LONGEST)
            if seat.adult and not self.has_adults:
                raise InputError("only the family variant has adults. Play `family`, or remove +adult.")
            if seat.handicap and not self.flat:
                raise InputError("only Mini has the I3 handicap. Play `mini`, or remove +handicap.")
            return msgspec.structs.replace(seat, name=checked_name(seat.name))

    @property
    def rulebook(self) -> Rulebook:
        return rulebook_of(self.kind)

    @property
    def flat(self) -> bool:
        """Whether this is Mini's race with flat tiles, and not a game of towers."""
        return self.rulebook.flat

    @property
    def has_adults(self) -> bool:
        return self.rulebook.has_adults

    @property
    def scale(self) -> Giraffe:
        return Giraffe.standard() if self.giraffe is None else Giraffe(self.giraffe)

    def hourglass_of(self, seat: int) -> float:
        return self.seats[seat].hourglass or self.hourglass

    def edition_of(self, seat: int) -> Edition:
        if not self.flat:
            return Edition.of("adult" if self.seats[seat].adult else "junior")
        tiles = Edition.of("mini").pieces
        return Edition.of("mini", tiles.without([tiles["I3"]]) if self.seats[seat].handicap else None)


def is_users_own(spec: str) -> bool:
    """Whether making this builder would run a file of Python."""
    return OWN_BUILDER.fullmatch(spec.strip()) is not None


def parse_seats(text: str, kind: Kind, bots_only: bool = False) -> tuple[Seat, ...]:
    """Seats from a number, or from a list such as `Zoë=person+easy+120s,Dad=expert+adult`."""
    if not re.fullmatch(r"\s*[-+]?\d{1,9}\s*", text):
        return _told_apart([_seat(part) for part in text.split(",")])
    count = int(text)
    if not 1 <= count <= MOST_SEATS:
        raise InputError(f"a game has 1 to {MOST_SEATS} players, not {count}. Change --players.")
    rulebook = rulebook_of(kind)
    players = rulebook.usual_bots if bots_only else (PERSON, *rulebook.usual_bots)
    children = max(count // 2, 1) if rulebook.has_adults else count
    seats = [_seat(player) for player in players[:children]]
    seats += [_seat(f"{player}+adult") for player in players[children:count]]
    return _told_apart(seats)


def _seat(text: str) -> Seat:
    named = re.fullmatch(r"(?:([^=:]*)=)?(.*)", text.strip(), re.DOTALL)
    assert named is not None
    bot, *marks = (part.strip() for part in named[2].split("+"))
    if not bot:
        raise InputError("a seat is empty. Write seats like Zoë=person,careful,eager.")
    flags: dict[str, bool] = dict.fromkeys(("adult", "easy", "handicap"), False)
    hourglass = None
    for mark in map(str.lower, marks):
        seconds = re.fullmatch(r"(\d+(?:\.\d+)?) ?s?", mark)
        if seconds:
            hourglass = float(seconds[1])
        elif mark in flags:
            flags[mark] = True
        elif mark != "child":
            raise InputError(f"a seat cannot be +{mark[:40]}. {suggest(mark, [*flags, 'child', '120s'])}")
    person = bot.lower() == PERSON
    usual = "You" if person else re.sub(r".*\.py:", "", bot).partition(":")[0].capitalize()
    return Seat(
        named[1] or usual[: limits.NAME_LETTERS - 2], None if person else bot, hourglass=hourglass, **flags
    )


def _told_apart(seats: list[Seat]) -> tuple[Seat, ...]:
    names = [seat.name for seat in seats]
    return tuple(
        msgspec.structs.replace(seat, name=f"{seat.name} {names[: n + 1].count(seat.name)}")
        if names.count(seat.name) > 1
        else seat
        for n, seat in enumerate(seats)
    )
