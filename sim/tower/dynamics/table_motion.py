"""Tilting and shaking. The table is the frame of reference, so both only change gravity."""

import math
from dataclasses import dataclass

import numpy as np

from sim.parts.polycube import Floats


@dataclass(frozen=True)
class Shake:
    """A sine wave of the table along `toward_deg`, with a peak acceleration of `g` times gravity."""

    g: float
    hertz: float
    toward_deg: float = 0.0
    seconds: float = math.inf


@dataclass(frozen=True)
class TableMotion:
    """Downhill is `toward_deg` anticlockwise from +x. The shake began at the second `shake_from`."""

    tilt_deg: float = 0.0
    toward_deg: float = 0.0
    shake: Shake | None = None
    shake_from: float = 0.0

    def shakes(self, second: float) -> bool:
        return self.shake is not None and second - self.shake_from < self.shake.seconds

    def _shaking(self, second: float) -> tuple[float, float]:
        """The level acceleration along x and y, in g."""
        if self.shake is None or not self.shakes(second):
            return 0.0, 0.0
        size = self.shake.g * math.sin(math.tau * self.shake.hertz * (second - self.shake_from))
        along = math.radians(self.shake.toward_deg)
        return size * math.cos(along), size * math.sin(along)

    def gravity(self, second: float) -> Floats:
        """As the pieces feel it, in g."""
        tilt, toward = math.radians(self.tilt_deg), math.radians(self.toward_deg)
        x, y = self._shaking(second)
        return np.array(
            [math.sin(tilt) * math.cos(toward) + x, math.sin(tilt) * math.sin(toward) + y, -math.cos(tilt)]
        )

    def sway(self, second: float, gravity: float) -> tuple[float, float]:
        """How far the shake has moved the table along x and y, in the unit of length that `gravity` has."""
        if self.shake is None:
            return 0.0, 0.0
        x, y = self._shaking(second)
        scale = gravity / (math.tau * self.shake.hertz) ** 2
        return x * scale, y * scale
