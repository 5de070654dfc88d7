"""Mini's look: the table, cards and tiles, all flat. On the screen y runs down, and on a card up."""

import cmath
import math
from functools import partial
from itertools import product
from typing import NamedTuple

from PIL import Image, ImageColor, ImageDraw, ImageOps

from sim.draw.models import icons
from sim.draw.models.look import AREA, CARD, PLANKS
from sim.parts.board import Board
from sim.parts.placed import Placed
from sim.parts.polycube import Polycube
from sim.parts.scene import Scene
from sim.viewer.gl.display import Size
from sim.viewer.gl.events import Rect
from sim.viewer.ui.widgets import WHITE, Ui

_LEAVES = ((2, 0.78, "#4c9f55"), (88, 0.78, "#4c9f55"), (45, 0.5, "#6dbb5e"))  # degrees, length, colour
_PLANK = 96
_SPAN = (7.0, 6.0)  # squares across a card and up it: the largest shipped area, and a margin


class CardOnScreen(NamedTuple):
    """A board on the screen."""

    rect: Rect
    board: Board

    @staticmethod
    def within(room: Rect, board: Board) -> "CardOnScreen":
        unit = min(room.width / _SPAN[0], room.height / _SPAN[1])
        return CardOnScreen(room.centred(unit * _SPAN[0], unit * _SPAN[1]), board)

    @property
    def square(self) -> float:
        """The edge of a square, in units."""
        return min(
            self.rect.width / max(_SPAN[0], self.board.width + 1), self.rect.height / (self.board.depth + 1)
        )

    def point(self, x: float, y: float) -> tuple[float, float]:
        """From squares on the card to the screen."""
        (across, down), square = self.rect.middle, self.square
        return across + (x - self.board.width / 2) * square, down - (y - self.board.depth / 2) * square

    def under(self, x: float, y: float) -> tuple[float, float]:
        """From the screen to squares on the card."""
        (left, bottom), square = self.point(0, 0), self.square
        return (x - left) / square, (bottom - y) / square


def draw_table(ui: Ui, rect: Rect) -> None:
    """Wooden planks in a frame of bamboo."""
    ui.box(rect, "#8a9a3a", 26, outline=12)
    top = rect.inset(8)
    ui.box(top, PLANKS[0], 18)
    for joint in top.rows(max(1, round(top.height / _PLANK)), 0)[1:]:
        ui.box(joint._replace(height=2), "#c79f6870")


def draw_card(ui: Ui, card: CardOnScreen, scene: Scene | None, rim: str = "") -> None:
    """Without a scene it lies face down."""
    square, radius = card.square, card.rect.width / 22
    ui.box(
        Rect(card.rect.x, card.rect.bottom - 3 * radius + 5, card.rect.width, 3 * radius), "#3a2c1450", radius
    )
    if rim:
        ui.box(card.rect.inset(-5), rim, radius + 5)
    ui.box(card.rect, CARD, radius)
    _draw_leaves(ui, card.rect)
    if scene is None:
        ui.picture(card.rect.centred(0.8 * card.rect.width, 0.8 * card.rect.width / 3), "title", icons.title)
        return
    for x, y in card.board.squares - {cell[:2] for placed in scene.pieces for cell in placed.cells}:
        ui.box(Rect(*card.point(x, y + 1), square, square).inset(max(0.7, square / 50)), AREA, square / 16)
    for placed in scene.pieces:
        draw_laid(ui, card, placed)


def _draw_leaves(ui: Ui, rect: Rect) -> None:
    """In each corner, within the margin that the area leaves free."""
    edge = rect.height / 5
    for right, low in product((False, True), repeat=2):
        corner = Rect(
            rect.right - edge if right else rect.x, rect.bottom - edge if low else rect.y, edge, edge
        )
        ui.picture(corner, ("leaves", right, low), partial(_leaves, right, low))


def _leaves(right: bool, low: bool, size: Size) -> Image.Image:
    edge = 3 * size[0]
    image = Image.new("RGBA", (edge, edge), CARD + "00")
    pen, stalk = ImageDraw.Draw(image), complex(0.2, 0.2) * edge
    for degrees, length, colour in _LEAVES:
        along = cmath.rect(length * edge, math.radians(degrees))
        half = [complex(n / 12, 0.2 * math.sin(math.pi * n / 12)) for n in range(13)]
        outline = [stalk + along * point for point in (*half, *(point.conjugate() for point in half[::-1]))]
        pen.polygon([(point.real, point.imag) for point in outline], colour)
    for petal in range(5):
        middle = stalk + cmath.rect(0.07 * edge, math.tau * petal / 5)
        pen.regular_polygon(
            (middle.real, middle.imag, 0.055 * edge), 16, fill="#ff9f3a" if right == low else "#ff7fae"
        )
    pen.regular_polygon((stalk.real, stalk.imag, 0.045 * edge), 16, fill="#ffe36b")
    image = ImageOps.mirror(image) if right else image
    return (ImageOps.flip(image) if low else image).reduce(3)


def draw_laid(ui: Ui, card: CardOnScreen, placed: Placed, tint: str = WHITE) -> None:
    draw_tile(ui, placed.lie.stance, placed.piece.colour, card.point(*placed.position[:2]), card.square, tint)


def draw_tile(
    ui: Ui, stance: Polycube, colour: str, middle: tuple[float, float], square: float, tint: str = WHITE
) -> None:
    """With its centroid at `middle`."""
    (width, depth, _), (x, y, _) = stance.size, stance.centroid.tolist()
    rect = Rect(middle[0] - x * square, middle[1] - (depth - y) * square, width * square, depth * square)
    ui.picture(rect, (stance.cells, colour), partial(_tile, stance, colour), tint)


def _tile(stance: Polycube, colour: str, size: Size) -> Image.Image:
    def shade(towards: int, share: float) -> tuple[int, ...]:
        return tuple(round(part + share * (towards - part)) for part in ImageColor.getrgb(colour))

    image = Image.new("RGBA", (3 * size[0], 3 * size[1]), (*shade(0, 0.4), 0))
    pen, (width, depth, _) = ImageDraw.Draw(image), stance.size
    across, down = image.width / width, image.height / depth
    squares = {(x, depth - 1 - y) for x, y, _ in stance.cells}
    blocks = [
        (x, y, x + dx + 1, y + dy + 1)
        for x, y in sorted(squares)
        for dx, dy in ((1, 0), (0, 1), (1, 1))
        if {(x + dx, y), (x, y + dy), (x + dx, y + dy)} <= squares
    ]
    faces = [(x, y, x + 1, y + 1) for x, y in squares]
    for boxes, inset, paint in (
        (blocks, 0.015, shade(0, 0.4)),
        (blocks, 0.06, shade(0, 0)),
        (faces, 0.2, shade(255, 0.2)),
    ):
        for x0, y0, x1, y1 in boxes:
            box = (x0 + inset) * across, (y0 + inset) * down, (x1 - inset) * across, (y1 - inset) * down
            pen.rounded_rectangle(box, 0.12 * across, paint)
    return image.reduce(3)
