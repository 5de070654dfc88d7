"""The best known tower of a board, built one piece at a time."""

from functools import partial

import numpy as np

from sim.room.view import BoardView, Event
from sim.room.words import height_text
from sim.support.language import _
from sim.viewer.building import scenery
from sim.viewer.building.tower_picture import TowerPicture
from sim.viewer.gl.camera import Camera
from sim.viewer.gl.events import Pointer, Rect
from sim.viewer.play import hud
from sim.viewer.play.room_screen import RoomScreen
from sim.viewer.play.round import RoundScreen
from sim.viewer.ui.dialog import Answer
from sim.viewer.ui.widgets import ACCENT, MUTED, Ui, style_of

_STEP = 1.4  # seconds
_SLOWED = 3.0  # times, so that one can see where a piece goes
_ANGLES = (18.0, 24.0)
_PANEL = 290  # units across


class BestTower(RoomScreen):
    """It builds by itself until the player steps by hand."""

    def __init__(self, round_: RoundScreen, seats: list[int], seat: int) -> None:
        super().__init__(round_.connection)
        self.round, self.seats, self.camera = round_, seats, Camera()
        self.camera.home = _ANGLES
        self.camera.look(_ANGLES)
        self._choose(seat)

    def _choose(self, seat: int) -> None:
        self.seat, self.puzzle = seat, self.view.playing[seat].puzzle
        tower = self.puzzle.tower
        assert tower is not None
        self.whole = TowerPicture(BoardView.still(tower))
        self.picture = TowerPicture(BoardView.still(tower.with_pieces(())))
        self._wait: float | None = _STEP / 2

    @property
    def laid(self) -> int:
        return len(self.picture.scene.pieces)

    @property
    def steps(self) -> int:
        return len(self.whole.scene.pieces)

    def _step(self, by: int) -> None:
        self._wait, tower = None, self.whole.scene
        if 0 <= self.laid + by <= self.steps:
            self.picture.show(BoardView.still(tower.with_pieces(tower.pieces[: self.laid + by])))
            self.shell.sound("lay")

    def advance(self, seconds: float, events: list[Event]) -> None:
        if self._wait is not None and self.laid < self.steps:
            self._wait -= seconds
            if self._wait <= 0:
                self._step(1)
                self._wait = _STEP
        self.picture.update(seconds / _SLOWED)
        ui, bounds = self.window.ui, self.whole.bounds
        bounds[1] = np.maximum(bounds[1], scenery.foot_at(self.whole))
        bounds[1, 2] = max(self.picture.bounds[1, 2], 6)
        self.camera.window = ui.rect
        self.camera.free = Rect(_PANEL + 20, hud.GAP, ui.rect.width - _PANEL - 160, hud.floor_of(ui) - 110)
        self.camera.keep_in_sight(bounds)
        self.camera.update(seconds, self.window.keys_down)

    def draw(self, ui: Ui) -> None:
        giraffe, *line = scenery.measuring(self.whole, self.round.scale)
        items = [*self.picture.items(), scenery.table_for([self.whole], scenery.foot_at(self.whole)), giraffe]
        self.window.stage.show(self.camera, items + line if self.laid == self.steps else items)
        self._draw_panel(ui)
        answers = [
            Answer(_("Piece off"), partial(self._step, -1) if self.laid else None, icon="lift"),
            Answer(_("Piece on"), partial(self._step, 1) if self.laid < self.steps else None, icon="lower"),
            Answer(_("Back to the game"), self._back, "primary", "back"),
        ]
        hud.button_bar(ui, answers)
        ui.help_bar([("← →", _("step")), (_("Drag"), _("look around")), (_("Scroll"), _("zoom"))])

    def _draw_panel(self, ui: Ui) -> None:
        card = Rect(hud.GAP, hud.GAP, _PANEL, 240 if len(self.seats) > 1 else 168)
        ui.panel(card, radius=18)
        ui.icon(Rect(card.x + 8, card.y + 10, 64, 64), "best")
        row = Rect(card.x + 78, card.y + 12, card.width - 88, 30)
        title = _("Best known tower")
        ui.label(row, title, 19, bold=True)
        ui.label(row.moved(0, 28), height_text(self.whole.judgement.height), 17, MUTED)
        row = Rect(card.x + 16, card.y + 88, card.width - 32, 30)
        ui.label(row, _("Piece {n} of {all}").format(n=self.laid, all=self.steps), 19, ACCENT, bold=True)
        judged = self.picture.judgement
        now = _("Now {height}").format(height=height_text(judged.height))
        ui.label(row.moved(0, 32), now if judged.base_ok else _("First the base"), 17)
        if len(self.seats) > 1:
            cells = Rect(row.x, card.bottom - 78, row.width, 64).columns(4, 4)
            for rect, seat in zip(cells, self.seats, strict=False):
                player, style = self.view.seats[seat], style_of(seat == self.seat)
                face = ui.button(rect, "", partial(self._choose, seat), style, tip=player.name)
                ui.face(face.inset(3), player.face)

    def _back(self) -> None:
        self.connection.show(self.round)

    def pointer(self, event: Pointer) -> None:
        self.camera.pointer(event)

    def key(self, name: str) -> None:
        if name in ("left", "right"):
            self._step(1 if name == "right" else -1)
        elif name in ("escape", "enter"):
            self._back()
        else:
            self.camera.key(name)
            super().key(name)
