"""The painted jungle behind every screen."""

import ctypes

import numpy as np

from sim.draw.models.backdrop import painting
from sim.viewer.gl import shaders
from sim.viewer.gl.display import Size
from sim.viewer.gl.opengl import ShaderProgram, Triangles, generated, gl, texture

_UNIT, _SPARE_UNIT = 3, 4  # the stage has the texture units 0 and 1, and the canvas has 2


class Backdrop:
    def __init__(self) -> None:
        image = painting()
        self._size = image.size
        texture(_UNIT, image.size, gl.GL_RGBA8, gl.GL_RGBA, image.tobytes("raw", "RGBX"))
        self._program = ShaderProgram(shaders.BACKDROP_VERTEX, shaders.BACKDROP_FRAGMENT)
        self._corners = Triangles()
        self._corners.upload(np.zeros((6, 1)))
        self._fitted_size: Size = (0, 0)
        self._fitted_texture = 0
        self._fitted = generated(gl.glGenFramebuffers)

    def draw(self, pixels: Size, upside_down: bool = False) -> None:
        """Fill the bound framebuffer with the middle of the painting."""
        shown = np.divide(pixels, self._size)
        across, down = (shown / shown.max()).tolist()
        gl.glDisable(gl.GL_DEPTH_TEST)
        gl.glDisable(gl.GL_BLEND)
        self._program.use()
        gl.glUniform1i(self._program["painting"], _UNIT)
        gl.glUniform2f(self._program["shown"], across, -down if upside_down else down)
        self._corners.draw()

    def copy_to(self, framebuffer: int, pixels: Size) -> None:
        """As `draw`, from a copy of the right size, since software OpenGL pays for each pixel that it shades.

        The copy has a window's order of colours and of rows. Mesa then moves it as plain memory.
        """
        width, height = pixels
        if self._fitted_size != pixels:
            self._fit(pixels)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._fitted)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, framebuffer)
        gl.glBlitFramebuffer(0, 0, width, height, 0, height, width, 0, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, framebuffer)

    def _fit(self, pixels: Size) -> None:
        gl.glDeleteTextures(1, ctypes.c_uint(self._fitted_texture))
        self._fitted_size, self._fitted_texture = pixels, texture(_SPARE_UNIT, pixels, gl.GL_RGBA, gl.GL_BGRA)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._fitted)
        gl.glFramebufferTexture2D(
            gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, self._fitted_texture, 0
        )
        self.draw(pixels, upside_down=True)
