"""Open the game from Python."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from sim.game import saved
from sim.game.box import Box
from sim.game.kinds import new_game
from sim.game.players import with_animal_names
from sim.game.rulebooks import Kind, rulebook_of
from sim.game.rules import Game
from sim.game.setup import Setup
from sim.support.errors import InputError

if TYPE_CHECKING:
    from sim.viewer.app import App


def play(
    kind: Kind | None = None,
    *,
    setup: Setup | None = None,
    game: Game | None = None,
    path: str | Path | None = None,
    box: str | Path | None = None,
) -> None:
    """Open the window, and return when it has closed. Raises NoWindow where there can be none.

    It opens on the start screen with `kind` chosen, or else in a new game of `setup`, or in the next
    round of `game`. The first game is saved to `path`, by default among the saved games. `box` names the
    file of a box to choose on the start screen.
    """
    kind = None if kind is None else rulebook_of(kind).kind
    if setup is not None and game is not None:
        raise InputError("a game is either new or resumed. Give `setup` or `game`, not both.")
    if box is not None:
        if setup is not None or game is not None:
            raise InputError("`box` is for the start screen. A setup or a game carries its own box.")
        Box.load(box)
    game = (
        game if setup is None else new_game(replace(setup, seats=with_animal_names(setup.completed().seats)))
    )
    if game is not None:
        from sim.bots import playing

        saved.require_resumable(game, tuple(seat.bot for seat in game.setup.seats))
        playing.require_known(game.setup)

    def first(app: "App") -> None:
        app.first_path = None if path is None else Path(path)
        if box is not None:
            app.choices.box = str(Path(box).resolve())
        if game is None:
            app.menu(kind)
        else:
            app.play(game)

    open_window(first)


def watch(game: Game) -> None:
    """Open the window on a replay of the rounds that `game` has finished."""
    if not game.finished_rounds:
        raise InputError("this game has no finished round to watch. Go on with it in `ubongo play`.")
    open_window(lambda app: app.watch(game))


def open_window(first: Callable[["App"], object]) -> None:
    """`first` shows the first screen. It returns when the window has closed."""
    from sim.viewer.app import App
    from sim.viewer.ui.window import Screen, Window

    class Opening(Screen):
        def update(self, seconds: float) -> None:
            first(App(self.window))

    window = Window()
    window.run(Opening(window))
