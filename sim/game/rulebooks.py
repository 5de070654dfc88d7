"""What differs between the three kinds of game, as data. Code asks a rulebook, and compares no names."""

from dataclasses import dataclass
from typing import Literal

from sim.parts.editions import Edition
from sim.support.errors import InputError, suggest

Kind = Literal["junior", "family", "mini"]

_BUILDERS = ("child", "careful", "eager", "expert")
_RACERS = ("steady", "quick", "slow", "steady")


@dataclass(frozen=True)
class Rulebook:
    kind: Kind
    edition_names: tuple[str, ...]  # the children's, then the adults' if there are any
    fewest_seats: int
    rounds: int
    prize: str  # what one point is called
    usual_bots: tuple[str, ...]

    @property
    def edition(self) -> Edition:
        """The edition of every seat that is not an adult's."""
        return Edition.of(self.edition_names[0])

    @property
    def flat(self) -> bool:
        """Whether it is a race to fill cards with flat tiles: a count, and no hourglass, giraffe or tower."""
        return self.edition.flat

    @property
    def has_adults(self) -> bool:
        return len(self.edition_names) > 1


RULEBOOKS = (
    Rulebook("junior", ("junior",), fewest_seats=1, rounds=6, prize="gem", usual_bots=_BUILDERS),
    Rulebook("family", ("junior", "adult"), fewest_seats=1, rounds=6, prize="gem", usual_bots=_BUILDERS),
    Rulebook("mini", ("mini",), fewest_seats=2, rounds=8, prize="card", usual_bots=_RACERS),
)
KINDS: tuple[Kind, ...] = tuple(rulebook.kind for rulebook in RULEBOOKS)


def rulebook_of(kind: str) -> Rulebook:
    """The rulebook of "junior", "family" or "mini", in any letter case."""
    typed = str(kind)
    for rulebook in RULEBOOKS:
        if rulebook.kind == typed.strip().lower():
            return rulebook
    raise InputError(f"no game is called {typed[:40]!r}. {suggest(typed, KINDS)}")


def kind_of(edition: str) -> Kind:
    """The plainest game in which that edition is played."""
    return next(rulebook.kind for rulebook in RULEBOOKS if edition in rulebook.edition_names)
