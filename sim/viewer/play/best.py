"""The best known tower of a board, built one piece at a time."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from sim.draw.models import look
from sim.draw.still.captions import counted
from sim.viewer.building import scenery
from sim.viewer.building.site import Site
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.events import Pointer, Rect
from sim.viewer.play import hud
from sim.viewer.ui.dialog import Answer
from sim.viewer.ui.widgets import MUTED, Ui
from sim.viewer.ui.window import Screen

if TYPE_CHECKING:
    from sim.viewer.play.round import Round

_STEP = 1.4  # seconds


class BestTower(Screen):
    """It builds by itself until the player steps by hand."""

    def __init__(self, round_: "Round", seats: list[int], seat: int) -> None:
        super().__init__(round_.window)
        self.round, self.seats, self.camera = round_, seats, Camera()
        self.camera.look((18.0, 24.0))
        self._choose(seat)

    def _choose(self, seat: int) -> None:
        self.seat, self.puzzle = seat, self.round.places[seat].puzzle
        tower = self.puzzle.tower
        assert tower is not None
        self.whole = Site(tower)
        self.place = Site(tower.with_pieces(()), giraffe=self.round.setup.scale)
        self._wait: float | None = _STEP / 2

    @property
    def laid(self) -> int:
        return len(self.place.scene.pieces)

    def _step(self, by: int) -> None:
        self._wait, tower = None, self.whole.scene
        if 0 <= self.laid + by <= len(tower.pieces):
            scene = tower.with_pieces(tower.pieces[: self.laid + by])
            self.place.lay(scene, let_go=False) if by > 0 else self.place.set_scene(scene)
            self.round.evening.sound("lay")

    def update(self, seconds: float) -> None:
        if self._wait is not None and self.laid < len(self.whole.scene.pieces):
            self._wait -= seconds
            if self._wait <= 0:
                self._step(1)
                self._wait = _STEP
        self.place.update(seconds / 3)  # slowly enough to see where the piece goes
        ui, bounds = self.window.ui, self.whole.bounds
        bounds[1] = np.maximum(bounds[1], scenery.foot_at(self.whole))
        bounds[1, 2] = max(self.place.bounds[1, 2], 6) + 2 * (self.laid == len(self.whole.scene.pieces))
        self.camera.window = ui.rect
        self.camera.free = Rect(320, hud.GAP, ui.rect.width - 640, hud.floor_of(ui) - 90)
        self.camera.keep_in_sight(bounds)
        self.camera.update(seconds, self.window.keys_down)

    def draw(self, ui: Ui) -> None:
        foot, judged, steps = scenery.foot_at(self.whole), self.place.judgement, len(self.whole.scene.pieces)
        items = [*self.place.items(), scenery.table_for([self.whole], foot)]
        items += scenery.measuring(self.whole, self.round.setup.scale)[: 1 + (self.laid == steps)]
        self.window.stage.show(self.camera, items)
        ui.panel(card := Rect(hud.GAP, hud.GAP, 300, 150 + 46 * len(self.seats) * (len(self.seats) > 1)))
        ui.label(row := Rect(card.x + 16, card.y + 14, 268, 30), "The best known tower", 20, bold=True)
        height = counted(round(self.whole.judgement.height, 1), "cube")
        ui.label(row.moved(0, 30), f"Board {self.puzzle.id}: {height} high", 15, MUTED)
        ui.label(row.moved(0, 66), f"Piece {self.laid} of {steps}", 18, look.CARD, bold=True)
        now = f"Now {counted(round(judged.height, 1), 'cube')} high" if judged.base_ok else "First the base"
        ui.label(row.moved(0, 92), now, 15)
        for n, seat in enumerate(self.seats if len(self.seats) > 1 else ()):
            rect, name = row.moved(0, 132 + 46 * n)._replace(height=40), self.round.sitting.names[seat]
            whose = "Your board" if name == "You" else f"{hud.in_sentence(name)}’s board"
            ui.button(rect, whose, partial(self._choose, seat), "primary" if seat == self.seat else "plain")
        hud.button_bar(
            ui,
            [
                Answer("◀ Piece off", partial(self._step, -1) if self.laid else None),
                Answer("Piece on ▶", partial(self._step, 1) if self.laid < steps else None),
                Answer("Back to the game", self._back, "primary"),
            ],
        )
        ui.help_bar(
            [("← →", "step"), ("Drag", "look around"), ("Scroll", "zoom"), ("Esc", "back to the game")]
        )

    def _back(self) -> None:
        self.round.evening.show(self.round)

    def pointer(self, event: Pointer) -> None:
        self.camera.pointer(event)

    def key(self, name: str) -> None:
        if name in ("left", "right"):
            self._step(1 if name == "right" else -1)
        elif name in ("escape", "enter"):
            self._back()
        else:
            self.camera.key(name)

    def closing(self) -> bool:
        return self.round.closing()
