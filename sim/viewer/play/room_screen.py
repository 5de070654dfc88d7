"""The window in a room: it shows the screen that suits the view, and says what the room has to say."""

from collections.abc import Callable
from functools import partial

from sim.game.rules import Game
from sim.room import commands
from sim.room.events import sound_of
from sim.room.link import Link
from sim.room.view import Event, View
from sim.server.invitation import Invitation
from sim.support.language import _
from sim.viewer.play.screen import GameScreen
from sim.viewer.play.shell import Shell
from sim.viewer.ui.dialog import Answer, Dialog
from sim.viewer.ui.widgets import Action


class Connection:
    """It lasts from screen to screen. `game` is known only at one screen, and `invitation` only if hosted."""

    def __init__(
        self,
        shell: Shell,
        link: Link,
        screen_for: Callable[["Connection"], "RoomScreen"],
        game: Game | None = None,
        invitation: Invitation | None = None,
        after_practice: Action | None = None,
    ) -> None:
        self.shell, self.window, self.link, self._screen_for = shell, shell.window, link, screen_for
        self.game, self.invitation, self.after_practice = game, invitation, after_practice
        self.switching = False
        self._shown: object = None
        self._heard = self._refusals = 0
        self._trouble = self._unsaved = ""

    def show(self, screen: "RoomScreen") -> None:
        self.switching = True
        self.window.show(screen)
        self.switching = False
        screen.update(0.0)

    def show_what_suits(self) -> bool:
        """Show another screen if the room has moved on, and say whether it had."""
        view = self.link.view
        if view.dealt == self._shown:
            return False
        self._shown = view.dealt
        if view.phase == "winners" and self.after_practice is not None:
            self.after_practice()
        else:
            self.window.notify("", 0)
            self.show(self._screen_for(self))
        return True

    def news(self) -> list[Event]:
        """Say and sound what is new, and give the events for the screen's own pictures."""
        view = self.link.view
        if self.window.dialog is None:
            self._tell_troubles(view)
        events = [event for event in view.events if event.number > self._heard]
        for event in events:
            self._heard = event.number
            if event.kind in ("laid", "stopped") and event.seat == view.seat:
                self.window.notify("", 0)  # an earlier refusal is no longer true
            if sound := sound_of(view, event):
                self.shell.sound(sound)
        if view.refusal and view.refusal.number != self._refusals:
            self._refusals = view.refusal.number
            if not (view.own and view.own.calling):
                self.window.notify(_(view.refusal.text))
        return events

    def _tell_troubles(self, view: View) -> None:
        """Each of them once. The game goes on, and saving is tried again after every move."""
        if view.trouble and not self._trouble:
            again = Answer(_("Try again"), self._try_again, "primary", "again")
            answers = [again, Answer(_("Start screen"), self.shell.go.menu, icon="home")]
            answers = [Answer(_("OK"), None, "primary")] if view.mode == "hosted" else answers
            self.window.ask(Dialog(_("That did not work"), view.trouble, answers, width=760, icon="warning"))
        elif view.unsaved and not self._unsaved:
            text = view.unsaved + "\n" + _("You can play on.")
            self.window.ask(Dialog(_("The game is not saved"), text, width=700, icon="warning"))
        else:
            self.shell.tell_troubles(view.file_troubles)
        self._trouble, self._unsaved = view.trouble, view.unsaved

    def _try_again(self) -> None:
        self._trouble = ""
        self.link.send(commands.Resume())


class RoomScreen(GameScreen):
    """Leaving it for a screen outside the room closes the room."""

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection.shell)
        self.connection = connection

    @property
    def view(self) -> View:
        return self.connection.link.view

    @property
    def flat(self) -> bool:
        return self.view.setup.flat

    def send(self, command: commands.Command) -> None:
        self.connection.link.send(command)

    def sender(self, command: commands.Command) -> Action:
        return partial(self.send, command)

    def advance(self, seconds: float, events: list[Event]) -> None:
        """Let the picture follow the view. `seconds` is 0 while the game stands still."""

    def update(self, seconds: float) -> None:
        self.connection.link.advance(0.0 if self.window.dialog else seconds)
        if not self.connection.show_what_suits():
            super().update(seconds)
            still = self.view.paused or (self.window.dialog and self.view.mode != "hosted")
            self.advance(0.0 if still else seconds, self.connection.news())

    def may_leave(self, leave: Action) -> bool:
        """Whether nothing would be lost. Otherwise it asks, and calls `leave` if the player insists."""
        self.send(commands.Save())
        unsaved = self.view.unsaved
        if unsaved:
            answers = Answer(_("Stay"), None, "primary", "back"), Answer(_("Leave anyway"), leave, "danger")
            self.window.ask(Dialog(_("The game is not saved"), unsaved, answers, width=700, icon="warning"))
        return not unsaved

    def leave_for(self, leave: Action) -> None:
        if self.may_leave(leave):
            leave()

    def to_menu(self) -> None:
        self.leave_for(self.shell.go.menu)

    def closing(self) -> bool:
        return self.may_leave(self.window.close)

    def leave(self) -> None:
        if not self.connection.switching:
            self.connection.link.close()
