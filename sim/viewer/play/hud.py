"""What lies over every table: the players' cards, the hourglass, calls, and prizes on their way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from unicodedata import bidirectional

import numpy as np
from PIL import Image, ImageDraw

from sim.draw.models.look import AREA, CARD, INK
from sim.viewer.gl.display import Size
from sim.viewer.gl.events import Rect
from sim.viewer.ui.dialog import Answer
from sim.viewer.ui.widgets import BAD, HELP_HEIGHT, MUTED, WHITE, Ui

SEAT_COLOURS = ("#c8480f", "#1c64c4", "#7b3fb5", "#0e7c86")
GAP, TOP = 10, 76  # units between panels, and from the top edge to below the players' cards
HURRY = 10  # seconds from which the end is counted aloud
_SAND_STEPS = 60
_FLIGHT, _BETWEEN = 0.7, 0.22  # seconds for a prize to fly, and from one to the next


def floor_of(ui: Ui) -> float:
    """The bottom edge of the lowest panels."""
    return ui.rect.height - HELP_HEIGHT - GAP


def seat_cards(ui: Ui, seats: int) -> list[Rect]:
    strip = Rect(150, GAP, ui.rect.width - 150 - 196, TOP - 2 * GAP)
    return strip.centred(min(strip.width, 270 * seats), strip.height).columns(seats)


def prize_icon(ui: Ui, x: float, y: float, prize: str, size: float = 24) -> None:
    """A gem or a card about (x, y)."""
    if prize == "gem":
        ui.gems(x - size / 2, y - size / 2, 1, size)
        return
    card = Rect(x - 0.4 * size, y - size / 2, 0.8 * size, size)
    ui.box(card.inset(-size / 14), WHITE, size / 5)
    ui.box(card, CARD, size / 7)
    ui.box(card.inset(0.18 * size, 0.28 * size), AREA, size / 14)


def seat_card(ui: Ui, rect: Rect, seat: int, name: str, status: str, score: int, prize: str) -> None:
    ui.panel(rect)
    ui.box(Rect(rect.x + 8, rect.y + 9, 6, rect.height - 18), SEAT_COLOURS[seat], 3)
    words = Rect(rect.x + 22, rect.y + 6, rect.width - 92, 24)
    ui.label(words, name, 17, SEAT_COLOURS[seat], bold=True)
    ui.label(words.moved(0, 21), status, 13, MUTED)
    prize_icon(ui, rect.right - 56, rect.middle[1], prize)
    ui.label(Rect(rect.right - 44, rect.y, 38, rect.height), str(score), 22, INK, "centre", True)


def name_tag(ui: Ui, x: float, y: float, seat: int, name: str, size: float) -> None:
    ui.pill(x, y, name if len(name) < 15 else name[:13] + "…", SEAT_COLOURS[seat], size)


def hourglass(ui: Ui, rect: Rect, left: float, whole: float, caption: str = "") -> None:
    """`left` of `whole` seconds. The caption is by default the seconds that are left."""
    ui.panel(rect)
    glass = Rect(rect.middle[0] - 40, rect.y + 12, 80, rect.height - 54)
    level = math.ceil(_SAND_STEPS * left / whole)
    if 0 < left < whole:
        ui.line(glass.middle, (glass.middle[0], glass.bottom - 14), "#e9a23b", 2)
    ui.picture(glass, ("hourglass", level), partial(_glass, level / _SAND_STEPS))
    words, colour = Rect(rect.x, rect.bottom - 40, rect.width, 34), BAD if left <= HURRY < whole else INK
    ui.label(words, caption or f"{math.ceil(left)} s", 15 if caption else 24, colour, "centre", True)


def _glass(share: float, size: Size) -> Image.Image:
    width, height = 3 * size[0], 3 * size[1]
    image = Image.new("RGBA", (width, height))
    pen, down = ImageDraw.Draw(image), np.linspace(-1, 1, 161)
    halves = 0.035 + 0.345 * np.sin(np.minimum(np.abs(down) * 2.0, 1.85)) ** 1.6

    def outline(rows: slice) -> list[tuple[float, float]]:
        ys, half = (0.5 + 0.43 * down[rows]) * height, halves[rows] * width
        return [
            *zip(width / 2 - half, ys, strict=True),
            *zip((width / 2 + half)[::-1], ys[::-1], strict=True),
        ]

    pen.polygon(outline(slice(None)), "#bfe0f560")
    # The sand keeps its area as it moves from one bulb to the other.
    sand = 0.8 * halves[80:].sum()
    above = int(np.searchsorted(np.cumsum(halves[80:]), share * sand))
    below = int(np.searchsorted(np.cumsum(halves[::-1]), (1 - share) * sand))
    for rows in (slice(80 - above, 81), slice(160 - below, None)):
        if len(down[rows]) > 1:
            pen.polygon(outline(rows), "#e9a23b")
    pen.line(outline(slice(None)), "#6f93ab", max(2, width // 40), "curve")
    for y in (0, 0.92 * height):
        pen.rounded_rectangle((0, y, width - 1, y + 0.08 * height - 1), 0.04 * height, "#8a5a2b")
    return image.reduce(3)


def call(ui: Ui, x: float, text: str, colour: str) -> None:
    """Something shouted across the table."""
    ui.box(Rect(x, TOP + 60, 0, 0).centred(ui.width_of(text, 46, True) + 82, 100), WHITE, 50)
    ui.pill(x, TOP + 60, text, colour, 46)


def in_sentence(name: str) -> str:
    """A name that is written from the right must not turn the sentence around it."""
    return f"\u200e{name}\u200e" if any(bidirectional(letter) in ("R", "AL") for letter in name) else name


def button_bar(ui: Ui, answers: Sequence[Answer], middle: float | None = None) -> None:
    """Large buttons along the bottom edge. One without an action is greyed."""
    widths = [max(130, ui.width_of(answer.text, 17, True) + 40) for answer in answers]
    whole = sum(widths) + GAP * (len(widths) + 1)
    ui.panel(bar := Rect((middle or ui.rect.width / 2) - whole / 2, floor_of(ui) - 68, whole, 68))
    x = bar.x + GAP
    for width, (text, action, style) in zip(widths, answers, strict=True):
        rect = Rect(x, bar.y + GAP, width, 48)
        ui.button(rect, text, action or (lambda: None), style, enabled=action is not None, size=17)
        x += width + GAP


@dataclass
class _Flight:
    seat: int
    start: tuple[float, float]
    seconds: float  # since it set off; negative while it waits


@dataclass
class Prizes:
    """Gems or cards that fly to the players' cards. `landed` counts each seat's in this round."""

    landed: list[int]
    flying: list[_Flight] = field(default_factory=list)

    def send(self, seat: int, start: tuple[float, float], wait: float = 0.0) -> None:
        self.flying.append(_Flight(seat, start, -wait - _BETWEEN * len(self.flying)))

    def update(self, seconds: float) -> bool:
        """Says whether one has landed."""
        before = len(self.flying)
        for flight in self.flying:
            flight.seconds += seconds
            self.landed[flight.seat] += flight.seconds >= _FLIGHT
        self.flying = [flight for flight in self.flying if flight.seconds < _FLIGHT]
        return len(self.flying) < before

    def draw(self, ui: Ui, prize: str, cards: dict[int, Rect]) -> None:
        for flight in (flight for flight in self.flying if flight.seconds >= 0):
            share, (x, y), card = flight.seconds / _FLIGHT, flight.start, cards[flight.seat]
            across, up = share * share * (3 - 2 * share), share**2
            prize_icon(ui, x + across * (card.right - 56 - x), y + up * (card.middle[1] - y), prize, 44)
