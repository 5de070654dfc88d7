"""The common table of a Junior round: a row of boards, and behind them the lane where the giraffe walks."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from sim.draw.models import look
from sim.draw.models.model import Item, Model, Surface
from sim.draw.models.shapes import at_height, fan, prism, rounded
from sim.game.setup import Setup
from sim.parts.giraffe import Giraffe
from sim.parts.polycube import Floats
from sim.parts.rotation import Point
from sim.parts.scene import Scene
from sim.viewer.building.site import Site

_APART = 4.0  # cubes between two areas
_PACE, _TURNING = 7.0, 420.0  # the giraffe's cubes and degrees a second
_STRIDE = 1.6  # cubes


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

    def update(self, seconds: float) -> None:
        facing = 180.0 if self.goal > self.x else 0.0
        self.yaw = _towards(self.yaw, facing, _TURNING * seconds)
        if abs(self.yaw - facing) < 90:
            self.x = _towards(self.x, self.goal, max(_PACE, abs(self.goal - self.x)) * seconds)

    def item(self) -> Item:
        return _giraffe(self.giraffe, self.foot, math.ceil(self.height * 2) / 2, self.yaw)


def _towards(value: float, goal: float, step: float) -> float:
    return goal if abs(goal - value) <= step else value + math.copysign(step, goal - value)


_giraffe = lru_cache(maxsize=4)(look.giraffe_item)
_line = lru_cache(maxsize=8)(look.height_item)


class Tabletop:
    """`row` is the seats from left to right. A lone person is second, to see more of the others."""

    def __init__(self, setup: Setup, tables: Sequence[Scene]) -> None:
        self.row = list(range(len(tables)))
        if [seat.bot is None for seat in setup.seats[:2]] == [True, False]:
            self.row[:2] = 1, 0
        self.sizes = [(table.board.width, table.board.depth) for table in tables if table.board]
        x, offsets = 0.0, {}
        for seat in self.row:
            width, depth = self.sizes[seat]
            offsets[seat], x = (x, -depth / 2, 0.0), x + width + _APART
        self.places = [
            Site(table, offset=offsets[n], giraffe=setup.scale, easy=setup.seats[n].easy)
            for n, table in enumerate(tables)
        ]
        lane = max(depth for _, depth in self.sizes) / 2 + 2.4
        self.walker = Walker(setup.scale, self.stop_for(self.row[-1]), lane)
        self.hidden: set[int] = set()  # boards that still lie face down
        self._corners = np.array([(-5, -lane - 1), (x + 6, lane + 3)])
        self._table = look.table_item(*self._corners.tolist())
        self._backs = [
            replace(_back(*size), position=place.offset)
            for size, place in zip(self.sizes, self.places, strict=True)
        ]

    def stop_for(self, seat: int) -> float:
        """Where along its lane the giraffe stands to measure this seat."""
        return self.places[seat].offset[0] + self.sizes[seat][0] + 0.8

    def front_of(self, seat: int) -> Point:
        x, y, _ = self.places[seat].offset
        return x + self.sizes[seat][0] / 2, y - 1.2, 0.0

    def above(self, seat: int) -> Point:
        x, _, _ = self.front_of(seat)
        return x, self.sizes[seat][1] / 2, float(self.places[seat].extent[1, 2]) + 1.5

    def top_of(self, seat: int) -> Point:
        place = self.places[seat]
        return place.summit[0] + place.offset[0], place.summit[1] + place.offset[1], place.judgement.height

    def bounds(self, seats: Iterable[int], least_height: float = 0.0, giraffe: bool = False) -> Floats:
        """For the camera: these seats' towers, and if wanted the giraffe at the end of its walk."""
        points = np.concatenate([self.places[seat].bounds for seat in seats])
        low, high = points.min(axis=0) - (0, 1, 0), points.max(axis=0)
        high[2] = max(high[2], least_height)
        if giraffe:
            walker = self.walker
            high = np.maximum(high, (walker.goal + 4, walker.y, walker.item().model.vertices[:, 2].max()))
        return np.array([low, high])

    def make_room(self) -> None:
        """The table is no larger than need be, for software OpenGL pays by the pixel. Falls widen it."""
        for place in self.places:
            x, y, _ = place.offset
            (x0, y0), (x1, y1) = self._corners.tolist()
            for u, v in ((p.position[0] + x, p.position[1] + y) for p in place.live.shown.pieces):
                if any(beyond := (u < x0 + 1.5, v < y0 + 1.5, u > x1 - 1.5, v > y1 - 1.5)):
                    self._corners += np.reshape(beyond, (2, 2)) * [[-5], [5]]
                    self._table = look.table_item(*self._corners.tolist())
                    return

    def _strayed(self, seat: int, item: Item) -> bool:
        """Each seat has its own physics, so a piece that falls on a neighbour's board is left out."""
        x, y, z = item.position
        if item.kind != "piece" or z > 2.5:
            return False
        return any(
            -1.5 < x - place.offset[0] < width + 1.5 and abs(y) < depth / 2 + 2.5
            for other, (place, (width, depth)) in enumerate(zip(self.places, self.sizes, strict=True))
            if other != seat
        )

    def items(self, measured: int | None = None, builder: int | None = None) -> list[Item]:
        items = [self.walker.item()]
        for seat, place in enumerate(self.places):
            own = [self._backs[seat]] if seat in self.hidden else place.items()
            items += own if seat == builder else [item for item in own if not self._strayed(seat, item)]
        if measured is not None and self.walker.there and self.places[measured].steady:
            x, y, height = self.top_of(measured)
            items += (
                [_line(self.walker.foot, (x, y), height)] if self.places[measured].judgement.base_ok else []
            )
        return [*items, self._table]


@lru_cache(maxsize=32)
def _back(width: int, depth: int) -> Item:
    """A board that lies face down."""
    out, (x, y) = look.CARD_MARGIN, (width / 2, depth / 2)
    card = prism(rounded((-out, -out), (width + out, depth + out), 0.5), look.TABLE_TOP, -0.015, look.CARD)
    gem = [(x, y - 0.8), (x + 0.9, y + 0.3), (x + 0.5, y + 0.8), (x - 0.5, y + 0.8), (x - 0.9, y + 0.3)]
    surface = Surface.joined([card, fan(at_height(gem, 0), "#5b9b8d")])
    return Item("board", "back", Model(("back", width, depth), surface))
