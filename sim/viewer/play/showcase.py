"""Something to look at beside a panel: a tower with the giraffe, or a Mini card."""

import numpy as np

from sim.draw.models import look
from sim.parts.giraffe import Giraffe
from sim.parts.scene import Scene
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.events import Rect
from sim.viewer.play import flat
from sim.viewer.ui.widgets import Ui
from sim.viewer.ui.window import Window


class Showcase:
    def __init__(self, window: Window, scene: Scene, giraffe: Giraffe | None = None) -> None:
        self.window, self.scene, self.camera = window, scene, Camera()
        if scene.edition.open_top:
            items = look.table_items(scene, giraffe or Giraffe.standard())[1:]
            points = np.concatenate([item.vertices for item in items])
            self.camera.keep_in_sight([points.min(axis=0), points.max(axis=0)])
            self.camera.look((14.0, 13.0))
            self.items = [*items, look.table_item((-30, -14), (70, 9))]

    def draw(self, ui: Ui, room: Rect) -> None:
        if self.scene.edition.open_top:
            self.camera.window, self.camera.free = ui.rect, room
            self.camera.jump()
            self.camera.update(0)
            self.window.stage.show(self.camera, self.items)
        elif self.scene.board:
            flat.draw_table(ui)
            flat.draw_card(ui, flat.CardOnScreen.within(room.inset(16), self.scene.board), self.scene)
