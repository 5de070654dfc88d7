"""What every screen of the game has: a size that suits small windows, a guiding hand, and a few keys."""

from collections.abc import Sequence

from sim.support.language import _
from sim.viewer.gl.events import Rect
from sim.viewer.play import how_to
from sim.viewer.play.pointing import GuidingHand
from sim.viewer.play.shell import Shell
from sim.viewer.ui.widgets import Ui, style_of
from sim.viewer.ui.window import Screen


class GameScreen(Screen):
    least = (960, 720)

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window)
        self.shell = shell
        self.guiding_hand = GuidingHand()

    def update(self, seconds: float) -> None:
        self.guiding_hand.update(seconds)

    @property
    def flat(self) -> bool:
        """Whether the game that F1 explains is Mini."""
        return self.shell.choices.rulebook.flat

    def all_gestures(self) -> Sequence[tuple[str, str]]:
        """The keys and gestures that F1 lists."""
        return ()

    def sound_button(self, ui: Ui, rect: Rect) -> None:
        icon = "muted" if self.shell.choices.muted else "sound"
        ui.button(rect, "", self.shell.mute, icon=icon, tip=_("Sound on or off"), name="Sound")

    def full_screen_button(self, ui: Ui, rect: Rect) -> None:
        switch, style = self.window.switch_full_screen, style_of(self.window.full_screen)
        ui.button(rect, "", switch, style, icon="fullscreen", tip=_("Full screen (F11)"), name="Full screen")

    def key(self, name: str) -> None:
        if name == "m":
            self.shell.mute()
        elif name == "f1":
            self.window.ask(how_to.dialog(self.flat, self.all_gestures()))
        elif name == "ctrl+q":
            self.window.request_close()
