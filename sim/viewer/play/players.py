"""The players as the window shows them: their faces, their names, and how strong the simulated ones are."""

import re
from typing import NamedTuple
from unicodedata import bidirectional

from sim.game.setup import Seat
from sim.support.language import N_, _

YOU, PLAYER = N_("You"), N_("Player")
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
