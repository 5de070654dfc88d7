"""What the start screen remembers, and the game that those choices make."""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec

from sim.game.home import home
from sim.game.setup import MOST_SEATS, Kind, Seat, Setup
from sim.parts.errors import InputError
from sim.parts.files import exists, free_stem, read_text, write_text

VERSION = 1
NAME_LETTERS = 40
HOURGLASSES = (15, 30, 45, 60, 75, 90, 120, 150, 180, 240, 300, 600)  # seconds
COUNTS = (5, 10, 15, 20, 25, 30, 40, 50, 60, 90, 120)

Level = Annotated[int, msgspec.Meta(ge=1, le=4)]
Seconds = Annotated[int, msgspec.Meta(ge=1, le=3600)]


class Character(NamedTuple):
    """A simulated player as the start screen offers it."""

    name: str
    builder: str
    building: str
    racer: str | None = None
    racing: str = ""


CHARACTERS = (
    Character("Monkey", "child", "builds like a small child, with a wobbly hand", "slow", "takes its time"),
    Character(
        "Zebra", "careful", "builds slowly, and stops while it is safe", "steady", "keeps a steady pace"
    ),
    Character("Cheetah", "eager", "builds fast and high, and often too high", "quick", "is hard to beat"),
    Character("Owl", "expert", "knows the best tower, and is hard to beat"),
)


class Player(msgspec.Struct, forbid_unknown_fields=True):
    """A seat for all three games. `character` indexes CHARACTERS, and is None for a person."""

    name: Annotated[str, msgspec.Meta(max_length=NAME_LETTERS)] = ""
    character: Annotated[int, msgspec.Meta(ge=0, lt=len(CHARACTERS))] | None = None
    adult: bool = False
    hourglass: Seconds = 90
    easy: bool = True
    easy_in_mini: bool = False
    handicap: bool = False

    def plays_as(self, kind: Kind) -> Character | None:
        return None if self.character is None else cast_of(kind)[: self.character + 1][-1]


def cast_of(kind: Kind) -> list[Character]:
    return [character for character in CHARACTERS if kind != "mini" or character.racer]


def _usual_players() -> list[Player]:
    return [Player(), Player(character=0), Player(character=1, adult=True)]


class Choices(msgspec.Struct, forbid_unknown_fields=True):
    version: Literal[1] = 1
    kind: Kind = "junior"
    level: Level = 1
    adult_level: Level = 1
    side: Literal["A", "B"] = "A"
    count: Seconds | None = None  # None is the rulebook's for that side
    players: Annotated[list[Player], msgspec.Meta(min_length=1, max_length=MOST_SEATS)] = msgspec.field(
        default_factory=_usual_players
    )
    muted: bool = False
    practised: list[Literal["towers", "mini"]] = []

    def names(self) -> list[str]:
        """As typed. A seat without a name gets one, and equal names get numbers."""
        alone = sum(player.character is None for player in self.players) == 1
        names = []
        for number, player in enumerate(self.players, 1):
            character = player.plays_as(self.kind)
            usual = character.name if character else "You" if alone else f"Player {number}"
            names.append(player.name.strip() or usual)
        counts = Counter(names)
        return [f"{name} {n}" if counts[name] > 1 else name for n, name in enumerate(names, 1)]

    def setup(self, seed: int) -> Setup:
        mini, seats = self.kind == "mini", []
        for name, player in zip(self.names(), self.players, strict=True):
            character = player.plays_as(self.kind)
            seats.append(
                Seat(
                    name,
                    character and (character.racer if mini else character.builder),
                    adult=player.adult and self.kind == "family",
                    hourglass=None if mini else float(player.hourglass),
                    easy=not character and (player.easy_in_mini if mini else player.easy),
                    handicap=player.handicap and mini,
                )
            )
        level = self.side if mini else self.level
        return Setup(self.kind, tuple(seats), seed, level, self.adult_level, count=self.count).completed()


class _Head(msgspec.Struct):
    version: int


class Memory:
    """The file of choices. Trouble with it never stops a game; `trouble` says it in words."""

    def __init__(self) -> None:
        self.choices, self.trouble = Choices(), ""
        self._path: Path | None = None  # stays None for a file that must not be written over
        try:
            self._read(home() / "choices.json")
        except (InputError, OSError) as error:
            self.trouble = f"Your choices will not be remembered. {error}"
        self._kept = msgspec.json.encode(self.choices)

    def _read(self, path: Path) -> None:
        try:
            if exists(path):
                text = read_text(path)
                if msgspec.json.decode(text, type=_Head).version > VERSION:
                    self.trouble = f"{path} is from a newer Ubongo, so it is left alone. Upgrade to use it."
                    return
                self.choices = msgspec.json.decode(text, type=Choices)
        except (InputError, msgspec.DecodeError, RecursionError, UnicodeError):
            kept = path.rename(free_stem(path.parent, "choices-damaged", ".json").with_suffix(".json"))
            self.trouble = (
                f"Your last choices could not be read, so these are the usual ones. The file is now {kept}."
            )
        self._path = path

    def keep(self) -> None:
        if self._path is not None and (now := msgspec.json.encode(self.choices)) != self._kept:
            with suppress(InputError):  # a full disk is reported where it matters: on saving the game
                write_text(self._path, msgspec.json.format(now).decode() + "\n")
                self._kept = now
