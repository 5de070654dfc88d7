import numpy as np
import pytest
from blocks import block

from sim.draw.models import look
from sim.draw.models.backdrop import backdrop
from sim.viewer.gl import opengl
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.stage import faded

SIZE = (1280, 720)


def painted(stage, items, fine=False):
    """The window's own pixels, after one frame or after it has been still for a while."""
    camera = Camera()
    camera.keep_in_sight([(-3, -3, 0), (4, 4, 4)])
    camera.look((0, 4))
    camera.update(0)
    for _ in range(20 if fine else 1):
        stage.begin(SIZE)
        stage.show(camera, items)
        stage.paint()
    opengl.gl.glBindFramebuffer(opengl.gl.GL_FRAMEBUFFER, 0)
    return np.asarray(opengl.read_pixels(SIZE).convert("RGB"), float), camera


@pytest.mark.parametrize("fine", [False, True])
def test_the_jungle_is_upright_and_in_its_own_colours(user, fine):
    pixels, _ = painted(user.window.stage, [], fine)
    assert np.abs(pixels - np.asarray(backdrop(SIZE))).mean() < 3


def test_a_faded_tower_shows_only_its_nearest_faces(user):
    near, far = (look.piece_item(block((3, 1, 3), (-1, y, 0), colour="#ff0000")) for y in (0, 2))
    pictures = [
        painted(user.window.stage, items) for items in ([], [near], faded([near]), faded([far, near]))
    ]
    x, y = map(round, pictures[0][1].project((0.9, 0, 1.15)))
    nothing, solid, alone, both = (pixels[y, x] for pixels, _ in pictures)
    assert alone == pytest.approx(0.75 * nothing + 0.25 * solid, abs=8)
    assert both == pytest.approx(alone, abs=1)
    assert faded([near])[0] is faded([near])[0]
