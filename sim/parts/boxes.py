"""Turned boxes and the separating-axis test, which tells whether and when two of them meet.

A `bevel` cuts every edge of a box back by that many cubes at 45°, and each corner by a small triangle.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.parts.polycube import Floats

TOUCH = 0.03
"""Cubes. Surfaces this close touch, and pieces overlap only when they are deeper in one another."""

PARALLEL = 1e-6
"""The sine of an angle. Edges that are nearer to parallel have no direction across them both."""

_ROUNDING = 1e-9  # cubes; boxes that overlap by less are flush
_NEXT, _LAST = [1, 2, 0], [2, 0, 1]
_FACETS = np.array(
    [
        *[(1, 0, 0), (0, 1, 0), (0, 0, 1)],
        *[(1, 1, 0), (1, -1, 0), (1, 0, 1), (1, 0, -1), (0, 1, 1), (0, 1, -1)],
        *[(1, 1, 1), (1, 1, -1), (1, -1, 1), (1, -1, -1)],
    ]
)

NORMALS: Floats = _FACETS / np.linalg.norm(_FACETS, axis=1, keepdims=True)
"""Of a bevelled box's faces, bevels and corners, in its own frame. A sharp box has the first three."""

EDGES = 9
"""The first so many NORMALS are also the directions of a bevelled box's edges."""


class Boxes(NamedTuple):
    """n boxes, in cubes."""

    middles: Floats  # (n, 3)
    halves: Floats  # (n, 3) half-extents along the box's own axes
    axes: Floats  # (n, 3, 3), one unit axis to a row

    @staticmethod
    def joined(parts: Sequence["Boxes"]) -> "Boxes":
        return Boxes(*(np.concatenate(column) for column in zip(*parts, strict=True)))

    def take(self, index: NDArray[np.intp]) -> "Boxes":
        return Boxes(self.middles[index], self.halves[index], self.axes[index])

    @property
    def reach(self) -> Floats:
        """Half-extents along the table's axes."""
        return np.asarray((self.halves[:, None, :] @ np.abs(self.axes))[:, 0])


def extent(halves: Floats, directions: Floats, bevel: float) -> Floats:
    """How far each of n boxes reaches from its middle along (n, k, 3) unit vectors in its own frame."""
    parts = np.abs(directions)
    return np.asarray((parts @ (halves - bevel)[..., None])[..., 0] + bevel * parts.max(axis=2))


class Separation(NamedTuple):
    """Pairs of boxes seen along k axes: the normals of the first, of the second, and across their edges."""

    axes: Floats  # (n, k, 3) unit vectors
    offsets: Floats  # (n, k) from the first box's middle to the second's
    widths: Floats  # (n, k) the offset at which they touch; infinite for parallel edges
    normals: int  # how many of the axes are normals

    @property
    def gaps(self) -> Floats:
        """Negative on every axis only for boxes that overlap."""
        return np.abs(self.offsets) - self.widths


def separation(first: Boxes, second: Boxes, bevel: float = 0.0) -> Separation:
    """Compare `first[n]` with `second[n]` for every n."""
    normals, edges = (NORMALS, EDGES) if bevel else (NORMALS[:3], 3)
    own, theirs = normals @ first.axes, normals @ second.axes
    a, b = own[:, :edges, None, :], theirs[:, None, :edges, :]
    across = a[..., _NEXT] * b[..., _LAST] - a[..., _LAST] * b[..., _NEXT]
    axes = np.concatenate([own, theirs, across.reshape(-1, edges * edges, 3)], axis=1)
    lengths = np.sqrt((axes * axes).sum(axis=2))
    axes /= np.maximum(lengths, PARALLEL)[..., None]
    widths = extent(first.halves, axes @ first.axes.transpose(0, 2, 1), bevel)
    widths += extent(second.halves, axes @ second.axes.transpose(0, 2, 1), bevel)
    widths[lengths < PARALLEL] = np.inf
    offsets = axes @ (second.middles - first.middles)[..., None]
    return Separation(axes, offsets[..., 0], widths, 2 * len(normals))


def near_pairs(first: Boxes, second: Boxes, within: float) -> tuple[Boxes, Boxes]:
    """The pairs, one box from each side, whose upright bounding boxes are no further apart than `within`."""
    gaps = np.abs(first.middles[:, None] - second.middles) - first.reach[:, None] - second.reach
    ones, others = np.nonzero((gaps <= within).all(axis=2))
    return first.take(ones), second.take(others)


def depth(first: Boxes, second: Boxes, bevel: float = 0.0) -> float:
    """How deep, in cubes, any box of one side is in any box of the other."""
    ones, others = near_pairs(first, second, -_ROUNDING)
    if not len(ones.middles):
        return 0.0
    return max(0.0, -float(separation(ones, others, bevel).gaps.max(axis=1).min()))


def near_bounds(bounds: Floats, within: float) -> list[tuple[int, int]]:
    """The index pairs (earlier, later) among (n, 2, 3) bounds that are no further apart than `within`."""
    reaches = (bounds[:, None, 0] - bounds[None, :, 1] <= within).all(axis=2)
    later, earlier = np.nonzero(reaches & reaches.T)
    return [(a, b) for a, b in zip(earlier.tolist(), later.tolist(), strict=True) if a < b]
