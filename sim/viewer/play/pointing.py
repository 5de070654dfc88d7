"""The hand that shows a player what to do next, so that nobody needs to read."""

import math
from typing import NamedTuple

from sim.draw.models.icons import FINGERTIP
from sim.viewer.gl.events import Rect
from sim.viewer.ui.widgets import WHITE, Ui

Position = tuple[float, float]

_SIZE = 92  # units
_GLIDE, _TAP = 0.8, 0.8  # seconds to get there, and for each tap
_TAPS = 2  # before it sets off again
_APPROACH = (0, 30)  # units from the target; from the side, it would first point at a neighbour
_RING = "#ffd21f"


class Gesture(NamedTuple):
    """Tap at `target`, which is a widget's name or a place in the window. The hand comes from `start`."""

    target: str | Position
    start: str | None = None


class GuidingHand:
    """`tip` is where it taps, or None while it is not on show."""

    def __init__(self) -> None:
        self.tip: Position | None = None
        self.landmarks: dict[str, Rect] = {}  # further places by name, which are no widgets
        self._seconds = 0.0
        self._shown: object = None

    def update(self, seconds: float) -> None:
        self._seconds += seconds

    def draw(self, ui: Ui, gesture: Gesture | None) -> None:
        """Call it last, when the widgets that it points at have been drawn."""
        self.tip = None if gesture is None else self._position(ui, gesture.target)
        if gesture is None or self.tip is None:
            return
        what = gesture.target if isinstance(gesture.target, str) else gesture.start
        if (what, gesture.start) != self._shown:
            self._shown, self._seconds = (what, gesture.start), 0.0
        x, y = self.tip
        start = self._position(ui, gesture.start) if gesture.start else None
        if start is None:
            seconds, start = self._seconds, (x + _APPROACH[0], y + _APPROACH[1])
        else:
            seconds = self._seconds % (_GLIDE + _TAPS * _TAP)
        share = min(seconds / _GLIDE, 1.0)
        eased = share * share * (3 - 2 * share)
        lifted = 0.0
        if share == 1:
            beat = (seconds - _GLIDE) / _TAP % 1
            lifted = 12 * math.sin(math.pi * beat)
            ui.disc(x, y, 16 + 26 * beat, WHITE, 8 * (1 - beat) + 1)
            ui.disc(x, y, 14 + 26 * beat, _RING, 5 * (1 - beat) + 0.5)
        left = start[0] + eased * (x - start[0]) - FINGERTIP[0] * _SIZE
        top = start[1] + eased * (y - start[1]) - FINGERTIP[1] * _SIZE
        ui.icon(Rect(left + lifted / 2, top + lifted, _SIZE, _SIZE), "guide")

    def _position(self, ui: Ui, target: str | Position) -> Position | None:
        """On a widget it points below the middle, so that the widget's picture stays in sight."""
        if not isinstance(target, str):
            return target
        rect = (self.landmarks | {spot.name: spot.rect for spot in ui.spots}).get(target)
        return None if rect is None else (rect.x + 0.7 * rect.width, rect.y + 0.62 * rect.height)
