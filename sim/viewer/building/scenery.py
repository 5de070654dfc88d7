"""What surrounds the pictures: a table under them all, and the giraffe at one tower."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from sim.draw.models import layout, look
from sim.draw.models.model import Item
from sim.parts.giraffe import Giraffe
from sim.parts.polycube import Floats
from sim.parts.rotation import Point
from sim.viewer.building.tower_picture import TowerPicture
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.stage import tinted

_TABLE_STEP = 2.0  # cubes


def foot_at(picture: TowerPicture) -> Point:
    """Where the giraffe stands to measure this tower, on the common table."""
    low, high = picture.extent + picture.offset
    return float(np.ceil(high[0] - 0.1) + layout.GIRAFFE_AWAY), float(np.round(low[1] + high[1]) / 2), 0.0


def bounds_of(pictures: Sequence[TowerPicture], foot: Point | None = None) -> Floats:
    """For the camera: these pictures, and the scale of a giraffe at `foot`."""
    points = np.concatenate(
        [*(picture.bounds for picture in pictures), *([[np.add(foot, (1, 0, 0))]] if foot else [])]
    )
    return np.array([points.min(axis=0), points.max(axis=0)])


def table_for(pictures: Sequence[TowerPicture], foot: Point | None = None) -> Item:
    """Under all that a hand can reach, the pieces that are falling, and a giraffe at `foot`."""
    spots = [(foot[0] + layout.GIRAFFE_LENGTH, foot[1])] if foot else []
    for picture in pictures:
        x, y, _ = picture.offset
        moving = () if picture.board.at_rest else picture.board.shown.pieces
        spots += [
            (x + at[0], y + at[1]) for at in (*picture.room.tolist(), *(one.position for one in moving))
        ]
    return layout.table_under(spots, _TABLE_STEP)


def giraffe_hides(camera: Camera) -> bool:
    """Whether the camera looks at a tower from the side on which the giraffe stands."""
    x, y, z = camera.axes[2]
    return bool(x > 1.2 * abs(y) and z < 0.98)


def measuring(picture: TowerPicture, giraffe: Giraffe, camera: Camera | None = None) -> list[Item]:
    """The giraffe beside the tower, and while that stands still, a line at its height.

    The giraffe fades while it is between the `camera` and the tower.
    """
    foot, height = foot_at(picture), picture.judgement.height
    figure = _giraffe(giraffe, foot, height, camera is not None and giraffe_hides(camera))
    if not height or not picture.board.steady:
        return [figure]
    x, y = picture.summit
    return [figure, _line(foot, (x + picture.offset[0], y + picture.offset[1]), height)]


@lru_cache(maxsize=8)
def _giraffe(giraffe: Giraffe, foot: Point, height: float, in_the_way: bool) -> Item:
    return tinted(look.giraffe_item(giraffe, foot, height), opacity=0.2 if in_the_way else 1.0)


@lru_cache(maxsize=8)
def _line(foot: Point, toward: tuple[float, float], height: float) -> Item:
    line = look.height_item(foot, toward, height)
    thin = min(1.0, 0.4 + height / 20)  # a low tower is seen close up
    return replace(line, rotation=line.rotation * (1, thin, thin))
