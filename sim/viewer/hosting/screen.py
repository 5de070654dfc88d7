"""Opening the common table, and which of its screens suits which state of the party."""

from pathlib import Path

from sim.game.rules import Game
from sim.game.setup import Setup
from sim.room.room import Party
from sim.server.host import Host
from sim.support.language import _
from sim.viewer.hosting.common_table import CommonTable
from sim.viewer.hosting.lobby import Lobby
from sim.viewer.hosting.rounds import HostedCards, HostedSitting, HostedTowers, HostedWinners
from sim.viewer.play.shell import Shell
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import Action
from sim.viewer.ui.window import Screen


class _Screens(CommonTable):
    _shown: object = None

    def show_what_suits(self) -> bool:
        match = self.party.match
        wanted = (match, len(match.game.rounds), match.phase == "winners") if match else "lobby"
        if wanted == self._shown:
            return False
        self._shown = wanted
        self.shell.show(self._screen())
        return True

    def _screen(self) -> Screen:
        match = self.party.match
        if match is None:
            return Lobby(self)
        sitting = HostedSitting(match, self.party.saver)
        if match.phase == "winners":
            return HostedWinners(self, sitting)
        return HostedCards(self, sitting) if match.game.setup.flat else HostedTowers(self, sitting)


def show_common_table(shell: Shell, host: Host) -> None:
    """Leaving it, or closing the window, closes the host's table."""
    with host.party.lock:
        _Screens(shell, host).show_what_suits()


def open_hosting(shell: Shell, setup: Setup) -> None:
    """*Play together*: let in the home network. The simulated players of `setup` stay, and people join."""
    show_common_table(shell, Host(Party(setup, has_window=True), lan=True))


def resume_hosting(shell: Shell, game: Game, path: Path, in_turns: Action | None = None) -> None:
    """It asks first, since opening a file is not yet a wish to let in the home network."""

    def together() -> None:
        show_common_table(shell, Host(Party.resumed(game, path, has_window=True), lan=True))

    answers = [Answer(_("Back"), icon="back"), Answer(_("Play together"), together, "primary", "together")]
    if in_turns is not None:
        answers.insert(1, Answer(_("Take turns here"), in_turns, icon="mouse-left"))
    shell.menu()
    shell.window.ask(Dialog(_("This game was played on phones"), "", answers, width=700, icon="together"))
