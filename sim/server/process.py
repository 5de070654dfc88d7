"""A host in a process of its own, for the window. Sharing one interpreter would slow both of them down."""

import io
import pickle
from collections.abc import Callable
from functools import partial

from sim.room.commands import Command, Save
from sim.room.room import Room
from sim.room.view import View
from sim.server.host import Host
from sim.server.invitation import Invitation
from sim.support.worker import Worker

_VIEWS_IN_A_SERIES = 600  # after which both sides forget what they have shared, to free the memory

Opening = Callable[[Worker], Room]  # it must pickle


class HostProcess:
    """The window's link to it. Views come as one series of pickles, so what has not changed is not sent
    again, and stays the same object.
    """

    def __init__(self, opening: Opening, port: int | None = None, lan: bool = False) -> None:
        self._process = Worker(niceness=0)
        self._received, self._views = io.BytesIO(), 0
        self._open = True
        try:
            self.invitation = self._process.wait_for(partial(_open, opening, port, lan))
        except BaseException:
            self._process.stop()
            raise
        self._process.wait_for(*self._next_view())

    def _next_view(self, *commands: Command) -> tuple[Callable[[], bytes], Callable[[bytes], None]]:
        begins = self._views % _VIEWS_IN_A_SERIES == 0
        self._views += 1
        return partial(_view, commands, begins), partial(self._receive, begins)

    def _receive(self, begins: bool, pickled: bytes) -> None:
        if begins:
            self._unpickler = pickle.Unpickler(self._received)
        self._received.__init__(pickled)  # type: ignore[misc]
        self.view: View = self._unpickler.load()

    def send(self, command: Command) -> None:
        self._process.wait_for(*self._next_view(command))

    def advance(self, seconds: float) -> None:
        self._process.poll()
        if not self._process.busy:
            self._process.submit(*self._next_view())

    def close(self) -> None:
        if self._open:
            self._open = False
            try:
                self.send(Save())
                self._process.wait_for(_close)
            finally:
                self._process.stop()


class _Served:
    """All that the host's process holds."""

    host: Host
    pickler: pickle.Pickler
    pickled = io.BytesIO()


def _open(opening: Opening, port: int | None, lan: bool) -> Invitation:
    host = _Served.host = Host(opening(Worker()), port, lan)
    return Invitation(host.addresses, host.port, host.code, lan)


def _view(commands: tuple[Command, ...], begins: bool) -> bytes:
    view = _Served.host.view(*commands)
    if begins:
        _Served.pickler = pickle.Pickler(_Served.pickled)
    _Served.pickled.seek(0)
    _Served.pickled.truncate()
    _Served.pickler.dump(view)
    return _Served.pickled.getvalue()


def _close() -> None:
    _Served.host.close()
