"""The running host. It has a thread of its own, so that neither a window nor a terminal holds up a phone."""

import asyncio
import threading
import time
from pathlib import Path
from types import TracebackType

import segno

from sim.bots.playing import require_known
from sim.game.rules import Game
from sim.game.setup import Setup
from sim.room.room import Party
from sim.server import network
from sim.server.website import Website
from sim.support.errors import InputError
from sim.support.files import require_writable
from sim.support.numbers import require_between

# In seconds. Pages ease between poses, so 30 a second look smooth. Physics goes in short steps with
# breaks between them, because a pointing that comes during a step has to wait for its end.
_BETWEEN_BULLETINS = 1 / 30
_TICK_IN_MOTION = 1 / 120
_LONGEST_MOTION = 1 / 80
_LEAST_BREAK = 0.001


class Host:
    """It listens until its party is closed, on loopback alone unless `lan` is true.

    `port` 0 is any free one. None is the port of the game that is resumed or the usual one, if that is free.
    """

    def __init__(self, party: Party, port: int | None = None, lan: bool = False) -> None:
        self.party, self.lan = party, lan
        self.addresses = [*(network.home_addresses() if lan else []), network.LOOPBACK]
        self._listeners = network.listen(self.addresses, port, party.port or network.USUAL_PORT)
        self.port: int = self._listeners[0].getsockname()[1]
        party.port = self.port
        self._fault: Exception | None = None
        self._thread = threading.Thread(target=self._run, name="host", daemon=True)
        self._thread.start()

    @property
    def on_the_network(self) -> bool:
        return len(self.addresses) > 1

    @property
    def code(self) -> str:
        return self.party.code

    def url_at(self, address: str) -> str:
        """The page, with the code. A browser sends nothing that follows the # to anyone."""
        return f"http://{address}:{self.port}/#{self.party.code}"

    @property
    def url(self) -> str:
        return self.url_at(self.addresses[0])

    def qr_code(self, address: str | None = None) -> segno.QRCode:
        return segno.make_qr(self.url_at(address or self.addresses[0]), error="m")

    def wait(self) -> Game:
        """Until the game is over. The pages go on showing its end until the host is closed."""
        while True:
            self.require_running()
            with self.party.lock:
                match = self.party.match
                if match is not None and match.over:
                    return match.game
                if self.party.closed:
                    raise InputError("the host was closed before the game was over.")
            time.sleep(_BETWEEN_BULLETINS)

    def require_running(self) -> None:
        """Raise whatever has stopped the host's thread."""
        if self._fault is not None:
            raise self._fault

    def _run(self) -> None:
        try:
            asyncio.run(self._serve())
        except Exception as fault:
            self._fault = fault
        finally:
            with self.party.lock:
                self.party.close()

    async def _serve(self) -> None:
        loop, party = asyncio.get_running_loop(), self.party
        website = Website(party, [*self.addresses, "localhost"], self.port)
        servers = [await loop.create_server(website.connection, sock=one) for one in self._listeners]
        with party.lock:
            party.warm_up()
        try:
            told_at = 0.0
            while not party.closed:
                began = loop.time()
                with party.lock:
                    party.catch_up(_LONGEST_MOTION)
                    tick = _BETWEEN_BULLETINS if party.at_rest else _TICK_IN_MOTION
                if began - told_at > _BETWEEN_BULLETINS - _TICK_IN_MOTION / 2:
                    told_at = began
                    website.tell_everyone()
                await asyncio.sleep(max(_LEAST_BREAK, began + tick - loop.time()))
        finally:
            for server in servers:
                server.close()
            await website.close()

    def close(self) -> None:
        """Save the game, send the pages away, and free the port. Do not hold the party's lock meanwhile."""
        with self.party.lock:
            self.party.close()
        self._thread.join()

    def __enter__(self) -> "Host":
        return self

    def __exit__(self, *_error: type[BaseException] | BaseException | TracebackType | None) -> None:
        self.close()


def host(setup: Setup, *, port: int | None = None, lan: bool = False, path: str | Path | None = None) -> Host:
    """Keep the people's seats of `setup` for pages that open the returned host's `url`.

    It returns at once, and the game begins when every seat is taken and ready. `wait` gives the finished
    game, which is also saved to `path`. Only this computer can join unless `lan` is true.

    >>> import sim
    >>> with sim.host(sim.Setup("junior", "Zoë=person,eager"), port=0) as table:
    ...     table.url.startswith("http://127.0.0.1:")
    True
    """
    setup = setup.completed()
    require_known(setup)
    require_between("the port", port or 0, 0, 65535)
    if all(seat.bot is not None for seat in setup.seats):
        raise InputError(
            "a hosted game needs a seat for a person. `play_game` plays simulated players alone."
        )
    if path is not None:
        require_writable(path)
    return Host(Party(setup, fixed=True, path=None if path is None else Path(path)), port, lan)
