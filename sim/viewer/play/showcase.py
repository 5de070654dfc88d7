"""Towers and Mini cards to look at: one beside a panel with the giraffe, or a photo on a card."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from sim.draw.models import icons, look
from sim.parts.giraffe import Giraffe
from sim.parts.scene import Scene
from sim.support.errors import InputError
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.display import Size
from sim.viewer.gl.events import Rect
from sim.viewer.play import flat
from sim.viewer.sandbox.listing import figure_of
from sim.viewer.ui.widgets import Ui
from sim.viewer.ui.window import Window

_ANGLES = (10.0, 13.0)


class Showcase:
    def __init__(self, window: Window, scene: Scene) -> None:
        self.window, self.scene, self.camera = window, scene, Camera()
        if not scene.edition.flat:
            self.items = look.table_items(scene, Giraffe.standard(), jungle=True)
            points = np.concatenate([item.vertices for item in self.items if item.kind != "table"])
            self.camera.keep_in_sight([points.min(axis=0), points.max(axis=0)])
            self.camera.look(_ANGLES)

    def draw(self, ui: Ui, room: Rect) -> None:
        if not self.scene.edition.flat:
            self.camera.window, self.camera.free = ui.rect, room
            self.camera.jump()
            self.camera.update(0)
            self.window.stage.show(self.camera, self.items)
        elif self.scene.board:
            card = flat.CardOnScreen.within(room.inset(16, 70).moved(0, 60), self.scene.board)
            ui.face(Rect(card.rect.middle[0] - 85, card.rect.y - 150, 170, 170), "giraffe")
            flat.draw_card(ui, card, self.scene, "#ffffff")


def draw_photo(window: Window, rect: Rect, key: object, read: Callable[[], Scene]) -> None:
    """A tower on its board, as large as fits. It is read once for each `key`."""

    def photo(size: Size) -> Image.Image:
        try:
            figure = figure_of(read())
        except InputError:  # opening it says what is wrong
            return icons.icon("warning", size)
        return icons.icon("free", size) if figure is None else window.stage.portrait(figure, size)

    window.ui.picture(rect, ("photo", key), photo)
