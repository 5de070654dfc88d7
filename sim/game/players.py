"""The players as every screen shows them: their faces, their names, and how strong the simulated ones are."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import bidirectional

from msgspec.structs import replace

from sim.game.seats import Seat, told_apart
from sim.support.language import N_, _

YOU, PLAYER = N_("You"), N_("Player")
PLAYER_FACES = ("lion", "elephant", "frog", "parrot", "hippo", "tiger", "panda", "crocodile")
DOUBLE_TAP = 0.45  # seconds within which a second tap or click is part of the first
_NUMBERED = re.compile(r"(?P<stem>\w+)(?P<number> \d)?")


class Character(NamedTuple):
    """A simulated player as the start screen offers it. `strength` is its number of stars."""

    name: str
    strength: int
    builder: str
    building: str
    racer: str | None = None
    racing: str = ""

    @property
    def face(self) -> str:
        return self.name.lower()


CHARACTERS = (
    Character(N_("Monkey"), 1, "child", N_("Builds with a wobbly hand"), "slow", N_("Takes its time")),
    Character(N_("Zebra"), 2, "careful", N_("Stops while it is safe"), "steady", N_("Keeps a steady pace")),
    Character(N_("Cheetah"), 3, "eager", N_("Builds fast, and often too high"), "quick", N_("Is very quick")),
    Character(N_("Owl"), 4, "expert", N_("Knows the best tower")),
)


def cast(flat: bool) -> list[Character]:
    """Those who can play Mini, or else all, the weakest first."""
    return [character for character in CHARACTERS if character.racer or not flat]


def character_of(bot: str | None) -> Character | None:
    """The animal of a shipped simulated player, also of one with changed figures."""
    name = (bot or "").partition(":")[0].strip().lower()
    return next((one for one in CHARACTERS if name in (one.builder, one.racer)), None)


def face_of(seat: Seat, number: int) -> str:
    """The face that a seat has chosen, or else its simulated player's animal, or else one by its number."""
    if seat.face in (*PLAYER_FACES, *(character.face for character in CHARACTERS), "giraffe"):
        return str(seat.face)
    character = character_of(seat.bot)
    return character.face if character else PLAYER_FACES[number % len(PLAYER_FACES)]


def with_animal_names(seats: Iterable[Seat]) -> tuple[Seat, ...]:
    """A simulated player that was given no name of its own has its animal's."""
    renamed = []
    for seat in seats:
        animal = character_of(seat.bot)
        unnamed = animal and seat.name.rstrip(" 1234").lower() in (animal.builder, animal.racer)
        renamed.append(replace(seat, name=animal.name) if animal and unnamed else seat)
    return told_apart(renamed)


def is_unnamed(seat: Seat) -> bool:
    """Whether the name is one that the game gave. Those are stored in English, and shown translated."""
    parts = _NUMBERED.fullmatch(seat.name)
    usual = [YOU, PLAYER] if seat.bot is None else [character.name for character in CHARACTERS]
    return parts is not None and parts["stem"] in usual


def name_of(seat: Seat) -> str:
    if not is_unnamed(seat):
        return seat.name
    stem, space, number = seat.name.partition(" ")
    return _(stem) + space + number


def in_sentence(name: str) -> str:
    """A name that is written from the right must not turn the sentence around it."""
    from_the_right = any(bidirectional(letter) in ("R", "AL") for letter in name)
    return f"\u200e{name}\u200e" if from_the_right else name
