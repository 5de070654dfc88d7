"""What all screens of the game share: the choices, the profiles, sound, saving, and the ways to go on."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path

from sim.game.box import Box
from sim.game.profiles import Profiles
from sim.game.rulebooks import Kind
from sim.game.rules import Game
from sim.room.warm_up import WarmUp
from sim.support.language import N_, _, set_language
from sim.viewer.play.choices import Memory
from sim.viewer.play.sitting import Sitting
from sim.viewer.play.sounds import Speaker
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.window import Screen, Window

_TROUBLES = {
    "damaged": N_("A file was damaged, so the game goes on without it. It is kept as {path}."),
    "newer": N_("{path} is from a newer Ubongo, so it is left alone. Upgrade to use it."),
    "out of reach": N_("{path} cannot be read or written, so it is left alone."),
}


class Shell(ABC):
    """An shell of games in one window. Screens ask it to go on, and so need not know one another."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self.memory, self.profiles, self.speaker = Memory(), Profiles(), Speaker()
        self.choices = self.memory.choices
        self.warm_up = WarmUp(window.worker)
        set_language(self.choices.language)

    @abstractmethod
    def menu(self, kind: Kind | None = None) -> None: ...

    @abstractmethod
    def start(self) -> None:
        """The chosen game, after a guided round for whatever is new to its players."""

    @abstractmethod
    def practise(self) -> None:
        """The guided rounds that suit the chosen game, and then the start screen."""

    @abstractmethod
    def play(self, game: Game, path: Path | None = None) -> None: ...

    @abstractmethod
    def play_again(self, game: Game) -> None: ...

    @abstractmethod
    def watch(self, game: Game) -> None: ...

    @abstractmethod
    def go_on(self, sitting: Sitting) -> None:
        """To the next round, or after the last one to the winners."""

    @abstractmethod
    def show_round(self, sitting: Sitting, number: int) -> None: ...

    @abstractmethod
    def open_album(self) -> None: ...

    @abstractmethod
    def build_freely(self) -> None: ...

    @abstractmethod
    def draw_boards(self) -> None: ...

    @abstractmethod
    def play_together(self) -> None: ...

    def box(self) -> Box | None:
        """The chosen box, read anew because the user may have edited it."""
        return None if self.choices.box is None else Box.load(self.choices.box)

    def sound(self, name: str) -> None:
        if not self.choices.muted:
            self.speaker.play(name)

    def mute(self) -> None:
        self.choices.muted = not self.choices.muted
        self.memory.keep()

    def speak(self, language: str) -> None:
        self.choices.language = language
        set_language(language)
        self.memory.keep()

    def show(self, screen: Screen) -> None:
        self.window.show(screen)
        self.window.notify("", 0)
        screen.update(0)

    def tell_troubles(self) -> None:
        """Say once what became of choices or profiles that could not be used."""
        troubles = [*filter(None, [self.memory.trouble]), *self.profiles.troubles]
        self.memory.trouble, self.profiles.troubles = None, []
        if troubles:
            lines = [_(_TROUBLES[trouble.kind]).format(path=trouble.path) for trouble in troubles[:4]]
            self.window.ask(Dialog(_("About your files"), "\n".join(lines), width=760, icon="warning"))

    def save(self, sitting: Sitting) -> None:
        """A failure is told once. The game goes on, and each turn tries again."""
        told = sitting.unsaved
        sitting.save()
        if sitting.unsaved and not told:
            text = sitting.unsaved + "\n" + _("You can play on.")
            self.window.ask(Dialog(_("The game is not saved"), text, width=700, icon="warning"))

    def may_leave(self, sitting: Sitting, leave: Callable[[], object]) -> bool:
        """Whether nothing would be lost. Otherwise it asks, and calls `leave` if the player insists."""
        if sitting.unsaved or sitting.game.in_round:
            sitting.save()
        if sitting.unsaved:
            answers = Answer(_("Stay"), None, "primary", "back"), Answer(_("Leave anyway"), leave, "danger")
            title = _("The game is not saved")
            self.window.ask(Dialog(title, sitting.unsaved, answers, width=700, icon="warning"))
        return not sitting.unsaved

    def leave_for(self, sitting: Sitting, leave: Callable[[], object]) -> None:
        if self.may_leave(sitting, leave):
            leave()
