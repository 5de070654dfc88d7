"""The giraffe as a spectator. While its head is out of sight, it bends its neck down into the window."""

import math
from functools import partial
from itertools import pairwise

from sim.draw.models import faces
from sim.draw.models.faces import Mood
from sim.viewer.gl.events import Rect
from sim.viewer.ui.widgets import Ui

_FEELING = 2.0  # seconds for which it winces or cheers
_LEANING = 0.3  # seconds to lean in or out
_HEAD, _NECK_PARTS = 132, 8  # units across; straight pieces
_COAT, _SPOT, _OUTLINE = "#fbc848", "#c9782a", "#3b2a22"


class Watcher:
    """`since` is the seconds since its `mood` began."""

    def __init__(self) -> None:
        self.mood: Mood = "watch"
        self.since = 0.0
        self.leaning = 0.0  # from 0, out of the window, to 1

    def feel(self, mood: Mood) -> None:
        self.mood, self.since = mood, 0.0

    def update(self, seconds: float, wanted: bool) -> None:
        self.since += seconds
        if self.since > _FEELING:
            self.mood = "watch"
        step = seconds / _LEANING
        self.leaning = min(self.leaning + step, 1.0) if wanted else max(self.leaning - step, 0.0)

    def draw(self, ui: Ui, top: float, body_x: float, watching: tuple[float, float]) -> None:
        """At the right edge below `top`, with its neck towards its body and its eyes on a place."""
        if not self.leaning:
            return
        x, y = ui.rect.right - 0.6 * _HEAD, self.leaning * (top + 1.5 * _HEAD) - _HEAD
        if self.mood == "wince":
            x += 6 * math.sin(30 * self.since) * max(0.0, 1 - self.since)
        elif self.mood == "cheer":
            y -= 12 * abs(math.sin(3 * math.pi * self.since))
        self._draw_neck(ui, x, y, min(max(body_x, x - 1.2 * _HEAD), x + _HEAD))
        way = math.atan2(watching[1] - y, watching[0] - x)
        gaze = round(2 * math.cos(way)) / 2, round(2 * math.sin(way)) / 2  # in steps, each painted once
        paint = partial(faces.face, "giraffe", mood=self.mood, gaze=gaze)
        ui.picture(Rect(x, y, 0, 0).centred(_HEAD, _HEAD), ("watcher", self.mood, gaze), paint)

    def _draw_neck(self, ui: Ui, x: float, y: float, end_x: float) -> None:
        """An arch from behind the head at (x, y) up to above the window."""
        shares = [n / _NECK_PARTS for n in range(_NECK_PARTS + 1)]
        points = [(x + (end_x - x) * share, y - 1.6 * _HEAD * share**1.4) for share in shares]
        for colour, width in ((_OUTLINE, 46), (_COAT, 40)):
            for start, end in pairwise(points):
                ui.line(start, end, colour, width)
        for n, (spot_x, spot_y) in enumerate(points[1:]):
            ui.disc(spot_x, spot_y + (6 if n % 2 else -6), 8, _SPOT)
