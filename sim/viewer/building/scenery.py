"""What surrounds the pictures: a table under them all, and the giraffe at one tower."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from sim.draw.models import look
from sim.draw.models.model import Item
from sim.parts.giraffe import Giraffe
from sim.parts.polycube import Floats
from sim.parts.rotation import Point
from sim.viewer.building.tower_picture import TowerPicture
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.stage import tinted

_MARGIN = 2.0  # cubes of table beyond where a hand can reach
_GIRAFFE_LENGTH = 8.0


def foot_at(picture: TowerPicture) -> Point:
    """Where the giraffe stands to measure this tower, on the common table."""
    low, high = picture.extent + picture.offset
    return float(np.ceil(high[0] - 0.1) + 2.5), float(np.round(low[1] + high[1]) / 2), 0.0


def bounds_of(pictures: Sequence[TowerPicture], foot: Point | None = None) -> Floats:
    """For the camera: these pictures, and the scale of a giraffe at `foot`."""
    points = np.concatenate(
        [*(picture.bounds for picture in pictures), *([[np.add(foot, (1, 0, 0))]] if foot else [])]
    )
    return np.array([points.min(axis=0), points.max(axis=0)])


def table_for(pictures: Sequence[TowerPicture], foot: Point | None = None) -> Item:
    """It grows in steps, as fallen pieces need."""
    spots = [spot for picture in pictures for spot in (picture.room + picture.offset[:2]).tolist()]
    for picture in (picture for picture in pictures if not picture.at_rest):
        x, y, _ = picture.offset
        spots += [(placed.position[0] + x, placed.position[1] + y) for placed in picture.turn.shown.pieces]
    spots += [(foot[0] + _GIRAFFE_LENGTH, foot[1])] if foot else []
    xs, ys = zip(*spots, strict=True)
    low, high = ((min(xs), min(ys)), (max(xs), max(ys)))
    return _table(*((n - _MARGIN) // 2 * 2 for n in low), *(-((-n - _MARGIN) // 2) * 2 for n in high))


@lru_cache(maxsize=8)
def _table(x0: float, y0: float, x1: float, y1: float) -> Item:
    return look.table_item((x0, y0), (x1, y1))


def measuring(picture: TowerPicture, giraffe: Giraffe, camera: Camera | None = None) -> list[Item]:
    """The giraffe beside the tower, and while that stands still, a line at its height.

    The giraffe fades while it is between the `camera` and the tower.
    """
    foot, height = foot_at(picture), picture.judgement.height
    x, y, z = camera.axes[2] if camera else (0, 0, 1)
    figure = _giraffe(giraffe, foot, height, bool(x > 1.2 * abs(y) and z < 0.98))
    if not height or not picture.steady:
        return [figure]
    x, y = picture.summit
    return [figure, _line(foot, (x + picture.offset[0], y + picture.offset[1]), height)]


@lru_cache(maxsize=8)
def _giraffe(giraffe: Giraffe, foot: Point, height: float, in_the_way: bool) -> Item:
    return tinted(look.giraffe_item(giraffe, foot, height), opacity=0.2 if in_the_way else 1.0)


@lru_cache(maxsize=8)
def _line(foot: Point, toward: tuple[float, float], height: float) -> Item:
    line, thin = (
        look.height_item(foot, toward, height),
        min(1.0, 0.4 + height / 20),
    )  # a low tower is seen close up
    return replace(line, rotation=line.rotation * (1, thin, thin))
