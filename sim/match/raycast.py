"""What a ray from the player's eye points at."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.parts.boxes import Boxes
from sim.parts.placed import Placed
from sim.parts.polycube import Cell, Floats
from sim.parts.rotation import Point
from sim.parts.scene import Scene
from sim.tower.collision.contacts import TABLE, UP
from sim.tower.verdict.judge import filled_cells


class Target(NamedTuple):
    """A point on the surface of piece number `piece`, or of the TABLE, and the outward normal there."""

    point: Point
    normal: Point = UP
    piece: int = TABLE

    @staticmethod
    def under(cell: Cell) -> "Target":
        return Target((cell[0] + 0.5, cell[1] + 0.5, float(cell[2])))

    @property
    def on_top(self) -> bool:
        return self.normal[2] > 0.7

    @property
    def cell(self) -> Cell:
        """The grid cell in front of the surface."""
        x, y, z = np.floor(np.add(self.point, np.multiply(self.normal, 0.5))).astype(int).tolist()
        return x, y, max(z, 0)


def _entries(boxes: Boxes, start: Floats, along: Floats) -> tuple[Floats, Floats]:
    """For each box, how far along the ray it begins (inf if missed), and the normal of that face."""
    place, pace = (boxes.axes @ (start - boxes.middles)[..., None])[..., 0], boxes.axes @ along
    pace = np.where(np.abs(pace) < 1e-12, 1e-12, pace)
    reach = boxes.halves * np.sign(pace)
    enter, leave = (-reach - place) / pace, (reach - place) / pace
    face = np.arange(len(enter)), enter.argmax(axis=1)
    met = (enter[face] <= leave.min(axis=1)) & (enter[face] > 0)
    return np.where(met, enter[face], np.inf), -boxes.axes[face] * np.sign(pace[face])[:, None]


def on_level(start: Floats, along: Floats, z: float) -> Target | None:
    """Where the ray comes down to that height."""
    if along[2] >= -1e-9 or start[2] <= z:
        return None
    x, y, _ = (start + along * (z - start[2]) / along[2]).tolist()
    return Target((x, y, z))


def pick(pieces: Sequence[Placed], start: Floats, along: Floats) -> Target | None:
    """The first surface that the ray meets; None for the sky."""
    if pieces:
        distances, normals = _entries(Boxes.joined([placed.boxes for placed in pieces]), start, along)
        if np.isfinite(distances[box := int(distances.argmin())]):
            owner = np.searchsorted(np.cumsum([len(placed.boxes.halves) for placed in pieces]), box, "right")
            point = start + along * distances[box]
            return Target(tuple(point.tolist()), tuple(normals[box].tolist()), int(owner))
    return on_level(start, along, 0.0)


def open_cells(scene: Scene) -> list[Cell]:
    """The empty squares of the judged storeys that have the table or a filled square under them."""
    filled = filled_cells(scene)
    cells = scene.board.cells(scene.edition.storeys) if scene.board else []
    return [(x, y, z) for x, y, z in cells if (x, y, z) not in filled and (z == 0 or (x, y, z - 1) in filled)]


def pointed_at(scene: Scene, start: Floats, along: Floats) -> Target | None:
    """As `pick`, but a ray through a gap in the base means that gap, and not the table behind it."""
    target = pick(scene.pieces, start, along)
    if (target is None or target.piece == TABLE) and (gaps := open_cells(scene)):
        if target is not None and target.cell in gaps:
            return target
        boxes = Boxes(np.add(gaps, 0.5), np.full((len(gaps), 3), 0.5), np.tile(np.eye(3), (len(gaps), 1, 1)))
        distances, _ = _entries(boxes, start, along)
        if np.isfinite(distances).any():
            return Target.under(gaps[int(np.where(np.isfinite(distances), distances, -1).argmax())])
    return target
