"""The 3-D picture behind the widgets: lit models with shadows, each uploaded once."""

import ctypes
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from sim.draw.models import emblems
from sim.draw.models.look import INK, TABLE_TOP
from sim.draw.models.model import Item, Model
from sim.draw.models.shapes import box
from sim.draw.still.camera import view
from sim.parts.polycube import Floats, Polycube
from sim.parts.rotation import Point
from sim.viewer.gl import shaders
from sim.viewer.gl.backdrop import Backdrop
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.display import Size
from sim.viewer.gl.opengl import (
    Framebuffer,
    ShaderProgram,
    Triangles,
    floats,
    generated,
    gl,
    read_pixels,
    texture,
)

_SUN = view(-50, 76)  # steep, so that a shadow lies nearly under the piece that hangs above it
_SOFTWARE = ("llvmpipe", "softpipe", "swrast", "software", "swiftshader", "basic render")
_STILL_FRAMES = 15  # the fine picture takes several frames' time, so a short halt must not ask for it
_Matrix = ctypes.c_float * 16
_MOST_MODELS = 1500
_EMBLEM_HALVINGS = 4  # smaller copies of the sheet, for pieces that are far away
_LIT_CORNER = (3, 3, 3, 2)  # floats for its place, its normal, its colour and its place among the emblems
_ON_THE_TABLE = 0.02  # cubes from the table's top, within which a triangle is part of that top
# In place of the sun's matrix, this puts every point nearer to the sun than any shadow.
_NO_SHADOW = floats([[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, -2], [0, 0, 0, 1]])


@dataclass(frozen=True, eq=False)
class Tinted(Item):
    """An item with `tint` (`#rrggbbaa`) laid over its colours. Below an `opacity` of 1 it is see-through.

    Nothing hides an item that is `in_front`.
    """

    tint: str = "#00000000"
    opacity: float = 1.0
    in_front: bool = False


def tinted(item: Item, tint: str = "#00000000", opacity: float = 1.0) -> Tinted:
    return Tinted(**{**vars(item), "tint": tint, "opacity": opacity})


def in_front(items: Iterable[Item]) -> list[Item]:
    return [replace(tinted(item), in_front=True) for item in items]


def faded(items: Iterable[Item], opacity: float = 0.25) -> list[Item]:
    """The items as one see-through whole, of which only the nearest faces show. They cast no shadow."""
    return [_faded(item, opacity) for item in items]


@lru_cache(maxsize=512)
def _faded(item: Item, opacity: float) -> Item:
    """The same object for the same item, so that a still table is not painted again."""
    if isinstance(item, Tinted):
        return replace(item, opacity=min(item.opacity, opacity), shows_through=False)
    return replace(tinted(item, opacity=opacity), shows_through=False)


def shifted(items: Iterable[Item], offset: Point) -> list[Item]:
    """The items of one seat, moved to its place on the table."""
    if not any(offset):
        return list(items)
    x, y, z = offset
    return [
        replace(it, position=(it.position[0] + x, it.position[1] + y, it.position[2] + z)) for it in items
    ]


class _Uploaded(NamedTuple):
    triangles: Triangles
    surround: Triangles | None  # the frame and the plants of a table, which show no shadows
    outline: Triangles  # for its shadow
    radius: float  # cubes about its origin in which its shadow falls

    def delete(self) -> None:
        for triangles in (self.triangles, self.surround, self.outline):
            if triangles is not None:
                triangles.delete()


class _Ready:
    """An item in the form in which OpenGL takes it."""

    def __init__(self, item: Item, uploaded: _Uploaded) -> None:
        first, second, third = item.rotation.tolist()
        x, y, z = item.position
        self.pose = _Matrix(*first, x, *second, y, *third, z, 0, 0, 0, 1)
        self.triangles, self.surround, self.outline, radius = uploaded
        self.ball = (x, y, z, radius)
        tint, self.opacity = "#00000000", 1.0
        if isinstance(item, Tinted):
            tint, self.opacity = item.tint, item.opacity
        self.tint = [part / 255 for part in bytes.fromhex(tint[1:])]
        self.program = {"piece": "PIECE", "mark": "MARK"}.get(item.kind, "PLAIN")
        self.is_table = item.kind == "table"
        self.casts = item.casts_shadow and self.opacity == 1
        self.shows_through = item.shows_through
        self.in_front = isinstance(item, Tinted) and item.in_front


class Stage:
    """A screen calls `show` in each `draw`. Give the same Item objects for what has not moved.

    Software OpenGL cannot afford smooth edges in motion, so there only a still picture gets them.
    """

    def __init__(self) -> None:
        self.renderer = ctypes.string_at(gl.glGetString(gl.GL_RENDERER)).decode(errors="replace")
        self.uploads = 0
        self.software = any(word in self.renderer.lower() for word in _SOFTWARE)
        self._models: dict[Model, _Uploaded] = {}
        self._ready: dict[Item, _Ready] = {}
        self._programs: dict[tuple[str, ...], ShaderProgram] = {}
        self._backdrop = Backdrop()
        self._targets: list[Framebuffer] = []
        self._pixels: Size = (0, 0)
        self._camera: Camera | None = None
        self._items: Sequence[Item] = ()
        self._painted: object = None
        self._still, self._kept = 0, False
        self._casters: list[_Ready] = []
        self._sun = floats(np.eye(4))
        self._make_textures()

    def _make_textures(self) -> None:
        self._shadow_size = (1024, 1024) if self.software else (2048, 2048)
        depths = texture(0, self._shadow_size, gl.GL_DEPTH_COMPONENT16, gl.GL_DEPTH_COMPONENT)
        gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_COMPARE_MODE, gl.GL_COMPARE_REF_TO_TEXTURE)
        self._shadows = generated(gl.glGenFramebuffers)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._shadows)
        gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, gl.GL_DEPTH_ATTACHMENT, gl.GL_TEXTURE_2D, depths, 0)
        gl.glDrawBuffer(gl.GL_NONE)
        gl.glReadBuffer(gl.GL_NONE)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        sheet = emblems.sheet()
        texture(1, sheet.size, gl.GL_R8, gl.GL_RED, sheet.tobytes())
        for level in range(1, _EMBLEM_HALVINGS + 1):  # software OpenGL would compile a shader to make them
            sheet = sheet.reduce(2)
            pixels = gl.GL_RED, gl.GL_UNSIGNED_BYTE, sheet.tobytes()
            gl.glTexImage2D(gl.GL_TEXTURE_2D, level, gl.GL_R8, *sheet.size, 0, *pixels)
        gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MAX_LEVEL, _EMBLEM_HALVINGS)
        gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR_MIPMAP_NEAREST)

    def begin(self, pixels: Size) -> None:
        self._still += 1
        self._pixels, self._camera, self._items = pixels, None, ()

    def show(self, camera: Camera, items: Iterable[Item]) -> None:
        self._camera, self._items = camera, tuple(items)

    def _wanted(self) -> object:
        return self._pixels, self._camera and self._camera.matrix.tobytes(), self._items

    @property
    def stale(self) -> bool:
        """Whether `paint` would give another picture than last time, or a finer one."""
        if self._wanted() != self._painted:
            return True
        return self._camera is not None and self._still >= _STILL_FRAMES and not self._kept

    def paint(self, into: Framebuffer | None = None) -> None:
        """Fill the window, or else `into`, which always gets the fine picture."""
        framebuffer = into.name if into else 0
        wanted = self._wanted()
        if wanted != self._painted:
            self._still, self._kept = 0, False
        self._painted = wanted
        gl.glViewport(0, 0, *self._pixels)
        in_motion = self._still < _STILL_FRAMES and not self._kept
        if self._camera is None or (self.software and in_motion and not into):
            self._paint_into(framebuffer, soft=False)
            return
        if not self._targets or self._targets[0].size != self._pixels:
            for target in self._targets:
                target.delete()
            self._targets = [Framebuffer(self._pixels, samples=4), Framebuffer(self._pixels)]
        smooth, kept = self._targets
        if not self._kept:
            self._paint_into(smooth.name, soft=True)
            smooth.copy_to(kept.name)
            self._kept = True
        kept.copy_to(framebuffer)

    def portrait(self, item: Item, size: Size) -> Image.Image:
        """One item alone on nothing, as large as fits."""
        axes, large = view(24, 32), (3 * size[0], 3 * size[1])
        seen = item.vertices @ axes.T
        low, high = seen.min(axis=0), seen.max(axis=0)
        cubes_across = max(*((high - low)[:2] * size[0] / np.array(size)), 3.3) * 1.03
        matrix = _box_matrix(axes, (low + high) / 2, np.array([1, size[1] / size[0], 4]) * cubes_across / 2)
        target = Framebuffer(large)
        gl.glViewport(0, 0, *large)
        gl.glClearColor(0, 0, 0, 0)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        self._start()
        self._draw([self._prepared(item)], floats(matrix), _NO_SHADOW, axes, soft=False)
        image = read_pixels(large).reduce(3)
        target.delete()
        return image

    def _prepared(self, item: Item) -> _Ready:
        if item.model not in self._models:
            self._models[item.model] = _upload(item)
            self.uploads += 1
        return _Ready(item, self._models[item.model])

    def _start(self) -> None:
        gl.glDepthMask(True)
        gl.glDisable(gl.GL_BLEND)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_CULL_FACE)
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT)

    def _paint_into(self, framebuffer: int, soft: bool) -> None:
        if len(self._models) > _MOST_MODELS:
            for model in self._models.keys() - {item.model for item in self._items}:
                self._models.pop(model).delete()
        self._ready = {item: self._ready.get(item) or self._prepared(item) for item in self._items}
        ready = list(self._ready.values())
        casters = [one for one in ready if one.casts]
        if casters != self._casters:
            self._cast_shadows(casters)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, framebuffer)
        gl.glViewport(0, 0, *self._pixels)
        if self.software and not soft:
            self._backdrop.copy_to(framebuffer, self._pixels)
        else:
            self._backdrop.draw(self._pixels)
        self._start()
        if self._camera is not None:
            self._draw_all(ready, self._camera, soft)

    def _draw_all(self, ready: list[_Ready], camera: Camera, soft: bool) -> None:
        look = floats(camera.matrix), self._sun, camera.axes, soft
        self._draw([one for one in ready if one.opacity == 1 and not one.shows_through], *look)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)
        through = [one for one in ready if one.shows_through]
        if through:
            gl.glDepthMask(False)
            gl.glDepthFunc(gl.GL_GREATER)
            self._draw(through, *look, fade=0.3)
            gl.glDepthFunc(gl.GL_LEQUAL)
            gl.glDepthMask(True)
            self._draw([one for one in through if one.opacity == 1], *look)
        for opacity in sorted({one.opacity for one in ready} - {1}, reverse=True):
            glassy = [one for one in ready if one.opacity == opacity]
            for paints in (False, True):  # depth first, so that only the nearest faces show
                gl.glColorMask(paints, paints, paints, paints)
                self._draw(glassy, *look)
        if foremost := [one for one in ready if one.in_front]:
            gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
            self._draw(foremost, *look)

    def _cast_shadows(self, casters: list[_Ready]) -> None:
        self._casters = casters
        balls = np.array([one.ball for one in casters] or [(0, 0, 0, 1)])
        seen, radii = balls[:, :3] @ _SUN.T, balls[:, 3:]
        # In coarse steps, so that the shadows of what stands still do not shimmer.
        low = 4 * np.floor((seen - radii).min(axis=0) / 4 - 0.1)
        high = 4 * np.ceil((seen + radii).max(axis=0) / 4 + 0.1)
        self._sun = floats(_box_matrix(_SUN, (low + high) / 2, (high - low) / 2 + (0, 0, 60)))
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._shadows)
        gl.glViewport(0, 0, *self._shadow_size)
        self._start()
        gl.glCullFace(gl.GL_FRONT)  # faces that look at the sun then never shade themselves
        program = self._program("DEPTH")
        gl.glUniformMatrix4fv(program["camera"], 1, True, self._sun)
        for one in casters:
            gl.glUniformMatrix4fv(program["pose"], 1, True, one.pose)
            one.outline.draw()
        gl.glCullFace(gl.GL_BACK)

    def _program(self, *defines: str) -> ShaderProgram:
        if defines not in self._programs:
            self._programs[defines] = ShaderProgram(shaders.SOLID_VERTEX, shaders.SOLID_FRAGMENT, *defines)
        self._programs[defines].use()
        return self._programs[defines]

    def _draw(
        self, ready: list[_Ready], camera: Any, sun: Any, axes: Floats, soft: bool, fade: float = 1.0
    ) -> None:
        # What is likely to be in front comes first, so that little is shaded twice.
        batches: dict[str, list[tuple[_Ready, Triangles]]] = {
            "PIECE": [],
            "MARK": [],
            "PLAIN": [],
            "UNSHADOWED": [],
        }
        for one in sorted(ready, key=attrgetter("is_table")):
            batches[one.program].append((one, one.triangles))
            if one.surround is not None:
                batches["UNSHADOWED"].append((one, one.surround))
        for kind, batch in batches.items():
            if not batch:
                continue
            program = (
                self._program(kind, "SOFT") if soft and kind in ("PIECE", "PLAIN") else self._program(kind)
            )
            gl.glUniformMatrix4fv(program["camera"], 1, True, camera)
            gl.glUniformMatrix4fv(program["sun"], 1, True, sun)
            gl.glUniform3f(program["to_sun"], *_SUN[2].tolist())
            gl.glUniform3f(program["to_lamp"], *((-0.3, 0.0, 0.95) @ axes).tolist())
            gl.glUniform1i(program["emblems"], 1)
            pose, style = program["pose"], None
            for one, triangles in batch:
                if style != (one.tint, one.opacity):
                    style = one.tint, one.opacity
                    gl.glUniform4f(program["tint"], *one.tint)
                    gl.glUniform1f(program["opacity"], one.opacity * fade)
                gl.glUniformMatrix4fv(pose, 1, True, one.pose)
                triangles.draw()


def _upload(item: Item) -> _Uploaded:
    corners, normals, colours = item.model.surface
    columns = corners, normals, np.repeat(colours[:, None], 3, axis=1), emblems.places_on(item.model)
    rows = np.concatenate(columns, axis=2)
    surround = None
    if item.kind == "table":
        on_top = (np.abs(corners[..., 2] - TABLE_TOP) < _ON_THE_TABLE).all(axis=1)
        rows, surround = rows[on_top], _welded(rows[~on_top], _LIT_CORNER)
    outline = _welded(_casting(item.model), (3,))
    radius = np.linalg.norm(corners, axis=2).max()
    if item.kind == "giraffe":  # it stands upright under a steep sun, so its height adds little
        radius = 1.3 * np.linalg.norm(corners[..., :2], axis=2).max()
    return _Uploaded(_welded(rows, _LIT_CORNER), surround, outline, float(radius))


def _welded(corners: Floats, widths: tuple[int, ...]) -> Triangles:
    triangles = Triangles(*widths)
    triangles.upload_welded(corners.reshape(-1, sum(widths)))
    return triangles


def _casting(model: Model) -> Floats:
    """Triangles for its shadow. A piece's few boxes do as well as all its bevels."""
    match model.key:
        case ("piece", tuple() as cells, _, _):
            blocks = zip(*Polycube(cells).boxes, strict=True)
            return np.concatenate([box(middle - half, middle + half, INK).corners for middle, half in blocks])
    return model.surface.corners


def _box_matrix(axes: Floats, middle: Floats, halves: Floats) -> Floats:
    """A view without perspective of a box, whose middle and half-extents are along `axes`."""
    stretch = np.array([1, 1, -1]) / halves
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = axes * stretch[:, None], -middle * stretch
    return matrix
