"""A picture as data: arrays of colour and depth, and a mask for each piece."""

import io
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from sim.draw.still.camera import Angles, Size, angles_from, size_from
from sim.draw.still.framing import Framing
from sim.draw.still.raster import QUICK, survey
from sim.parts.giraffe import Giraffe
from sim.parts.polycube import Floats
from sim.parts.scene import Scene
from sim.support.errors import InputError
from sim.support.limits import COORDINATE
from sim.tower.verdict.judge import judge

NO_PIECE = -1


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A picture of a scene as arrays, with a row for each row of pixels, from the top.

    `pixels` is red, green and blue from 0 to 255. `depth` is the cubes from the picture's plane to what the
    middle of a pixel shows, and infinite for the sky. `pieces` is the index in `scene.pieces` of the piece
    that is seen there, or -1. `matrix` (3 × 4) takes a point (x, y, z, 1) to its column, row and depth; the
    middle of the first pixel is at (0.5, 0.5).
    """

    pixels: NDArray[np.uint8] = field(repr=False)
    depth: NDArray[np.float32] = field(repr=False)
    pieces: NDArray[np.int16] = field(repr=False)
    matrix: Floats = field(repr=False)
    piece_count: int

    @property
    def masks(self) -> NDArray[np.bool_]:
        """For each piece, the pixels in which it is seen."""
        return np.asarray(self.pieces == np.arange(self.piece_count)[:, None, None])

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        Image.fromarray(self.pixels).save(file, "png")
        return file.getvalue()


def snapshot(
    scene: Scene,
    size: int | Size | str = 224,
    giraffe: Giraffe | None = None,
    *,
    camera: Angles | str | None = None,
    room: ArrayLike | None = None,
    show_giraffe: bool = False,
    captions: bool = False,
) -> Snapshot:
    """The scene as arrays. It needs no display.

    `size` is the side of a square, or (width, height), in pixels. `camera` is the degrees to the right of the
    front and above the table. The picture is filled by the scene, or by `room`: the lowest and the highest
    corner (x, y, z) of a box, which keeps the camera still from one scene to the next.

    >>> import sim
    >>> shot = sim.snapshot(sim.Scene.load("overhang-holds"), size=(96, 64))
    >>> shot.pixels.shape, shot.depth.shape, shot.masks.shape
    ((64, 96, 3), (64, 96), (2, 64, 96))
    """
    scale = giraffe or Giraffe.standard()
    framing = Framing(
        [scene],
        size_from(size),
        scale if show_giraffe else None,
        captions,
        angles=angles_from(camera),
        room=None if room is None else _room_from(room),
        close=True,
        finish=QUICK,
    )
    solids = framing.items(scene)
    image = framing.measured(scene, judge(scene, scale)) if captions else framing.painted(solids)
    nearness, seen = survey(solids, framing.camera)
    numbers = np.full(len(solids) + 1, NO_PIECE, np.int16)  # the last is for the sky's index, -1
    numbers[:-1][[item.kind == "piece" for item in solids]] = framing.shown_pieces(scene)
    plane = framing.picture_plane()
    matrix = framing.camera.matrix
    matrix[2] = np.append(-framing.camera.axes[2], plane)
    return Snapshot(np.array(image), np.float32(plane) - nearness, numbers[seen], matrix, len(scene.pieces))


def _room_from(room: ArrayLike) -> Floats:
    try:
        corners = np.array(room, dtype=float)
    except (TypeError, ValueError):
        corners = np.zeros(0)
    if (
        corners.shape != (2, 3)
        or not (np.abs(corners) <= COORDINATE).all()
        or (corners[0] > corners[1]).any()
    ):
        raise InputError(
            "a room is a box's lowest and highest corner. Write it like ((0, 0, 0), (4, 4, 12))."
        )
    return corners
