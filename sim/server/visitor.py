"""One open page. It is always sent the latest state and no backlog, so a slow one holds up nobody."""

import asyncio
import logging
import time
from contextlib import suppress

import msgspec
from aiohttp import WSMsgType, web

from sim.room.commands import Point
from sim.room.room import Room
from sim.room.seating import Client
from sim.server import limits, messages
from sim.server.guards import Allowance, Doorkeeper
from sim.server.messages import Reason, SentAway
from sim.server.parts import Parts
from sim.support.language import best_language, speaking

_BEAT = 2.5  # seconds after which an empty message tells a page that the host is still there
_FAREWELL = 1.0  # seconds for which a page that is sent away may take to hear why
_log = logging.getLogger(__name__)


class Visitor:
    def __init__(self, socket: web.WebSocketResponse, device: str, room: Room, parts: Parts) -> None:
        self.socket, self.device, self.room, self.parts = socket, device, room, parts
        self._client = Client()
        self._language = "en"
        self._answered = 0
        self._look: tuple[object, int | None] = None, None  # in which phase the page asked, and for what
        self._sent: dict[str, bytes] = {}
        self._sent_at = 0.0
        self._pointing: Point | None = None  # still to be answered
        self._stale = False  # whether more than the hand may have changed
        self._due = asyncio.Event()
        self._farewell: Reason | None = None

    def wake(self) -> None:
        """Something may have changed."""
        self._stale = True
        self._due.set()

    def send_away(self, reason: Reason) -> None:
        self._farewell = reason
        self.wake()

    async def serve(self, doorkeeper: Doorkeeper) -> None:
        """Until the page goes, or is sent away."""
        try:
            await self._greet(doorkeeper)
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._listen())
                tasks.create_task(self._keep_up_to_date())
        except* SentAway as sent_away:
            reason = sent_away.exceptions[0]
            assert isinstance(reason, SentAway)
            self._farewell = reason.reason
        except* (ConnectionError, TimeoutError):
            pass
        except* Exception:
            _log.exception("A page's connection was ended by a fault in the host.")
        finally:
            self.room.disconnect(self._client)
        await say_farewell(self.socket, self._farewell)

    async def _receive(self) -> str:
        message = await self.socket.receive()
        if message.type is WSMsgType.TEXT:
            return str(message.data)
        if message.type is WSMsgType.BINARY:
            raise SentAway("message")
        raise ConnectionError

    async def _greet(self, doorkeeper: Doorkeeper) -> None:
        async with asyncio.timeout(limits.GREETING_SECONDS):
            hello = messages.read_hello(await self._receive())
        # A seat's secret opens the door by itself, so that someone who guesses cannot lock a player out.
        if self.room.seating.held_by(hello.secret) is None:
            doorkeeper.require_code(self.device, hello.code)
        self._client = self.room.connect(hello.secret)
        self.wake()

    async def _listen(self) -> None:
        allowance = Allowance(limits.MESSAGE_BURST, limits.MESSAGES_PER_SECOND)
        while True:
            text = await self._receive()
            if not allowance.use():
                raise SentAway("rate")
            message = messages.read_message(text)
            if isinstance(message, Point):
                self._pointing = message  # of several that have come at once, only the last matters
                self._due.set()
                continue
            self._aim()
            if isinstance(message, messages.Look):
                self._look = self._moment(), message.seat
            elif isinstance(message, messages.Speak):
                self._language = best_language([message.language])
            else:
                self.room.send(self._client, message)
            self.wake()
            await asyncio.sleep(0)  # a page with many messages waiting takes its turn like any other

    def _aim(self) -> None:
        pointing, self._pointing = self._pointing, None
        if pointing is not None:
            self._answered = pointing.n
            self.room.send(self._client, pointing)

    def _moment(self) -> object:
        view = self.room.view(self._client)
        return view.phase == "measure", view.dealt

    def _state(self) -> dict[str, bytes]:
        view = self.room.view(self._client)
        if self._look[0] == self._moment():
            looks_at = self._look[1]
        else:
            waits_for_others = view.phase == "build" and not (view.own and view.own.calling)
            looks_at = None if waits_for_others else view.seat
        you = {"seat": view.seat, "secret": self._client.secret, "choosing": None}
        if view.seat is None or view.seats[view.seat].state == "choosing":
            you = {"seat": None, "secret": None, "choosing": view.seat}
        with speaking(self._language):
            return {"you": msgspec.json.encode(you)} | self.parts.for_page(view, looks_at, self._answered)

    async def _keep_up_to_date(self) -> None:
        while True:
            await self._due.wait()
            self._due.clear()
            if self._farewell is not None or self._client.displaced:
                raise SentAway(self._farewell or "elsewhere")
            if self._pointing is not None:  # its answer does not wait for the other parts
                self._aim()
                parts = {"hand": self.parts.hand(self.room.hand_view(self._client), self._answered)}
            else:
                parts, self._stale = self._state(), False
            if self._stale:
                self._due.set()
            await self._send(parts)

    async def _send(self, parts: dict[str, bytes]) -> None:
        """Only the parts that the page does not have yet."""
        changed = {name: part for name, part in parts.items() if self._sent.get(name) != part}
        now = time.monotonic()
        if changed or now - self._sent_at > _BEAT:
            self._sent |= changed
            self._sent_at = now
            fields = b",".join(b'"%s":%s' % (name.encode(), part) for name, part in changed.items())
            await self.socket.send_frame(b"{%s}" % fields, WSMsgType.TEXT)


async def say_farewell(socket: web.WebSocketResponse, reason: Reason | None) -> None:
    with suppress(ConnectionError, TimeoutError):
        async with asyncio.timeout(_FAREWELL):
            if reason is not None:
                await socket.send_json({"closed": reason})
            await socket.close()
