"""The painted jungle behind every screen."""

import numpy as np

from sim.draw.models.backdrop import painting
from sim.viewer.gl import shaders
from sim.viewer.gl.display import Size
from sim.viewer.gl.opengl import Framebuffer, ShaderProgram, Triangles, gl, texture

_UNIT = 3  # the stage has the texture units 0 and 1, and the canvas has 2


class Backdrop:
    def __init__(self) -> None:
        image = painting()
        self._size = image.size
        texture(_UNIT, image.size, gl.GL_RGBA8, gl.GL_RGBA, image.tobytes("raw", "RGBX"))
        self._program = ShaderProgram(shaders.BACKDROP_VERTEX, shaders.BACKDROP_FRAGMENT)
        self._corners = Triangles()
        self._corners.upload(np.zeros((6, 1)))
        self._fitted: Framebuffer | None = None

    def draw(self, pixels: Size) -> None:
        """Fill the bound framebuffer with the middle of the painting."""
        zoom = max(np.divide(pixels, self._size))
        gl.glDisable(gl.GL_DEPTH_TEST)
        gl.glDisable(gl.GL_BLEND)
        self._program.use()
        gl.glUniform1i(self._program["painting"], _UNIT)
        gl.glUniform2f(self._program["shown"], *(np.divide(pixels, self._size) / zoom).tolist())
        self._corners.draw()

    def copy_to(self, framebuffer: int, pixels: Size) -> None:
        """As `draw`, from a copy of the right size. Software OpenGL copies far faster than it scales."""
        if self._fitted is None or self._fitted.size != pixels:
            if self._fitted is not None:
                self._fitted.delete()
            self._fitted = Framebuffer(pixels)
            self.draw(pixels)
        self._fitted.copy_to(framebuffer)
