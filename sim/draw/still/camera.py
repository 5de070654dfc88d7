"""Where a still picture looks from. It has no perspective, so equal heights look equal everywhere."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sim.parts.polycube import Floats

Size = tuple[int, int]


def view(azimuth: float, elevation: float) -> Floats:
    """Rows that point right, up and at the viewer, who stands `azimuth` degrees to the right of -y."""
    around, up = math.radians(azimuth), math.radians(elevation)
    right = np.array([math.cos(around), math.sin(around), 0.0])
    toward = np.array([math.sin(around) * math.cos(up), -math.cos(around) * math.cos(up), math.sin(up)])
    return np.stack([right, np.cross(toward, right), toward])


FROM_THE_SIDE = view(22, 20)
FROM_THE_RIGHT = view(72, 20)
FROM_ABOVE = view(0, 90)


@dataclass(frozen=True, eq=False)
class Camera:
    axes: Floats  # from `view`
    middle: Floats  # (right, up) in cubes of what lies in the middle of the picture
    zoom: float  # pixels to a cube
    size: Size

    @staticmethod
    def framing(
        points: Floats, axes: Floats, size: Size, margins: tuple[float, float, float, float] = (0, 0, 0, 0)
    ) -> "Camera":
        """As close as shows all `points`, with `margins` in pixels at the left, top, right and bottom."""
        flat = points @ axes[:2].T
        low, high = flat.min(axis=0), flat.max(axis=0)
        left, top, right, bottom = margins
        room = np.maximum(np.subtract(size, (left + right, top + bottom)), 1)
        zoom = float((room / np.maximum(high - low, 1.0)).min())
        return Camera(
            axes, (low + high) / 2 + np.array([right - left, top - bottom]) / (2 * zoom), zoom, size
        )

    @property
    def matrix(self) -> Floats:
        """3 × 4: from the table's frame to pixels right, pixels down, and cubes towards the viewer."""
        stretch = np.array([self.zoom, -self.zoom, 1.0])
        shift = np.append(np.divide(self.size, 2) - stretch[:2] * self.middle, 0.0)
        return np.column_stack([self.axes * stretch[:, None], shift])

    def pixels(self, points: ArrayLike) -> Floats:
        """Where points of the table's frame appear, from the picture's top left corner."""
        matrix = self.matrix[:2]
        return np.asarray(np.asarray(points) @ matrix[:, :3].T + matrix[:, 3])
