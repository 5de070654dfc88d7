"""An edition is data: its pieces, the storeys that are judged, and whether anything may stand above."""

from dataclasses import dataclass, replace
from functools import cache

from sim.parts.errors import InputError, suggest
from sim.parts.files import shipped
from sim.parts.pieces import PieceSet

# name: piece set, judged storeys, whether pieces may stand above them, cube edge in mm
_EDITIONS = {
    "junior": ("junior", 1, True, 20.0),
    "adult": ("junior", 2, True, 20.0),
    "mini": ("mini", 1, False, 13.0),
}
EDITION_NAMES = tuple(_EDITIONS)


@dataclass(frozen=True)
class Edition:
    name: str
    pieces: PieceSet
    storeys: int
    open_top: bool
    cube_mm: float

    @staticmethod
    def of(edition: "str | Edition", pieces: PieceSet | None = None) -> "Edition":
        """The edition of that name, with the user's own `pieces` if they are given."""
        found = edition if isinstance(edition, Edition) else _shipped_edition(edition.strip().lower())
        return found if pieces is None else replace(found, pieces=pieces)


@cache
def _shipped_edition(name: str) -> Edition:
    if name not in _EDITIONS:
        remedy = "The family variant's edition is 'adult'." if name == "family" else suggest(name, _EDITIONS)
        raise InputError(f"no edition is called {name[:40]!r}. {remedy}")
    pieces, storeys, open_top, cube_mm = _EDITIONS[name]
    return Edition(
        name, PieceSet.load(shipped("assets", "pieces", f"{pieces}.toml")), storeys, open_top, cube_mm
    )
