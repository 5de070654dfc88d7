"""A polycube: unit cubes joined face to face, with its 24 rotations and its mass properties."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

Cell = tuple[int, int, int]
Floats = NDArray[np.float64]

NEIGHBOURS: tuple[Cell, ...] = ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1))


def _quarter_turns() -> NDArray[np.int64]:
    axes = np.eye(3, dtype=np.int64)
    signed = [
        axes[list(order)] * signs for order in permutations(range(3)) for signs in product((1, -1), repeat=3)
    ]
    return np.array([matrix for matrix in signed if np.linalg.det(matrix) > 0])


ROTATIONS = _quarter_turns()
"""The 24 rotation matrices of a cube, the identity first. None of them mirrors."""


def connected_parts(cells: Iterable[Cell]) -> list[set[Cell]]:
    """Split cells into groups that are joined face to face."""
    left, parts = set(cells), []
    while left:
        queue = [min(left)]
        left.remove(queue[0])
        for x, y, z in queue:
            beside = left.intersection((x + dx, y + dy, z + dz) for dx, dy, dz in NEIGHBOURS)
            left -= beside
            queue += beside
        parts.append(set(queue))
    return parts


@dataclass(frozen=True)
class Polycube:
    """Sorted cells whose least x, y and z are 0. Make one with `Polycube.of`. Lengths are in cubes."""

    cells: tuple[Cell, ...]

    @staticmethod
    def of(cells: Iterable[Iterable[int]]) -> "Polycube":
        rows = [(int(x), int(y), int(z)) for x, y, z in cells]
        x0, y0, z0 = map(min, zip(*rows, strict=True))
        return _shared(tuple(sorted((x - x0, y - y0, z - z0) for x, y, z in rows)))

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash(self.cells)

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def size(self) -> Cell:
        x, y, z = map(max, zip(*self.cells, strict=True))
        return x + 1, y + 1, z + 1

    @cached_property
    def centroid(self) -> Floats:
        return np.asarray(np.mean(self.cells, axis=0) + 0.5)

    @cached_property
    def centres(self) -> Floats:
        """The middle of each cube, seen from the centroid."""
        return np.asarray(np.array(self.cells) + 0.5 - self.centroid)

    @cached_property
    def inertia(self) -> Floats:
        """The inertia tensor about the centroid, when each cube has mass 1."""
        spread = self.centres.T @ self.centres
        return np.asarray((np.trace(spread) + len(self) / 6) * np.eye(3) - spread)

    @cached_property
    def turned(self) -> tuple["Polycube", ...]:
        """The shape after each of ROTATIONS, repeats included."""
        return tuple(map(Polycube.of, (np.array(self.cells) @ ROTATIONS.transpose(0, 2, 1)).tolist()))

    @cached_property
    def orientations(self) -> tuple["Polycube", ...]:
        """The distinct shapes among `turned`."""
        return tuple(dict.fromkeys(self.turned))

    def mirrored(self) -> "Polycube":
        return Polycube.of((-x, y, z) for x, y, z in self.cells)

    @cached_property
    def boxes(self) -> tuple[Floats, Floats]:
        """A few boxes that fill the shape: their middles, seen from the centroid, and half-extents."""
        blocks = min((_merged(self.cells, order) for order in permutations(range(3))), key=len)
        low, high = np.array(blocks, dtype=float).transpose(1, 0, 2)
        return (low + high) / 2 - self.centroid, (high - low) / 2


@lru_cache(maxsize=8192)
def _shared(cells: tuple[Cell, ...]) -> Polycube:
    """Equal shapes are one object, so that what is cached on it is worked out once."""
    return Polycube(cells)


def _merged(cells: Iterable[Cell], axes: tuple[int, ...]) -> list[tuple[Cell, list[int]]]:
    left, blocks = set(cells), []
    while left:
        low = min(left)
        high = [n + 1 for n in low]
        for axis in axes:
            while left.issuperset(product(*map(range, low, high))):
                high[axis] += 1
            high[axis] -= 1
        left.difference_update(product(*map(range, low, high)))
        blocks.append((low, high))
    return blocks
