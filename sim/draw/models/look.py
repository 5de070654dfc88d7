"""The look of the table: one list of models and poses for the picture, the window and the GLB export."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise, product

import numpy as np

from sim.draw.models import foliage
from sim.draw.models.giraffe import (
    body_model,
    figure_scale,
    giraffe_model,
    head_model,
    head_place,
    head_rotation,
    scarf_length,
)
from sim.draw.models.giraffe_head import Feeling
from sim.draw.models.model import Item, Model, Surface
from sim.draw.models.shapes import at_height, box, fan, prism, rim, rod, rounded
from sim.parts.board import Board
from sim.parts.giraffe import Giraffe
from sim.parts.mesh import BEVEL, vertices_and_faces
from sim.parts.placed import Placed
from sim.parts.polycube import Cell, Floats, Polycube
from sim.parts.rotation import Point, yaw_matrix
from sim.parts.scene import Scene

SKY = ("#cfe6f5", "#fbf6ea")  # the backdrop at the top and at the bottom
INK = "#2b2a33"
WRONG = "#f0148c"  # no shipped piece has a colour near it
SEAT_COLOURS = ("#c8480f", "#1c64c4", "#7b3fb5", "#0e7c86")
CARD, AREA = "#2f6f62", "#fffaf0"
CARD_MARGIN = 1.0  # cubes around the area
TABLE_TOP = -0.05  # pieces stand at z = 0, on the board or not, so the table lies a hair below
_CARD_TOP, _PRINT = -0.02, -0.014  # the card, and the art on it, lie between the table and the squares
_GRAIN = TABLE_TOP + 0.008
_TABLE_MARGIN, _TABLE_THICKNESS = 2.5, 0.6  # cubes
_HAIRLINE = 0.014  # cubes; the bevel that is drawn for a sharp piece, so that its cubes can still be counted
_SEAM_SHADE = 0.6  # of the piece's colour, for that hairline
_EDGE = "#c79f68"
PLANKS = ("#e6c79a", "#e0bf90", "#e9cca2", "#e3c395")


def table_items(
    scene: Scene,
    giraffe: Giraffe | None = None,
    height: float | None = None,
    empty: Iterable[Cell] = (),
    outside: Iterable[Cell] = (),
    room: Floats | None = None,
    *,
    jungle: bool = False,
    mood: Feeling = "watch",
) -> list[Item]:
    """Everything on the table, and the table. `height`, `empty` and `outside` are the judge's.

    Without a `giraffe` none is shown, and without a `height` in cubes there is no height mark.
    `room` is the `extent` to leave for the pieces; while it is the same, table and giraffe stay put.
    With `jungle`, the table has its frame of bamboo and leaves.
    """
    room = extent([scene]) if room is None else room
    items = [board_item(scene.board)] if scene.board else []
    items += piece_items(scene)
    ground = [room]
    if giraffe is not None:
        foot, yaw = _stand(scene, room)
        items.append(giraffe_item(giraffe, foot, room[1, 2], yaw, mood))
        ground.append(items[-1].vertices)
        if height:
            items.append(height_item(foot, summit(scene, height), height))
    return [_table_around(ground, jungle), *items, *wrong_items(empty, outside)]


def extent(scenes: Iterable[Scene]) -> Floats:
    """The least and the greatest x, y and z of the areas and pieces of these scenes, as two rows."""
    corners = []
    for scene in scenes:
        corners += [placed.bounds for placed in scene.pieces]
        if scene.board:
            corners.append(np.array([(0, 0, 0), (scene.board.width, scene.board.depth, 0)]))
    points = np.concatenate(corners or [np.zeros((1, 3))])
    return np.array([points.min(axis=0), points.max(axis=0)], dtype=float)


def is_lengthwise(room: Floats) -> bool:
    """Whether an extent runs so far along y that it is better seen from +x."""
    width, depth, _ = room[1] - room[0]
    return bool(depth > max(12, 2 * width))


def piece_items(scene: Scene) -> list[Item]:
    return [piece_item(placed, scene.label(n), scene.bevel) for n, placed in enumerate(scene.pieces)]


def pale(colour: str) -> str:
    return "#" + bytes(round(173 + 0.3 * part) for part in bytes.fromhex(colour[1:])).hex()


def paled(placed: Placed) -> Placed:
    """The same piece in a pale colour, so that others stand out."""
    return replace(placed, piece=replace(placed.piece, colour=pale(placed.piece.colour)))


def piece_item(placed: Placed, name: str = "", bevel: float = BEVEL) -> Item:
    """`bevel` is that of the piece's scene, in cubes."""
    model = piece_model(placed.piece.shape, placed.piece.colour, bevel)
    return Item("piece", name or placed.name or "piece", model, placed.position, placed.rotation)


@lru_cache(maxsize=2048)
def piece_model(shape: Polycube, colour: str, bevel: float = BEVEL) -> Model:
    """About the centroid, like `Placed`. A sharp piece has dark hairline seams between its cubes."""
    surface = Surface.of(_triangles(shape, bevel or _HAIRLINE), colour)
    if bevel <= _HAIRLINE:
        surface.colours[surface.bevels] *= _SEAM_SHADE
    return Model(("piece", shape.cells, colour, bevel), surface)


@lru_cache(maxsize=1024)
def _triangles(shape: Polycube, bevel: float) -> Floats:
    vertices, faces = vertices_and_faces(shape, bevel=bevel)
    return vertices[faces]


@lru_cache(maxsize=64)
def board_item(board: Board) -> Item:
    """A card with the area's squares on it, at z = 0."""
    square = fan(at_height([(0.03, 0.03), (0.97, 0.03), (0.97, 0.97), (0.03, 0.97)], 0), AREA)
    parts = [_card(board.width, board.depth), foliage.board_art(board, CARD_MARGIN, _PRINT)]
    parts += [square.posed((x, y, 0)) for x, y in sorted(board.squares)]
    return Item("board", "board", Model(("board", board), Surface.joined(parts)))


@lru_cache(maxsize=32)
def board_back_item(width: int, depth: int) -> Item:
    """A board that lies face down, whose area has this width and depth."""
    wreath = foliage.card_back(width + 2 * CARD_MARGIN, depth + 2 * CARD_MARGIN, _PRINT)
    surface = Surface.joined([_card(width, depth), wreath.posed((-CARD_MARGIN, -CARD_MARGIN, 0))])
    return Item("board", "back", Model(("board's back", width, depth), surface))


def _card(width: int, depth: int) -> Surface:
    outline = rounded((-CARD_MARGIN, -CARD_MARGIN), (width + CARD_MARGIN, depth + CARD_MARGIN), 0.5)
    return prism(outline, TABLE_TOP, _CARD_TOP, CARD)


def _table_around(points: list[Floats], jungle: bool) -> Item:
    flat = np.concatenate(points)[:, :2]
    x0, y0 = np.floor(flat.min(axis=0) - _TABLE_MARGIN)
    x1, y1 = np.ceil(flat.max(axis=0) + _TABLE_MARGIN)
    return table_item((x0, y0), (x1, y1), jungle)


def table_item(low: tuple[float, float], high: tuple[float, float], jungle: bool = True) -> Item:
    """A wooden table between two corners (x, y). In the `jungle` it is framed by bamboo and leaves."""
    model = _table_model(float(high[0] - low[0]), float(high[1] - low[1]), jungle)
    return Item("table", "table", model, (float(low[0]), float(low[1]), 0.0))


@lru_cache(maxsize=16)
def _table_model(width: float, depth: float, jungle: bool) -> Model:
    planks = min(40, max(1, round(depth / 2.5)))
    joints = np.linspace(0, depth, planks + 1)
    underside = TABLE_TOP - _TABLE_THICKNESS
    if jungle:
        outline = np.array([(0, 0), (width, 0), (width, depth), (0, depth)])
        parts = [
            foliage.bamboo_frame(width, depth, TABLE_TOP),
            foliage.undergrowth(width, depth, underside),
            foliage.hedge(width, depth, underside),
            *(foliage.wood_grain(width, near, far, _GRAIN) for near, far in pairwise(joints)),
        ]
    else:
        outline = rounded((0, 0), (width, depth), min(1.5, joints[1] / 2, width / 2))
        parts = [fan(at_height(outline, underside)[::-1], _EDGE)]
    top = [rim(outline, underside, TABLE_TOP, _EDGE)]
    for n, (near, far) in enumerate(pairwise(joints)):
        plank = np.clip(outline, (0, near), (width, far))
        top.append(fan(at_height(plank, TABLE_TOP), PLANKS[n % len(PLANKS)]))
    # The top comes first, so that what it hides is never shaded.
    return Model(("table", width, depth, jungle), Surface.joined([*top, *parts]))


def _stand(scene: Scene, room: Floats) -> tuple[Point, float]:
    """The giraffe's foot and yaw, where it hides nothing."""
    if is_lengthwise(room):
        return (float(room[:, 0].mean()), float(room[1, 1]) + 2.5, 0.0), 90.0
    x = float(room[1, 0]) + 2.5
    y = scene.board.depth / 2 if scene.board else float(room[:, 1].mean())
    return (x + 0.4 * max(0.0, room[1, 1] - y - 3), y, 0.0), 0.0  # a picture looks a little from the right


def giraffe_item(
    giraffe: Giraffe, foot: Point, height: float = 0.0, yaw: float = 0.0, mood: Feeling = "watch"
) -> Item:
    """The giraffe with its scale's edge at `foot`, tall enough for `height`. At no `yaw` it faces -x."""
    model = giraffe_model(giraffe, scarf_length(giraffe, height), mood)
    return Item("giraffe", "giraffe", model, foot, yaw_matrix(yaw))


def lively_giraffe(
    giraffe: Giraffe,
    foot: Point,
    height: float = 0.0,
    yaw: float = 0.0,
    mood: Feeling = "watch",
    watching: Point | None = None,
    seconds: float = 0.0,
    length: float | None = None,
) -> list[Item]:
    """As `giraffe_item`, but as a body and a head that turns towards the point that it is `watching`.

    `seconds` have passed since the mood began: it winces, trembles with worry or sways as it cheers.
    While nothing changes, the same Item objects come back, so that the window need not paint again.
    With a `length` in cubes its scarf ends there, even if that is short of the upper fields.
    """
    length = length or scarf_length(giraffe, height)
    if mood == "watch":
        seconds = 0.0
    return [_body_item(giraffe, length, foot, yaw), _head_item(length, foot, yaw, mood, watching, seconds)]


@lru_cache(maxsize=8)
def _body_item(giraffe: Giraffe, length: float, foot: Point, yaw: float) -> Item:
    return Item("giraffe", "giraffe", body_model(giraffe, length), foot, yaw_matrix(yaw))


@lru_cache(maxsize=8)
def _head_item(
    length: float, foot: Point, yaw: float, mood: Feeling, watching: Point | None, seconds: float
) -> Item:
    stance = yaw_matrix(yaw)
    place = stance @ head_place(length) + foot
    towards = None if watching is None else (watching - place) @ stance
    x, y, z = place.tolist()
    return Item(
        "giraffe", "head", head_model(mood, length), (x, y, z), stance @ head_rotation(mood, towards, seconds)
    )


def summit(scene: Scene, height: float) -> tuple[float, float]:
    """(x, y) of the cube that gives the tower its height."""
    if not scene.pieces:
        return 0.0, 0.0
    # Of equally high pieces, take the one nearest to the board, or without one, to the giraffe.
    middle = (scene.board.width / 2, scene.board.depth / 2) if scene.board else None

    def doubt(placed: Placed) -> tuple[float, float]:
        away = math.dist(placed.position[:2], middle) if middle else -sum(placed.position[:2])
        return round(abs(scene.top_of(placed) - height), 3), away

    centres = min(scene.pieces, key=doubt).centres
    x, y, _ = max(centres.tolist(), key=lambda centre: (round(centre[2], 2), centre[0]))
    return x, y


def height_item(foot: Point, toward: tuple[float, float], height: float) -> Item:
    """A dashed line at `height`, from the giraffe at `foot` to above the point (x, y)."""
    dx, dy = foot[0] - toward[0], foot[1] - toward[1]
    scale = 2.0 ** max(0, round(math.log2(figure_scale(max(height, 1.0)))))
    model = _height_model(math.ceil(math.hypot(dx, dy) / scale + 0.5), scale)
    rotation = yaw_matrix(math.degrees(math.atan2(dy, dx)))
    return Item("mark", "height", model, (foot[0], foot[1], foot[2] + height), rotation)


@lru_cache(maxsize=64)
def _height_model(length: int, scale: float) -> Model:
    pitch = max(0.5, length / 100)
    dash = box((-0.6 * pitch, -0.04, -0.02), (0, 0.04, 0.06), INK)
    parts = [dash.posed((-x, 0, 0)) for x in np.arange(0.75, length, pitch)]
    parts.append(rod((-0.6, 0, 0), (0, 0, 0), (0.24, 0.0), INK))
    return Model(("height", length, scale), Surface.joined(parts).posed((0, 0, 0), scale=scale))


def wrong_items(empty: Iterable[Cell], outside: Iterable[Cell]) -> list[Item]:
    """An open frame in each empty cell, and a crossed one around each cube that is outside."""
    return [
        Item("mark", name, _cage(name == "outside"), (x + 0.5, y + 0.5, z + 0.5), shows_through=True)
        for name, cells in (("empty", empty), ("outside", outside))
        for x, y, z in cells
    ]


@cache
def _cage(crossed: bool) -> Model:
    half, bar = (0.51 if crossed else 0.45), 0.045
    parts = []
    for axis, u, v in product(range(3), (-half, half), (-half, half)):
        low, high = np.roll([(-half - bar, u - bar, v - bar), (half + bar, u + bar, v + bar)], axis, axis=1)
        parts.append(box(low, high, WRONG))
        if crossed:
            start, end = np.roll([(u, -half, -v), (u, half, v)], axis, axis=1)
            parts.append(rod(start, end, (bar, bar), "#ffffff", 4))
    if not crossed:
        parts.append(box((-half, -half, -0.49), (half, half, -0.47), "#ffb3da"))
    return Model(("outside" if crossed else "empty",), Surface.joined(parts))
