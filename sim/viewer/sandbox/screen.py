"""The sandbox as a screen: a workbench with its panels, its keys and its files."""

from functools import partial
from pathlib import Path

from sim.game.box import Box
from sim.parts.giraffe import Giraffe
from sim.parts.scene import Scene
from sim.viewer.building import scenery
from sim.viewer.sandbox import panels
from sim.viewer.sandbox.boards import BoardChooser
from sim.viewer.sandbox.files import Files
from sim.viewer.sandbox.workbench import Workbench
from sim.viewer.ui.widgets import Action, Ui
from sim.viewer.ui.window import Window

_TILT_STEP = 0.1  # degrees


class Sandbox(Workbench):
    """With `back` it has a button that leaves it, for a sandbox that is opened from the game."""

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
        self.files = Files(self, name, scene)

    @property
    def unsaved(self) -> bool:
        return self.files.unsaved

    def update(self, seconds: float) -> None:
        self.camera.window, self.camera.free = self.window.ui.rect, panels.free_part(self.window.ui)
        super().update(seconds)

    def draw(self, ui: Ui) -> None:
        foot = self.foot
        items = [*self.picture.items(), scenery.table_for([self.picture], foot)]
        if foot:
            items += scenery.measuring(self.picture, self.giraffe, self.camera)
        self.window.stage.show(self.camera, items + (self.overlay.items if self.overlay else []))
        if self.overlay:
            self.overlay.draw(ui, self.camera)
        panels.draw(ui, self, self.files, self.go_back if self.back else None)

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
            "j": partial(self.set_tilt, turn.tilted[0] - _TILT_STEP),
            "l": partial(self.set_tilt, turn.tilted[0] + _TILT_STEP),
            **dict.fromkeys(("f1", "shift+slash", "shift+question"), partial(panels.show_help, self.window)),
        }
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
