"""A piece at a pose on the table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sim.parts.boxes import Boxes
from sim.parts.pieces import Piece, shape_of
from sim.parts.polycube import ROTATIONS, Cell, Floats, Polycube
from sim.parts.rotation import Point, Quaternion, matrix_of, quaternion_of, yaw_matrix
from sim.support import limits
from sim.support.errors import InputError
from sim.support.numbers import real_number
from sim.support.shown import Shown

LEVEL_DEG = 1e-3
"""A piece that leans by less lies level. A quaternion typed with six decimals is well within this."""

# The columns of `Placed.cube_rows`: a cube's middle, its three axes, its mass, and its piece's size.
X, Y, Z, AXES, MASS, CUBES = 0, 1, 2, 3, 12, 13
COLUMNS = 14

_ROUNDING = 1e-9  # cubes; a middle this little short of a grid line is on it
_OF_THE_PIECE: Any = None  # in place of a density
_UNIT_WITHIN = 1e-9  # a quaternion whose length is further from 1 is scaled
_ROTATION_WITHIN = 0.01  # of a determinant or a squared length; a matrix typed with three decimals passes
_FLAT_ROTATIONS = ROTATIONS.reshape(24, 9).astype(float)


class Lie(NamedTuple):
    """The level pose that is nearest to a piece's own."""

    turn: int  # index into ROTATIONS
    stance: Polycube  # the piece's shape after that rotation
    yaw: float  # degrees, within ±45
    lean: float  # degrees between the two poses


@dataclass(frozen=True)
class Placed(Shown):
    """A piece at a pose.

    `position` is the centroid in cubes; `quaternion` (x, y, z, w) turns `piece.shape` about it.

    >>> domino = sim.Edition.of("junior").pieces["red-domino"]
    >>> placed = sim.Placed.at(domino, [[0, 0, 0], [0, 0, 1]]).moved(dx=0.25)
    >>> placed.position, placed.top
    ((0.75, 0.5, 1.0), 2.0)
    """

    piece: Piece
    position: Point
    quaternion: Quaternion = (0.0, 0.0, 0.0, 1.0)
    density: float = _OF_THE_PIECE  # g/cm³

    def __post_init__(self) -> None:
        _require_piece(self.piece)
        try:
            x, y, z = map(float, self.position)
            i, j, k, w = map(float, self.quaternion)
            density = float(self.piece.density if self.density is _OF_THE_PIECE else self.density)
            length = math.hypot(i, j, k, w)
        except (TypeError, ValueError):
            raise self._no_pose() from None
        if not math.isfinite(x + y + z + length + density) or length == 0 or density <= 0:
            raise self._no_pose()
        if abs(length - 1) > _UNIT_WITHIN:
            i, j, k, w = i / length, j / length, k / length, w / length
        vars(self).update(position=(x, y, z), quaternion=(i, j, k, w), density=density)

    def _no_pose(self) -> InputError:
        return InputError(
            "a pose is three finite numbers and a quaternion of four, with a density above 0. "
            f"Change the position {self.position!r:.60}, the quaternion {self.quaternion!r:.60} "
            f"or the density {self.density!r:.20}."
        )

    def __hash__(self) -> int:
        # Nearly always enough, and far quicker than hashing the shape.
        return hash((self.position, self.quaternion))

    @staticmethod
    def posed(
        piece: Piece, position: Sequence[float] | Floats, rotation: Floats, density: float = _OF_THE_PIECE
    ) -> "Placed":
        x, y, z = map(float, position)
        return Placed(piece, (x, y, z), quaternion_of(rotation), density)

    @staticmethod
    def lying(
        piece: Piece,
        stance: Polycube,
        corner: Sequence[float],
        yaw: float = 0.0,
        density: float = _OF_THE_PIECE,
    ) -> "Placed":
        """`piece` turned to `stance`, its box's lowest corner at `corner`, then turned by `yaw` degrees."""
        _require_piece(piece)
        corner_at, yaw = _array("the corner", corner, 3), _finite("the yaw", yaw)
        if not isinstance(stance, Polycube) or corner_at.ndim != 1:
            raise InputError(
                "give one of piece.shape.orientations as the stance, and [x, y, z] as the corner."
            )
        try:
            rotation = ROTATIONS[piece.shape.turned.index(stance)]
        except ValueError:
            if stance.mirrored() in piece.shape.turned:
                raise InputError(
                    f"these cubes are the mirror image of {piece.name}, and a piece can only be turned. "
                    "Mirror them back, or change the name."
                ) from None
            raise InputError(
                f"these cubes are not {piece.name} in any orientation, which has the cubes "
                f"{[list(cell) for cell in piece.shape.cells]}. Correct the cubes or the name."
            ) from None
        return Placed.posed(piece, stance.centroid + corner_at, yaw_matrix(yaw) @ rotation, density)

    @staticmethod
    def at(
        piece: Piece, cubes: Sequence[Sequence[float]], yaw: float = 0.0, density: float = _OF_THE_PIECE
    ) -> "Placed":
        """`piece` with the lowest corners of its cubes at `cubes`, then turned by `yaw` degrees."""
        corners = _array("the list of cubes", cubes, 3).reshape(-1, 3)
        stance = shape_of([[_plain(value) for value in corner] for corner in corners.tolist()])
        return Placed.lying(piece, stance, np.mean(corners, axis=0) + 0.5 - stance.centroid, yaw, density)

    def moved(self, dx: float = 0.0, dy: float = 0.0, dz: float = 0.0) -> "Placed":
        """Shifted by so many cubes."""
        x, y, z = self.position
        return self.moved_to((x + _finite("dx", dx), y + _finite("dy", dy), z + _finite("dz", dz)))

    def moved_to(self, position: Point) -> "Placed":
        """With its centroid at `position`, and turned as before."""
        placed = Placed(self.piece, position, self.quaternion, self.density)
        for unchanged in ("rotation", "lie", "_askew"):
            if unchanged in vars(self):
                vars(placed)[unchanged] = vars(self)[unchanged]
        return placed

    def yawed(self, degrees: float, position: Point) -> "Placed":
        """Turned anticlockwise about the upright, with its centroid at `position`."""
        sin, cos = math.sin(math.radians(degrees) / 2), math.cos(math.radians(degrees) / 2)
        x, y, z, w = self.quaternion
        quaternion = cos * x - sin * y, cos * y + sin * x, cos * z + sin * w, cos * w - sin * z
        return Placed(self.piece, position, quaternion, self.density)

    def turned(self, rotation: Floats) -> "Placed":
        """Turned about its centroid by a matrix in the table's frame, or by one of scipy's rotations."""
        matrix = _array("a rotation", rotation.as_matrix() if hasattr(rotation, "as_matrix") else rotation, 3)
        if matrix.shape != (3, 3) or not _is_rotation(matrix):
            raise InputError("a rotation is a 3 × 3 matrix that neither stretches nor mirrors. Change it.")
        return Placed(self.piece, self.position, quaternion_of(matrix @ self.rotation), self.density)

    def levelled(self) -> "Placed":
        """In the nearest level pose, about the same centroid."""
        return replace(self, quaternion=quaternion_of(yaw_matrix(self.lie.yaw) @ ROTATIONS[self.lie.turn]))

    @property
    def name(self) -> str | None:
        return self.piece.name

    @property
    def mass(self) -> float:
        """In units of one cube of 1 g/cm³."""
        return len(self.piece.shape) * self.density

    @cached_property
    def rotation(self) -> Floats:
        return matrix_of(self.quaternion)

    @cached_property
    def centres(self) -> Floats:
        """The middle of each cube."""
        return np.asarray(self.piece.shape.centres @ self.rotation.T + self.position)

    @cached_property
    def boxes(self) -> Boxes:
        middles, halves = self.piece.shape.boxes
        axes = np.broadcast_to(self.rotation.T, (len(halves), 3, 3))
        return Boxes(middles @ self.rotation.T + self.position, halves, axes)

    def solid(self, bevel: float) -> Boxes:
        """The boxes that have this bevel. With one, each cube is a box, since a groove runs between them."""
        if not bevel:
            return self.boxes
        count = len(self.centres)
        return Boxes(self.centres, np.full((count, 3), 0.5), np.broadcast_to(self.rotation.T, (count, 3, 3)))

    @cached_property
    def cube_rows(self) -> Floats:
        """A row for each cube, for compiled code."""
        rows = np.empty((len(self.centres), COLUMNS))
        rows[:, :AXES] = self.centres
        rows[:, AXES:MASS] = self.rotation.T.ravel()
        rows[:, MASS] = self.density
        rows[:, CUBES] = len(rows)
        return rows

    @cached_property
    def spans(self) -> list[tuple[float, float]]:
        """For x, y and z, the least and the greatest value at any corner, were the cubes sharp."""
        spans, offsets = [], (self.rotation @ self.piece.shape.centres.T).tolist()
        for middle, along, (a, b, c) in zip(self.position, offsets, self.rotation.tolist(), strict=True):
            reach = (abs(a) + abs(b) + abs(c)) / 2
            spans.append((middle + min(along) - reach, middle + max(along) + reach))
        return spans

    @cached_property
    def bounds(self) -> Floats:
        """The same as two rows: the least x, y and z, and the greatest."""
        return np.array(self.spans).T

    @property
    def bottom(self) -> float:
        return self.spans[2][0]

    @property
    def top(self) -> float:
        return self.spans[2][1]

    def blunted(self, bevel: float) -> float:
        """Cubes that this bevel takes off the top, and off the bottom. A level piece loses nothing."""
        return bevel * self._askew

    @cached_property
    def _askew(self) -> float:
        least, middle, _ = sorted(map(abs, self.rotation[2].tolist()))
        return float(least + middle)

    @cached_property
    def lie(self) -> Lie:
        nearest = int((_FLAT_ROTATIONS @ self.rotation.ravel()).argmax())
        (a, b, _), (c, d, _), (e, f, g) = (self.rotation @ ROTATIONS[nearest].T).tolist()
        yaw = round(math.degrees(math.atan2(c - b, a + d)), 9) + 0.0
        return Lie(
            nearest, self.piece.shape.turned[nearest], yaw, math.degrees(math.atan2(math.hypot(e, f), g))
        )

    @property
    def level(self) -> bool:
        return self.lie.lean < LEVEL_DEG

    @property
    def cubes(self) -> list[list[float]]:
        """The lowest corner of each cube before `lie.yaw`, as a scene file has them."""
        corners = np.round(self.lie.stance.centres - 0.5 + self.position, 9).tolist()
        return [[_plain(value) for value in corner] for corner in corners]

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """The grid cell that holds the middle of each cube."""
        return tuple((x, y, z) for x, y, z in np.floor(self.centres + _ROUNDING).astype(int).tolist())


def require_few_enough(pieces: int) -> None:
    if pieces > limits.SCENE_PIECES:
        raise InputError(
            f"a scene has at most {limits.SCENE_PIECES} pieces, and this has {pieces}. Remove some."
        )


def _plain(value: float) -> float:
    return int(value) if value.is_integer() else value


def _require_piece(piece: object) -> None:
    if not isinstance(piece, Piece):
        raise InputError(
            f'{piece!r:.60} is not a piece. Take one like Edition.of("junior").pieces["red-domino"].'
        )


def _finite(what: str, value: float) -> float:
    number = value if type(value) is float else real_number(what, value)
    if not math.isfinite(number):
        raise InputError(f"{what} is a finite number, not {number}. Change it.")
    return number


def _array(what: str, given: Any, columns: int) -> Floats:
    try:
        array = np.asarray(given, dtype=float)
    except (TypeError, ValueError):
        array = None
    if array is None or (array.size and array.shape[-1:] != (columns,)):
        raise InputError(f"{what} has {columns} numbers to a row, and {given!r:.60} has not. Change it.")
    return array


def _is_rotation(matrix: Floats) -> bool:
    (a, b, c), (d, e, f), (g, h, i) = matrix.tolist()
    determinant = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)
    squares = math.hypot(a, b, c, d, e, f, g, h, i) ** 2
    return bool(abs(determinant - 1) < _ROTATION_WITHIN and abs(squares - 3) < _ROTATION_WITHIN)
