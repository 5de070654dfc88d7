"""Buttons and the like. A screen draws them anew in every frame, so they hold no state of their own."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, Literal, NamedTuple, TypeVar

from PIL import Image, ImageDraw

from sim.draw.models.giraffe import BLUE
from sim.draw.models.look import CARD, INK
from sim.viewer.gl.display import Size
from sim.viewer.gl.events import Pointer, Rect
from sim.viewer.ui import lettering
from sim.viewer.ui.canvas import Canvas

T = TypeVar("T")
Action = Callable[[], object]
Style = Literal["plain", "primary", "danger"]

PAPER, WHITE, MUTED, FAINT = "#fffdf8", "#ffffff", "#6b6875", "#e9e4d8"
ACCENT, GOOD, BAD, WARN = CARD, "#1d6b3c", "#b80d6a", "#a85b00"
HELP_HEIGHT = 34

# At rest, under the pointer, and the letters.
_STYLES = {
    "plain": ("#efeadd", "#e0d8c3", INK),
    "primary": (ACCENT, "#3b8a7a", WHITE),
    "danger": ("#fbe3ee", "#f6c9de", BAD),
}


class Spot(NamedTuple):
    """A place that takes the pointer. `press` and `slide` act at once, `click` when the button is let up."""

    name: str
    rect: Rect
    click: Action | None = None
    press: Action | None = None
    slide: Callable[[float], object] | None = None  # given the pointer's x
    tip: str = ""
    through: bool = False  # after its `press`, the drag and the release go to the screen


@dataclass
class Field:
    """The state of a text field. Typing replaces text that is `selected`."""

    text: str = ""
    limit: int = 100
    selected: bool = False

    def type(self, letters: str) -> None:
        kept = "" if self.selected else self.text
        self.text, self.selected = (kept + letters)[: self.limit], False

    def erase(self) -> None:
        self.text, self.selected = "" if self.selected else self.text[:-1], False


class Ui(Canvas):
    """A canvas with widgets. Later ones lie over earlier ones. `name` tells apart equal captions."""

    def __init__(self) -> None:
        super().__init__()
        self.pointer = (-1.0, -1.0)
        self.spots: list[Spot] = []
        self.focus: Field | None = None
        self.under_panels: int | None = None  # how many quads came before the first panel
        self._pressed: Spot | None = None
        self._hovered: Rect | None = None
        self._fields: list[Field] = []
        self._reused: dict[str, tuple[object, list[Any]]] = {}

    def begin(self, pixels: Size) -> None:
        super().begin(pixels)
        under = self.spot_at(*self.pointer)
        self._hovered = under.rect if under else None
        if not any(field is self.focus for field in self._fields):
            self.focus = None
        self.spots, self._fields, self.under_panels = [], [], None

    def spot_at(self, x: float, y: float) -> Spot | None:
        return next((spot for spot in reversed(self.spots) if spot.rect.holds(x, y)), None)

    def takes(self, event: Pointer) -> bool:
        """Act on the event, and say whether it was meant for a widget."""
        under = self.spot_at(event.x, event.y)
        if event.kind == "press":
            self.focus, self._pressed = None, under if under and not under.through else None
            if under and under.press and event.button == "left":
                under.press()
        spot = self._pressed if event.kind in ("drag", "release") else under
        if spot and spot.slide and event.button == "left":
            spot.slide(event.x)
        if event.kind == "release":
            self._pressed = None
            if spot and under and under.click and under.name == spot.name and event.button == "left":
                under.click()
        return spot is not None

    def spot(self, spot: Spot) -> bool:
        """Add a place that takes the pointer, and say whether the pointer is over it."""
        self.spots.append(spot)
        return spot.rect == self._hovered

    def reuse(self, name: str, state: object, draw: Action) -> None:
        """Call `draw` only if `state`, the window or the hovered widget has changed; else repeat it.

        `state` must hold all that the drawing and its actions depend on. Text fields cannot be reused.
        """
        state = state, self.pixels, self.atlas_age, self._hovered
        lists: list[list[Any]] = [self.quads, self.spots, self.texts]
        if name in self._reused and self._reused[name][0] == state:
            for whole, part in zip(lists, self._reused[name][1], strict=True):
                whole.extend(part)
            return
        starts = [len(whole) for whole in lists]
        draw()
        self._reused[name] = state, [whole[start:] for whole, start in zip(lists, starts, strict=True)]

    def panel(self, rect: Rect, colour: str = PAPER, radius: float = 14) -> None:
        """A card that keeps clicks from the table behind it."""
        self.under_panels = len(self.quads) if self.under_panels is None else self.under_panels
        edge = min(rect.height, 3 * radius)  # software OpenGL would pay for a shadow that the card hides
        self.box(Rect(rect.x, rect.bottom + 2 - edge, rect.width, edge), "#3a2c1438", radius, blur=5)
        self.box(rect, colour, radius)
        self.spots.append(Spot("", rect))

    def button(
        self,
        rect: Rect,
        text: str,
        action: Action,
        style: Style = "plain",
        *,
        enabled: bool = True,
        size: float = 15,
        tip: str = "",
        name: str = "",
    ) -> None:
        over = self.spot(Spot(name or text, rect, action if enabled else None, tip=tip))
        rest, lit, letters = _STYLES[style] if enabled else ("#f4f1e9", "#f4f1e9", "#b3afb8")
        self.box(rect, lit if over else rest, 9)
        self.label(rect.inset(4, 0), text, size, letters, "centre", style == "primary")

    def choice(
        self,
        rect: Rect,
        options: Mapping[T, str],
        chosen: T,
        choose: Callable[[T], object],
        *,
        size: float = 15,
        name: str = "",
    ) -> None:
        """One of a few values, side by side. Each is a spot called `name: caption`, or just its caption."""
        self.box(rect, _STYLES["plain"][0], 9)
        for cell, (value, text) in zip(rect.columns(len(options), 0), options.items(), strict=True):
            style: Style = "primary" if value == chosen else "plain"
            called = f"{name}: {text}" if name else text
            self.button(cell, text, partial(choose, value), style, size=size, name=called)

    def toggle(
        self,
        rect: Rect,
        text: str,
        on: bool,
        switch: Callable[[bool], object],
        *,
        tip: str = "",
        name: str = "",
    ) -> None:
        over = self.spot(Spot(name or text, rect, lambda: switch(not on), tip=tip))
        track = Rect(rect.x, rect.middle[1] - 11, 40, 22)
        self.box(track, _STYLES["primary"][over] if on else ("#cfc9ba", "#bdb6a4")[over], 11)
        self.disc(track.x + (29 if on else 11), track.middle[1], 8, WHITE)
        self.label(Rect(rect.x + 48, rect.y, rect.width - 48, rect.height), text, 15)

    def slider(
        self,
        rect: Rect,
        text: str,
        value: float,
        span: tuple[float, float, float],
        change: Callable[[float], object],
        shown: str = "",
        *,
        name: str = "",
    ) -> None:
        """`span` is (least, most, step). The caption and the value as `shown` sit above the track."""
        least, most, step = span
        track = Rect(rect.x + 9, rect.bottom - 14, rect.width - 18, 6)

        def slide(x: float) -> None:
            share = min(max((x - track.x) / track.width, 0.0), 1.0)
            if (new := round(least + round(share * (most - least) / step) * step, 9)) != value:
                change(new)

        over = self.spot(Spot(name or text, track.inset(-9, -11), slide=slide))
        words = Rect(rect.x, rect.y, rect.width, rect.height - 22)
        self.label(words, text, 14, MUTED)
        self.label(words, shown or f"{value:g}", 14, INK, "right", True)
        filled = track.width * min(max((value - least) / (most - least), 0.0), 1.0)
        self.box(track, FAINT, 3)
        self.box(track._replace(width=filled), ACCENT, 3)
        self.disc(track.x + filled, track.middle[1], 9, _STYLES["primary"][over])

    def field(self, rect: Rect, field: Field, name: str, placeholder: str = "", size: float = 16) -> None:
        """A line to type in. While it has the focus, letters do not reach the screen's `key`."""

        def focus() -> None:
            self.focus, field.selected = field, True

        self._fields.append(field)
        self.spot(Spot(name, rect, press=focus))
        active, inner = self.focus is field, rect.inset(10, 0)
        self.box(rect, WHITE, 8)
        self.box(rect, ACCENT if active else "#cfc9ba", 8, 2 if active else 1)
        text = lettering.shortened(
            field.text, round(size * self.scale), False, inner.width * self.scale, True
        )
        written = Rect(inner.x, rect.middle[1] - 0.7 * size, self.width_of(text, size) + 2, 1.4 * size)
        if active:
            marked = field.selected and text
            self.box(written if marked else written._replace(x=written.right, width=2), ACCENT + "60")
        self.label(inner, text or placeholder, size, INK if text else "#a5a1ab")

    def pill(self, x: float, y: float, text: str, colour: str = INK, size: float = 15) -> None:
        """White words on a rounded patch about (x, y), kept inside the window."""
        width = min(self.width_of(text, size, True) + 1.6 * size, self.rect.width - 16)
        rect = Rect(min(max(x - width / 2, 8), self.rect.width - width - 8), y - size, width, 2 * size)
        self.box(rect, colour, size)
        self.label(rect, text, size, WHITE, "centre", True)

    def arrow(self, points: Sequence[tuple[float, float]], colour: str = INK, width: float = 3) -> None:
        """Through the points to the last one, with a white edge so that it shows on anything."""
        (x0, y0), (x, y) = points[-2:]
        back, barb = math.atan2(y0 - y, x0 - x), 3 * width
        barbs = [
            ((x, y), (x + barb * math.cos(back + by), y + barb * math.sin(back + by))) for by in (-0.5, 0.5)
        ]
        for paint, edge in ((WHITE, 2.5), (colour, 0)):
            for start, end in (*pairwise(points), *barbs):
                self.line(start, end, paint, width + edge)

    def gems(self, x: float, y: float, count: int, size: float = 24, of: int = 0) -> None:
        """A row of gems from the top left corner (x, y), with pale ones up to `of`."""
        for n in range(max(count, of)):
            rect = Rect(x + 1.1 * size * n, y, size, size)
            self.picture(rect, "gem", _gem, WHITE if n < count else "#80604028")

    def help_bar(self, hints: Sequence[tuple[str, str]]) -> None:
        """Pairs of a key or gesture and what it does, along the bottom edge. Put the most needed first."""
        self.reuse("help bar", tuple(hints), partial(self._help_bar, hints))

    def _help_bar(self, hints: Sequence[tuple[str, str]]) -> None:
        bar = Rect(0, self.rect.height - HELP_HEIGHT, self.rect.width, HELP_HEIGHT)
        self.box(bar.inset(-1, 0)._replace(height=HELP_HEIGHT + 2), INK)
        self.spots.append(Spot("", bar))
        x = 12.0
        for keys, meaning in hints:
            cap = Rect(x, bar.y + 6, self.width_of(keys, 13, True) + 14, 22)
            words = Rect(cap.right + 6, bar.y, self.width_of(meaning, 13) + 2, bar.height)
            if words.right > bar.width:
                break
            self.box(cap, "#55535f", 6)
            self.label(cap, keys, 13, WHITE, "centre", True)
            self.label(words, meaning, 13, "#e4e1ea")
            x = words.right + 14

    def show_tip(self) -> None:
        """The tip of the widget under the pointer."""
        if (spot := self.spot_at(*self.pointer)) and spot.tip:
            y = spot.rect.y - 20 if spot.rect.y > 80 else spot.rect.bottom + 20
            self.pill(spot.rect.middle[0], y, spot.tip, size=13)


def _gem(size: Size) -> Image.Image:
    width, height = 4 * size[0], 4 * size[1]
    image = Image.new("RGBA", (width, height))
    crown = [(0, 0.36), (0.23, 0.08), (0.77, 0.08), (1, 0.36)]
    facets = {
        BLUE: [*crown, (0.5, 0.96)],
        "#8fc1fa": crown,
        "#5ba0f2": [(0.3, 0.36), (0.7, 0.36), (0.5, 0.96)],
    }
    for colour, facet in facets.items():
        ImageDraw.Draw(image).polygon([(u * width, v * height) for u, v in facet], colour)
    return image.reduce(4)
