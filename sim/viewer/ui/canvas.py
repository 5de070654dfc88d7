"""Flat drawing over the stage: boxes, lines, text and pictures, all in one OpenGL call."""

import math
from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from itertools import chain
from typing import Literal

import numpy as np
from PIL import Image

from sim.draw.models.look import INK
from sim.viewer.gl.display import DESIGN, Size
from sim.viewer.gl.events import Rect
from sim.viewer.gl.opengl import ShaderProgram, Triangles, gl, texture
from sim.viewer.ui import lettering

Align = Literal["left", "centre", "right"]
_SHARE = {"left": 0.0, "centre": 0.5, "right": 1.0}
_ATLAS, _UNIT = 4096, 2
_MOST_SHRUNK = 0.75  # of its size; a text that is still too wide is cut off rather than made unreadable
_NO_PICTURE = (-1.0, -1.0, -2.0, -2.0)  # a box's crop is -1 less the shares of it that are drawn
_PLAIN = 0.0  # the blur that marks a plain fill
_LARGE = 12_000  # square pixels from which a box's middle is worth a plain fill

_VERTEX = """
layout(location = 0) in vec4 rect;
layout(location = 1) in vec4 crop;
layout(location = 2) in vec4 paint;
layout(location = 3) in vec4 form;  // corner radius, outline, blur, angle
uniform vec2 window;
out vec4 place;
flat out vec4 colour;
flat out vec4 shape;
flat out float blur;
const vec2 CORNERS[6] = vec2[](vec2(0, 0), vec2(0, 1), vec2(1, 1), vec2(0, 0), vec2(1, 1), vec2(1, 0));
void main() {
    vec2 corner = CORNERS[gl_VertexID % 6];
    vec2 share = crop.x < 0.0 ? -1.0 - mix(crop.xy, crop.zw, corner) : corner;
    vec2 local = (share - 0.5) * (rect.zw + (crop.x < 0.0 ? form.z : 0.0));
    vec2 pixel = rect.xy + rect.zw / 2.0 + mat2(cos(form.w), sin(form.w), -sin(form.w), cos(form.w)) * local;
    gl_Position = vec4(pixel / window * vec2(2, -2) + vec2(-1, 1), 0, 1);
    place = vec4(local, mix(crop.xy, crop.zw, corner));
    colour = paint;
    shape = vec4(rect.zw / 2.0 - form.x, form.xy);
    blur = form.z;
}
"""
_FRAGMENT = """
uniform sampler2D atlas;
in vec4 place;
flat in vec4 colour;
flat in vec4 shape;
flat in float blur;
out vec4 pixel;
void main() {
    vec2 past = abs(place.xy) - shape.xy;
    float outside = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - shape.z;
    if (shape.w > 0.0) outside = max(outside, -outside - shape.w);
    vec4 box = vec4(1, 1, 1, smoothstep(-0.5, 0.5, -outside / blur));
    pixel = colour * (place.z < -0.5 ? box : texelFetch(atlas, ivec2(place.zw), 0));
}
"""
_PLAIN_FRAGMENT = """
flat in vec4 colour;
out vec4 pixel;
void main() { pixel = colour; }
"""


@cache
def _rgba(colour: str) -> tuple[float, ...]:
    return tuple(part / 255 for part in bytes.fromhex(colour[1:].ljust(8, "f")))


@lru_cache(maxsize=256)
def _rim_and_middle(
    place: tuple[int, int, int, int], paint: tuple[float, ...], form: tuple[float, ...]
) -> tuple[tuple[float, ...], ...]:
    """Software OpenGL pays for each pixel that it shades, and only the rim of a box needs that."""
    rim = 0.3 * form[0] + 3  # pixels; a rounded corner cuts in by 1 - 1/√2 of its radius
    u, v = min(rim / place[2], 0.5), min(rim / place[3], 0.5)
    strips = (0, 0, 1, v), (0, 1 - v, 1, 1), (0, v, u, 1 - v), (1 - u, v, 1, 1 - v)
    quads = [(*place, *(-1 - share for share in strip), *paint, *form) for strip in strips]
    x, y, width, height = place
    middle = x + rim - 1, y + rim - 1, width - 2 * rim + 2, height - 2 * rim + 2  # it overlaps the strips
    return (*quads, (*middle, *_NO_PICTURE, *paint, 0.0, 0.0, _PLAIN, 0.0))


class Canvas:
    """Lengths are in units, which scale with the window. Colours are `#rrggbb` or `#rrggbbaa`."""

    def __init__(self) -> None:
        self.pixels: Size = DESIGN
        self.scale = 1.0  # pixels to a unit
        self.rect = Rect(0, 0, *DESIGN)
        self.quads: list[tuple[float, ...]] = []
        self.texts: list[str] = []  # all that this frame says
        self._program, self._triangles = ShaderProgram(_VERTEX, _FRAGMENT), Triangles(4, 4, 4, 4)
        self._plain_program = ShaderProgram(_VERTEX, _PLAIN_FRAGMENT)
        texture(_UNIT, (_ATLAS, _ATLAS), gl.GL_RGBA8, gl.GL_RGBA)
        self._stored: dict[Hashable, tuple[int, int, int, int]] = {}
        self.atlas_age = 0  # quads that were kept from an earlier age show the wrong pictures
        self._shelf = (0, 0, 0)  # the next free x and y in the atlas, and the height of that row

    def begin(self, pixels: Size, least: Size = DESIGN) -> None:
        """Start a frame with at least so many units. Fewer units make everything larger in a small window."""
        self.pixels, self.scale = pixels, min(pixels[0] / least[0], pixels[1] / least[1])
        self.rect = Rect(0, 0, pixels[0] / self.scale, pixels[1] / self.scale)
        self.quads, self.texts = [], []
        if self._shelf[1] > 0.75 * _ATLAS:
            self._stored, self._shelf, self.atlas_age = {}, (0, 0, 0), self.atlas_age + 1

    def box(self, rect: Rect, colour: str, radius: float = 0, outline: float = 0, blur: float = 0) -> None:
        """Filled, or only an `outline` of that thickness."""
        s = self.scale
        x, y, width, height = rect
        form = min(radius, width / 2, height / 2) * s, outline * s, max(blur * s, 1.2), 0.0
        place = round(x * s), round(y * s), round(width * s), round(height * s)
        paint = _rgba(colour)
        if outline or blur or paint[3] < 1 or place[2] * place[3] < _LARGE:
            self.quads.append(place + _NO_PICTURE + paint + form)
        else:
            self.quads += _rim_and_middle(place, paint, form)

    def disc(self, x: float, y: float, radius: float, colour: str, outline: float = 0) -> None:
        self.box(Rect(x - radius, y - radius, 2 * radius, 2 * radius), colour, radius, outline)

    def line(
        self, start: tuple[float, float], end: tuple[float, float], colour: str, width: float = 2
    ) -> None:
        s, (x0, y0), (x1, y1) = self.scale, start, end
        length = math.hypot(x1 - x0, y1 - y0) + width
        place = (x0 + x1 - length) / 2 * s, (y0 + y1 - width) / 2 * s, length * s, width * s
        form = width / 2 * s, 0.0, 1.2, math.atan2(y1 - y0, x1 - x0)
        self.quads.append(place + _NO_PICTURE + _rgba(colour) + form)

    def width_of(self, text: str, size: float = 16, bold: bool = False) -> float:
        return lettering.width_of(text, round(size * self.scale), bold) / self.scale

    def label(
        self,
        rect: Rect,
        text: str,
        size: float = 16,
        colour: str = INK,
        align: Align = "left",
        bold: bool = False,
        *,
        shrinks: bool = True,
    ) -> None:
        """One line, exactly as typed, halfway down `rect`. A wider one shrinks a little, then is cut off."""
        if not text:
            return
        self.texts.append(text)
        size = self.fitting(text, rect.width, size, bold) if shrinks else size
        s, pixels = self.scale, round(size * self.scale)
        shown = lettering.shortened(text, pixels, bold, math.ceil(rect.width * s) + 1)
        key = shown, pixels, bold
        crop = self._stored.get(key) or self._store(key, lettering.lettered(*key))
        x = rect.x * s + (rect.width * s - crop[2] + crop[0]) * _SHARE[align]
        self._stamp(x, (rect.y + rect.height / 2) * s - (crop[3] - crop[1]) / 2, crop, colour)

    def fitting(self, text: str, width: float, size: float, bold: bool = False) -> float:
        """The size at which `text` fits that width. It is at most `size`, and not much smaller."""
        smallest = _MOST_SHRUNK * size
        while size > smallest and self.width_of(text, size, bold) > width:
            size -= 1
        return size

    def lines_of(self, text: str, width: float, size: float = 16) -> tuple[str, ...]:
        return lettering.wrapped(text, round(size * self.scale), False, int(width * self.scale))

    def paragraph(
        self, rect: Rect, text: str, size: float = 16, colour: str = INK, align: Align = "left"
    ) -> float:
        """Wrapped text from the top of `rect`. Returns the height that it took."""
        lines, pitch = self.lines_of(text, rect.width, size), size * lettering.LINE
        for n, line in enumerate(lines):
            self.label(Rect(rect.x, rect.y + n * pitch, rect.width, pitch), line, size, colour, align)
        return len(lines) * pitch

    def picture(
        self,
        rect: Rect,
        key: Hashable,
        paint: Callable[[Size], Image.Image],
        tint: str = "#ffffff",
        zoom: float = 1.0,
    ) -> None:
        """An image that `paint` makes at the given size in pixels, once for each `key` and size.

        A `zoom` about its middle is coarse but paints nothing anew, which suits a brief animation.
        """
        size = max(1, round(rect.width * self.scale)), max(1, round(rect.height * self.scale))
        crop = self._stored.get((key, size)) or self._store((key, size), paint(size).convert("RGBA"))
        shown = rect.centred(zoom * rect.width, zoom * rect.height) if zoom != 1 else rect
        self._stamp(shown.x * self.scale, shown.y * self.scale, crop, tint, zoom)

    def _stamp(
        self, left: float, top: float, crop: tuple[int, int, int, int], colour: str, zoom: float = 1.0
    ) -> None:
        place = round(left), round(top), zoom * (crop[2] - crop[0]), zoom * (crop[3] - crop[1])
        self.quads.append((*place, *crop, *_rgba(colour), 0.0, 0.0, 1.0, 0.0))

    def _store(self, key: Hashable, image: Image.Image) -> tuple[int, int, int, int]:
        x, y, tallest = self._shelf
        if x + image.width > _ATLAS:
            x, y, tallest = 0, y + tallest, 0
        self._shelf = x + image.width, y, max(tallest, image.height)
        gl.glActiveTexture(gl.GL_TEXTURE0 + _UNIT)
        gl.glTexSubImage2D(
            gl.GL_TEXTURE_2D, 0, x, y, *image.size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, image.tobytes()
        )
        self._stored[key] = crop = x, y, x + image.width, y + image.height
        return crop

    def paint(self) -> None:
        """Draw this frame's shapes over what the window holds."""
        rows = np.fromiter(chain.from_iterable(self.quads), np.float32, 16 * len(self.quads))
        self._triangles.upload(np.repeat(rows.reshape(-1, 16), 6, axis=0))
        gl.glDisable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFuncSeparate(gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA, gl.GL_ZERO, gl.GL_ONE)
        self._plain_program.use()
        gl.glUniform2f(self._plain_program["window"], *self.pixels)
        self._program.use()
        gl.glUniform2f(self._program["window"], *self.pixels)
        gl.glUniform1i(self._program["atlas"], _UNIT)
        first = 0
        for plain in np.flatnonzero(rows[14::16] == _PLAIN).tolist():
            self._triangles.draw_part(6 * first, 6 * plain)
            first = plain + 1
            gl.glDisable(gl.GL_BLEND)
            self._plain_program.use()
            self._triangles.draw_part(6 * plain, 6 * first)
            gl.glEnable(gl.GL_BLEND)
            self._program.use()
        self._triangles.draw_part(6 * first, 6 * len(self.quads))
