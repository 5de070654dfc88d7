"""The picture sheet: a tower step by step, to be built with real pieces."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from sim.draw.models import look
from sim.draw.paper.steps import Step, step_of
from sim.draw.reports.plots import GREY, short, styled
from sim.draw.still.camera import Camera, view
from sim.draw.still.captions import counted
from sim.draw.still.endings import require_ending
from sim.draw.still.picture import picture
from sim.draw.still.raster import paint
from sim.parts.errors import InputError
from sim.parts.files import writing
from sim.parts.polycube import Floats
from sim.parts.rotation import yaw_matrix
from sim.parts.scene import Scene

ENDINGS = (".pdf", ".png")
MOST_IN_A_PNG = 59  # steps
_COLUMNS, _ROWS = 3, 3
_PANEL, _MARGIN = (86.0, 63.0), 10.0  # mm; a page fits both A4 and Letter
_SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
_HOW_TO_READ = (
    "Each step shows the new piece in full colour, from the front and from above. The numbers are the "
    "storeys that its cubes fill. Shifts run from the middle of ○ to the middle of ●."
)


def save_sheet(scene: Scene, path: str | Path) -> None:
    """Save the steps in the scene's order, as pages of a `.pdf` or as one `.png`."""
    ending = require_ending(path, ENDINGS)
    if ending == ".png" and len(scene.pieces) > MOST_IN_A_PNG:
        raise InputError(f"{path}: one picture holds at most {MOST_IN_A_PNG} steps. End the name with .pdf.")
    panels = range(len(scene.pieces) + 1)
    with styled(), writing(path) as draft:
        if ending == ".png":
            _page(scene, panels, math.ceil(len(panels) / _COLUMNS)).savefig(draft, dpi=170)
            return
        with PdfPages(draft, metadata={"CreationDate": None}) as pages:
            for first in panels[:: _COLUMNS * _ROWS]:
                pages.savefig(_page(scene, panels[first : first + _COLUMNS * _ROWS], _ROWS), dpi=220)


def _page(scene: Scene, panels: Sequence[int], rows: int) -> Figure:
    """Panel 0 is the finished tower, and panel n is step n."""
    size = np.multiply(_PANEL, (_COLUMNS, rows)) + 2 * _MARGIN
    page = Figure(tuple(size / 25.4))
    for place, number in enumerate(panels):
        row, column = divmod(place, _COLUMNS)
        corner = np.multiply(_PANEL, (column, rows - 1 - row)) + _MARGIN
        panel = page.add_axes((*(corner / size), *(_PANEL / size)), xlim=(0, _PANEL[0]), ylim=(0, _PANEL[1]))
        panel.set(xticks=[], yticks=[])
        panel.spines[:].set(visible=True, color="#d5d8de")
        if number:
            _step(panel, step_of(scene, number - 1))
        else:
            _overview(panel, scene)
    return page


def _inset(panel: Axes, left: float, bottom: float, width: float, height: float) -> Axes:
    inset = panel.inset_axes((left, bottom, width, height), transform=panel.transData)
    inset.set_axis_off()
    return inset


def _overview(panel: Axes, scene: Scene) -> None:
    _inset(panel, 2, 2, 47, 59).imshow(picture(scene, (470, 590), captions=False))
    height = max((placed.top for placed in scene.pieces), default=0.0)
    panel.text(51, 60, counted(height, "cube"), size=13, weight="bold", va="top")
    facts = f"{scene.centimetres(height):.4g} cm high\n{scene.cube_mm:g} mm cubes"
    panel.text(51, 53, facts, size=7.5, va="top")
    panel.text(51, 43, textwrap.fill(_HOW_TO_READ, 24), size=7, va="top", linespacing=1.35)


def _step(panel: Axes, step: Step) -> None:
    panel.text(
        3, 57.5, f"{step.index + 1}  {short(step.scene.label(step.index), 30)}", size=10, weight="bold"
    )
    _from_the_front(_inset(panel, 2, 14, 40, 41), step)
    _from_above(_inset(panel, 44, 14, 40, 41), step)
    panel.text(3, 12.5, textwrap.fill(step.instruction, 60), size=7, va="top")


def _from_the_front(axes: Axes, step: Step) -> None:
    """Close to the new piece, so that its cubes can be counted."""
    new = step.scene.pieces[step.index]
    near = new.bounds + np.array([(-1, -1, -2), (1, 1, 0)])
    near[0, 2] = max(near[0, 2], 0)
    earlier = [
        look.paled(placed)
        for placed in step.scene.pieces[: step.index]
        if (placed.bounds[0] < near[1] + 6).all() and (placed.bounds[1] > near[0] - 6).all()
    ]
    items = look.table_items(step.scene.with_pieces([*earlier, new]))[1:]
    items[-1] = replace(items[-1], shows_through=True)
    corners = np.array(np.meshgrid(*near.T)).reshape(3, -1).T
    camera = Camera.framing(corners, view(24, 28), (360, 370))
    axes.imshow(paint(items, camera, ("#ffffff", "#ffffff")))


def _from_above(axes: Axes, step: Step) -> None:
    scene, new = step.scene, step.scene.pieces[step.index]

    def squares(middles: Floats, yaw: float, **style: object) -> None:
        outlines = middles[:, None, :2] + _SQUARE @ yaw_matrix(yaw)[:2, :2].T
        axes.add_collection(PolyCollection(list(outlines), **style))  # type: ignore[arg-type]

    seen = [new.bounds[:, :2], step.seat[None, :2]]
    if scene.board and new.bottom < scene.edition.storeys:
        area = np.array(sorted(scene.board.squares)) + 0.5
        squares(area, 0, facecolor="#f4f1e8", edgecolor=GREY, linewidth=0.5)
        seen += [area - 0.5, area + 0.5] if step.support is None and len(area) <= 40 else []
    for storey in (step.seat[2], step.cube[2]):
        for placed in scene.pieces[: step.index]:
            cubes = placed.centres[np.abs(placed.centres[:, 2] - storey) < 0.5]
            if len(cubes):
                squares(
                    cubes, placed.lie.yaw, facecolor=look.pale(placed.piece.colour), edgecolor="#555", lw=0.7
                )
    storeys = defaultdict(list)
    for x, y, z in new.centres.round(3).tolist():
        storeys[x, y].append(math.floor(z) + 1)
    squares(
        np.array(list(storeys)), new.lie.yaw, facecolor=new.piece.colour + "b0", edgecolor=look.INK, lw=1.1
    )
    low, high = np.concatenate(seen).min(axis=0), np.concatenate(seen).max(axis=0)
    (x, y), reach = (low + high) / 2, max(2.0, (high - low).max() / 2 + 0.6)
    axes.set(xlim=(x - reach, x + reach), ylim=(y - reach, y + reach), aspect="equal")
    halo = [withStroke(linewidth=1.5, foreground="white")]
    for (x, y), numbers in storeys.items():
        low, high = min(numbers), max(numbers)
        in_a_run = len(numbers) > 1 and high - low + 1 == len(numbers)
        label = f"{low}–{high}" if in_a_run else ",".join(map(str, sorted(numbers)))
        axes.text(x, y + 0.31, label, size=min(6.5, 13 / reach), ha="center", va="center", path_effects=halo)
    axes.plot(*step.seat[:2], "o", markersize=6, markerfacecolor="white", color=look.INK, markeredgewidth=0.8)
    axes.plot(*step.cube[:2], "o", markersize=3, color=look.INK)
    axes.text(1, 0, "front", size=6, color=GREY, ha="right", va="bottom", transform=axes.transAxes)
