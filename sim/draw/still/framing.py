"""How a scene is framed and captioned in a still picture, or in every frame of a film."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from PIL import Image

from sim.draw.models import look
from sim.draw.models.backdrop import backdrop
from sim.draw.models.faces import Mood
from sim.draw.models.giraffe import scarf_length
from sim.draw.models.model import Item
from sim.draw.still.camera import (
    FROM_ABOVE,
    FROM_THE_RIGHT,
    FROM_THE_SIDE,
    Angles,
    Camera,
    Size,
    size_from,
    view,
)
from sim.draw.still.captions import write_heading, write_tag
from sim.draw.still.raster import FINE, Backdrop, Finish, paint
from sim.parts.giraffe import Giraffe
from sim.parts.polycube import Floats
from sim.parts.scene import Scene
from sim.support.words import counted
from sim.tower.verdict.judge import Judgement

_STRAY = 70.0  # cubes, more than any piece is long; further off, a piece would shrink the rest to a speck
_LARGEST_GIRAFFE = 8  # times the scene, for the same reason
_TILE_SINKS = 0.72  # cubes; Mini tiles are thin, and so are their shadows
_PLAIN_SKY = "#dfecf3"  # a film has too few colours for a gradient
_SAME_HEIGHT = 1e-3  # cubes; a piece whose top is this near the judged height is the one that was measured
_GOOD, _BAD = "#1d6b3c", "#b80d6a"


def strays(scene: Scene) -> list[int]:
    """The pieces that lie far from the board, or without one, from the highest piece."""
    if not scene.pieces:
        return []
    highest = max(scene.pieces, key=lambda placed: placed.top)
    low, high = look.extent([scene.with_pieces(() if scene.board else [highest])])
    bounds = np.array([placed.bounds for placed in scene.pieces])
    gaps = np.maximum(low - bounds[:, 1], bounds[:, 0] - high).max(axis=1).clip(min=0)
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
        return "The area is filled exactly" if scene.edition.flat else "The base is correct", _GOOD
    faults = []
    if judged.empty:
        faults.append(f"{counted(len(judged.empty), 'square')} empty")
    if judged.outside:
        faults.append(f"{counted(len(judged.outside), 'cube')} outside")
    opening = "" if scene.edition.flat else "Wrong base, no gems: "
    return opening + ", ".join(faults), _BAD


class Framing:
    """One camera, table and giraffe that suit all of `scenes`. `size` is in pixels, or else a pixel count.

    `angles` and `room` are chosen to suit unless they are given. A `close` picture is filled by the room
    and the giraffe, and cuts the table off. `jungle` sets the table among leaves.
    """

    def __init__(
        self,
        scenes: Sequence[Scene],
        size: Size | int,
        giraffe: Giraffe | None,
        captions: bool = True,
        *,
        angles: Angles | None = None,
        room: Floats | None = None,
        close: bool = False,
        jungle: bool = False,
        finish: Finish = FINE,
    ) -> None:
        self._first = scenes[0]
        self._strays = strays(scenes[0]) if room is None else []
        scenes = [self._in_sight(scene) for scene in scenes]
        self._room = _room_for(scenes) if room is None else room
        self._from_above = scenes[0].edition.flat and angles is None
        self._jungle, self._finish = jungle and not self._from_above, finish
        self._giraffe = (
            giraffe if giraffe and not scenes[0].edition.flat and _fits(giraffe, self._room) else None
        )
        axes = self._axes(angles)
        self._first_items = look.table_items(scenes[0], self._giraffe, room=self._room, jungle=self._jungle)
        self._framed = self._points_to_frame(close, room is not None)
        width, height = (
            _shape_for(self._framed @ axes[:2].T, size) if isinstance(size, int) else size_from(size)
        )
        self._band = round(min(0.095 * (width * height) ** 0.5, height / 4)) if captions else 0
        edge = (0.07 if self._from_above or close else 0.025) * min(width, height)
        self.camera = Camera.framing(
            self._framed, axes, (width, height), (edge, edge + self._band, edge, edge)
        )
        self._backdrop: Backdrop = look.SKY if len(scenes) == 1 else (_PLAIN_SKY, _PLAIN_SKY)
        if self._jungle:
            self._backdrop = backdrop((width, height))

    def _axes(self, angles: Angles | None) -> Floats:
        if angles is not None:
            return view(*angles)
        if self._from_above:
            return FROM_ABOVE
        return FROM_THE_RIGHT if look.is_lengthwise(self._room) else FROM_THE_SIDE

    def _points_to_frame(self, close: bool, whole_room: bool) -> Floats:
        """With `whole_room` the pieces have no say, so that every scene gets the same camera."""
        self._table, *others = self._first_items
        if whole_room:
            points = [np.array(list(product(*self._room.T)))]
            points += [item.vertices for item in others if item.kind == "giraffe"]
        else:
            points = [item.vertices for item in others] or [self._room]
        if not (close or self._from_above):
            points.append(self._table.vertices)
        return np.concatenate(points)

    def picture_plane(self) -> float:
        """Cubes towards the viewer of a plane that has the table and all that is framed behind it."""
        points = np.concatenate([self._framed, self._table.vertices])
        return float(np.ceil((points @ self.camera.axes[2]).max()) + 1)

    def shown_pieces(self, scene: Scene) -> list[int]:
        return [n for n in range(len(scene.pieces)) if n not in self._strays]

    def _in_sight(self, scene: Scene) -> Scene:
        return scene.with_pieces(scene.pieces[n] for n in self.shown_pieces(scene))

    def items(self, scene: Scene, judged: Judgement | None = None) -> list[Item]:
        """The table and what is on it, with the marks of a judgement if one is given."""
        shown = self._in_sight(scene)
        if judged is None and scene is self._first:
            items = self._first_items
        elif judged is None:
            items = look.table_items(shown, self._giraffe, room=self._room, jungle=self._jungle)
        else:
            in_sight = any(
                abs(shown.top_of(placed) - judged.height) < _SAME_HEIGHT for placed in shown.pieces
            )
            height = judged.height if in_sight else None
            empty = judged.empty if scene.pieces else ()
            mood = self._mood(scene, judged)
            items = look.table_items(
                shown,
                self._giraffe,
                height,
                empty,
                judged.outside,
                self._room,
                jungle=self._jungle,
                mood=mood,
            )
        if not self._from_above:
            return items
        reach = np.divide(self.camera.size, 2 * self.camera.zoom) + 2
        table = look.table_item(tuple(self.camera.middle - reach), tuple(self.camera.middle + reach), False)
        return [table, *map(_sunk, items[1:])]

    def _mood(self, scene: Scene, judged: Judgement) -> Mood:
        if scene.pieces and judged.base_ok is False:
            return "wince"
        if self._giraffe and judged.gems == len(self._giraffe.lines):
            return "cheer"
        return "watch"

    def measured(self, scene: Scene, judged: Judgement) -> Image.Image:
        """With the judge's marks and words."""
        items = self.items(scene, judged)
        image = self.painted(items)
        if not self._band:
            return image
        remark, colour = remark_on(scene, judged)
        if self._strays:
            remark += f" · {counted(len(self._strays), 'piece')} too far away to show"
        write_heading(image, self._band, _title(scene, judged), remark, judged.gems, colour)
        for item in items:
            if item.kind == "mark" and item.name == "height":
                x, y = self.camera.pixels(item.position)
                letters = round(0.17 * self._band)
                write_tag(image, (x - 0.3 * letters, y - letters), f"{round(judged.height, 2):g}", letters)
        return image

    def unmeasured(self, scene: Scene, title: str, remark: str) -> Image.Image:
        image = self.painted(self.items(scene))
        if self._band:
            write_heading(image, self._band, title, remark, 0, look.INK)
        return image

    def painted(self, items: list[Item]) -> Image.Image:
        return paint(items, self.camera, self._backdrop, self._finish)


def _title(scene: Scene, judged: Judgement) -> str:
    if scene.edition.flat:
        return "Ubongo!" if judged.base_ok else "Ubongo Mini"
    return f"{counted(judged.height, 'cube')} · {scene.centimetres(judged.height):.4g} cm"


def _room_for(scenes: Sequence[Scene]) -> Floats:
    """A piece that slides on for ever, as it does without friction, may leave the picture."""
    start = look.extent(scenes[:1])
    if len(scenes) == 1:
        return start
    reach = start[1, 2] + 2
    return np.asarray(np.clip(look.extent(scenes), start[0] - reach, start[1] + reach))


def _fits(giraffe: Giraffe, room: Floats) -> bool:
    return bool(scarf_length(giraffe) <= _LARGEST_GIRAFFE * max(8, *np.ptp(room, axis=0)))


def _sunk(item: Item) -> Item:
    x, y, z = item.position
    is_tile = item.kind == "piece" or item.name == "outside"
    return replace(item, position=(x, y, z - _TILE_SINKS)) if is_tile else item


def _shape_for(flat: Floats, pixels: int) -> Size:
    """About that many pixels, in a shape that suits points (right, up) and a heading above them."""
    across, up = np.maximum(np.ptp(flat, axis=0), 1.0)
    aspect = float(np.clip(across / (1.1 * up), 0.75, 2.4))
    return 8 * round((pixels * aspect) ** 0.5 / 8), 8 * round((pixels / aspect) ** 0.5 / 8)
