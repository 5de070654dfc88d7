"""Open the game from Python."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from sim.game import saved
from sim.game.box import Box
from sim.game.decks import BoardName
from sim.game.kinds import new_game
from sim.game.players import with_animal_names
from sim.game.puzzles import Puzzle
from sim.game.rulebooks import Kind, kind_of, rulebook_of
from sim.game.rules import Game
from sim.game.setup import Seat, Setup
from sim.room.warm_up import head_start
from sim.support.errors import InputError
from sim.viewer.one_board import one_board

if TYPE_CHECKING:
    from sim.viewer.app import App


def play(
    kind: Kind | None = None,
    *,
    setup: Setup | None = None,
    game: Game | None = None,
    path: str | Path | None = None,
    box: Box | str | Path | None = None,
    board: BoardName | None = None,
    player: Seat | str | None = None,
) -> None:
    """Open the window, and return when it has closed. Raises NoWindow where there can be none.

    It opens on the start screen with `kind` chosen, or else in a new game of `setup`, or in the next
    round of `game`. The first game is saved to `path`, by default among the saved games. `box` names the
    file of a box to choose on the start screen.

    With `board` it opens on that board alone, with the pieces of `box`. The `player` is a seat such as
    "Zoë=person+easy", and by default the first person of the start screen.
    """
    kind = None if kind is None else rulebook_of(kind).kind
    if board is not None:
        if any(other is not None for other in (setup, game, path)):
            raise InputError(
                "one `board` is no game, and is not saved. Leave out `setup`, `game` and `path`."
            )
        _play_board(*one_board(board, kind, player, box))
        return
    if player is not None or isinstance(box, Box):
        raise InputError("`player` and a sim.Box go with `board`. For a game, put them in the `setup`.")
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


def _play_board(puzzle: Puzzle, player: Seat | None, box: Box) -> None:
    def first(app: "App") -> None:
        app.play_board(puzzle, player or app.choices.people(kind_of(puzzle.edition))[0], box)

    open_window(first)


def watch(game: Game) -> None:
    """Open the window on a replay of the rounds that `game` has finished."""
    if not game.finished_rounds:
        raise InputError("this game has no finished round to watch. Go on with it in `ubongo play`.")
    open_window(lambda app: app.watch(game))


def open_window(first: Callable[["App"], object]) -> None:
    """`first` shows the first screen. It returns when the window has closed."""
    worker = head_start()
    try:
        from sim.viewer.app import App
        from sim.viewer.ui.window import Screen, Window

        class Opening(Screen):
            def update(self, seconds: float) -> None:
                first(App(self.window))

        window = Window(worker=worker)
        window.run(Opening(window))
    finally:
        worker.stop()
