"""The common table of a Junior round: a row of boards, and behind them the lane where the giraffe walks."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from sim.draw.models import layout, look
from sim.draw.models.giraffe import head_place, scarf_length
from sim.draw.models.giraffe_head import Feeling
from sim.draw.models.model import Item
from sim.parts.giraffe import Giraffe
from sim.parts.polycube import Floats
from sim.parts.rotation import Point
from sim.room.view import View
from sim.viewer.building.tower_picture import TowerPicture

_PACE, _TURNING = 7.0, 420.0  # the giraffe's cubes and degrees a second
_STRIDE = 1.6  # cubes
_WIDER = 5.0  # cubes by which a piece that falls near its edge widens the table
_ON_THE_TABLE = 2.5  # cubes; the middle of a piece that lies or stands on the table is lower
_FEELING = 2.0  # seconds for which the giraffe winces or cheers
_EARS = 3.0  # cubes from the middle of the giraffe's head to its horns, with a little air


class Feelings:
    """The giraffe's. `since` is the seconds since its `mood` began."""

    def __init__(self) -> None:
        self.mood: Feeling = "watch"
        self.since = 0.0

    def feel(self, mood: Feeling) -> None:
        self.mood, self.since = mood, 0.0

    def update(self, seconds: float) -> None:
        self.since += seconds
        if self.since > _FEELING:
            self.mood = "watch"


class Walker:
    """The giraffe. It turns to walk forwards, and faces the tower again when it is there."""

    def __init__(self, giraffe: Giraffe, x: float, y: float) -> None:
        self.giraffe, self.x, self.y, self.goal = giraffe, x, y, x
        self.yaw = self.height = 0.0

    @property
    def there(self) -> bool:
        return self.x == self.goal and not self.yaw

    @property
    def foot(self) -> Point:
        return self.x, self.y, 0.3 * abs(math.sin(math.pi * (self.goal - self.x) / _STRIDE))

    @property
    def head(self) -> Point:
        x, y, z = head_place(scarf_length(self.giraffe, self.height))
        return self.x + x, self.y + y, z

    def update(self, seconds: float) -> None:
        facing = 180.0 if self.goal > self.x else 0.0
        self.yaw = _towards(self.yaw, facing, _TURNING * seconds)
        if abs(self.yaw - facing) < 90:
            self.x = _towards(self.x, self.goal, max(_PACE, abs(self.goal - self.x)) * seconds)

    def items(self, feelings: Feelings, watching: Point | None) -> list[Item]:
        """Its height and what it watches are given in steps, so that a still table stays a still picture."""
        height, mood = math.ceil(self.height * 2) / 2, feelings.mood
        if watching is not None:
            watching = round(watching[0]), round(watching[1]), round(watching[2])
        return look.lively_giraffe(self.giraffe, self.foot, height, self.yaw, mood, watching, feelings.since)


def _towards(value: float, goal: float, step: float) -> float:
    return goal if abs(goal - value) <= step else value + math.copysign(step, goal - value)


class Tabletop:
    """`row` is the seats from left to right. A lone person is second, to see more of the others."""

    def __init__(self, view: View) -> None:
        self.dealt, self.row = view.dealt, list(range(len(view.seats)))
        self.feelings = Feelings()
        if [seat.bot is None for seat in view.setup.seats[:2]] == [True, False]:
            self.row[:2] = 1, 0
        boards = [playing.puzzle.board for playing in view.playing]
        self.sizes = [(board.width, board.depth) for board in boards]
        offsets = dict(zip(self.row, layout.in_a_row([boards[seat] for seat in self.row]), strict=True))
        self.pictures = [TowerPicture(one.board, offsets[seat]) for seat, one in enumerate(view.playing)]
        lane = max(depth for _width, depth in self.sizes) / 2 + 2.4
        self.walker = Walker(view.setup.scale, self.stop_for(self.row[-1]), lane)
        self._spread = np.array([(-3, 1 - lane), (self.walker.x + layout.GIRAFFE_LENGTH, lane + 1)])
        self._backs = [
            replace(look.board_back_item(*size), position=picture.offset)
            for size, picture in zip(self.sizes, self.pictures, strict=True)
        ]

    def show(self, view: View) -> None:
        for seat, (picture, playing) in enumerate(zip(self.pictures, view.playing, strict=True)):
            picture.show(playing.board, view.hand if seat == view.seat else None)

    def stop_for(self, seat: int) -> float:
        """Where along its lane the giraffe stands to measure this seat."""
        return self.pictures[seat].offset[0] + self.sizes[seat][0] + 0.8

    def front_of(self, seat: int) -> Point:
        x, y, _z = self.pictures[seat].offset
        return x + self.sizes[seat][0] / 2, y - 1.2, 0.0

    def top_of(self, seat: int) -> Point:
        picture = self.pictures[seat]
        return (
            picture.summit[0] + picture.offset[0],
            picture.summit[1] + picture.offset[1],
            picture.judgement.height,
        )

    def above(self, seat: int) -> Point:
        """In the free air over a seat's tower, or over the marks on its wrong base."""
        x, _y, _z = self.front_of(seat)
        return x, 0.0, max(float(self.pictures[seat].extent[1, 2]), 2.0) + 1

    def bounds(self, seats: Iterable[int], least_height: float = 0.0, giraffe: bool = False) -> Floats:
        """For the camera: these seats' towers, and if wanted the giraffe at the end of its walk."""
        points = np.concatenate([self.pictures[seat].bounds for seat in seats])
        low, high = points.min(axis=0) - (0, 1, 0), points.max(axis=0)
        high[2] = max(high[2], least_height)
        if giraffe:  # it is taller than every tower, so no tower needs room above it
            high[2] = 0.0
            high = np.maximum(high, (self.walker.goal + 6, self.walker.y, self.walker.head[2] + _EARS))
        return np.array([low, high])

    def update(self, seconds: float) -> None:
        self.walker.height = max(picture.judgement.height for picture in self.pictures)
        self.walker.update(seconds)
        self.feelings.update(seconds)
        for picture in self.pictures:
            picture.update(seconds)

    def _table(self) -> Item:
        """It is no larger than need be, for software OpenGL pays by the pixel. Falls widen it for good."""
        (left, near), (right, far) = self._spread.tolist()
        for picture in self.pictures:
            for placed in picture.board.shown.pieces:
                x, y = placed.position[0] + picture.offset[0], placed.position[1] + picture.offset[1]
                if not (left <= x <= right and near <= y <= far):
                    self._spread += np.where(
                        [(x < left, y < near), (x > right, y > far)], [[-_WIDER], [_WIDER]], 0
                    )
                    return self._table()
        return layout.table_under(self._spread.tolist(), 1.0)

    def _strayed(self, seat: int, item: Item) -> bool:
        """Each seat has its own physics, so a piece that falls on a neighbour's board is left out."""
        x, y, z = item.position
        if item.kind != "piece" or z > _ON_THE_TABLE:
            return False
        return any(
            -1.5 < x - picture.offset[0] < width + 1.5 and abs(y) < depth / 2 + 2.5
            for other, (picture, (width, depth)) in enumerate(zip(self.pictures, self.sizes, strict=True))
            if other != seat
        )

    def place_of(self, seat: int) -> list[Item]:
        """A seat's board and all that is on it."""
        picture = self.pictures[seat]
        return [self._backs[seat]] if picture.board.face_down else picture.items()

    def items(self, watched: int | None = None, builder: int | None = None) -> list[Item]:
        """The giraffe looks at the `watched` seat. The `builder` sees their pieces wherever they fell."""
        items = self.walker.items(self.feelings, None if watched is None else self.top_of(watched))
        for seat in self.row:
            items += [it for it in self.place_of(seat) if seat == builder or not self._strayed(seat, it)]
        return [*items, self._table()]
