"""The few OpenGL objects that the window needs. They live as long as the window's context."""

import ctypes
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from sim.viewer.gl.display import DRIVER, NoWindow, Size

_LOG_BYTES = 300  # of a driver's complaint; the first fault is enough


class _Functions:
    """`pyglet.gl`, loaded at first use, so that a missing OpenGL is `display`'s to report."""

    def __getattr__(self, name: str) -> Any:
        found = getattr(import_module("pyglet.gl"), name)
        setattr(self, name, found)
        return found


gl: Any = _Functions()


def generated(generate: Any) -> int:
    name = ctypes.c_uint()
    generate(1, ctypes.byref(name))
    return name.value


def floats(values: ArrayLike) -> Any:
    """A C array for a uniform."""
    data = np.asarray(values, dtype=np.float32).tobytes()
    return (ctypes.c_float * (len(data) // 4)).from_buffer_copy(data)


def _refused(step: str, log: str) -> NoWindow:
    detail = " ".join(log.split())[-_LOG_BYTES:]
    return NoWindow(f"the graphics driver could not {step} the window's shaders ({detail}). {DRIVER}")


class ShaderProgram:
    def __init__(self, vertex: str, fragment: str, *defines: str) -> None:
        from pyglet.graphics.shader import Shader, ShaderException

        head = "#version 330 core\n" + "".join(f"#define {name}\n" for name in defines)
        try:
            self._shaders = Shader(head + vertex, "vertex"), Shader(head + fragment, "fragment")
        except ShaderException as error:
            raise _refused("compile", str(error)) from None
        self._name = gl.glCreateProgram()  # pyglet's own ShaderProgram refuses shadow samplers
        for shader in self._shaders:
            gl.glAttachShader(self._name, shader.id)
        gl.glLinkProgram(self._name)
        linked = ctypes.c_int()
        gl.glGetProgramiv(self._name, gl.GL_LINK_STATUS, ctypes.byref(linked))
        if not linked.value:
            log = ctypes.create_string_buffer(_LOG_BYTES)
            gl.glGetProgramInfoLog(self._name, _LOG_BYTES, None, log)
            raise _refused("link", log.value.decode(errors="replace"))
        self._places: dict[str, int] = {}

    def use(self) -> None:
        gl.glUseProgram(self._name)

    def __getitem__(self, uniform: str) -> int:
        if uniform not in self._places:
            self._places[uniform] = gl.glGetUniformLocation(self._name, uniform.encode())
        return self._places[uniform]


class Triangles:
    """A vertex buffer with a row of floats for each corner. `widths` splits a row into attributes."""

    def __init__(self, *widths: int) -> None:
        self._array, self._buffer = generated(gl.glGenVertexArrays), generated(gl.glGenBuffers)
        self._corners = self._order = 0
        gl.glBindVertexArray(self._array)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffer)
        for n, width in enumerate(widths):
            gl.glEnableVertexAttribArray(n)
            gl.glVertexAttribPointer(n, width, gl.GL_FLOAT, False, 4 * sum(widths), 4 * sum(widths[:n]))

    def upload(self, rows: ArrayLike) -> None:
        data = np.ascontiguousarray(rows, dtype=np.float32)
        self._corners = len(data)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffer)
        gl.glBufferData(gl.GL_ARRAY_BUFFER, data.nbytes, data.ctypes.data, gl.GL_STATIC_DRAW)

    def upload_welded(self, rows: ArrayLike) -> None:
        """Equal corners are stored, and later shaded, only once."""
        data = np.ascontiguousarray(rows, dtype=np.float32)
        whole_rows = data.view(f"V{data.shape[1] * 4}").ravel()
        _, first, which = np.unique(whole_rows, return_index=True, return_inverse=True)
        self.upload(data[first])
        self._corners, self._order = len(data), generated(gl.glGenBuffers)
        order = which.astype(np.uint32)
        gl.glBindVertexArray(self._array)
        gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, self._order)
        gl.glBufferData(gl.GL_ELEMENT_ARRAY_BUFFER, order.nbytes, order.ctypes.data, gl.GL_STATIC_DRAW)

    def draw(self) -> None:
        gl.glBindVertexArray(self._array)
        if self._order:
            gl.glDrawElements(gl.GL_TRIANGLES, self._corners, gl.GL_UNSIGNED_INT, None)
        else:
            gl.glDrawArrays(gl.GL_TRIANGLES, 0, self._corners)

    def draw_part(self, first: int, end: int) -> None:
        """Only these corners, of rows that were not welded."""
        gl.glBindVertexArray(self._array)
        gl.glDrawArrays(gl.GL_TRIANGLES, first, end - first)

    def delete(self) -> None:
        gl.glDeleteVertexArrays(1, ctypes.c_uint(self._array))
        gl.glDeleteBuffers(2, (ctypes.c_uint * 2)(self._buffer, self._order))


def texture(unit: int, size: Size, inner: int, layout: int, data: bytes | None = None) -> int:
    """A smooth texture. Each has its own unit and stays bound to it."""
    name = generated(gl.glGenTextures)
    gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
    gl.glBindTexture(gl.GL_TEXTURE_2D, name)
    gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, inner, *size, 0, layout, gl.GL_UNSIGNED_BYTE, data)
    for setting in (gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER):
        gl.glTexParameteri(gl.GL_TEXTURE_2D, setting, gl.GL_LINEAR)
    for setting in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
        gl.glTexParameteri(gl.GL_TEXTURE_2D, setting, gl.GL_CLAMP_TO_EDGE)
    return name


class Framebuffer:
    """A picture off the screen, with depth. Without multisampling if the driver refuses `samples`."""

    def __init__(self, size: Size, samples: int = 0) -> None:
        self.size, self.name = size, generated(gl.glGenFramebuffers)
        self._buffers = generated(gl.glGenRenderbuffers), generated(gl.glGenRenderbuffers)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self.name)
        uses = (gl.GL_RGBA8, gl.GL_COLOR_ATTACHMENT0), (gl.GL_DEPTH_COMPONENT24, gl.GL_DEPTH_ATTACHMENT)
        for attempt in (samples, 0):
            for buffer, (inner, use) in zip(self._buffers, uses, strict=True):
                gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, buffer)
                gl.glRenderbufferStorageMultisample(gl.GL_RENDERBUFFER, attempt, inner, *size)
                gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, use, gl.GL_RENDERBUFFER, buffer)
            if gl.glCheckFramebufferStatus(gl.GL_FRAMEBUFFER) == gl.GL_FRAMEBUFFER_COMPLETE:
                break

    def copy_to(self, framebuffer: int) -> None:
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self.name)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, framebuffer)
        gl.glBlitFramebuffer(0, 0, *self.size, 0, 0, *self.size, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, framebuffer)

    def delete(self) -> None:
        gl.glDeleteFramebuffers(1, ctypes.c_uint(self.name))
        for buffer in self._buffers:
            gl.glDeleteRenderbuffers(1, ctypes.c_uint(buffer))


def read_pixels(size: Size) -> Image.Image:
    """What has been drawn into the bound framebuffer, as RGBA."""
    data = ctypes.create_string_buffer(4 * size[0] * size[1])
    gl.glReadPixels(0, 0, *size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, data)
    return Image.frombytes("RGBA", size, data.raw).transpose(Image.Transpose.FLIP_TOP_BOTTOM)
