"""Turned boxes and the separating-axis test, which tells whether and when two of them meet."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.parts.polycube import Floats

TOUCH = 0.03
"""Cubes. Surfaces this close touch, and pieces overlap only when they are deeper in one another."""

_NEXT, _LAST = [1, 2, 0], [2, 0, 1]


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


class Separation(NamedTuple):
    """Pairs of boxes seen along their 15 axes: 3 of the first, 3 of the second, 9 across their edges."""

    axes: Floats  # (n, 15, 3) unit vectors
    offsets: Floats  # (n, 15) from the first box's middle to the second's
    widths: Floats  # (n, 15) the offset at which they touch; infinite for parallel edges

    @property
    def gaps(self) -> Floats:
        """Negative on every axis only for boxes that overlap."""
        return np.abs(self.offsets) - self.widths


def separation(first: Boxes, second: Boxes) -> Separation:
    """Compare `first[n]` with `second[n]` for every n."""
    a, b = first.axes[:, :, None, :], second.axes[:, None, :, :]
    across = (a[..., _NEXT] * b[..., _LAST] - a[..., _LAST] * b[..., _NEXT]).reshape(-1, 9, 3)
    axes = np.concatenate([first.axes, second.axes, across], axis=1)
    lengths = np.sqrt((axes * axes).sum(axis=2))
    axes /= np.maximum(lengths, 1e-6)[..., None]
    widths = sum(
        np.abs(axes @ box.axes.transpose(0, 2, 1)) @ box.halves[..., None] for box in (first, second)
    )
    offsets = axes @ (second.middles - first.middles)[..., None]
    return Separation(axes, offsets[..., 0], np.where(lengths < 1e-6, np.inf, np.asarray(widths)[..., 0]))


def near_pairs(first: Boxes, second: Boxes, within: float) -> tuple[Boxes, Boxes]:
    """The pairs, one box from each side, whose upright bounding boxes are no further apart than `within`."""
    gaps = np.abs(first.middles[:, None] - second.middles) - first.reach[:, None] - second.reach
    ones, others = np.nonzero((gaps <= within).all(axis=2))
    return first.take(ones), second.take(others)


def depth(first: Boxes, second: Boxes) -> float:
    """How deep, in cubes, any box of one side is in any box of the other."""
    ones, others = near_pairs(first, second, -1e-9)
    if not len(ones.middles):
        return 0.0
    return max(0.0, -float(separation(ones, others).gaps.max(axis=1).min()))


def near_bounds(bounds: Floats, within: float) -> list[tuple[int, int]]:
    """The index pairs (earlier, later) among (n, 2, 3) bounds that are no further apart than `within`."""
    reaches = (bounds[:, None, 0] - bounds[None, :, 1] <= within).all(axis=2)
    later, earlier = np.nonzero(reaches & reaches.T)
    return [(a, b) for a, b in zip(earlier.tolist(), later.tolist(), strict=True) if a < b]
