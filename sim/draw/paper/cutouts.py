"""Boards, tiles and the giraffe as flat shapes to cut out. Lengths are in millimetres."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.patches import FancyBboxPatch, Rectangle
from PIL import Image

from sim.draw.models.giraffe import (
    GEM_OUTLINE,
    SCARF_WIDTH,
    field_colours,
    figure_scale,
    gem_places,
    scarf_length,
)
from sim.draw.models.look import CARD, INK, giraffe_item
from sim.draw.reports.plots import short
from sim.draw.still.camera import Camera, view
from sim.draw.still.raster import paint
from sim.game.decks import Puzzle
from sim.parts.editions import Edition
from sim.parts.giraffe import Giraffe
from sim.parts.pieces import Piece
from sim.support.errors import InputError

_NARROWEST_CARD = 56.0  # room for its words
_LINE = 0.3  # room for the width of an outer line
_FIGURE_PIXELS = 2400
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


@dataclass(frozen=True)
class Cutout:
    """`draw` fills the rectangle from (0, 0) to (width, height) of axes that count in millimetres."""

    name: str
    width: float
    height: float
    draw: Callable[[Axes], None]


def _squares(axes: Axes, corners: Iterable[tuple[float, float]], mm: float, colour: str) -> None:
    outlines = [corner + _CORNERS * mm for corner in np.array(list(corners))]
    axes.add_collection(PolyCollection(outlines, facecolor=colour, edgecolor=INK, linewidth=0.6))


def card(puzzle: Puzzle, mm: float) -> Cutout:
    """A board of Junior or a card of Mini, with squares of `mm`. Its tint is pale, to save ink."""
    board, edition = puzzle.board, Edition.of(puzzle.edition)
    margin = min(max(0.5 * mm, 10.0), 15.0)
    width, height = max(board.width * mm + 2 * margin, _NARROWEST_CARD), board.depth * mm + 2 * margin
    level = "" if puzzle.level is None else f"{edition.level_word} {puzzle.level}"
    rule = f"fill {edition.storeys} storeys" if edition.for_adults else ""

    def draw(axes: Axes) -> None:
        tint = "#e6def2" if edition.for_adults else "#d7ebe4"
        outline = FancyBboxPatch(
            (4.2, 4.2), width - 8.4, height - 8.4, "round,pad=4", fc=tint, ec=CARD, zorder=0
        )
        axes.add_patch(outline)
        left = (width - board.width * mm) / 2
        _squares(axes, [(left + x * mm, margin + y * mm) for x, y in sorted(board.squares)], mm, "white")
        axes.text(4, height - 6.5, short(puzzle.id or "", 20), size=10, weight="bold", color=CARD)
        axes.text(4, 3.5, " · ".join(filter(None, (edition.name, level, rule))), size=8, color=CARD)

    return Cutout(puzzle.id or "board", width, height, draw)


def tile(piece: Piece, cube_mm: float) -> Cutout:
    flat = [stance for stance in piece.shape.orientations if stance.size[2] == 1]
    if not flat:
        raise InputError(f"{piece.name} is not flat, so it is no tile. `ubongo export` makes an STL of it.")
    stance = min(flat, key=lambda stance: stance.size[1])
    corners = [(_LINE + x * cube_mm, _LINE + y * cube_mm) for x, y, _ in stance.cells]

    def draw(axes: Axes) -> None:
        _squares(axes, corners, cube_mm, piece.colour)
        x, y = np.add(corners[0], cube_mm / 2)
        tag = {"facecolor": "white", "edgecolor": "none", "boxstyle": "round,pad=0.2"}
        axes.text(
            x, y, short(piece.name or "", 6), size=min(8, cube_mm / 2), ha="center", va="center", bbox=tag
        )

    return Cutout(
        piece.name or "tile", stance.size[0] * cube_mm + 2 * _LINE, stance.size[1] * cube_mm + 2 * _LINE, draw
    )


def measuring_giraffe(giraffe: Giraffe, cube_mm: float) -> Cutout:
    """The figure from the side, tall enough for the best towers. Its lower edge is height 0."""
    length = scarf_length(giraffe, 1.45 * giraffe.lines[-1])
    item, scarf = giraffe_item(giraffe, (0, 0, 0), length - 1), SCARF_WIDTH * figure_scale(length) * cube_mm
    right, _, top = item.vertices.max(axis=0) + 0.1
    behind = 0.1 - item.vertices[:, 0].min()  # an ear and the scarf's knot reach past the scarf's edge
    left = max(12.0, behind * cube_mm)  # the numbers need room too

    @cache
    def figure() -> Image.Image:
        zoom = _FIGURE_PIXELS / top
        size = math.ceil((behind + right) * zoom), _FIGURE_PIXELS
        camera = Camera(view(0, 0), np.divide(size, 2 * zoom) - (behind, 0), zoom, size)
        return paint([item], camera, ("#ffffff", "#ffffff"))

    def draw(axes: Axes) -> None:
        across = top * cube_mm * figure().width / figure().height
        start = left - behind * cube_mm
        axes.imshow(figure(), extent=(start, start + across, 0, top * cube_mm), aspect="auto", zorder=0)
        # The fields are drawn again as shapes, whose edges are exact at any printer's resolution.
        edges = np.array([*giraffe.lines, length]) * cube_mm
        for gems, ((low, high), colour) in enumerate(
            zip(pairwise(edges), field_colours(giraffe), strict=True), 1
        ):
            axes.add_patch(Rectangle((left, low), scarf, high - low, facecolor=colour, linewidth=0))
            middle = left + scarf / 2, (low + high) / 2
            stones = [
                size * GEM_OUTLINE + (x, y) + middle for x, y, size in gem_places(gems, scarf, high - low)
            ]
            axes.add_collection(PolyCollection(stones, facecolor="white", zorder=2))
        every = math.ceil(5 / cube_mm)  # cubes; the numbers need 5 mm each
        cubes = range(every, math.floor(length) + 1, every)
        ticks = [[(left - 3, n * cube_mm), (left + 2, n * cube_mm)] for n in cubes]
        axes.add_collection(LineCollection(ticks, color=INK, linewidth=0.6, zorder=2))
        for n in cubes:
            axes.text(left - 3.6, n * cube_mm, str(n), size=8, ha="right", va="center")
        axes.plot((0, start + across), (0, 0), color=INK, linewidth=1)
        axes.text(left + scarf + 1.5, 1.5, "This edge\nstands on\nthe board.", size=6, va="bottom")

    return Cutout("giraffe", left + right * cube_mm, top * cube_mm, draw)
