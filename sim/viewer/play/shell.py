"""What all screens of the game share: the window, the choices, the profiles, sound, and the ways onward."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from sim.game import box_writing
from sim.game.box import Box, is_box_file
from sim.game.kept import Trouble
from sim.game.profiles import Profiles
from sim.game.puzzles import Puzzle
from sim.game.rules import Game
from sim.game.seats import Seat
from sim.game.setup import Setup
from sim.room import solo
from sim.room.warm_up import WarmUp
from sim.support.language import _, set_language
from sim.viewer.play.choices import Memory
from sim.viewer.play.sounds import Speaker
from sim.viewer.ui.dialog import Dialog
from sim.viewer.ui.widgets import Action
from sim.viewer.ui.window import Screen, Window


class Routes(NamedTuple):
    """What the app does when a screen's button asks for another screen."""

    menu: Action
    start: Action
    practise: Action
    play: Callable[[Game, Path], object]
    play_again: Callable[[Setup], object]
    play_board: Callable[[Puzzle, Seat, Box | None], object]
    play_next_board: Action
    watch: Callable[[Game], object]
    open_album: Callable[..., object]  # on the page of a seat, if one is given
    build_freely: Action
    draw_boards: Action
    play_together: Action


class Shell:
    def __init__(self, window: Window, routes: Routes) -> None:
        self.window, self.go = window, routes
        self.memory, self.profiles, self.speaker = Memory(), Profiles(), Speaker()
        self.choices = self.memory.choices
        self.warm_up = WarmUp(window.worker)
        self._told: set[Trouble | None] = {None}
        set_language(self.choices.language)

    def box(self) -> Box | None:
        """The chosen box, read anew because the user may have edited it."""
        return None if self.choices.box is None else Box.load(self.choices.box)

    def own_box_path(self) -> Path:
        """Where drawn boards go: the chosen box if it can take them, or else the user's usual one."""
        chosen = None if self.choices.box is None else Path(self.choices.box)
        return chosen if chosen and is_box_file(chosen) else box_writing.own_box_path()

    def next_board(self, setup: Setup) -> Puzzle:
        """For the first person at the table."""
        player = self.choices.people()[0]
        return solo.next_board(setup, player, self.profiles.of(player))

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

    def tell_troubles(self, further: Iterable[Trouble] = ()) -> None:
        """Say once what became of choices or profiles that could not be used."""
        new = [
            one for one in (self.memory.trouble, *self.profiles.troubles, *further) if one not in self._told
        ]
        self._told.update(new)
        if new:
            text = "\n".join(trouble.text for trouble in new[:4] if trouble)
            self.window.ask(Dialog(_("About your files"), text, width=760, icon="warning"))
