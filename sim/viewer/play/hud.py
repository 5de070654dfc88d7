"""What lies over every table: the players' cards, the hourglass, calls, and prizes on their way."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from sim.draw.models import icons
from sim.draw.models.faces import Mood
from sim.draw.models.look import INK, SEAT_COLOURS
from sim.game.setup import HURRY
from sim.game.stars import MOST_STARS
from sim.support.language import _, decimal, ngettext
from sim.viewer.gl.display import Size
from sim.viewer.gl.events import Rect
from sim.viewer.ui.dialog import Answer
from sim.viewer.ui.widgets import BAD, GOOD, HELP_HEIGHT, MUTED, PAPER, WARN, WHITE, Action, Ui

if TYPE_CHECKING:  # the start screen must not wait for the room's physics to load
    from sim.room.view import SeatView, Solo
    from sim.room.words import Saying, Tone

GOLD = "#ffd21f"
GAP, TOP = 10, 84  # units between panels, and from the top edge to below the players' cards
HOME = Rect(GAP, GAP, 64, 64)  # where a screen has its way back
BAR = 84  # the height of the buttons along the bottom edge
TONES: dict["Tone", str] = {"plain": INK, "good": GOOD, "hint": WARN, "bad": BAD}
_SAND_STEPS = 60
_FLIGHT, _BETWEEN = 0.7, 0.22  # seconds for a prize to fly, and from one to the next
_BLINK = 1.2  # seconds
_POP = 0.18  # seconds in which a call grows to its size
_MOODS: dict["Tone", Mood] = {"good": "cheer", "bad": "wince"}
_WORDY = 215  # units; a narrower card has room for its status only as a picture and a figure


class SeatCard(NamedTuple):
    seat: int
    name: str
    face: str
    status: "Saying"
    score: int
    prize: str
    cheers: bool


def floor_of(ui: Ui) -> float:
    """The bottom edge of the lowest panels."""
    return ui.rect.height - HELP_HEIGHT - GAP


def hints_text(hints: int) -> str:
    return ngettext("{n} hint", "{n} hints", hints).format(n=hints)


def glow(seconds: float) -> float:
    """How brightly a hint blinks, from 0 to 1. It goes in steps, so that the table is seldom painted anew."""
    return round(2 - 2 * math.cos(math.tau * seconds / _BLINK)) / 4


def title(ui: Ui, rect: Rect, zoom: float = 1.0) -> None:
    ui.picture(rect, "title", icons.title, zoom=zoom)


def seat_cards(ui: Ui, seats: int) -> list[Rect]:
    strip = Rect(136, GAP, ui.rect.width - 136 - 140, TOP - 2 * GAP)
    return strip.centred(min(strip.width, 280 * seats), strip.height).columns(seats, 6)


def score_position(card: Rect) -> tuple[float, float]:
    return card.x + 74, card.bottom - 19


def seat_card(ui: Ui, rect: Rect, card: SeatCard) -> None:
    ui.panel(rect, radius=18)
    mood = "cheer" if card.cheers else _MOODS.get(card.status.tone, "watch")
    ui.face(Rect(rect.x + 4, rect.y + 4, 56, 56), card.face, mood)
    name = Rect(rect.x + 63, rect.y + 5, rect.width - 69, 24)
    ui.label(name, card.name, 17, SEAT_COLOURS[card.seat], bold=True)
    x, y = score_position(rect)
    ui.icon(Rect(x, y, 0, 0).centred(26, 26), card.prize)
    ui.label(Rect(x + 15, y - 14, 34, 28), str(card.score), 20, bold=True)
    words = card.status.text if rect.width >= _WORDY else re.sub(r"[^\d.,]", "", card.status.text)
    room = Rect(x + 66, y - 14, rect.right - x - 72, 28)
    size = ui.fitting(words, room.width, 15)
    left = room.right - min(ui.width_of(words, size), room.width)
    ui.label(room, words, size, MUTED, "right", shrinks=False)
    ui.icon(Rect(left - 30, y - 13, 26, 26), card.status.icon)


def name_tag(
    ui: Ui, x: float, y: float, number: int, seat: "SeatView", width: float = 170, own: bool = False
) -> None:
    """A face and a name about (x, y), at most `width` wide. One's `own` has a golden ring."""
    name = seat.name
    size = ui.fitting(name, width - 50, 16, True)
    tag = Rect(x, y, 0, 0).centred(min(ui.width_of(name, size, True) + 52, width), 30)
    if own:
        ui.box(tag.inset(-5), GOLD, 20)
    ui.box(tag, SEAT_COLOURS[number], 15)
    ui.face(Rect(tag.x - 4, y - 22, 44, 44), seat.face)
    words = Rect(tag.x + 40, tag.y, tag.width - 48, tag.height)
    ui.label(words, name, size, WHITE, bold=True, shrinks=False)


def badges(ui: Ui, x: float, y: float, hints: int, new_best: bool) -> None:
    """Beside a result, from (x, y) upwards: a star for a player's new best, and the hints they took."""
    if new_best:
        ui.pill(x, y, _("New best!"), "#8a5a00", 14, "star")
        y -= 32
    if hints:
        ui.pill(x, y, hints_text(hints), MUTED, 14, "hint")


def stars(ui: Ui, rect: Rect, count: int, of: int) -> None:
    row = rect.centred(of * rect.height, rect.height)
    for n, cell in enumerate(row.columns(of, 0)):
        ui.icon(cell, "star" if n < count else "no-star")


def standing(ui: Ui, rect: Rect, solo: "Solo") -> None:
    """The stars of one board. While its best tower is shown there are none to miss."""
    if solo.shown:
        ui.icon(rect, "best")
    else:
        prize_row(ui, rect, "star", solo.stars, MOST_STARS)


def prize_row(ui: Ui, rect: Rect, prize: str, count: int, of: int) -> None:
    """Gems or stars in the middle of `rect`, as large as they fit, with pale ones up to `of`."""
    size = min(rect.height, rect.width / of / 1.1)
    if prize == "star":
        stars(ui, rect.centred(rect.width, size), count, of)
    else:
        ui.gems(rect.middle[0] - 0.55 * size * of + 1, rect.middle[1] - size / 2, count, size, of)


def stepper(
    ui: Ui, rect: Rect, name: str, seconds: float, steps: Sequence[int], change: Callable[[int], object]
) -> None:
    """A number of seconds between a minus and a plus, which go through `steps`."""
    less = max((step for step in steps if step < seconds), default=0)
    more = min((step for step in steps if step > seconds), default=0)
    for x, icon, step in ((rect.x, "minus", less), (rect.right - 64, "plus", more)):
        button = rect._replace(x=x, width=64)
        ui.button(button, "", partial(change, step), icon=icon, enabled=step > 0, name=f"{name}: {icon}")
    ui.label(rect, f"{decimal(seconds)} s", 22, INK, "centre", True)


def captioned(ui: Ui, row: Rect, icon: str, text: str) -> Rect:
    """Begin a row of settings with a picture and a caption, and give the room that is left."""
    ui.icon(row._replace(width=row.height), icon)
    words = row._replace(x=row.x + row.height + 10, width=190)
    ui.label(words, text, 18, bold=True)
    return row._replace(x=words.right + 6, width=row.right - words.right - 6)


def switch(ui: Ui, rect: Rect, name: str, on: bool, change: Callable[[bool], object]) -> None:
    options, pictures = {True: _("On"), False: _("Off")}, {True: "done", False: "close"}
    ui.choice(rect, options, on, change, pictures=pictures, size=17, name=name)


def hourglass(ui: Ui, rect: Rect, left: float, whole: float, caption: str = "") -> None:
    """`left` of `whole` seconds. The caption is by default the seconds that are left."""
    hurried = left <= HURRY < whole
    ui.panel(rect, "#ffdbe6" if hurried else PAPER, 18)
    glass = Rect(rect.middle[0] - 36, rect.y + 12, 72, rect.height - 52)
    level = math.ceil(_SAND_STEPS * left / whole)
    if 0 < left < whole:
        ui.line(glass.middle, (glass.middle[0], glass.bottom - 14), "#e9a23b", 2)
    ui.picture(glass, ("hourglass", level), partial(_glass, level / _SAND_STEPS))
    words, text = Rect(rect.x + 4, rect.bottom - 38, rect.width - 8, 34), caption or f"{math.ceil(left)} s"
    ui.label(words, text, 17 if caption else 24, BAD if hurried else INK, "centre", True)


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


def call(ui: Ui, text: str, colour: str, icon: str) -> None:
    """Something shouted across the table."""
    x, y, width = ui.rect.width / 2, TOP + 70, ui.width_of(text, 44, True) + 3.6 * 44
    ui.box(Rect(x, y, 0, 0).centred(width + 12, 100), WHITE, 50)
    ui.pill(x, y, text, colour, 44, icon)


def call_ubongo(ui: Ui, since: float) -> None:
    """The game's own call, `since` seconds after it began."""
    title(ui, Rect(ui.rect.width / 2, TOP + 130, 0, 0).centred(600, 200), min(1.0, 0.4 + 0.6 * since / _POP))


def prompt(ui: Ui, x: float, y: float, width: float, saying: "Saying") -> None:
    ui.pill(x, y, saying.text, TONES[saying.tone], ui.fitting(saying.text, width - 64, 18, True), saying.icon)


def hint_button(ui: Ui, rect: Rect, left: int | None, ask: Action) -> None:
    caption = _("Hint") if left is None else _("Hint ({n})").format(n=left)
    ui.button(rect, caption, ask, icon="hint", enabled=left != 0, name="Hint")


def button_bar(ui: Ui, answers: Sequence[Answer], room: Rect | None = None) -> None:
    """Large buttons along the bottom edge, in the middle of `room`. One without an action is greyed."""
    room = room or ui.rect.inset(GAP)
    widths = [min(max(110, ui.width_of(answer.text, 16, True) + 24), 2.2 * BAR) for answer in answers]
    gaps = GAP * (len(widths) - 1)
    squeeze = min(1.0, (room.width - gaps) / sum(widths))
    x = room.middle[0] - (squeeze * sum(widths) + gaps) / 2
    for width, answer in zip(widths, answers, strict=True):
        rect = Rect(x, floor_of(ui) - BAR, squeeze * width, BAR)
        ui.button(rect, answer.text, answer.action, answer.style, icon=answer.icon, size=16)
        x = rect.right + GAP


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
            if flight.seconds >= _FLIGHT:
                self.landed[flight.seat] += 1
        self.flying = [flight for flight in self.flying if flight.seconds < _FLIGHT]
        return len(self.flying) < before

    def draw(self, ui: Ui, prize: str, cards: dict[int, Rect]) -> None:
        for flight in self.flying:
            if flight.seconds >= 0:
                share, (x, y) = flight.seconds / _FLIGHT, flight.start
                goal_x, goal_y = score_position(cards[flight.seat])
                across, up = share * share * (3 - 2 * share), share**2
                ui.icon(Rect(x + across * (goal_x - x), y + up * (goal_y - y), 0, 0).centred(56, 56), prize)
