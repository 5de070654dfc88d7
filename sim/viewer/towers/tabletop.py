"""The common table of a Junior round: a row of boards, and behind them the lane where the giraffe walks."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from sim.draw.models import look
from sim.draw.models.giraffe import head_place, scarf_length
from sim.draw.models.model import Item
from sim.game.setup import Setup
from sim.match.moves import Move
from sim.match.turn import Turn
from sim.parts.giraffe import Giraffe
from sim.parts.polycube import Floats
from sim.parts.rotation import Point
from sim.viewer.building.tower_picture import TowerPicture
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.stage import faded
from sim.viewer.play.watcher import Watcher

_APART = 4.0  # cubes between two areas
_PACE, _TURNING = 7.0, 420.0  # the giraffe's cubes and degrees a second
_STRIDE = 1.6  # cubes
_DROP = 0.4  # cubes by which a piece sinks before it counts as falling, rather than settling or sliding
_EDGE, _WIDER = 1.5, 5.0  # cubes from the table's edge at which a piece widens it, and by how much
_ON_THE_TABLE = 2.5  # cubes; the middle of a piece that lies or stands on the table is lower
_PIECE_RADIUS = 1.0  # cubes, roughly, from a piece's middle to its top
_FAINT = 0.35  # the opacity of a piece that is about to leave the picture
_EARS = 3.0  # cubes from the middle of the giraffe's head to its horns, with a little air


def is_falling(turn: Turn) -> bool:
    if turn.at_rest:
        return False
    pairs = zip(turn.scene.pieces, turn.shown.pieces, strict=False)
    return any(before.position[2] - now.position[2] > _DROP for before, now in pairs)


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

    def items(self, watcher: Watcher, watching: Point | None) -> list[Item]:
        """What it watches and its seconds are given in steps, so that a still table stays a still picture."""
        height = math.ceil(self.height * 2) / 2
        if watcher.leaning == 1:  # its one head is in the window's corner, so only the body is here
            return list(look.lively_giraffe(self.giraffe, self.foot, height, self.yaw)[:1])
        if watching is not None:
            watching = round(watching[0]), round(watching[1]), round(watching[2])
        seconds = 0.0 if watcher.mood == "watch" else watcher.since
        return list(
            look.lively_giraffe(self.giraffe, self.foot, height, self.yaw, watcher.mood, watching, seconds)
        )


def _towards(value: float, goal: float, step: float) -> float:
    return goal if abs(goal - value) <= step else value + math.copysign(step, goal - value)


class Tabletop:
    """`row` is the seats from left to right. A lone person is second, to see more of the others."""

    def __init__(self, setup: Setup, turns: Sequence[Turn], play: Callable[[int, Move], object]) -> None:
        self.row = list(range(len(turns)))
        if [seat.bot is None for seat in setup.seats[:2]] == [True, False]:
            self.row[:2] = 1, 0
        boards = [turn.scene.board for turn in turns]
        self.sizes = [(board.width, board.depth) for board in boards if board]
        x, offsets = 0.0, {}
        for seat in self.row:
            width, depth = self.sizes[seat]
            offsets[seat] = x, -depth / 2, 0.0
            x += width + _APART
        self.pictures = [
            TowerPicture(turn, partial(play, seat), offset=offsets[seat], easy=setup.seats[seat].easy)
            for seat, turn in enumerate(turns)
        ]
        lane = max(depth for _width, depth in self.sizes) / 2 + 2.4
        self.walker = Walker(setup.scale, self.stop_for(self.row[-1]), lane)
        self.hidden: set[int] = set()  # boards that still lie face down
        self._corners = np.array([(-5, -lane - 1), (x + 6, lane + 3)])
        self._table = look.table_item(*self._corners.tolist())
        self._backs = [
            replace(look.board_back_item(*size), position=picture.offset)
            for size, picture in zip(self.sizes, self.pictures, strict=True)
        ]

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
        self._make_room()

    def _make_room(self) -> None:
        """The table is no larger than need be, for software OpenGL pays by the pixel. Falls widen it."""
        (left, near), (right, far) = self._corners.tolist()
        for picture in self.pictures:
            for placed in picture.turn.shown.pieces:
                x, y = placed.position[0] + picture.offset[0], placed.position[1] + picture.offset[1]
                beyond = (x < left + _EDGE, y < near + _EDGE), (x > right - _EDGE, y > far - _EDGE)
                if any(beyond[0]) or any(beyond[1]):
                    self._corners += np.where(beyond, [[-_WIDER], [_WIDER]], 0.0)
                    self._table = look.table_item(*self._corners.tolist())
                    return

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

    def items(self, watcher: Watcher, watched: int | None = None, builder: int | None = None) -> list[Item]:
        """The giraffe looks at the `watched` seat. The `builder` sees their pieces wherever they fell."""
        items = self.walker.items(watcher, None if watched is None else self.top_of(watched))
        for seat, picture in enumerate(self.pictures):
            own = [self._backs[seat]] if seat in self.hidden else picture.items()
            items += own if seat == builder else [item for item in own if not self._strayed(seat, item)]
        return [*items, self._table]

    def fading_above(self, edge: float, items: list[Item], camera: Camera, but: int | None) -> list[Item]:
        """Pieces fade where they would reach above `edge` in the window, except those of the seat `but`."""
        kept = set() if but is None else set(self.pictures[but].items())
        solid, high = [], []
        for item in items:
            if item.kind != "piece" or item in kept:
                solid.append(item)
                continue
            x, y, z = item.position
            if camera.project((x, y, z + _PIECE_RADIUS))[1] >= edge:
                solid.append(item)
            elif camera.project(item.position)[1] >= edge:
                high.append(item)
        return solid + faded(high, _FAINT)
