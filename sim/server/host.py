"""The running host. Only its own thread touches its room, so that no screen holds up a phone."""

import asyncio
import gc
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from types import TracebackType
from typing import TypeVar

from sim.bots.playing import require_known
from sim.draw.models import look
from sim.draw.models.faces import MOODS
from sim.game.rules import Game
from sim.game.setup import Setup
from sim.room.commands import Command
from sim.room.room import Room
from sim.room.view import View
from sim.room.warm_up import WarmUp
from sim.server import network
from sim.server.invitation import Invitation
from sim.server.website import Website
from sim.support.errors import InputError
from sim.support.files import require_writable
from sim.support.numbers import require_between
from sim.support.worker import Worker

T = TypeVar("T")

# In seconds. Pages ease between poses, so 30 a second look smooth. Physics goes in short steps with
# breaks between them, because a pointing that comes during a step has to wait for its end.
_BETWEEN_VIEWS = 1 / 30
_TICK_IN_MOTION = 1 / 250
_LONGEST_MOTION = 1 / 200
_LEAST_BREAK = 0.0002


class Host(Invitation):
    """A server that lets pages play at one table. It listens on loopback alone unless `lan` is true.

    `port` 0 is any free one. None is the port of the game that is resumed or the usual one, if that is free.
    """

    def __init__(self, room: Room, port: int | None = None, lan: bool = False) -> None:
        addresses = [*(network.home_addresses() if lan else []), network.LOOPBACK]
        try:
            self._listeners = network.listen(addresses, port, room.port or network.USUAL_PORT)
        except InputError:
            room.close()
            raise
        port = self._listeners[network.LOOPBACK].getsockname()[1]
        super().__init__(list(self._listeners), port, room.code, lan)
        self._room, room.port = room, self.port
        # Windows' own kind of loop stops listening for good when one client resets early (cpython 93821).
        self._loop = asyncio.SelectorEventLoop()
        self._warm_up = WarmUp(room.worker)
        self._fault: Exception | None = None
        self._thread = threading.Thread(target=self._run, name="host", daemon=True)
        self._thread.start()

    def ask(self, question: Callable[[Room], T]) -> T:
        """Call it in the host's thread, and wait for its answer."""
        answer: Future[T] = Future()

        def call() -> None:
            try:
                answer.set_result(question(self._room))
            except Exception as error:
                answer.set_exception(error)

        with suppress(RuntimeError):  # the loop has been closed
            self._loop.call_soon_threadsafe(call)
        while self._thread.is_alive() and not answer.done():
            wait([answer], _BETWEEN_VIEWS)
        self.require_running()
        return answer.result() if answer.done() else question(self._room)

    def view(self, *commands: Command) -> View:
        """What the computer's own screen sees, after these commands of its own."""

        def after_them(room: Room) -> View:
            for command in commands:
                room.send(room.host, command)
            return room.view(room.host)

        return self.ask(after_them)

    def wait(self) -> Game:
        """Until the game is over. The pages go on showing its end until the host is closed."""
        while True:
            game, closed = self.ask(
                lambda room: (
                    room.game if room.is_last and not room.view(room.host).solo else None,
                    room.closed,
                )
            )
            if game is not None:
                return game
            if closed:
                raise InputError("the host was closed before the game was over.")
            time.sleep(_BETWEEN_VIEWS)

    def require_running(self) -> None:
        """Raise whatever has stopped the host's thread."""
        if self._fault is not None:
            raise self._fault

    @property
    def warming_up(self) -> bool:
        return bool(self._warm_up.steps)

    def _keeping_awake(self) -> AbstractContextManager[object]:
        """Nobody touches the computer while all play on phones. If the system refuses, the game goes on."""
        if not self.on_the_network:
            return nullcontext()
        from wakepy import keep

        return (keep.presenting if self._room.has_window else keep.running)(on_fail="pass")

    def _run(self) -> None:
        try:
            with self._keeping_awake(), asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._serve())
        except Exception as fault:
            self._fault = fault
        finally:
            self._room.close()
            self._room.worker.stop()

    async def _serve(self) -> None:
        loop, room = self._loop, self._room
        website = Website(room, [*self.addresses, "localhost"], self.port)
        servers = [await loop.create_server(website.connection, sock=one) for one in self._listeners.values()]
        self._warm_up.before_all_else(then=lambda: loop.run_in_executor(None, self._load_here))
        try:
            now = told_at = loop.time()
            while not room.closed:
                before, now = now, loop.time()
                room.advance(now - before, _LONGEST_MOTION)
                tick = _BETWEEN_VIEWS if room.at_rest else _TICK_IN_MOTION
                if now - told_at > _BETWEEN_VIEWS - _TICK_IN_MOTION / 2:
                    told_at = now
                    await website.tell_everyone()
                await asyncio.sleep(max(_LEAST_BREAK, now + tick - loop.time()))
        finally:
            for server in servers:
                server.close()
            await website.close()

    def _load_here(self) -> None:
        """Beside the loop: on a slow computer this outlasts the patience of a phone that is joining."""
        self._warm_up.load_here()
        for mood in MOODS:
            look.lively_giraffe(self._room.setup.scale, (0.0, 0.0, 0.0), mood=mood)
        gc.collect()
        gc.freeze()  # or else a full collection walks through all that the libraries hold, for 100 ms

    def close(self) -> None:
        """Save the game, send the pages away, and free the port."""
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._room.close)
        self._thread.join()

    def __enter__(self) -> "Host":
        return self

    def __exit__(self, *_error: type[BaseException] | BaseException | TracebackType | None) -> None:
        self.close()


def host(setup: Setup, *, port: int | None = None, lan: bool = False, path: str | Path | None = None) -> Host:
    """Host a game for pages that open the returned `url`. The people's seats of `setup` are kept.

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
    return Host(Room.lobby(setup, Worker(), fixed=True, path=None if path is None else Path(path)), port, lan)
