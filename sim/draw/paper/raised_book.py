"""A book with its right end raised, seen from the side, and what stands on it. Lengths are in millimetres."""

import math

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.transforms import Affine2D

from sim.draw.models.look import INK
from sim.draw.reports.plots import GREY

_COVER = "#b9946a"


class RaisedBook:
    """Places on it count along the cover from the low end, and up from the cover."""

    def __init__(self, axes: Axes, low_end: tuple[float, float], length: float, degrees: float) -> None:
        self._axes, self._length, self._thickness, self._table = axes, length, length / 18, low_end[1]
        self._on_cover = Affine2D().translate(0, self._thickness).rotate_deg(degrees).translate(*low_end)
        self._degrees = degrees
        self._raised = low_end[0] + length * math.cos(math.radians(degrees))
        self._rise = length * math.sin(math.radians(degrees))
        axes.plot(
            (low_end[0] - length / 20, self._raised + length / 8), [self._table] * 2, color=GREY, lw=0.8
        )
        self.block(0, -self._thickness, length, self._thickness, _COVER)

    def block(self, along: float, up: float, width: float, height: float, colour: str) -> None:
        shape = Rectangle((along, up), width, height, facecolor=colour, edgecolor=INK, linewidth=0.6)
        shape.set_transform(self._on_cover + self._axes.transData)
        self._axes.add_patch(shape)

    def arrow(self, start: tuple[float, float], end: tuple[float, float], bend: float = 0.0) -> None:
        tail, head = self._on_cover.transform([start, end]).tolist()
        style = {"arrowstyle": "-|>", "color": INK, "connectionstyle": f"arc3,rad={bend}"}
        self._axes.annotate("", head, tail, arrowprops=style)

    def label_rise(self, words: str) -> None:
        self._measure((self._raised, self._table), (self._raised, self._table + self._rise))
        self._axes.text(self._raised + 1.5, self._table + self._rise / 2, words, size=7.5, va="center")

    def label_length(self, words: str) -> None:
        ends = [(0.0, -self._thickness), (self._length, -self._thickness)]
        self._measure(*self._on_cover.transform(ends).tolist())
        x, y = self._on_cover.transform((0.6 * self._length, -self._thickness - 3)).tolist()
        self._axes.text(x, y, words, size=7.5, rotation=self._degrees, ha="center", va="center")

    def _measure(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        style = {
            "arrowstyle": "<->",
            "color": INK,
            "lw": 0.8,
            "shrinkA": 0,
            "shrinkB": 0,
            "mutation_scale": 7,
        }
        self._axes.annotate("", end, start, arrowprops=style)
