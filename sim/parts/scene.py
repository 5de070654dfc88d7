"""The one immutable description of what lies on the table, which everything else makes or reads."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from sim.parts import scene_file
from sim.parts.board import Board
from sim.parts.boxes import TOUCH, depth, near_bounds
from sim.parts.editions import Edition
from sim.parts.pieces import PieceSet
from sim.parts.placed import COLUMNS, Placed, require_few_enough
from sim.parts.polycube import Floats
from sim.support import limits
from sim.support.errors import InputError, located
from sim.support.files import read_text, write_text
from sim.support.numbers import real_number, require_between, whole_number
from sim.support.shown import Shown

GRAVITY = 9.81  # m/s²
_RANGES = {"friction": (0, limits.FRICTION), "cube_mm": limits.CUBE_MM, "bevel": (0, limits.BEVEL)}


@dataclass(frozen=True)
class Scene(Shown):
    """Pieces in the order of building, on an optional board.

    `friction` holds between any two surfaces; 0.2 to 0.8 makes sense for plastic and wood.
    `cube_mm` is the edge of a cube. `note` is a line on what the scene shows.
    `bevel` is how far, in cubes, every edge of every cube is cut back at 45°; at 0 they are sharp.

    >>> domino = sim.Edition.of("junior").pieces["red-domino"]
    >>> scene = sim.Scene.on("x").adding(sim.Placed.at(domino, [[0, 0, 0], [0, 0, 1]]))
    >>> scene.top, len(scene.spares)
    (2.0, 7)
    """

    pieces: tuple[Placed, ...] = ()
    board: Board | None = None
    edition: Edition = field(default_factory=lambda: Edition.of("junior"))
    friction: float = 0.5
    cube_mm: float = 20.0
    note: str = ""
    bevel: float = 0.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "pieces", _placed_pieces(self.pieces))
        for name, (least, most) in _RANGES.items():
            value = getattr(self, name)
            if type(value) is not float:
                value = real_number(name, value)
                object.__setattr__(self, name, value)
            require_between(name, value, least, most)
        if not isinstance(self.edition, Edition):
            object.__setattr__(self, "edition", Edition.of(self.edition))
        if self.board is not None and not isinstance(self.board, Board):
            object.__setattr__(self, "board", _board_of(self.board))
        if self.edition.bevel != self.bevel:  # so that what is built from `scene.edition` is cut alike
            object.__setattr__(self, "edition", replace(self.edition, bevel=self.bevel))

    @staticmethod
    def on(
        board: Board | str | None, edition: str | Edition = "junior", pieces: Iterable[Placed] = ()
    ) -> "Scene":
        """A scene with the friction, the size of cube and the bevel of an edition."""
        edition = Edition.of(edition)
        area = None if board is None else _board_of(board)
        placed = _placed_pieces(pieces)
        return Scene(placed, area, edition, edition.friction, edition.cube_mm, bevel=edition.bevel)

    @staticmethod
    def load(name: str | Path, pieces: PieceSet | None = None) -> "Scene":
        """Read a file or a shipped scene. Its names are those of `pieces`, or else of its edition."""
        name = _path_of(name)
        with located(name):
            return Scene.parse(read_text(scene_file.scene_path(name)), pieces)

    @staticmethod
    def parse(text: str, pieces: PieceSet | None = None) -> "Scene":
        """Read the TOML of a scene file."""
        scene = Scene(*scene_file.read_contents(text, pieces))
        scene.require_possible()
        return scene

    def text(self) -> str:
        """The TOML of its file, which reads back without the user's piece set."""
        fields = (getattr(self, name) for name in scene_file.Contents._fields)
        return scene_file.text_of(scene_file.Contents(*fields))

    def save(self, path: str | Path) -> None:
        """Write its TOML file."""
        write_text(_path_of(path), self.text())

    def with_pieces(self, pieces: Iterable[Placed]) -> "Scene":
        # All else has been checked, and searches make thousands of scenes.
        scene = object.__new__(type(self))
        vars(scene).update(vars(self), pieces=_placed_pieces(pieces))
        vars(scene).pop("cube_rows", None)
        vars(scene).pop("top", None)
        return scene

    def adding(self, placed: Placed) -> "Scene":
        """This scene with one more piece, which comes last in the order of building."""
        return self.with_pieces((*self.pieces, placed))

    def without(self, *indices: int) -> "Scene":
        """Pieces are counted from 0, and from the end if negative, as in a list."""
        count, gone = len(self.pieces), set()
        for given in indices:
            index = whole_number("the index of a piece", given)
            if not -count <= index < count:
                raise InputError(
                    f"the scene has no piece {index}: it has {count}, counted from 0. Give one of those."
                )
            gone.add(index % count)
        return self.with_pieces(placed for n, placed in enumerate(self.pieces) if n not in gone)

    @property
    def spares(self) -> PieceSet:
        """The edition's pieces that are not on the table."""
        return self.edition.pieces.without(placed.piece for placed in self.pieces)

    def label(self, index: int) -> str:
        """What to call a piece in a message. Its number is added unless its name is enough."""
        name = self.pieces[index].name
        if name is None:
            return f"piece {index + 1}"
        if sum(other.name == name for other in self.pieces) == 1:
            return name
        return f"{name} (piece {index + 1})"

    def top_of(self, placed: Placed) -> float:
        """The height of a piece's highest point when it has this scene's bevel."""
        return placed.top - placed.blunted(self.bevel)

    def bottom_of(self, placed: Placed) -> float:
        """The height of a piece's lowest point when it has this scene's bevel."""
        return placed.bottom + placed.blunted(self.bevel)

    @cached_property
    def top(self) -> float:
        """The height of the highest point of any piece, whether or not it belongs to the tower."""
        return max(map(self.top_of, self.pieces), default=0.0)

    @cached_property
    def cube_rows(self) -> Floats:
        """The `cube_rows` of all pieces in order, for compiled code."""
        if not self.pieces:
            return np.empty((0, COLUMNS))
        return np.concatenate([placed.cube_rows for placed in self.pieces])

    @property
    def gravity(self) -> float:
        """In cubes/s²."""
        return GRAVITY * 1000 / self.cube_mm

    def centimetres(self, cubes: float) -> float:
        return cubes * self.cube_mm / 10

    def newtons(self, mass: float) -> float:
        """The weight of `mass` cubes of 1 g/cm³."""
        return mass * (self.cube_mm / 10) ** 3 / 1000 * GRAVITY

    def require_possible(self) -> None:
        """Refuse pieces that are in the table or in one another."""
        for n, placed in enumerate(self.pieces):
            sunk = -self.bottom_of(placed)
            if sunk > TOUCH:
                raise InputError(
                    f"{self.label(n)} reaches {sunk:.3g} cubes below the table. Raise it to z = 0."
                )
        bounds = np.array([placed.bounds for placed in self.pieces]).reshape(-1, 2, 3)
        for a, b in near_bounds(bounds, -TOUCH):
            first, second = self.pieces[a], self.pieces[b]
            deep = depth(first.boxes, second.boxes)
            if deep > TOUCH and self.bevel:
                deep = depth(first.solid(self.bevel), second.solid(self.bevel), self.bevel)
            if deep > TOUCH:
                raise InputError(
                    f"{self.label(a)} and {self.label(b)} overlap by {deep:.3g} cubes. Move one of them."
                )


def _placed_pieces(pieces: Iterable[Placed]) -> tuple[Placed, ...]:
    if not isinstance(pieces, Iterable):
        raise InputError(f"a scene's pieces are a list of Placed, not {pieces!r:.60}. Put them in a list.")
    found = tuple(pieces)
    require_few_enough(len(found))
    for placed in found:
        if not isinstance(placed, Placed):
            raise InputError(f"{placed!r:.60} is not a placed piece. Make one with Placed.at(piece, cubes).")
    return found


def _board_of(given: object) -> Board:
    if isinstance(given, str):
        return Board.parse(given)
    board = getattr(given, "board", given)  # a puzzle has one
    if not isinstance(board, Board):
        raise InputError(
            f"{given!r:.60} is not a board. Give a Board, a puzzle, or a drawing like 'xxx/.x.'."
        )
    return board


def _path_of(name: object) -> str:
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"{name!r:.60} is not the name of a file. Give text or a Path.")
    return os.fsdecode(name)


def slowness(scene: Scene) -> float:
    """How many times as long as 20 mm cubes this scene's cubes take to fall."""
    return math.sqrt(scene.cube_mm / 20)
