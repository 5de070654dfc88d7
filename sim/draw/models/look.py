"""The look of the table: one list of models and poses for the picture, the window and the GLB export."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise, product

import numpy as np

from sim.draw.models.giraffe import figure_scale, giraffe_model, scarf_length
from sim.draw.models.model import Item, Model, Surface
from sim.draw.models.shapes import at_height, box, fan, prism, rim, rod, rounded
from sim.parts.board import Board
from sim.parts.giraffe import Giraffe
from sim.parts.mesh import vertices_and_faces
from sim.parts.placed import Placed
from sim.parts.polycube import Cell, Floats, Polycube
from sim.parts.rotation import Point, yaw_matrix
from sim.parts.scene import Scene

SKY = ("#cfe6f5", "#fbf6ea")  # the backdrop at the top and at the bottom
INK = "#2b2a33"
WRONG = "#f0148c"  # no shipped piece has a colour near it
CARD, AREA = "#2f6f62", "#fffaf0"
CARD_MARGIN = 1.0  # cubes around the area
TABLE_TOP = -0.05  # pieces stand at z = 0, on the board or not, so the table lies a hair below
_TABLE_MARGIN = 2.5
PLANKS = ("#e6c79a", "#e0bf90", "#e9cca2", "#e3c395")


def table_items(
    scene: Scene,
    giraffe: Giraffe | None = None,
    height: float | None = None,
    empty: Iterable[Cell] = (),
    outside: Iterable[Cell] = (),
    room: Floats | None = None,
) -> list[Item]:
    """Everything on the table, and the table. `height`, `empty` and `outside` are the judge's.

    Without a `giraffe` none is shown, and without a `height` in cubes there is no height mark.
    `room` is the `extent` to leave for the pieces; while it is the same, table and giraffe stay put.
    """
    room = extent([scene]) if room is None else room
    items = [*([board_item(scene.board)] if scene.board else []), *piece_items(scene)]
    ground = [room]
    if giraffe is not None:
        foot, yaw = _stand(scene, room)
        items.append(giraffe_item(giraffe, foot, room[1, 2], yaw))
        ground.append(items[-1].vertices)
        if height:
            items.append(height_item(foot, summit(scene, height), height))
    return [_table_around(ground), *items, *wrong_items(empty, outside)]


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
    return [piece_item(placed, scene.label(n)) for n, placed in enumerate(scene.pieces)]


def pale(colour: str) -> str:
    return "#" + bytes(round(173 + 0.3 * part) for part in bytes.fromhex(colour[1:])).hex()


def paled(placed: Placed) -> Placed:
    """The same piece in a pale colour, so that others stand out."""
    return replace(placed, piece=replace(placed.piece, colour=pale(placed.piece.colour)))


def piece_item(placed: Placed, name: str = "") -> Item:
    model = piece_model(placed.piece.shape, placed.piece.colour)
    return Item("piece", name or placed.name or "piece", model, placed.position, placed.rotation)


@lru_cache(maxsize=2048)
def piece_model(shape: Polycube, colour: str) -> Model:
    """About the centroid, like `Placed`."""
    return Model(("piece", shape.cells, colour), Surface.of(_triangles(shape), colour))


@lru_cache(maxsize=1024)
def _triangles(shape: Polycube) -> Floats:
    vertices, faces = vertices_and_faces(shape)
    return vertices[faces]


@lru_cache(maxsize=64)
def board_item(board: Board) -> Item:
    """A card with the area's squares on it, at z = 0."""
    outline = rounded((-CARD_MARGIN,) * 2, (board.width + CARD_MARGIN, board.depth + CARD_MARGIN), 0.5)
    square = fan(at_height([(0.03, 0.03), (0.97, 0.03), (0.97, 0.97), (0.03, 0.97)], 0), AREA)
    parts = [
        prism(outline, TABLE_TOP, -0.015, CARD),
        *(square.posed((x, y, 0)) for x, y in sorted(board.squares)),
    ]
    return Item("board", "board", Model(("board", board), Surface.joined(parts)))


def _table_around(points: list[Floats]) -> Item:
    flat = np.concatenate(points)[:, :2]
    (x0, y0), (x1, y1) = np.floor(flat.min(axis=0) - _TABLE_MARGIN), np.ceil(flat.max(axis=0) + _TABLE_MARGIN)
    return table_item((x0, y0), (x1, y1))


def table_item(low: tuple[float, float], high: tuple[float, float]) -> Item:
    """A wooden table between two corners (x, y)."""
    model = _table_model(float(high[0] - low[0]), float(high[1] - low[1]))
    return Item("table", "table", model, (float(low[0]), float(low[1]), 0.0))


@lru_cache(maxsize=16)
def _table_model(width: float, depth: float) -> Model:
    joints = np.linspace(0, depth, min(40, max(1, round(depth / 2.5))) + 1)
    outline = rounded((0, 0), (width, depth), min(1.5, joints[1] / 2, width / 2))
    parts = [rim(outline, TABLE_TOP - 0.6, TABLE_TOP, "#c79f68")]
    parts.append(fan(at_height(outline, TABLE_TOP - 0.6)[::-1], "#c79f68"))
    for n, (near, far) in enumerate(pairwise(joints)):
        plank = np.clip(outline, (0, near), (width, far))
        parts.append(fan(at_height(plank, TABLE_TOP), PLANKS[n % len(PLANKS)]))
    return Model(("table", width, depth), Surface.joined(parts))


def _stand(scene: Scene, room: Floats) -> tuple[Point, float]:
    """The giraffe's foot and yaw, where it hides nothing."""
    if is_lengthwise(room):
        return (float(room[:, 0].mean()), float(room[1, 1]) + 2.5, 0.0), 90.0
    x, y = float(room[1, 0]) + 2.5, scene.board.depth / 2 if scene.board else float(room[:, 1].mean())
    return (x + 0.4 * max(0.0, room[1, 1] - y - 3), y, 0.0), 0.0  # a picture looks a little from the right


def giraffe_item(giraffe: Giraffe, foot: Point, height: float = 0.0, yaw: float = 0.0) -> Item:
    """The giraffe with its scale's edge at `foot`, tall enough for `height`. At no `yaw` it faces -x."""
    return Item(
        "giraffe", "giraffe", giraffe_model(giraffe, scarf_length(giraffe, height)), foot, yaw_matrix(yaw)
    )


def summit(scene: Scene, height: float) -> tuple[float, float]:
    """(x, y) of the cube that gives the tower its height."""
    if not scene.pieces:
        return 0.0, 0.0
    # Of equally high pieces, take the one nearest to the board, or without one, to the giraffe.
    middle = (scene.board.width / 2, scene.board.depth / 2) if scene.board else None

    def doubt(placed: Placed) -> tuple[float, float]:
        away = math.dist(placed.position[:2], middle) if middle else -sum(placed.position[:2])
        return round(abs(placed.top - height), 3), away

    centres = min(scene.pieces, key=doubt).centres
    x, y, _ = max(centres.tolist(), key=lambda centre: (round(centre[2], 2), centre[0]))
    return x, y


def height_item(foot: Point, toward: tuple[float, float], height: float) -> Item:
    """A dashed line at `height`, from the giraffe at `foot` to above the point (x, y)."""
    dx, dy = foot[0] - toward[0], foot[1] - toward[1]
    scale = 2.0 ** max(0, round(math.log2(figure_scale(max(height, 1.0)))))
    model = _height_model(math.ceil(math.hypot(dx, dy) / scale + 0.5), scale)
    turn = yaw_matrix(math.degrees(math.atan2(dy, dx)))
    return Item("mark", "height", model, (foot[0], foot[1], foot[2] + height), turn)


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
