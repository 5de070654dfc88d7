"""What the screens of a hosted game share: the host, and the way to the screen that suits its state."""

from abc import ABC, abstractmethod
from contextlib import nullcontext

from sim.server.host import Host
from sim.support.language import _
from sim.viewer.play.shell import Shell
from sim.viewer.ui.dialog import Dialog


class CommonTable(ABC):
    """From now until `end`, the window holds the party's lock whenever it runs a screen's code."""

    def __init__(self, shell: Shell, host: Host) -> None:
        self.shell, self.window, self.host, self.party = shell, shell.window, host, host.party
        self.address = host.addresses[0]  # the one that the QR code leads to
        self.window.lock = self.party.lock

    @abstractmethod
    def show_what_suits(self) -> bool:
        """Show another screen if the party has moved on, and say whether it had."""

    def follow(self) -> bool:
        """Each screen begins its frame with this, and does nothing more if another has taken over."""
        self.host.require_running()
        if self.show_what_suits():
            return True
        if self.party.trouble and not self.window.dialog:
            self.window.ask(Dialog(_("That did not work"), self.party.trouble, width=760, icon="warning"))
            self.party.trouble = ""
        return False

    def next_address(self) -> None:
        addresses = self.host.addresses[:-1]
        self.address = addresses[(addresses.index(self.address) + 1) % len(addresses)]

    def end(self) -> None:
        """Save the game, and close the table."""
        with self.party.lock:
            self.party.close()
        self.window.lock = nullcontext()

    def to_menu(self) -> None:
        self.end()
        self.shell.menu()

    def screen_left(self) -> None:
        if self.window.closed:
            self.end()
