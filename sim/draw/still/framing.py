"""How a scene is framed and captioned in a still picture, or in every frame of a film."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image

from sim.draw.models import look
from sim.draw.models.giraffe import scarf_length
from sim.draw.models.model import Item
from sim.draw.still.camera import FROM_ABOVE, FROM_THE_RIGHT, FROM_THE_SIDE, Camera, Size
from sim.draw.still.captions import counted, write_heading, write_tag
from sim.draw.still.raster import paint
from sim.parts.errors import InputError
from sim.parts.giraffe import Giraffe
from sim.parts.polycube import Floats
from sim.parts.scene import Scene
from sim.tower.verdict.judge import Judgement

SIDES = (64, 4096)  # pixels
_STRAY = 70.0  # cubes, more than any piece is long; further off, a piece would shrink the rest to a speck
_LARGEST_GIRAFFE = 8  # times the scene, for the same reason
_TILE_SINKS = 0.72  # cubes; Mini tiles are thin, and so are their shadows
_PLAIN_SKY = "#dfecf3"  # a film has too few colours for a gradient
_GOOD, _BAD = "#1d6b3c", "#b80d6a"


def strays(scene: Scene) -> list[int]:
    """The pieces that lie far from the board, or without one, from the highest piece."""
    if not scene.pieces:
        return []
    highest = max(scene.pieces, key=lambda placed: placed.top)
    low, high = look.extent([scene.with_pieces(() if scene.board else [highest])])
    gaps = np.array([max(0, *(low - p.bounds[1]), *(p.bounds[0] - high)) for p in scene.pieces])
    order = np.argsort(gaps, kind="stable")
    beyond = np.cumsum(np.diff(gaps[order], prepend=0) > _STRAY) > 0
    return sorted(order[beyond].tolist())


def remark_on(scene: Scene, judged: Judgement) -> tuple[str, str]:
    """A line on the base, and its colour."""
    if not scene.pieces:
        return "Nothing is built", look.INK
    if judged.base_ok is None:
        return counted(len(scene.pieces), "piece") + ", no board", look.INK
    if judged.base_ok:
        return "The base is correct" if scene.edition.open_top else "The area is filled exactly", _GOOD
    faults = [f"{counted(len(judged.empty), 'square')} empty"] * bool(judged.empty)
    faults += [f"{counted(len(judged.outside), 'cube')} outside"] * bool(judged.outside)
    return ("Wrong base, no gems: " if scene.edition.open_top else "") + ", ".join(faults), _BAD


class Framing:
    """One camera, table and giraffe that suit all of `scenes`. `size` is in pixels, or else a pixel count."""

    def __init__(
        self, scenes: Sequence[Scene], size: Size | int, giraffe: Giraffe | None, captions: bool = True
    ) -> None:
        if not isinstance(size, int) and not all(SIDES[0] <= side <= SIDES[1] for side in size):
            raise InputError(f"a picture is {SIDES[0]} to {SIDES[1]} pixels each way, not {size}. Change it.")
        self._sky = look.SKY if len(scenes) == 1 else (_PLAIN_SKY, _PLAIN_SKY)
        self._strays = strays(scenes[0])
        scenes = [scene.without(*self._strays) for scene in scenes]
        # A piece that slides on for ever, as it does without friction, may leave the picture.
        start = look.extent(scenes[:1])
        self._room = np.clip(look.extent(scenes), start[0] - start[1, 2] - 2, start[1] + start[1, 2] + 2)
        self._flat = not scenes[0].edition.open_top
        fits = giraffe and scarf_length(giraffe) <= _LARGEST_GIRAFFE * max(8, *np.ptp(self._room, axis=0))
        self._giraffe = giraffe if fits and not self._flat else None
        axes = FROM_THE_RIGHT if look.is_lengthwise(self._room) else FROM_THE_SIDE
        axes = FROM_ABOVE if self._flat else axes
        items = look.table_items(scenes[0], self._giraffe, room=self._room)
        points = np.concatenate([item.vertices for item in items[self._flat :]] or [self._room])
        width, height = _shape_for(points @ axes[:2].T, size) if isinstance(size, int) else size
        self._band = round(min(0.095 * (width * height) ** 0.5, height / 4)) if captions else 0
        edge = (0.07 if self._flat else 0.025) * min(width, height)
        self.camera = Camera.framing(points, axes, (width, height), (edge, edge + self._band, edge, edge))

    def measured(self, scene: Scene, judged: Judgement) -> Image.Image:
        """With the judge's marks and words."""
        shown = scene.without(*self._strays)
        in_sight = any(abs(placed.top - judged.height) < 1e-3 for placed in shown.pieces)
        height = judged.height if in_sight else None
        empty = judged.empty if scene.pieces else ()
        items = look.table_items(shown, self._giraffe, height, empty, judged.outside, self._room)
        image = self._painted(items)
        if self._band:
            remark, colour = remark_on(scene, judged)
            remark += f" · {counted(len(self._strays), 'piece')} too far away to show" * bool(self._strays)
            title = f"{counted(judged.height, 'cube')} · {scene.centimetres(judged.height):.4g} cm"
            title = ("Ubongo!" if judged.base_ok else "Ubongo Mini") if self._flat else title
            write_heading(image, self._band, title, remark, judged.gems, colour)
            for mark in (item for item in items if item.kind == "mark" and item.name == "height"):
                x, y = self.camera.pixels(mark.position)
                letters = round(0.17 * self._band)
                write_tag(image, (x - 0.3 * letters, y - letters), f"{round(judged.height, 2):g}", letters)
        return image

    def unmeasured(self, scene: Scene, title: str, remark: str) -> Image.Image:
        image = self._painted(look.table_items(scene.without(*self._strays), self._giraffe, room=self._room))
        if self._band:
            write_heading(image, self._band, title, remark, 0, look.INK)
        return image

    def _painted(self, items: list[Item]) -> Image.Image:
        if self._flat:
            reach = np.divide(self.camera.size, 2 * self.camera.zoom) + 2
            table = look.table_item(tuple(self.camera.middle - reach), tuple(self.camera.middle + reach))
            items = [table, *map(_sunk, items[1:])]
        return paint(items, self.camera, self._sky)


def _sunk(item: Item) -> Item:
    x, y, z = item.position
    is_tile = item.kind == "piece" or item.name == "outside"
    return replace(item, position=(x, y, z - _TILE_SINKS)) if is_tile else item


def _shape_for(flat: Floats, pixels: int) -> Size:
    """About that many pixels, in a shape that suits points (right, up) and a heading above them."""
    across, up = np.maximum(np.ptp(flat, axis=0), 1.0)
    aspect = float(np.clip(across / (1.1 * up), 0.75, 2.4))
    return 8 * round((pixels * aspect) ** 0.5 / 8), 8 * round((pixels / aspect) ** 0.5 / 8)
