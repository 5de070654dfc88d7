"""The sandbox as a screen: a workbench with its panels, its keys and its files."""

from functools import partial
from pathlib import Path

from sim.game.box import Box
from sim.parts.giraffe import Giraffe
from sim.parts.scene import Scene
from sim.viewer.building import scenery
from sim.viewer.gl.display import DESIGN
from sim.viewer.sandbox import free_building, panels
from sim.viewer.sandbox.boards import BoardChooser
from sim.viewer.sandbox.files import Files
from sim.viewer.sandbox.workbench import TILT_STEP, Workbench
from sim.viewer.ui.widgets import Action, Ui
from sim.viewer.ui.window import Window

_FLASH = 0.4  # seconds


class Sandbox(Workbench):
    """With `back` it was opened from the game: it begins as free building, and saves for the album."""

    notice_y = 116

    def __init__(
        self,
        window: Window,
        scene: Scene,
        giraffe: Giraffe | None = None,
        name: str = "tower",
        back: Action | None = None,
        box: Box | None = None,
    ) -> None:
        super().__init__(window, scene, giraffe, box)
        self.back, self._caption = back, window.native.caption
        self.files = Files(self, name, scene, for_album=back is not None)
        self._flash = 0.0  # seconds that are left of it
        self.show_laboratory(back is None)

    def show_laboratory(self, shown: bool) -> None:
        """Without its controls, nothing may stay switched on that only they could switch off."""
        self.in_laboratory, self.least = shown, DESIGN if shown else free_building.LEAST
        if not shown:
            self.show_stability = self.slow = False
            if self.turn.tilted[0]:
                self.level()

    def take_photo(self) -> None:
        if self.unsaved:
            self.files.take_photo()
            self._flash = _FLASH

    @property
    def unsaved(self) -> bool:
        return self.files.unsaved

    def update(self, seconds: float) -> None:
        ui, layout = self.window.ui, panels if self.in_laboratory else free_building
        self.camera.window, self.camera.free = ui.rect, layout.free_part(ui)
        self._flash = max(self._flash - seconds, 0.0)
        super().update(seconds)
        self.paused &= self.in_laboratory

    def draw(self, ui: Ui) -> None:
        foot = self.foot
        items = [*self.picture.items(), scenery.table_for([self.picture], foot)]
        if foot:
            items += scenery.measuring(self.picture, self.giraffe, self.camera)
        self.window.stage.show(self.camera, items + (self.overlay.items if self.overlay else []))
        if self.overlay:
            self.overlay.draw(ui, self.camera)
        if self.in_laboratory:
            panels.draw(ui, self, self.files, partial(self.show_laboratory, False) if self.back else None)
        else:
            laboratory = partial(self.show_laboratory, True)
            free_building.draw(ui, self, self.go_back, self.take_photo if self.unsaved else None, laboratory)
        if self._flash:
            ui.box(ui.rect, f"#ffffff{round(220 * self._flash / _FLASH):02x}")

    def go_back(self) -> None:
        """A tower that was only shaken is no loss, so only building by hand is asked about."""
        assert self.back is not None
        if self.built:
            self.files.after_saving(self.back)
        else:
            self.back()

    def key(self, name: str) -> None:
        holding, turn = self.hand.holding, self.turn
        actions: dict[str, Action] = {
            "ctrl+z": self.undo,
            "ctrl+y": self.redo,
            "ctrl+shift+z": self.redo,
            "ctrl+s": self.files.save,
            "ctrl+shift+s": self.files.ask_to_save,
            "ctrl+o": self.files.ask_to_open,
            "ctrl+p": self.files.save_picture,
            "ctrl+q": self.window.request_close,
            "b": lambda: BoardChooser(self, self.files).ask(),
            "e": partial(self.hand.set_easy, not holding.easy),
            "g": partial(holding.set_modes, snap=not holding.snap),
            "c": partial(setattr, turn, "copies", not turn.copies),
            "o": partial(setattr, self, "show_stability", not self.show_stability),
            "m": partial(setattr, self, "slow", not self.slow),
            "p": self.pause,
            "n": self.step,
            "k": self.shake,
            "j": partial(self.set_tilt, turn.tilted[0] - TILT_STEP),
            "l": partial(self.set_tilt, turn.tilted[0] + TILT_STEP),
            **dict.fromkeys(("f1", "shift+slash", "shift+question"), partial(panels.show_help, self.window)),
        }
        if not self.in_laboratory:
            actions = {key: actions[key] for key in ("ctrl+z", "ctrl+y", "ctrl+shift+z", "ctrl+q", "k")}
            actions |= {"ctrl+s": self.take_photo, "f1": partial(panels.show_help, self.window, False)}
        if name in actions:
            actions[name]()
        else:
            self.controls.key(name)

    def dropped(self, path: Path) -> None:
        self.files.open(str(path))

    def closing(self) -> bool:
        if self.unsaved:
            self.files.after_saving(self.window.close)
        return not self.unsaved

    def leave(self) -> None:
        super().leave()
        self.window.native.set_caption(self._caption)
