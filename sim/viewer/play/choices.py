"""What the start screen remembers, and the game that those choices make."""

from collections import Counter
from typing import Annotated, Literal

import msgspec

from sim.game.box import Box
from sim.game.home import home
from sim.game.kept import KeptFile, Trouble
from sim.game.players import CHARACTERS, PLAYER, PLAYER_FACES, YOU, Character, cast
from sim.game.rulebooks import Kind, Rulebook, rulebook_of
from sim.game.setup import MOST_SEATS, Seat, Setup
from sim.support.errors import InputError
from sim.support.json_io import read_versioned
from sim.support.language import LANGUAGES

VERSION = 2
NAME_LETTERS = 40
HOURGLASSES = (15, 30, 45, 60, 75, 90, 120, 150, 180, 240, 300, 600)  # seconds
COUNTS = (5, 10, 15, 20, 25, 30, 40, 50, 60, 90, 120)

Level = Annotated[int, msgspec.Meta(ge=1, le=4)]
Seconds = Annotated[int, msgspec.Meta(ge=1, le=3600)]
Lesson = Literal["towers", "turning", "storeys", "mini"]


class Player(msgspec.Struct, forbid_unknown_fields=True):
    """A seat for all three games. `character` indexes CHARACTERS, and is None for a person."""

    name: Annotated[str, msgspec.Meta(max_length=NAME_LETTERS)] = ""
    character: Annotated[int, msgspec.Meta(ge=0, lt=len(CHARACTERS))] | None = None
    adult: bool = False
    hourglass: Seconds = 90
    easy: bool = True
    easy_in_mini: bool = False
    handicap: bool = False
    face: str = ""  # a person's

    def plays_as(self, rulebook: Rulebook) -> Character | None:
        """A character who does not play this game leaves the seat to the next strongest."""
        if self.character is None:
            return None
        characters = cast(rulebook.flat)
        return characters[min(self.character, len(characters) - 1)]


def _usual_players() -> list[Player]:
    return [Player(), Player(character=0), Player(character=1, adult=True)]


class Choices(msgspec.Struct, forbid_unknown_fields=True):
    """Version 1 ended with `practised`, and had no faces."""

    version: int = VERSION
    kind: Kind = "junior"
    level: Level = 1
    adult_level: Level = 1
    side: Literal["A", "B"] = "A"
    count: Seconds | None = None  # None is the rulebook's for that side
    players: Annotated[list[Player], msgspec.Meta(min_length=1, max_length=MOST_SEATS)] = msgspec.field(
        default_factory=_usual_players
    )
    muted: bool = False
    practised: list[Lesson] = []
    language: str | None = None  # None is the system's
    short: bool = False
    hints: Annotated[int, msgspec.Meta(ge=0, le=100)] | None = None  # in a round; None is no limit
    box: str | None = None  # the path of a user's own box

    def __post_init__(self) -> None:
        self.version = VERSION
        if self.language not in LANGUAGES:
            self.language = None
        self.give_faces()

    @property
    def rulebook(self) -> Rulebook:
        return rulebook_of(self.kind)

    @property
    def rounds(self) -> int:
        return self.rulebook.rounds // 2 if self.short else self.rulebook.rounds

    def give_faces(self) -> None:
        """Every player who has no face gets one that nobody else has."""
        for player in self.players:
            if player.face not in PLAYER_FACES:
                taken = {other.face for other in self.players}
                player.face = next(face for face in PLAYER_FACES if face not in taken)

    def add_player(self) -> None:
        """The weakest character who is not at the table yet."""
        taken = {player.character for player in self.players}
        free = [n for n in range(len(cast(self.rulebook.flat))) if n not in taken]
        self.players.append(Player(character=free[0] if free else 0))
        self.give_faces()

    def _names(self) -> list[str]:
        """As typed. A seat without a name gets one, and equal names get numbers."""
        people = [player for player in self.players if player.character is None]
        names = []
        for number, player in enumerate(self.players, 1):
            character = player.plays_as(self.rulebook)
            if character is not None:
                names.append(player.name.strip() or character.name)
            else:
                names.append(player.name.strip() or (YOU if len(people) == 1 else f"{PLAYER} {number}"))
        counts = Counter(names)
        return [
            f"{name[: NAME_LETTERS - 2]} {number}" if counts[name] > 1 else name
            for number, name in enumerate(names, 1)
        ]

    def seats(self) -> tuple[Seat, ...]:
        return tuple(map(self._seat, self._names(), self.players))

    def people(self, kind: Kind | None = None) -> list[Seat]:
        """Those at the table as they would play that game, or else a newcomer."""
        seats = msgspec.structs.replace(self, kind=kind or self.kind).seats()
        return [seat for seat in seats if seat.bot is None] or Choices().people(kind or self.kind)

    def _seat(self, name: str, player: Player) -> Seat:
        rulebook = self.rulebook
        character = player.plays_as(rulebook)
        if character is None:
            bot, face, easy = None, player.face, player.easy_in_mini if rulebook.flat else player.easy
        else:
            bot, face, easy = character.racer if rulebook.flat else character.builder, character.face, False
        return Seat(
            name,
            bot,
            adult=player.adult and rulebook.has_adults,
            hourglass=None if rulebook.flat else float(player.hourglass),
            easy=easy,
            handicap=player.handicap and rulebook.flat,
            face=face,
        )

    def setup(self, seed: int, box: Box | None = None) -> Setup:
        """Where `box` has boards of its own, all of them are dealt, whatever their level."""
        rulebook = self.rulebook
        level: int | str = self.side if rulebook.flat else self.level
        adult_level: int | str = self.adult_level
        if box is not None and box.puzzles_of(rulebook.edition):
            level = "all"
        if box is not None and box.puzzles_of(rulebook.edition_names[-1]):
            adult_level = "all"
        return Setup(
            self.kind,
            self.seats(),
            seed,
            level,
            adult_level,
            rounds=self.rounds,
            count=self.count,
            box=box,
            hints=self.hints,
        ).completed()


def parse_choices(text: str) -> Choices:
    return read_versioned(text, Choices, format=None, newest=VERSION, what="a file of choices", remedy="")


class Memory:
    """The file of choices. It is written only once they have changed."""

    def __init__(self) -> None:
        self.choices = Choices()
        self.trouble: Trouble | None = None
        self._file: KeptFile[Choices] | None = None
        try:
            self._file = KeptFile(home() / "choices.json", parse_choices)
        except InputError:
            pass  # a home that cannot be made is reported where it matters: on saving the game
        else:
            self.choices = self._file.read() or self.choices
            self.trouble = self._file.trouble
        self._kept = msgspec.json.encode(self.choices)

    def keep(self) -> None:
        now = msgspec.json.encode(self.choices)
        if self._file is not None and now != self._kept and self._file.write(self.choices):
            self._kept = now
