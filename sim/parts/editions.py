"""An edition is data: its pieces, the storeys that are judged, and whether anything may stand above."""

from dataclasses import dataclass, replace
from functools import cache

from sim.parts.pieces import PieceSet
from sim.support.errors import InputError, suggest
from sim.support.files import shipped

Level = int | str

EDITION_NAMES = ("junior", "adult", "mini")
USUAL_FRICTION = 0.5
USUAL_BEVEL = 0.06  # cubes


@dataclass(frozen=True)
class Edition:
    """What a seat plays with. `cube_mm`, `friction` and `bevel` are what its new scenes get.

    `Edition.of` gives sharp cubes, so that a scene made by hand is exactly what its maker wrote.
    `Edition.standard` and the editions of a `Box` have the bevel of real pieces.

    >>> sim.Edition.of("adult").storeys
    2
    """

    name: str
    pieces: PieceSet
    storeys: int
    open_top: bool
    cube_mm: float
    friction: float = USUAL_FRICTION
    bevel: float = 0.0  # cubes

    @staticmethod
    def of(edition: "str | Edition", pieces: PieceSet | None = None) -> "Edition":
        """The edition of that name, with the user's own `pieces` if they are given."""
        if isinstance(edition, str):
            edition = _shipped_edition(edition.strip().lower())
        if not isinstance(edition, Edition):
            raise InputError(f"{edition!r:.40} is not an edition. Use one of: {', '.join(EDITION_NAMES)}.")
        return edition if pieces is None else replace(edition, pieces=pieces)

    @staticmethod
    def standard(edition: "str | Edition") -> "Edition":
        """A name gives that edition of the standard box, with its bevel. An edition stays as it is."""
        found = Edition.of(edition)
        if isinstance(edition, Edition) or found.flat:
            return found
        return replace(found, bevel=USUAL_BEVEL)

    @property
    def has_shipped_pieces(self) -> bool:
        return self.pieces == Edition.of(self.name).pieces

    @property
    def flat(self) -> bool:
        """Whether the pieces are tiles that lie flat on a card, as in Mini."""
        return not self.open_top

    @property
    def for_adults(self) -> bool:
        """Whether the base is more than one storey high, as an adult's is in the family variant."""
        return self.storeys > 1

    @property
    def levels(self) -> tuple[Level, ...]:
        """The easiest first."""
        return ("A", "B") if self.flat else (1, 2, 3, 4)

    @property
    def level_word(self) -> str:
        return "side" if self.flat else "level"


@cache
def _shipped_edition(name: str) -> Edition:
    match name:
        case "junior":
            return Edition(name, _shipped_pieces("junior"), storeys=1, open_top=True, cube_mm=20.0)
        case "adult":
            return Edition(name, _shipped_pieces("junior"), storeys=2, open_top=True, cube_mm=20.0)
        case "mini":
            return Edition(name, _shipped_pieces("mini"), storeys=1, open_top=False, cube_mm=13.0)
        case "family":
            remedy = "The family variant's edition is 'adult'."
        case _:
            remedy = suggest(name, EDITION_NAMES)
    raise InputError(f"no edition is called {name[:40]!r}. {remedy}")


@cache
def _shipped_pieces(name: str) -> PieceSet:
    return PieceSet.load(shipped("assets", "pieces", f"{name}.toml"))
