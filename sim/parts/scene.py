"""The one immutable description of what lies on the table, which everything else makes or reads."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from sim.parts import limits
from sim.parts.board import Board
from sim.parts.boxes import TOUCH, depth, near_bounds
from sim.parts.editions import Edition
from sim.parts.errors import InputError
from sim.parts.pieces import PieceSet
from sim.parts.placed import COLUMNS, Placed
from sim.parts.polycube import Floats

GRAVITY = 9.81  # m/s²


@dataclass(frozen=True)
class Scene:
    """Pieces in the order of building, on an optional board.

    `friction` holds between any two surfaces; 0.2 to 0.8 makes sense for plastic and wood.
    `cube_mm` is the edge of a cube. `note` is a line on what the scene shows.
    `bevel` is how far, in cubes, every edge of every cube is cut back at 45°; at 0 they are sharp.
    """

    pieces: tuple[Placed, ...] = ()
    board: Board | None = None
    edition: Edition = field(default_factory=lambda: Edition.of("junior"))
    friction: float = 0.5
    cube_mm: float = 20.0
    note: str = ""
    bevel: float = 0.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "pieces", tuple(self.pieces))
        require_between("friction", self.friction, 0, limits.FRICTION)
        require_between("cube_mm", self.cube_mm, *limits.CUBE_MM)
        require_between("bevel", self.bevel, 0, limits.BEVEL)
        require_few_enough(len(self.pieces))
        object.__setattr__(self, "bevel", float(self.bevel))
        if self.edition.bevel != self.bevel:  # so that what is built from `scene.edition` is cut alike
            object.__setattr__(self, "edition", replace(self.edition, bevel=self.bevel))

    @staticmethod
    def on(board: Board | None, edition: str | Edition = "junior", pieces: Iterable[Placed] = ()) -> "Scene":
        """A scene with the friction, the size of cube and the bevel of an edition."""
        edition = Edition.of(edition)
        return Scene(tuple(pieces), board, edition, edition.friction, edition.cube_mm, bevel=edition.bevel)

    @staticmethod
    def load(name: str | Path, pieces: PieceSet | None = None) -> "Scene":
        """Read a file or a shipped scene. Its names are those of `pieces`, or else of its edition."""
        from sim.parts.scene_file import load_scene

        return load_scene(name, pieces)

    def save(self, path: str | Path) -> None:
        from sim.parts.scene_file import save_scene

        save_scene(self, path)

    def with_pieces(self, pieces: Iterable[Placed]) -> "Scene":
        return replace(self, pieces=tuple(pieces))

    def adding(self, placed: Placed) -> "Scene":
        return self.with_pieces((*self.pieces, placed))

    def without(self, *indices: int) -> "Scene":
        return self.with_pieces(placed for n, placed in enumerate(self.pieces) if n not in indices)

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

    @property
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


def slowness(scene: Scene) -> float:
    """How many times as long as 20 mm cubes this scene's cubes take to fall."""
    return math.sqrt(scene.cube_mm / 20)


def require_between(what: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(f"{what} is a finite number from {least:g} to {most:g}, not {value:g}. Change it.")


def require_few_enough(pieces: int) -> None:
    if pieces > limits.SCENE_PIECES:
        raise InputError(
            f"a scene has at most {limits.SCENE_PIECES} pieces, and this has {pieces}. Remove some."
        )
