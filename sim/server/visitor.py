"""One open page. It is always sent the latest state and no backlog, so a slow one holds up nobody."""

import asyncio
import logging
import time
from contextlib import suppress

import msgspec
from aiohttp import WSMsgType, web

from sim.game.seats import Seat
from sim.room.seating import Chair
from sim.server import limits, messages
from sim.server.guards import Allowance, Doorkeeper
from sim.server.messages import Message, Reason, SentAway
from sim.server.parts import Parts
from sim.support.errors import IllegalMove, InputError

_BEAT = 2.5  # seconds after which an empty message tells a page that the host is still there
_FAREWELL = 1.0  # seconds for which a page that is sent away may take to hear why
_log = logging.getLogger(__name__)


class Visitor:
    def __init__(self, socket: web.WebSocketResponse, device: str, bulletin: Parts) -> None:
        self.socket, self.device = socket, device
        self.bulletin, self.party = bulletin, bulletin.party
        self.chair: Chair | None = None
        self._secret: str | None = None
        self._refused = ""  # why the last `join` failed
        self._answered = 0
        self._look: tuple[object, int | None] = None, None  # in which phase the page asked, and for what
        self._sent: dict[str, bytes] = {}
        self._sent_at = 0.0
        self._pointing: messages.Point | None = None  # still to be answered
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
            with self.party.lock:
                if self.chair is not None and self.chair.page is self:
                    self.chair.page = None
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
        with self.party.lock:
            # A seat's secret opens the door by itself, so that someone who guesses cannot lock a player out.
            chair = self.party.chairs.held_by(hello.secret)
            if chair is None:
                doorkeeper.require_code(self.device, hello.code)
            else:
                self._sit(chair, hello.secret)
        self.wake()

    def _sit(self, chair: Chair, secret: str) -> None:
        if isinstance(chair.page, Visitor):
            chair.page.chair = None
            chair.page.send_away("elsewhere")
        self.chair, self._secret = chair, secret
        self.party.arrive(chair, self)
        self.bulletin.forget()

    @property
    def _seat(self) -> int | None:
        return self.party.chairs.number_of(self.chair)

    async def _listen(self) -> None:
        allowance = Allowance(limits.MESSAGE_BURST, limits.MESSAGES_PER_SECOND)
        while True:
            text = await self._receive()
            if not allowance.use():
                raise SentAway("rate")
            message = messages.read_message(text)
            if isinstance(message, messages.Point):
                self._pointing = message  # of several that have come at once, only the last matters
                self._due.set()
                continue
            with self.party.lock:
                self._aim()
                self._follow(message)
            self.wake()
            await asyncio.sleep(0)  # a page with many messages waiting takes its turn like any other

    def _aim(self) -> None:
        pointing, self._pointing = self._pointing, None
        if pointing is not None:
            self._answered = pointing.n
            hand = self.party.hand_of(self._seat)
            if hand is not None:
                hand.follow(pointing)

    def _follow(self, message: Message) -> None:
        party, seat = self.party, self._seat
        hand = party.hand_of(seat)
        match message:
            case messages.Join():
                self._join(message)
            case messages.Look():
                self._look = self._moment(), message.seat
            case messages.Leave():
                if seat is not None:
                    party.leave(party.chairs[seat])
            case messages.Ready():
                if seat is not None and party.phase in ("lobby", "measure", "winners"):
                    party.chairs[seat].ready = message.ready
            case _:
                if hand is not None:
                    hand.follow(message)
                    hand.update(0.0)
        self.bulletin.forget()

    def _join(self, wish: messages.Join) -> None:
        if self._seat is not None:
            return
        seat = Seat(wish.name, adult=wish.adult, easy=wish.easy, handicap=wish.handicap, face=wish.face)
        try:
            chair = self.party.join(seat, wish.seat)
        except IllegalMove:
            self._refused = "taken"
        except InputError:
            self._refused = "name"
        else:
            self._refused = ""
            self._sit(chair, chair.hand_out())

    def _moment(self) -> object:
        match = self.party.match
        return self.party.phase == "measure", len(match.game.rounds) if match else 0

    def _state(self) -> dict[str, bytes]:
        seat, party = self._seat, self.party
        if self._look[0] == self._moment():
            looks_at = self._look[1]
        else:
            waits_for_others = party.phase == "build" and party.hand_of(seat) is None
            looks_at = None if waits_for_others else seat
        you = {"seat": seat, "secret": None if seat is None else self._secret}
        own = {"you": msgspec.json.encode(you), "refused": msgspec.json.encode(self._refused)}
        return own | self.bulletin.for_page(seat, looks_at, self._answered)

    async def _keep_up_to_date(self) -> None:
        while True:
            await self._due.wait()
            self._due.clear()
            if self._farewell is not None:
                raise SentAway(self._farewell)
            with self.party.lock:
                if self._pointing is not None:  # its answer does not wait for the other parts
                    self._aim()
                    parts = {"hand": self.bulletin.hand(self.party.hand_of(self._seat), self._answered)}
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
