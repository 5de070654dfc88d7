"""Buttons and the like. A screen draws them anew in every frame, so they hold no state of their own."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, Literal, NamedTuple, TypeVar

from sim.draw.models import faces, icons
from sim.draw.models.look import INK
from sim.viewer.gl.display import DESIGN, Size
from sim.viewer.gl.events import Pointer, Rect
from sim.viewer.ui.canvas import Canvas
from sim.viewer.ui.field import Field as Field

T = TypeVar("T")
Action = Callable[[], object]
Style = Literal["plain", "primary", "danger"]

PAPER, WHITE, MUTED, FAINT = "#fff8e7", "#ffffff", "#66604f", "#eadfc3"
ACCENT, GOOD, BAD, WARN = "#23863f", "#1d6b3c", "#b80d6a", "#a85b00"
HELP_HEIGHT = 34
_LIP = 4  # units of a button's darker lower edge
_TALL = 64  # units; a button of this height has its picture above its caption


class _Paints(NamedTuple):
    rest: str
    hovered: str
    lip: str
    letters: str


_STYLES = {
    "plain": _Paints("#f7e7bd", "#fdf0cd", "#d3b877", INK),
    "primary": _Paints(ACCENT, "#2d9b4c", "#155b29", WHITE),
    "danger": _Paints("#fbdbe8", "#fee8f1", "#dfa3bd", BAD),
}
_DISABLED = _Paints("#f1ebdb", "#f1ebdb", "#e2dac5", "#a9a394")


def style_of(chosen: bool) -> Style:
    """For one of several buttons, of which the chosen one stands out."""
    return "primary" if chosen else "plain"


class Spot(NamedTuple):
    """A place that takes the pointer. `press` and `slide` act at once, `click` when the button is let up."""

    name: str
    rect: Rect
    click: Action | None = None
    press: Action | None = None
    slide: Callable[[float], object] | None = None  # given the pointer's x
    tip: str = ""
    through: bool = False  # after its `press`, the drag and the release go to the screen


class Ui(Canvas):
    """A canvas with widgets. Later ones lie over earlier ones.

    `name` tells apart equal captions. A button whose caption changes needs one to take quick clicks in a row.
    """

    def __init__(self) -> None:
        super().__init__()
        self.pointer = (-1.0, -1.0)
        self.spots: list[Spot] = []
        self.focus: Field | None = None
        self.under_panels: int | None = None  # how many quads came before the first panel
        self._pressed: Spot | None = None
        self._hovered: Rect | None = None
        self._had_focus: Field | None = None  # before the latest press
        self._fields: list[Field] = []
        self._reused: dict[str, tuple[object, list[Any]]] = {}

    def begin(self, pixels: Size, least: Size = DESIGN) -> None:
        super().begin(pixels, least)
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
            self._had_focus, self.focus = self.focus, None
            self._pressed = under if under and not under.through else None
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
        state = state, self.pixels, self.scale, self.atlas_age, self._hovered, self._pressed is None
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

    def icon(self, rect: Rect, name: str, tint: str = WHITE) -> None:
        """One of `icons`, as large as fits in the middle of `rect`."""
        edge = min(rect.width, rect.height)
        self.picture(rect.centred(edge, edge), ("icon", name), lambda size: icons.icon(name, size[0]), tint)

    def face(self, rect: Rect, name: str, mood: faces.Mood = "watch", tint: str = WHITE) -> None:
        """One of `faces`, as large as fits in the middle of `rect`."""
        edge = min(rect.width, rect.height)
        key = "face", name, mood
        self.picture(rect.centred(edge, edge), key, lambda size: faces.face(name, size, mood), tint)

    def button(
        self,
        rect: Rect,
        text: str,
        action: Action | None,
        style: Style = "plain",
        *,
        icon: str = "",
        enabled: bool = True,
        size: float = 15,
        tip: str = "",
        name: str = "",
    ) -> Rect:
        """The picture stands alone, before the caption, or in a tall button above it.

        Without an action it is greyed. Returns its face, for a caller that draws a picture of its own there.
        """
        enabled = enabled and action is not None
        over = self.spot(Spot(name or text or tip, rect, action if enabled else None, tip=tip))
        paints = _STYLES[style] if enabled else _DISABLED
        radius = min(16, rect.height / 4)
        face = rect._replace(height=rect.height - _LIP)
        if over and enabled and self._pressed is not None:
            face = face.moved(0, _LIP - 1)
        edge = min(rect.height, 2 * radius + _LIP)
        self.box(Rect(rect.x, rect.bottom - edge, rect.width, edge), paints.lip, radius)
        self.box(face, paints.hovered if over else paints.rest, radius)
        words = face.inset(5, 0)
        if icon:
            picture, words = self._shared(face, text, size)
            self.icon(picture, icon, WHITE if enabled else "#ffffff50")
        self.label(words, text, size, paints.letters, "centre", True)
        return face

    def _shared(self, face: Rect, text: str, size: float) -> tuple[Rect, Rect]:
        """The places of a button's picture and of its caption."""
        inner = face.inset(min(6, face.height / 9))
        if not text:
            return inner, inner
        if face.height + _LIP >= _TALL and face.width < 2.4 * face.height:
            words = Rect(face.x + 3, inner.bottom - 1.25 * size, face.width - 6, 1.25 * size)
            return inner._replace(height=words.y - inner.y), words
        edge = inner.height
        width = min(self.width_of(text, size, True) + 4, inner.width - edge - 4)
        left = inner.middle[0] - (edge + 4 + width) / 2
        return Rect(left, inner.y, edge, edge), Rect(left + edge + 4, face.y, width, face.height)

    def choice(
        self,
        rect: Rect,
        options: Mapping[T, str],
        chosen: T,
        choose: Callable[[T], object],
        *,
        pictures: Mapping[T, str] | None = None,
        size: float = 15,
        name: str = "",
    ) -> None:
        """One of a few values, side by side. Each is a spot called `name: caption`, or just its caption."""
        for cell, (value, text) in zip(rect.columns(len(options), 3), options.items(), strict=True):
            style = style_of(value == chosen)
            called = f"{name}: {text}" if name else text
            icon = pictures[value] if pictures else ""
            self.button(cell, text, partial(choose, value), style, icon=icon, size=size, name=called)

    def toggle(self, rect: Rect, text: str, on: bool, switch: Callable[[bool], object]) -> None:
        over = self.spot(Spot(text, rect, lambda: switch(not on)))
        track = Rect(rect.x, rect.middle[1] - 11, 40, 22)
        if on:
            self.box(track, self._lit(over), 11)
        else:
            self.box(track, "#bdb6a4" if over else "#cfc9ba", 11)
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
        fine_at_first: bool = False,
    ) -> None:
        """`span` is (least, most, step). The caption and the value as `shown` sit above the track.

        With `fine_at_first` the value grows as the cube of the way, so that small ones can be met.
        """
        (least, most, step), power = span, 3 if fine_at_first else 1
        track = Rect(rect.x + 9, rect.bottom - 14, rect.width - 18, 6)

        def slide(x: float) -> None:
            share = min(max((x - track.x) / track.width, 0.0), 1.0) ** power
            new = round(least + round(share * (most - least) / step) * step, 9)
            if new != value:
                change(new)

        over = self.spot(Spot(text, track.inset(-9, -11), slide=slide))
        words = Rect(rect.x, rect.y, rect.width, rect.height - 22)
        self.label(words, text, 14, MUTED)
        self.label(words, shown or f"{value:g}", 14, INK, "right", True)
        filled = track.width * min(max((value - least) / (most - least), 0.0), 1.0) ** (1 / power)
        self.box(track, FAINT, 3)
        self.box(track._replace(width=filled), ACCENT, 3)
        self.disc(track.x + filled, track.middle[1], 9, self._lit(over))

    @staticmethod
    def _lit(over: bool) -> str:
        return _STYLES["primary"].hovered if over else _STYLES["primary"].rest

    def field(self, rect: Rect, field: Field, name: str, placeholder: str = "", size: float = 16) -> None:
        """A line to type in. While it has the focus, letters do not reach the screen's `key`.

        The first click selects the whole text, and a further one puts the caret there.
        """
        active, inner = self.focus is field, rect.inset(10, 0)
        first = 0  # of the letters on show, so that the caret is among them
        while active and self.width_of(field.text[first : field.caret], size) > inner.width - size:
            first += 1

        def x_of(letter: int) -> float:
            return inner.x + self.width_of(field.text[first:letter], size)

        def focus() -> None:
            self.focus, field.selected = field, self._had_focus is not field
            if not field.selected:
                gaps = range(first, len(field.text) + 1)
                field.caret = min(gaps, key=lambda gap: abs(x_of(gap) - self.pointer[0]))

        self._fields.append(field)
        self.spot(Spot(name, rect, press=focus))
        self.box(rect, WHITE, 8)
        self.box(rect, ACCENT if active else "#cfc9ba", 8, 2 if active else 1)
        line = Rect(inner.x, rect.middle[1] - 0.7 * size, 2, 1.4 * size)
        if active and field.selected and field.text:
            self.box(
                line._replace(width=min(x_of(len(field.text)), inner.right) - inner.x + 2), ACCENT + "60"
            )
        elif active:
            self.box(line._replace(x=x_of(field.caret)), INK)
        if field.text:
            self.label(inner, field.text[first:], size, shrinks=False)  # or the caret would miss its letter
        else:
            self.label(inner, placeholder, size, "#a5a1ab")

    def pill(
        self, x: float, y: float, text: str, colour: str = INK, size: float = 15, icon: str = ""
    ) -> Rect:
        """White words on a rounded patch about (x, y), kept inside the window. A picture may lead them."""
        lead = 2 * size if icon else 0
        size = self.fitting(text, self.rect.width - 16 - lead - 1.6 * size, size, True)
        width = min(self.width_of(text, size, True) + 1.6 * size + lead, self.rect.width - 16)
        rect = Rect(min(max(x - width / 2, 8), self.rect.width - width - 8), y - size, width, 2 * size)
        self.box(rect, colour, size)
        if icon:
            self.icon(Rect(rect.x + 0.3 * size, rect.y - 2, lead + 4, rect.height + 4), icon)
        words = Rect(rect.x + lead, rect.y, width - lead, rect.height)
        self.label(words, text, size, WHITE, "centre", True, shrinks=False)
        return rect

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
            self.icon(rect, "gem", WHITE if n < count else "#80604038")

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
        spot = self.spot_at(*self.pointer)
        if spot and spot.tip:
            y = spot.rect.y - 20 if spot.rect.y > 80 else spot.rect.bottom + 20
            self.pill(spot.rect.middle[0], y, spot.tip, size=14)
