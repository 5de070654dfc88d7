"""Which screen follows which."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from sim.game.box import Box
from sim.game.grading import worked_out
from sim.game.kinds import new_game
from sim.game.piles import TooFewBoards, shuffled_piles
from sim.game.puzzles import Puzzle
from sim.game.rulebooks import Kind, kind_of
from sim.game.rules import Game, Piles
from sim.game.setup import Seat, Setup
from sim.parts.scene import Scene
from sim.room.solo import solo_game
from sim.support.errors import InputError
from sim.support.language import _, ngettext
from sim.viewer.menu.preparing import Preparing
from sim.viewer.menu.start_screen import Menu
from sim.viewer.play.shell import Routes, Shell
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import Action
from sim.viewer.ui.window import Screen, Window

if TYPE_CHECKING:
    from sim.room.link import Link
    from sim.room.view import Mode
    from sim.server.invitation import Invitation
    from sim.server.process import Opening
    from sim.viewer.play.room_screen import Connection, RoomScreen


def _screen_for(connection: "Connection") -> "RoomScreen":
    from sim.viewer.menu.lobby import Lobby
    from sim.viewer.play.winners import Winners
    from sim.viewer.tiles.round import TileRound
    from sim.viewer.towers.round import TowerRound

    view = connection.link.view
    if view.playing:
        return TileRound(connection) if view.setup.flat else TowerRound(connection)
    return Winners(connection) if view.phase == "winners" else Lobby(connection)


def _fresh_seed() -> int:
    return secrets.randbits(31)


class App:
    """`seeds` shuffles each new game. What needs numba is imported late, behind the picture with progress."""

    def __init__(self, window: Window, seeds: Callable[[], int] = _fresh_seed) -> None:
        self.window, self.seeds = window, seeds
        self.shell = Shell(window, Routes(*(getattr(self, route) for route in Routes._fields)))
        self.choices, self.show = self.shell.choices, self.shell.show
        self.first_path: Path | None = None  # where the user wants the next game saved

    def menu(self, kind: Kind | None = None) -> None:
        self.show(Menu(self.shell, kind or self.choices.kind))
        self.shell.tell_troubles()

    def _when_ready(self, then: Callable[[], object]) -> None:
        if self.shell.warm_up.loaded_here:
            then()
        else:
            self.show(Preparing(self.shell, [], lambda _nothing: then(), self._cannot_start))

    def _cannot_start(self, error: Exception) -> None:
        self.menu()
        self.window.ask(Dialog(_("The game cannot start"), str(error), width=760, icon="warning"))

    def _with_chosen_setup(self, then: Callable[[Setup], object]) -> None:
        """If the chosen box cannot be read or played with, say why and offer our boards."""

        def without_box() -> None:
            self.choices.box = None
            self._with_chosen_setup(then)

        try:
            setup = self.choices.setup(self.seeds(), self.shell.box())
        except InputError as error:
            ours = Answer(_("Play with our boards"), without_box, "primary", "boards")
            answers = Answer(_("Back"), icon="back"), ours
            text = f"{Path(self.choices.box or '').name}\n{error}".strip()  # a long path is hard to read
            self.window.ask(Dialog(_("This box cannot be used"), text, answers, width=760, icon="box"))
        else:
            then(setup)

    def shuffle(self, setup: Setup, then: Callable[[Setup, Piles], object]) -> None:
        """A user's own boards are worked out behind the picture with progress, one after another."""
        box = setup.own_box
        if box == Box.of(None):
            then(setup, shuffled_piles(setup))
            return
        editions = {setup.edition_of(seat).name for seat in range(len(setup.seats))}
        calls: list[Callable[[], Any]] = [
            partial(worked_out, puzzle, box.edition(puzzle.edition))
            for puzzle in box.puzzles
            if puzzle.edition in editions
        ]
        calls.append(partial(shuffled_piles, setup))
        self.show(
            Preparing(self.shell, calls, partial(then, setup), partial(self._cannot_shuffle, setup, then))
        )

    def _cannot_shuffle(self, setup: Setup, then: Callable[[Setup, Piles], object], error: Exception) -> None:
        if not isinstance(error, TooFewBoards):
            self._cannot_start(error)
            return

        def changed(**changes: object) -> Callable[[], None]:
            return partial(self.shuffle, msgspec.structs.replace(setup, **changes), then)

        answers = [Answer(_("Back"), icon="back")]
        if error.most_rounds:
            fewer = ngettext("Play {n} round", "Play {n} rounds", error.most_rounds).format(
                n=error.most_rounds
            )
            answers.append(Answer(fewer, changed(rounds=error.most_rounds), icon="short"))
        answers.append(Answer(_("Fill up from ours"), changed(fill_up=True), "primary", "boards"))
        text = _("This game needs {needed} boards, and your box has {found}.")
        self.menu()
        text = text.format(needed=error.needed, found=error.found)
        self.window.ask(Dialog(_("Too few boards"), text, answers, width=700, icon="box"))

    def start(self) -> None:
        self._with_chosen_setup(lambda setup: self.shuffle(setup, self._begin))

    def _begin(self, setup: Setup, piles: Piles) -> None:
        people = [seat for seat in setup.seats if seat.bot is None]
        play = partial(self.play, new_game(setup, piles))
        self._when_ready(partial(self._teach, setup, people, set(self.choices.practised), play))

    def practise(self) -> None:
        self._when_ready(partial(self._teach, self.choices.setup(0), self.choices.people(), set(), self.menu))

    def _teach(
        self, setup: Setup, people: Sequence[Seat], known: set[str], then: Callable[[], object]
    ) -> None:
        """A guided round for each person whose way of playing has something that is not `known` yet."""
        from sim.viewer.play import guide

        pupil = next((seat for seat in people if guide.lessons_of(setup, seat) - known), None)
        if pupil is None:
            then()
            return
        lessons = guide.lessons_of(setup, pupil)

        def afterwards() -> None:
            self.choices.practised = sorted({*self.choices.practised, *lessons})
            self.shell.memory.keep()
            self._teach(setup, people, known | lessons, then)

        self._sit_down(guide.practice_game(setup, pupil), "practice", after_practice=afterwards)

    def play(self, game: Game, path: Path | None = None) -> None:
        from sim.room.saving import was_hosted

        if path is not None and was_hosted(path):
            self._ask_how_to_go_on(game, path)
        else:
            path, self.first_path = path or self.first_path, None
            self._sit_down(game, "in turns", path)

    def _ask_how_to_go_on(self, game: Game, path: Path) -> None:
        """Opening a file is not yet a wish to let in the home network."""

        def together() -> None:
            from sim.room.room import Room

            self._host(partial(Room.resumed, game, path, has_window=True))

        answers = (
            Answer(_("Back"), icon="back"),
            Answer(_("Take turns here"), partial(self._sit_down, game, "in turns", path), icon="mouse-left"),
            Answer(_("Play together"), partial(self._when_ready, together), "primary", "together"),
        )
        self.window.ask(Dialog(_("This game was played on phones"), "", answers, width=700, icon="together"))

    def play_again(self, old: Setup) -> None:
        setup = msgspec.structs.replace(old, seed=self.seeds())
        self.shuffle(setup, lambda setup, piles: self.play(new_game(setup, piles)))

    def play_board(self, puzzle: Puzzle, player: Seat, box: Box | None = None) -> None:
        """That board alone, with the pieces of `box`."""
        calls = [partial(solo_game, Setup("junior", (player,), box=box), player, puzzle)]
        self.show(Preparing(self.shell, calls, partial(self._sit_down, mode="in turns"), self._cannot_start))

    def play_next_board(self) -> None:
        player = self.choices.people()[0]
        self._with_chosen_setup(
            lambda setup: self.play_board(self.shell.next_board(setup), player, setup.box)
        )

    def watch(self, game: Game) -> None:
        self._sit_down(game, "replay")

    def _sit_down(
        self, game: Game, mode: "Mode", path: Path | None = None, after_practice: Action | None = None
    ) -> None:
        def enter() -> None:
            from sim.room.link import LocalLink
            from sim.room.room import Room
            from sim.viewer.play.room_screen import Connection

            self.window.show(Screen(self.window))  # a room that is still open gives its file and worker back
            try:
                link = LocalLink(Room.of_game(game, mode, self.window.worker, path))
            except InputError as error:
                self._cannot_start(error)
            else:
                Connection(
                    self.shell, link, _screen_for, game, after_practice=after_practice
                ).show_what_suits()

        self._when_ready(enter)

    def _host(self, opening: "Opening") -> None:
        from sim.server.process import HostProcess

        try:
            link = HostProcess(opening, lan=True)
        except InputError as error:
            self._cannot_start(error)
        else:
            self.enter(link, link.invitation)

    def enter(self, link: "Link", invitation: "Invitation") -> None:
        """Be the common table of a hosted room."""
        from sim.viewer.play.room_screen import Connection

        Connection(self.shell, link, _screen_for, invitation=invitation).show_what_suits()

    def open_album(self, player: Seat | None = None) -> None:
        def back() -> None:
            album.refresh()
            self.show(album)

        from sim.viewer.menu.album import Album

        album = Album(self.shell, player or self.choices.people()[0], partial(self._open_sandbox, back=back))
        self.show(album)
        self.shell.tell_troubles()

    def build_freely(self) -> None:
        from sim.viewer.sandbox.start import empty_scene

        def build(setup: Setup) -> None:
            player = self.choices.people("junior")[0]
            self._open_sandbox(empty_scene(setup.own_box), player, self.menu, setup.own_box)

        self._with_chosen_setup(build)

    def _open_sandbox(self, scene: Scene, player: Seat, back: Action, box: Box | None = None) -> None:
        def show() -> None:
            from sim.viewer.sandbox.screen import Sandbox

            sandbox = Sandbox(self.window, scene, back=back, box=box)
            sandbox.hand.set_easy(player.easy)
            self.show(sandbox)

        self._when_ready(show)

    def draw_boards(self) -> None:
        from sim.viewer.sandbox.box_editor import BoxEditor

        def done(path: Path | None, puzzle: Puzzle | None) -> None:
            if path is not None:
                self.choices.box = str(path.resolve())
                self.shell.memory.keep()
            if puzzle is None:
                self.menu()
            else:
                self.play_board(puzzle, self.choices.people(kind_of(puzzle.edition))[0], self.shell.box())

        self.show(BoxEditor(self.window, done, self.shell.own_box_path()))

    def play_together(self) -> None:
        def host(setup: Setup) -> None:
            from sim.room.room import Room

            self._host(partial(Room.lobby, setup, has_window=True))

        self._with_chosen_setup(lambda setup: self._when_ready(partial(host, setup)))
