"""The picture with progress behind which the searches are compiled and a box's boards are worked out."""

from collections.abc import Callable, Sequence
from typing import Any

from sim.support.language import _
from sim.support.worker import Job
from sim.viewer.play import hud
from sim.viewer.play.screen import GameScreen
from sim.viewer.play.shell import Shell
from sim.viewer.ui.progress import draw_progress, share_of
from sim.viewer.ui.widgets import Ui

_SOFTWARE_FRAME = 0.1  # seconds; without a graphics card, each picture takes its time from the compiling


class Preparing(GameScreen):
    """After the warm-up the worker does `calls`. `done` gets the last result, or `failed` an error."""

    def __init__(
        self,
        shell: Shell,
        calls: Sequence[Callable[[], Any]],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object],
    ) -> None:
        super().__init__(shell)
        self._calls, self._done, self._failed = list(calls), done, failed
        self._steps = self._steps_before = self._steps_left
        self._job: Job | None = None
        self._result: Any = None
        self._seconds = self._in_step = 0.0
        self._frames = 0
        self._shown = (0.0, 0.0)  # the share and the seconds in the picture

    @property
    def _steps_left(self) -> int:
        return len(self.shell.warm_up.steps) + len(self._calls)

    @property
    def share(self) -> float:
        """Of the work, from 0 to 1."""
        return share_of(self._steps - self._steps_left, self._steps, self._in_step)

    def update(self, seconds: float) -> None:
        self._seconds += seconds
        self._in_step += seconds
        if self._steps_left != self._steps_before:
            self._steps_before, self._in_step = self._steps_left, 0.0
        warm_up = self.shell.warm_up
        warm_up.update()
        if warm_up.steps or self._job is not None:
            return
        if self._calls:
            self._job = self.window.worker.submit(self._calls[0], self._call_done, self._failed)
        elif self._frames > 1:  # the picture is on the screen, so the window may stall for a moment
            warm_up.load_here()
            self._done(self._result)

    def _call_done(self, result: Any) -> None:
        del self._calls[0]
        self._job, self._result = None, result

    def draw(self, ui: Ui) -> None:
        self._frames += 1
        if not self.window.stage.software or self._seconds - self._shown[1] >= _SOFTWARE_FRAME:
            self._shown = self.share, self._seconds
        draw_progress(ui, *self._shown)
        ui.button(hud.HOME, "", self.shell.go.menu, icon="home", tip=_("Start screen"))

    def key(self, name: str) -> None:
        if name == "escape":
            self.shell.go.menu()
        else:
            super().key(name)

    def leave(self) -> None:
        if self._job is not None:
            self._job.cancel()
