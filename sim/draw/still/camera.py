"""Where a still picture looks from. It has no perspective, so equal heights look equal everywhere."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sim.parts.polycube import Floats
from sim.support.errors import InputError
from sim.support.numbers import real_number, require_between, whole_number

Size = tuple[int, int]  # pixels across and down
Angles = tuple[float, float]  # degrees to the right of the front, and above the table

SIDES = (16, 4096)  # pixels


def size_from(size: object) -> Size:
    """From the side of a square, from a pair, or from text such as `640x480`."""
    parts = re.split(r"\s*[x×*,\s]\s*", size.strip().lower()) if isinstance(size, str) else _parts_of(size)
    if len(parts) not in (1, 2):
        raise InputError("a picture's size is one number of pixels or two. Write it like 224 or 640x480.")
    sides = [whole_number("a picture's size in pixels", part) for part in parts]
    for side in sides:
        require_between("a picture's size in pixels", side, *SIDES)
    return sides[0], sides[-1]


def angles_from(camera: object) -> Angles | None:
    """From a pair, or from text such as `30,20`. None leaves the choice to the scene."""
    if camera is None:
        return None
    parts = _split_angles(camera) if isinstance(camera, str) else _parts_of(camera)
    if len(parts) != 2:
        raise InputError(
            "a camera is two angles: degrees to the right and above the table. Write it like 30,20."
        )
    around, up = (real_number("a camera's angle", part) for part in parts)
    require_between("a camera's angle to the right", around, -360, 360)
    require_between("a camera's angle above the table", up, 0, 90)
    return around, up


def _split_angles(text: str) -> list[str]:
    """Two angles need one separator, so where there is a semicolon or a space, commas are decimal."""
    return re.split(r"\s*;\s*|,?\s+" if re.search(r"[;\s]", text.strip()) else ",", text.strip())


def _parts_of(value: object) -> Sequence[object]:
    if isinstance(value, np.ndarray):
        return list(value.ravel())
    return value if isinstance(value, tuple | list) else [value]


def view(azimuth: float, elevation: float) -> Floats:
    """Rows that point right, up and at the viewer, who stands `azimuth` degrees to the right of -y."""
    around, up = math.radians(azimuth), math.radians(elevation)
    cos, sin = math.cos(around), math.sin(around)
    level, rise = math.cos(up), math.sin(up)
    return np.array([(cos, sin, 0.0), (-sin * rise, cos * rise, level), (sin * level, -cos * level, rise)])


USUAL_ANGLES = (22.0, 20.0)
FROM_THE_SIDE = view(*USUAL_ANGLES)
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
        middle = (low + high) / 2 + np.array([right - left, top - bottom]) / (2 * zoom)
        return Camera(axes, middle, zoom, size)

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
