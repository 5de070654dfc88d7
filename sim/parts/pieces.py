"""Pieces, and sets of them read from a file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from PIL import ImageColor

from sim.parts.polycube import Polycube, connected_parts
from sim.support import limits
from sim.support.errors import InputError, located, suggest
from sim.support.files import read_text
from sim.support.numbers import require_between
from sim.support.shown import Shown
from sim.support.toml_io import read_toml

VERSION = 2  # version 1 has no density
_SPARE_COLOURS = (
    *("#e2483d", "#4aa0e6", "#f9d13f", "#62bd55", "#8e5bbf", "#f08a24"),
    *("#1f9e94", "#e877ae", "#2857b8", "#a8713c", "#a9c93a", "#7d8b99"),
)
_OFF_LATTICE = 0.011  # cubes; corners typed with two decimals may round apart by this much


@dataclass(frozen=True)
class Piece(Shown):
    """A shape with a name (None for any polycube), a `#rrggbb` colour and a density in g/cm³.

    >>> len(sim.Edition.of("junior").pieces["red-domino"].shape)
    2
    """

    name: str | None
    shape: Polycube
    colour: str
    density: float = 1.0

    def __repr__(self) -> str:
        """Stored runs know their pieces by a digest of this, so the usual density is left out."""
        density = "" if self.density == 1 else f", density={self.density!r}"
        return f"Piece(name={self.name!r}, shape={self.shape!r}, colour={self.colour!r}{density})"

    def __hash__(self) -> int:
        return hash((self.name, self.colour))  # far quicker than hashing the shape


@dataclass(frozen=True)
class PieceSet(Shown):
    """The pieces that one player has. Their names differ; their shapes need not.

    >>> [piece.name for piece in sim.Edition.of("mini").pieces.only(["T4", "I3"])]
    ['I3', 'T4']
    """

    pieces: tuple[Piece, ...]

    def __iter__(self) -> Iterator[Piece]:
        return iter(self.pieces)

    def __len__(self) -> int:
        return len(self.pieces)

    def __getitem__(self, name: str) -> Piece:
        """The piece of that name, in any letter case."""
        for piece in self.pieces:
            if piece.name == name:
                return piece
        for piece in self.pieces:
            if _plain(piece.name or "") == _plain(name):
                return piece
        remedy = suggest(name, (piece.name or "" for piece in self.pieces))
        raise InputError(f"no piece is called {name[:60]!r}. {remedy}")

    def only(self, names: Iterable[str]) -> "PieceSet":
        wanted = {self[name] for name in names}
        return PieceSet(tuple(piece for piece in self.pieces if piece in wanted))

    def without(self, used: Iterable[Piece]) -> "PieceSet":
        gone = set(used)
        return PieceSet(tuple(piece for piece in self.pieces if piece not in gone))

    @staticmethod
    def load(path: str | Path, density: float = 1.0) -> "PieceSet":
        """Read the TOML file of a piece set. `density` holds where the file gives none."""
        with located(path):
            return PieceSet.parse(read_text(path), density)

    @staticmethod
    def parse(text: str, density: float = 1.0) -> "PieceSet":
        """Read the TOML of a piece set."""
        example = "`[[piece]]` and `cubes = [[0, 0, 0], [1, 0, 0]]`"
        file = read_toml(text, _SetFile, VERSION, example=example)
        return PieceSet.of_rows(file.piece, density if file.density is None else file.density)

    def rows(self) -> "tuple[SetRow, ...]":
        """The form in which a file stores it."""
        return tuple(
            SetRow(
                piece.name or f"piece {number}",
                tuple(piece.shape.cells),
                piece.colour,
                None if piece.density == 1 else piece.density,
            )
            for number, piece in enumerate(self.pieces, 1)
        )

    @staticmethod
    def of_rows(rows: "Sequence[SetRow]", density: float = 1.0) -> "PieceSet":
        """`density` is that of the rows which give none."""
        checked_density(density)
        if not 1 <= len(rows) <= limits.SET_PIECES:
            raise InputError(
                f"a set has at least 1 and at most {limits.SET_PIECES} pieces, and this has {len(rows)}. "
                "Give one [[piece]] entry for each."
            )
        pieces: dict[str, Piece] = {}
        for number, row in enumerate(rows):
            with located(f"piece {number + 1}"):
                name = checked_name(row.name)
                if name in pieces:
                    raise InputError(f"the name {name!r} is used twice. Give each piece its own.")
                own = density if row.density is None else checked_density(row.density)
                pieces[name] = Piece(name, shape_of(row.cubes), colour_of(row.colour, number), own)
        return PieceSet(tuple(pieces.values()))


class SetRow(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One [[piece]] of a piece set."""

    name: str
    cubes: tuple[tuple[float, float, float], ...]
    colour: str | None = None
    density: float | None = None


class _SetFile(msgspec.Struct, forbid_unknown_fields=True):
    density: float | None = None
    piece: list[SetRow] = []


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "-", name.strip().casefold())


def checked_name(name: str) -> str:
    """A name without the space around it, if it is fit to be shown."""
    name = name.strip()
    if not 1 <= len(name) <= limits.NAME_LETTERS or re.search(r"[\x00-\x1f\x7f-\x9f]", name):
        raise InputError(
            f"a name has 1 to at most {limits.NAME_LETTERS} characters on one line. Change {name[:40]!r}."
        )
    return name


def checked_density(density: float) -> float:
    require_between("density", density, *limits.DENSITY)
    return density


def colour_of(text: str | None, number: int) -> str:
    """A CSS colour as `#rrggbb`; without one, a colour that differs from the neighbouring numbers'."""
    if text is None:
        return _SPARE_COLOURS[number % len(_SPARE_COLOURS)]
    try:
        return "#" + bytes(ImageColor.getrgb(text.strip())[:3]).hex()
    except ValueError:
        raise InputError(f'{text[:40]!r} is not a colour. Write one like "#3366cc" or "teal".') from None


def shape_of(corners: Sequence[Sequence[float]]) -> Polycube:
    """The polycube whose cubes have these lowest corners, wherever it lies."""
    if not 1 <= len(corners) <= limits.PIECE_CUBES:
        raise InputError(
            f"a piece has at least 1 and at most {limits.PIECE_CUBES} cubes, and this has {len(corners)}. "
            "Change its list of cubes."
        )
    require_within_reach(np.ravel(corners))
    steps = np.array(corners, dtype=float) - corners[0]
    cells = np.rint(steps)
    if np.abs(steps - cells).max() > _OFF_LATTICE:
        odd = list(corners[int(np.abs(steps - cells).max(axis=1).argmax())])
        raise InputError(
            f"cube {odd} is not a whole number of cubes from cube {list(corners[0])}. "
            "Shift all cubes of a piece by the same amount."
        )
    shape = Polycube.of(cells.tolist())
    if len(set(shape.cells)) < len(shape):
        raise InputError("a cube is listed twice. Remove the repeat.")
    if len(connected_parts(shape.cells)) > 1:
        raise InputError("the cubes are not all joined face to face. Join them, or make two pieces.")
    return shape


def require_within_reach(coordinates: Iterable[float]) -> None:
    for value in coordinates:
        if not abs(value) <= limits.COORDINATE:
            raise InputError(
                f"a coordinate is a finite number of at most {limits.COORDINATE:g} cubes, not {value:g}. "
                "Move the piece nearer to the board."
            )
