"""The picture sheet: a tower step by step, to be built with real pieces."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from numpy.typing import ArrayLike

from sim.draw.models import look
from sim.draw.paper.raised_book import RaisedBook
from sim.draw.paper.steps import Step, step_of
from sim.draw.reports.plots import BLUE, GREY, short, styled
from sim.draw.still.camera import Camera, view
from sim.draw.still.endings import require_ending
from sim.draw.still.picture import picture
from sim.draw.still.raster import paint
from sim.game.box import Box
from sim.parts.giraffe import Giraffe
from sim.parts.placed import Placed
from sim.parts.polycube import Floats
from sim.parts.scene import Scene
from sim.study.prediction import MOST_PIECES, Prediction, predict
from sim.support.errors import InputError
from sim.support.files import writing
from sim.support.words import counted
from sim.tower.collision.hand import Hand
from sim.tower.collision.polygons import Polygon, hull

ENDINGS = (".pdf", ".png")
MOST_IN_A_PNG = 59  # steps
_COLUMNS, _ROWS = 3, 3
_PANEL, _STRIP, _MARGIN = (86.0, 55.0), 27.0, 9.0  # mm; a page fits both A4 and Letter
_MOST_LINES = 3  # of a step's words at their usual size
_SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
_CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))
_ON_TOP = 10  # the order of drawing of ○ and ●, which nothing may hide
_MARK = "#d6249f"  # no shipped piece has this colour
_HOW_TO_READ = (
    "Each step shows the new piece in full colour, from the front and from above. The numbers are the "
    "storeys that its cubes fill. Shifts run from the middle of ○ to the middle of ●."
)


def save_sheet(
    scene: Scene,
    path: str | Path,
    giraffe: Giraffe | None = None,
    *,
    hand: Hand | None = None,
    box: Box | None = None,
) -> None:
    """Save the steps in the scene's order, as pages of a `.pdf` or as one `.png`.

    It ends with a prediction for `hand`, which also covers how uncertain the bevel and friction of `box` are.
    """
    ending = require_ending(path, ENDINGS)
    if ending == ".png" and len(scene.pieces) > MOST_IN_A_PNG:
        raise InputError(f"{path}: one picture holds at most {MOST_IN_A_PNG} steps. End the name with .pdf.")
    panels = range(len(scene.pieces) + 1)
    testable = not scene.edition.flat and 0 < len(scene.pieces) <= MOST_PIECES
    prediction = predict(scene, hand, box) if testable else None
    with styled(), writing(path) as draft:
        if ending == ".png":
            rows = math.ceil(len(panels) / _COLUMNS)
            _page(scene, giraffe, panels, rows, prediction).savefig(draft, dpi=170)
            return
        with PdfPages(draft, metadata={"CreationDate": None}) as pages:
            for first in panels[:: _COLUMNS * _ROWS]:
                these = panels[first : first + _COLUMNS * _ROWS]
                last = prediction if panels[-1] in these else None
                pages.savefig(_page(scene, giraffe, these, _ROWS, last), dpi=220)


def _page(
    scene: Scene, giraffe: Giraffe | None, panels: Sequence[int], rows: int, prediction: Prediction | None
) -> Figure:
    """Panel 0 is the finished tower, and panel n is step n. The prediction is a strip below them."""
    size = np.multiply(_PANEL, (_COLUMNS, rows)) + 2 * _MARGIN + (0, _STRIP)
    page = Figure(tuple(size / 25.4))

    def frame(column: int, row: int, width: float, height: float) -> Axes:
        corner = np.array([_MARGIN + column * _PANEL[0], size[1] - _MARGIN - row * _PANEL[1] - height])
        axes = page.add_axes((*(corner / size), *((width, height) / size)), xlim=(0, width), ylim=(0, height))
        axes.set(xticks=[], yticks=[])
        axes.spines[:].set(visible=True, color="#d5d8de")
        return axes

    for place, number in enumerate(panels):
        panel = frame(place % _COLUMNS, place // _COLUMNS, *_PANEL)
        if number:
            _step(panel, step_of(scene, number - 1))
        else:
            _overview(panel, scene, giraffe)
    if prediction is not None:
        _prediction(frame(0, math.ceil(len(panels) / _COLUMNS), _COLUMNS * _PANEL[0], _STRIP), prediction)
    return page


def _prediction(strip: Axes, prediction: Prediction) -> None:
    strip.text(3, 21.5, "A prediction to test", size=10, weight="bold")
    claims = "\n".join(textwrap.fill(claim, 128) for claim in prediction.claims)
    strip.text(3, 19.3, claims, size=7.5, va="top", linespacing=1.35)
    strip.text(3, 1.5, prediction.basis, size=6, color="#5d626b")
    if prediction.tips_deg is not None:
        book = RaisedBook(strip, (200, 3), 36, 10)
        for storey, shift in enumerate((0, 0.6, 0.1, 0.5)):
            book.block(15 + shift, 3.8 * storey, 3.8, 3.8, BLUE)
        book.label_rise("rise")
        strip.text(198, 4, f"the tower's {prediction.downhill}", size=7, ha="right")


def _inset(panel: Axes, left: float, bottom: float, width: float, height: float) -> Axes:
    inset = panel.inset_axes((left, bottom, width, height), transform=panel.transData)
    inset.set_axis_off()
    return inset


def _overview(panel: Axes, scene: Scene, giraffe: Giraffe | None) -> None:
    _inset(panel, 2, 2, 43, 51).imshow(picture(scene, (470, 558), giraffe, captions=False))
    height = scene.top
    panel.text(47, 52.5, counted(height, "cube"), size=12, weight="bold", va="top")
    facts = f"{scene.centimetres(height):.4g} cm high\n{scene.cube_mm:g} mm cubes"
    facts += f"\n{scene.bevel * scene.cube_mm:.2g} mm bevel" if scene.bevel else "\nsharp edges"
    panel.text(47, 46, facts, size=7.5, va="top")
    panel.text(47, 34, textwrap.fill(_HOW_TO_READ, 27), size=7, va="top", linespacing=1.35)


def _step(panel: Axes, step: Step) -> None:
    panel.text(3, 50, f"{step.index + 1}  {short(step.scene.label(step.index), 30)}", size=10, weight="bold")
    _from_the_front(_inset(panel, 2, 12, 40, 37), step)
    _from_above(_inset(panel, 44, 12, 40, 41), step)
    lines = textwrap.wrap(step.instruction, 60)
    size = 7.0
    if len(lines) > _MOST_LINES:
        lines, size = textwrap.wrap(step.instruction, 70), 6.0
    panel.text(3, 11.2, "\n".join(lines), size=size, va="top")


def _from_the_front(axes: Axes, step: Step) -> None:
    """Close to the new piece, so that its cubes can be counted. A leaning one is seen across its lean."""
    new = step.placed
    near = new.bounds + np.array(
        [(-1, -1, -2), (1, 1, 0)] if new.level else [(-0.3, -0.3, -1.2), (0.3, 0.3, 0)]
    )
    near[0, 2] = max(near[0, 2], 0)
    earlier = [
        look.paled(placed)
        for placed in step.scene.pieces[: step.index]
        if (placed.bounds[0] < near[1] + 6).all() and (placed.bounds[1] > near[0] - 6).all()
    ]
    items = look.table_items(step.scene.with_pieces([*earlier, new]))[1:]
    items[-1] = replace(items[-1], shows_through=True)
    corners = np.array(np.meshgrid(*near.T)).reshape(3, -1).T
    camera = Camera.framing(corners, view(24, 28) if new.level else view(step.azimuth, 8), (360, 370))
    axes.imshow(paint(items, camera, ("#ffffff", "#ffffff")))
    if not new.level:
        axes.set_autoscale_on(False)
        _mark_seat_and_cube(axes, *camera.pixels([step.seat, step.cube]))
        for points in step.touches:
            _mark_touch(axes, camera.pixels(points.mean(axis=0)))


def _mark_seat_and_cube(axes: Axes, seat: Floats, cube: Floats) -> None:
    axes.plot(
        *seat, "o", markersize=6, markerfacecolor="white", color=look.INK, markeredgewidth=0.8, zorder=_ON_TOP
    )
    axes.plot(*cube, "o", markersize=3.6, color=look.INK, mec="white", mew=0.4, zorder=_ON_TOP)


def _mark_touch(axes: Axes, place: Floats) -> None:
    """The tip of the mark is at the place."""
    triangle = [(0.0, 0.0), (-0.6, -1.0), (0.6, -1.0), (0.0, 0.0)]
    axes.plot(
        *place, marker=triangle, markersize=11, color=_MARK, markeredgecolor="white", markeredgewidth=0.4
    )


def _outlines(placed: Placed, middles: Floats) -> list[Polygon]:
    """Those cubes of a piece as they look from above, the lowest first."""
    corners = _CORNERS @ placed.rotation.T
    return [hull((middle + corners)[:, :2].tolist()) for middle in middles[middles[:, 2].argsort()]]


def _from_above(axes: Axes, step: Step) -> None:
    scene, new = step.scene, step.placed

    def draw(outlines: Iterable[ArrayLike], colour: str, edge: str, width: float) -> None:
        axes.add_collection(PolyCollection(list(outlines), facecolor=colour, edgecolor=edge, linewidth=width))

    seen = [new.bounds[:, :2], step.seat[None, :2]]
    if scene.board and new.bottom < scene.edition.storeys:
        area = np.array(sorted(scene.board.squares)) + 0.5
        draw(area[:, None] + _SQUARE, "#f4f1e8", GREY, 0.5)
        if step.support is None and len(area) <= 40:
            seen += [area - 0.5, area + 0.5]
    for storey in (step.seat[2], step.cube[2]):
        for placed in scene.pieces[: step.index]:
            cubes = placed.centres[np.abs(placed.centres[:, 2] - storey) < 0.5]
            draw(_outlines(placed, cubes), look.pale(placed.piece.colour), "#555", 0.7)
    low, high = np.concatenate(seen).min(axis=0), np.concatenate(seen).max(axis=0)
    x, y = (low + high) / 2
    reach = max(2.0, (high - low).max() / 2 + 0.6)
    axes.set(xlim=(x - reach, x + reach), ylim=(y - reach, y + reach), aspect="equal")
    if new.level:
        storeys = defaultdict(list)
        for x, y, z in new.centres.round(3).tolist():
            storeys[x, y].append(math.floor(z) + 1)
        columns = np.array([(x, y, 0.0) for x, y in storeys])
        draw(_outlines(new, columns), new.piece.colour + "b0", look.INK, 1.1)
        halo = [withStroke(linewidth=1.5, foreground="white")]
        for (x, y), numbers in storeys.items():
            size = min(6.5, 13 / reach)
            is_taken = abs(step.seat[0] - x) < 0.6 and 0.02 < step.seat[1] - y < 0.65  # by the mark ○
            y += -0.33 if is_taken else 0.31
            axes.text(x, y, _run_of(numbers), size=size, ha="center", va="center", path_effects=halo)
    else:
        draw(_outlines(new, new.centres), new.piece.colour + "70", look.INK, 0.8)
        for points in step.touches:
            draw([hull(points[:, :2].tolist())], _MARK, _MARK, 1.0)
            _mark_touch(axes, points[:, :2].mean(axis=0))
    _mark_seat_and_cube(axes, step.seat[:2], step.cube[:2])
    axes.text(1, 0, "front", size=6, color=GREY, ha="right", va="bottom", transform=axes.transAxes)


def _run_of(numbers: list[int]) -> str:
    """Such as `3`, `3–5` or `3,5`."""
    low, high = min(numbers), max(numbers)
    if len(numbers) > 1 and high - low + 1 == len(numbers):
        return f"{low}–{high}"
    return ",".join(map(str, sorted(numbers)))
