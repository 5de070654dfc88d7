"""Something to look at beside a panel: a tower with the giraffe, or a Mini card."""

import numpy as np

from sim.draw.models import look
from sim.draw.models.faces import Mood
from sim.parts.giraffe import Giraffe
from sim.parts.scene import Scene
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.events import Rect
from sim.viewer.play import flat
from sim.viewer.ui.widgets import Ui
from sim.viewer.ui.window import Window

_ANGLES = (10.0, 13.0)


class Showcase:
    def __init__(
        self, window: Window, scene: Scene, giraffe: Giraffe | None = None, mood: Mood = "watch"
    ) -> None:
        self.window, self.scene, self.mood, self.camera = window, scene, mood, Camera()
        if not scene.edition.flat:
            self.items = look.table_items(scene, giraffe or Giraffe.standard(), jungle=True, mood=mood)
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
            ui.face(Rect(card.rect.middle[0] - 85, card.rect.y - 150, 170, 170), "giraffe", self.mood)
            flat.draw_card(ui, card, self.scene, "#ffffff")
