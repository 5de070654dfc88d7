"""Who plays what: the choices made before a game. A saved game stores them as they are."""

from collections.abc import Iterable

import msgspec

from sim.game.box import Box
from sim.game.puzzles import level_of
from sim.game.rulebooks import KINDS as KINDS
from sim.game.rulebooks import Kind as Kind
from sim.game.rulebooks import Rulebook, rulebook_of
from sim.game.seats import MOST_SEATS as MOST_SEATS
from sim.game.seats import Seat as Seat
from sim.game.seats import is_users_own as is_users_own
from sim.game.seats import parse_seats as parse_seats
from sim.parts.editions import Edition, Level
from sim.parts.giraffe import Giraffe
from sim.parts.pieces import checked_name
from sim.support.errors import InputError, located
from sim.support.numbers import real_number, require_between, whole_number

ALL_LEVELS = "all"
USUAL_HOURGLASS = 90.0  # seconds
HURRY = 10  # seconds from which the end is counted aloud
LONGEST_SECONDS = 3600.0  # of an hourglass or a count

_MOST_ROUNDS = 100
_MOST_HINTS = 100
_COUNTS: dict[Level, int] = {"A": 20, "B": 30, ALL_LEVELS: 30}
_HANDICAP = "I3"


class Setup(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What a game begins with: its kind, seats, level, length and box.

    `level` is 1 to 4, in Mini the side, "A" or "B", or else "all". None means what the rulebook says. A `box`
    with boards of its own deals those, by default of all levels. `giraffe` overrides the box's.

    >>> Setup("mini", "steady,quick").completed().rounds
    8
    """

    kind: Kind
    seats: tuple[Seat, ...]
    seed: int = 0
    level: int | str | None = None
    adult_level: int | str | None = None  # by default the children's
    rounds: int | None = None
    hourglass: float = USUAL_HOURGLASS
    count: int | None = None  # Mini: seconds from "Ubongo!" to the end of the round
    giraffe: tuple[float, ...] | None = None
    box: Box | None = None  # by default the standard box
    fill_up: bool = False  # whether our boards make up for those that the box lacks
    hints: int | None = None  # for each person in each round; None is no limit

    def completed(self) -> "Setup":
        """Checked, and with every default filled in, so that a saved game does not depend on them.

        It also takes what the commands take: seats as text, and the name of a box's or giraffe's file.
        """
        rulebook = self.rulebook
        boxed = msgspec.structs.replace(self, box=Box.of(self.box))
        level = boxed._level(rulebook.edition, self.level, rulebook.edition.levels[0])
        adult_level = None
        if self.has_adults:
            childrens = rulebook.edition.levels[0] if level == ALL_LEVELS else level
            asked = self.level if self.adult_level is None else self.adult_level
            adult_level = boxed._level(Edition.of(rulebook.edition_names[-1]), asked, childrens)
        count = None
        if self.flat:
            count = _whole(
                "the count", _COUNTS[level] if self.count is None else self.count, 1, LONGEST_SECONDS
            )
        rounds = rulebook.rounds if self.rounds is None else self.rounds
        return msgspec.structs.replace(
            boxed,
            kind=rulebook.kind,
            seats=boxed._checked_seats(),
            seed=_whole("the seed", self.seed, 0, 2**63),
            level=level,
            adult_level=adult_level,
            rounds=_whole("the number of rounds", rounds, 1, _MOST_ROUNDS),
            hourglass=_hourglass(self.hourglass),
            count=count,
            giraffe=None if self.flat else boxed.scale.lines,
            fill_up=bool(self.fill_up),
            hints=None if self.hints is None else _whole("the number of hints", self.hints, 0, _MOST_HINTS),
        )

    def _level(self, edition: Edition, asked: Level | None, usual: Level) -> Level:
        if asked is None:
            return ALL_LEVELS if self.own_box.puzzles_of(edition) else usual
        if str(asked).strip().lower() == ALL_LEVELS:
            return ALL_LEVELS
        return level_of(edition, asked)

    def _checked_seats(self) -> tuple[Seat, ...]:
        given: object = self.seats
        if not isinstance(given, Iterable):
            given = str(whole_number("the number of seats", given))
        if isinstance(given, str):
            given = parse_seats(given, self.kind)
        seats = list(given)
        if all(isinstance(seat, str) for seat in seats) and seats:
            seats = list(parse_seats(",".join(map(str, seats)), self.kind))
        if not self.rulebook.fewest_seats <= len(seats) <= MOST_SEATS:
            raise InputError(
                f"{self.rulebook.kind} is for {self.rulebook.fewest_seats} to {MOST_SEATS} players, "
                f"not {len(seats)}. Change the seats."
            )
        checked = []
        for number, seat in enumerate(seats, 1):
            with located(f"seat {number}"):
                checked.append(self._checked_seat(seat))
        return tuple(checked)

    def _checked_seat(self, seat: Seat) -> Seat:
        if not (isinstance(seat, Seat) and isinstance(seat.name, str) and isinstance(seat.bot, str | None)):
            raise InputError('a seat is a name and a simulated player, as in sim.Seat("Zoë", "eager").')
        if seat.adult and not self.has_adults:
            raise InputError("only the family variant has adults. Play `family`, or remove +adult.")
        if seat.handicap and not self.flat:
            raise InputError("only Mini has the I3 handicap. Play `mini`, or remove +handicap.")
        if seat.handicap and not self.offers_handicap:
            raise InputError("the handicap gives up the tile I3, which this box lacks. Remove +handicap.")
        return msgspec.structs.replace(
            seat,
            name=checked_name(seat.name),
            adult=bool(seat.adult),
            hourglass=None if seat.hourglass is None else _hourglass(seat.hourglass),
            easy=bool(seat.easy),
            handicap=bool(seat.handicap),
        )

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
    def offers_handicap(self) -> bool:
        """Whether a seat can give up the tile I3."""
        tiles = self.own_box.edition(self.rulebook.edition).pieces
        return self.flat and any(tile.name == _HANDICAP for tile in tiles)

    @property
    def own_box(self) -> Box:
        """`box`, and never None."""
        return Box.of(self.box)

    @property
    def scale(self) -> Giraffe:
        if self.giraffe is None:
            return self.own_box.giraffe
        return Giraffe.of(self.giraffe, self.own_box.cube_mm)

    @property
    def level_text(self) -> str:
        """Such as "level 2", "side B" or "all levels"."""
        word = self.rulebook.edition.level_word
        return f"all {word}s" if self.level == ALL_LEVELS else f"{word} {self.level}"

    def hourglass_of(self, seat: int) -> float:
        return self.seats[seat].hourglass or self.hourglass

    def edition_of(self, seat: int) -> Edition:
        """What that seat plays with, from the box."""
        names = self.rulebook.edition_names
        edition = self.own_box.edition(names[-1] if self.seats[seat].adult else names[0])
        if self.seats[seat].handicap:
            return Edition.of(edition, edition.pieces.without([edition.pieces[_HANDICAP]]))
        return edition

    def level_in(self, edition: Edition) -> Level | None:
        return self.adult_level if edition.for_adults else self.level


def _whole(what: str, value: object, least: float, most: float) -> int:
    number = whole_number(what, value)
    require_between(what, number, least, most)
    return number


def _hourglass(value: object) -> float:
    seconds = real_number("the hourglass in seconds", value)
    require_between("the hourglass in seconds", seconds, 1, LONGEST_SECONDS)
    return seconds
