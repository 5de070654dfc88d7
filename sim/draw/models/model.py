"""Coloured triangles, and a pose for them. Every picture, window and export is a list of these."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.parts.polycube import Floats
from sim.parts.rotation import Point

_NO_AREA = 1e-12  # square cubes; a smaller triangle is a line or a point, and has no normal
_ALONG_AN_AXIS = 0.999  # the largest part of a face's normal is 1, and that of a bevel's at most 0.71
_NEXT, _PREVIOUS = [1, 2, 0], [2, 0, 1]


def cross(a: Floats, b: Floats) -> Floats:
    """As `np.cross`, whose overhead would be most of the time that building a model takes."""
    return a[..., _NEXT] * b[..., _PREVIOUS] - a[..., _PREVIOUS] * b[..., _NEXT]


def rgb(colour: str) -> Floats:
    """`#rrggbb` as three sRGB values from 0 to 1."""
    return np.array([part / 255 for part in bytes.fromhex(colour[1:])])


class Surface(NamedTuple):
    """n triangles, anticlockwise as seen from outside. Lengths are in cubes."""

    corners: Floats  # (n, 3, 3)
    normals: Floats  # (n, 3, 3) a unit vector at each corner
    colours: Floats  # (n, 3) sRGB from 0 to 1

    @staticmethod
    def of(corners: Floats, colour: str, normals: Floats | None = None) -> "Surface":
        """Flat-shaded unless `normals` are given. Triangles without area are dropped."""
        across = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        real = np.linalg.norm(across, axis=1) > _NO_AREA
        if normals is None:
            normals = np.repeat(across[:, None], 3, axis=1)
        normals = normals[real]
        normals = normals / np.linalg.norm(normals, axis=2, keepdims=True)
        return Surface(corners[real], normals, np.tile(rgb(colour), (len(normals), 1)))

    @staticmethod
    def joined(parts: Iterable["Surface"]) -> "Surface":
        return Surface(*(np.concatenate(column) for column in zip(*parts, strict=True)))

    @property
    def bevels(self) -> NDArray[np.bool_]:
        """Which triangles of an unturned piece are those of its bevels, and not of its faces."""
        return np.asarray(np.abs(self.normals[:, 0]).max(axis=1) < _ALONG_AN_AXIS)

    def posed(
        self, position: Sequence[float] | Floats, rotation: Floats | None = None, scale: float = 1.0
    ) -> "Surface":
        matrix = np.eye(3) if rotation is None else rotation
        return Surface(scale * self.corners @ matrix.T + position, self.normals @ matrix.T, self.colours)


@dataclass(frozen=True)
class Model:
    """A surface with a stable key. Models are equal when their keys are, so each is uploaded once."""

    key: Hashable
    surface: Surface = field(compare=False, repr=False)

    @cached_property
    def vertices(self) -> Floats:
        """The distinct corners, (n, 3)."""
        points = self.surface.corners.reshape(-1, 3)
        ordered = points[np.lexsort(points.T[::-1])]  # several times as fast as `np.unique` along an axis
        differs = np.ones(len(ordered), dtype=bool)
        differs[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
        return ordered[differs]


@dataclass(frozen=True, eq=False)
class Item:
    """A model on the table: turned by `rotation`, then moved to `position`.

    `kind` is "table", "board", "piece", "giraffe" or "mark". A mark is a hint, and casts no shadow.
    """

    kind: str
    name: str
    model: Model
    position: Point = (0.0, 0.0, 0.0)
    rotation: Floats = field(default_factory=lambda: np.eye(3))
    shows_through: bool = False  # faintly, where something hides it in a still picture

    @property
    def casts_shadow(self) -> bool:
        return self.kind in ("piece", "giraffe")

    @property
    def matrix(self) -> Floats:
        """The pose as a 4 × 4 matrix for column vectors."""
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = self.rotation, self.position
        return matrix

    @property
    def vertices(self) -> Floats:
        """In the table's frame."""
        return np.asarray(self.model.vertices @ self.rotation.T + self.position)

    @property
    def surface(self) -> Surface:
        """In the table's frame."""
        return self.model.surface.posed(self.position, self.rotation)
