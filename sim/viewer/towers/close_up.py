"""What a builder sees: their own tower alone, the giraffe beside its top, and the line to reach."""

from functools import lru_cache

import numpy as np

from sim.draw.models import look, marks
from sim.draw.models.model import Item
from sim.parts.polycube import Floats
from sim.room import words
from sim.room.close_up import heights_in_sight
from sim.room.view import View
from sim.viewer.building import scenery
from sim.viewer.building.tower_picture import TowerPicture
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.stage import faded
from sim.viewer.towers.tabletop import Feelings

# In cubes. The picture climbs in steps, so that it moves seldom and a cube keeps its size.
_STEP, _SPAN = 5.0, 11.5
_BELOW = 1.0  # under the lowest level in the picture, where the near part of the board appears
_HALF_WIDTH = 4.0
_ASIDE = 3.0  # the steps in which the picture follows a top that wanders off the middle
_HEAD = 2.4  # from the end of the giraffe's scarf to the top of the picture, at least
_TAPE = 3  # each way from the top

_LINGER = 0.6  # seconds for which the picture waits after a change, so that a double click hits one place

_goal = lru_cache(maxsize=8)(marks.goal_item)  # the same object, so that a still table is not painted again


class CloseUp:
    """`bounds` is the box that the camera should frame, on the common table."""

    def __init__(self, picture: TowerPicture) -> None:
        self.picture = picture
        self.bounds = self._wanted()
        self._outdated = 0.0  # seconds

    def update(self, seconds: float) -> None:
        wanted = self._wanted()
        self._outdated = 0.0 if np.array_equal(wanted, self.bounds) else self._outdated + seconds
        if self._outdated > _LINGER or self.picture.board.falling:
            self.bounds = wanted

    def _wanted(self) -> Floats:
        picture, board = self.picture, self.picture.scene.board
        assert board is not None
        bottom, top = heights_in_sight(picture.board, picture.hand and picture.hand.hint, _SPAN, _STEP)
        if picture.board.falling or not picture.judgement.base_ok:
            box = [(-1, -0.5, bottom), (board.width + 1, board.depth + 0.5, top)]
            return np.asarray(np.add(box, picture.offset))
        middle = np.array([board.width, board.depth]) / 2
        if bottom:
            middle += _ASIDE * np.round((picture.summit - middle) / _ASIDE)
        below = _BELOW if bottom else max(_BELOW, 0.4 * board.depth)
        x, y = middle.tolist()
        box = [(x - _HALF_WIDTH, y, bottom - below), (x + _HALF_WIDTH, y, top)]
        return np.asarray(np.add(box, picture.offset))

    def items(self, view: View, feelings: Feelings, camera: Camera) -> list[Item]:
        """All but the board and the pieces."""
        foot = scenery.foot_at(self.picture)
        giraffe = self._giraffe(view, feelings)
        giraffe = faded(giraffe, 0.2) if scenery.giraffe_hides(camera) else giraffe
        return [*giraffe, *self._goals(view), scenery.table_for([self.picture], foot)]

    def _giraffe(self, view: View, feelings: Feelings) -> list[Item]:
        """It stretches as the picture climbs, so that its face is always in sight."""
        picture, mood, seconds = self.picture, feelings.mood, feelings.since
        if picture.aim and picture.aim.worrying:
            mood, seconds = "worry", seconds * picture.danger
        length = 0.9 * (float(self.bounds[1, 2]) - _HEAD)  # a taller giraffe has a larger head
        x, y, _z = np.add((*picture.summit, 0), picture.offset).round().tolist()
        watching = x, y, round(picture.judgement.height)
        foot = scenery.foot_at(picture)
        return look.lively_giraffe(view.setup.scale, foot, 0.0, 0.0, mood, watching, seconds, length)

    def _goals(self, view: View) -> list[Item]:
        """The next gem's line, or for one board alone those of all the stars that are left."""
        picture, goal = self.picture, words.next_gem(view)
        if goal is None or picture.hand is None or picture.board.falling:
            return []
        x, y = float(self.bounds[:, 0].mean()), round(picture.summit[1] + picture.offset[1], 1)
        if view.solo is None:
            return [_goal((x, y, goal[0]), _TAPE, "gem", goal[1])]
        lines = list(enumerate(view.solo.lines, 2))[goal[1] - 2 :]
        return [_goal((x, y, height), _TAPE, "star", stars) for stars, height in lines]
