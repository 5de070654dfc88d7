"""The picture with progress that stands before the sandbox while the hand's loops are loaded."""

import threading
from collections.abc import Callable
from contextlib import suppress

from sim.room.warm_up import HAND_STEPS
from sim.viewer.ui.progress import draw_progress, share_of
from sim.viewer.ui.widgets import Ui
from sim.viewer.ui.window import Screen, Window

_FRAME = 0.1  # seconds; each further frame would take the interpreter's lock from the loading


class Opening(Screen):
    """Keys that are pressed meanwhile go to the screen that `then` makes."""

    def __init__(self, window: Window, then: Callable[[], Screen]) -> None:
        super().__init__(window)
        self._then = then
        self._keys: list[str] = []
        self._done, self._began = 0, window.now
        self._step_began = window.now
        self._loading = threading.Thread(target=self._load, daemon=True)
        self._loading.start()

    def _load(self) -> None:
        for step in HAND_STEPS:
            with suppress(Exception):  # it will fail again where it is needed, and be reported there
                step()
            self._done, self._step_began = self._done + 1, self.window.now

    def update(self, seconds: float) -> None:
        self._loading.join(_FRAME)
        if not self._loading.is_alive():
            screen = self._then()
            self.window.show(screen)
            screen.update(0.0)
            for name in self._keys:
                self.window.send_key(name)

    def draw(self, ui: Ui) -> None:
        share = share_of(self._done, len(HAND_STEPS), self.window.now - self._step_began)
        draw_progress(ui, share, self.window.now - self._began)

    def key(self, name: str) -> None:
        self._keys.append(name)
