"""A sheet on which players note their rounds, under the headings that `fit` reads. Lengths are in mm."""

from itertools import accumulate

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle

from sim.draw.models.look import CARD, INK
from sim.draw.paper.cutouts import Cutout
from sim.draw.reports.plots import GREY
from sim.parts.editions import Edition

COLUMNS = (  # the heading, what to write, and the width
    ("round", "", 14),
    ("player", "name", 38),
    ("edition", "junior or adult", 22),
    ("level", "1 to 4", 14),
    ("board", "its id, if any", 20),
    ("height (cm)", "what still stands", 26),
    ("base ok", "yes or no", 19),
    ("collapsed", "yes or no", 22),
    ("gems", "", 14),
)
_ROUNDS, _SEATS = 6, 4
_ROW, _HEAD, _TITLE, _FOOT = 8.0, 11.0, 12.0, 22.0
_EDGE = 0.4  # keeps the outer lines whole
_ADVICE = (
    "Measure each tower from the board up once everything is at rest, even if its base is wrong. Write yes\n"
    "under “collapsed” if anything fell during the round. For a simulated builder that plays like each of\n"
    "you, type the rows into a spreadsheet under the same headings, save it, and run: ubongo fit {file}\n"
    "Only the height is required."
)


def score_sheet(cube_mm: float) -> Cutout:
    """One game of up to four players. It fits on A4 and on Letter."""
    sides = list(accumulate((width for _, _, width in COLUMNS), initial=_EDGE))
    top = _FOOT + _ROUNDS * _SEATS * _ROW
    file = "rounds.csv" if cube_mm == Edition.of("junior").cube_mm else "rounds.csv --box FILE"

    def draw(axes: Axes) -> None:
        axes.text(_EDGE, top + _HEAD + 4, "Score sheet", size=16, weight="bold", color=CARD)
        axes.text(sides[-1], top + _HEAD + 4, f"{cube_mm:g} mm cubes", size=8, ha="right", color=GREY)
        axes.add_patch(Rectangle((_EDGE, top), sides[-1] - _EDGE, _HEAD, facecolor="#d7ebe4", linewidth=0))
        for left, (heading, remark, width) in zip(sides, COLUMNS, strict=False):
            axes.text(left + width / 2, top + 6, heading, size=8.5, weight="bold", ha="center")
            axes.text(left + width / 2, top + 2, remark, size=6.5, ha="center", color="#555")
        rounds = [top - n * _SEATS * _ROW for n in range(_ROUNDS + 1)]
        for number, y in enumerate(rounds[:-1], 1):
            middle = (sides[0] + sides[1]) / 2
            axes.text(
                middle, y - _SEATS * _ROW / 2, str(number), size=14, ha="center", va="center", color=CARD
            )
        rows = [[(sides[1], top - n * _ROW), (sides[-1], top - n * _ROW)] for n in range(_ROUNDS * _SEATS)]
        frame = [[(sides[0], y), (sides[-1], y)] for y in (top + _HEAD, *rounds)]
        frame += [[(x, _FOOT), (x, top + _HEAD)] for x in sides]
        axes.add_collection(LineCollection(rows, color=GREY, linewidth=0.3))
        axes.add_collection(LineCollection(frame, color=INK, linewidth=0.6))
        axes.text(_EDGE, _FOOT - 3, _ADVICE.format(file=file), size=8, va="top", linespacing=1.4)

    return Cutout("score sheet", sides[-1] + _EDGE, top + _HEAD + _TITLE, draw)
