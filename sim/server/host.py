"""The running host. It has a thread of its own, so that neither a window nor a terminal holds up a phone."""

import asyncio
import threading
from types import TracebackType

import segno

from sim.server import network
from sim.server.party import Party
from sim.server.website import Website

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

    def url_at(self, address: str) -> str:
        """The page, with the code. A browser sends nothing that follows the # to anyone."""
        return f"http://{address}:{self.port}/#{self.party.code}"

    @property
    def url(self) -> str:
        return self.url_at(self.addresses[0])

    def qr_code(self, address: str | None = None) -> segno.QRCode:
        return segno.make_qr(self.url_at(address or self.addresses[0]), error="m")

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
