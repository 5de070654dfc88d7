"""The page that explains the experiments of `calibrate`, with room for the readings. Lengths are in mm."""

import textwrap

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from sim.draw.models.look import CARD, INK
from sim.draw.paper.cutouts import Cutout
from sim.draw.paper.raised_book import RaisedBook
from sim.draw.reports.plots import BLUE, GREY, RED
from sim.study import calibration

_WIDTH, _HEIGHT = 189.0, 240.0  # it fits on A4 and on Letter
_CUBE, _BOOK, _SLOPE_DEG = 9.0, 74.0, 24.0  # as they are drawn
_TRIES = 5
_WORDS_FROM = 94.0
_WHY_FRICTION = "A piece slides when the tangent of the slope is more than the friction."
_WHY_BEVEL = (
    "The cut edges make the domino's foot narrower. It tips when its centre of mass passes the edge of that "
    "foot. A sharp one tips at 26.6°, and the earlier yours goes, the greater is its bevel."
)


def calibration_sheet() -> Cutout:
    return Cutout("calibration sheet", _WIDTH, _HEIGHT, _draw)


def _draw(axes: Axes) -> None:
    axes.text(0, 233, "Measure your own pieces", size=16, weight="bold", color=CARD)
    _paragraphs(axes, 0, 228, 112, calibration.PREPARING)
    _blank(axes, 0, 203, "The book's length", "cm")
    _blank(axes, _WORDS_FROM, 203, "One cube, or half the domino", "mm", 49)

    book = _experiment(axes, 192, "1  When does it slide?", calibration.SLIDING, _WHY_FRICTION)
    for cube in range(3):
        book.block(28 + cube * _CUBE, 0, _CUBE, _CUBE, BLUE)
    for cube in range(2):
        book.block(35 + cube * _CUBE, _CUBE, _CUBE, _CUBE, RED)
    book.arrow((34, 1.5 * _CUBE), (20, 1.5 * _CUBE))

    book = _experiment(axes, 115, "2  When does it tip?", calibration.TIPPING, _WHY_BEVEL)
    book.block(28, 0, 30, 0.8, "#e9d27c")
    for cube in range(2):
        book.block(40, 0.8 + cube * _CUBE, _CUBE, _CUBE, RED)
    book.arrow((39, 1.8 * _CUBE), (27, _CUBE), bend=0.3)

    axes.text(0, 38, "3  Type it in", size=12, weight="bold", color=CARD)
    _paragraphs(axes, 0, 34, 112, "Write each rise over the book's length, with your own numbers:")
    axes.text(0, 25, calibration.EXAMPLE, size=8, family="DejaVu Sans Mono")
    _paragraphs(
        axes, 0, 20, 112, "Then print a tower for your pieces. Its sheet ends with a prediction to test:"
    )
    command = "ubongo tallest J1-07 --box ours.toml --slip 2mm --sheet tower.pdf"
    axes.text(0, 11, command, size=8, family="DejaVu Sans Mono")


def _experiment(axes: Axes, top: float, title: str, *paragraphs: str) -> RaisedBook:
    axes.text(0, top, title, size=12, weight="bold", color=CARD)
    _paragraphs(axes, _WORDS_FROM, top - 7, 56, *paragraphs)
    axes.text(0, top - 64, "Rise in cm", size=9, va="center")
    for attempt in range(_TRIES):
        _box(axes, 22 + 22 * attempt, top - 64)
    book = RaisedBook(axes, (6, top - 55), _BOOK, _SLOPE_DEG)
    book.label_rise("rise")
    book.label_length("length")
    return book


def _paragraphs(axes: Axes, x: float, top: float, letters: int, *paragraphs: str) -> None:
    words = "\n\n".join(textwrap.fill(paragraph, letters) for paragraph in paragraphs)
    axes.text(x, top, words, size=9, va="top", linespacing=1.4)


def _blank(axes: Axes, x: float, y: float, words: str, unit: str, room: float = 31.0) -> None:
    axes.text(x, y + 3, words, size=9, va="center")
    _box(axes, x + room, y + 3)
    axes.text(x + room + 21.5, y + 3, unit, size=9, va="center", color=INK)


def _box(axes: Axes, left: float, middle: float) -> None:
    axes.add_patch(Rectangle((left, middle - 4), 20, 8, fill=False, edgecolor=GREY, linewidth=0.8))
