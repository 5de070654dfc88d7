"""The one immutable description of a table, which everything else makes or reads."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from sim.parts import limits
from sim.parts.board import Board
from sim.parts.boxes import TOUCH, depth, near_bounds
from sim.parts.editions import Edition
from sim.parts.errors import InputError
from sim.parts.pieces import PieceSet
from sim.parts.placed import Placed

GRAVITY = 9.81  # m/s²


@dataclass(frozen=True)
class Scene:
    """Pieces in the order of building, on an optional board.

    `friction` holds between any two surfaces; 0.2 to 0.8 makes sense for plastic and wood.
    `cube_mm` is the edge of a cube. `note` is a line on what the scene shows.
    """

    pieces: tuple[Placed, ...] = ()
    board: Board | None = None
    edition: Edition = field(default_factory=lambda: Edition.of("junior"))
    friction: float = 0.5
    cube_mm: float = 20.0
    note: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "pieces", tuple(self.pieces))
        require_between("friction", self.friction, 0, limits.FRICTION)
        require_between("cube_mm", self.cube_mm, *limits.CUBE_MM)
        require_few_enough(len(self.pieces))

    @staticmethod
    def on(board: Board | None, edition: str | Edition = "junior", pieces: Iterable[Placed] = ()) -> "Scene":
        """A table for an edition, with that edition's size of cube."""
        edition = Edition.of(edition)
        return Scene(tuple(pieces), board, edition, cube_mm=edition.cube_mm)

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
        return (
            name if sum(other.name == name for other in self.pieces) == 1 else f"{name} (piece {index + 1})"
        )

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
            if placed.bottom < -TOUCH:
                raise InputError(
                    f"{self.label(n)} reaches {-placed.bottom:.3g} cubes below the table. Raise it to z = 0."
                )
        bounds = np.array([placed.bounds for placed in self.pieces]).reshape(-1, 2, 3)
        for a, b in near_bounds(bounds, -TOUCH):
            if (deep := depth(self.pieces[a].boxes, self.pieces[b].boxes)) > TOUCH:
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
