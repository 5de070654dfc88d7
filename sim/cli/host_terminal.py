"""The host without a window: the terminal shows the code and the results, and takes a few commands."""

import io
import shlex
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue

from sim.cli.output import say, warn
from sim.cli.rounds import show_end, show_round
from sim.game.rules import Game
from sim.room.room import Party
from sim.server.host import Host
from sim.support.errors import IllegalMove, InputError

_LOOK_EVERY = 0.1  # seconds
_COMMANDS = "Type start, next, pause, wait (for everyone), go, bot SEAT, free SEAT or quit, and press Enter."


def invite(host: Host, with_qr_code: bool) -> None:
    if with_qr_code and host.on_the_network and sys.stdout.isatty():
        drawing = io.StringIO()
        host.qr_code().terminal(drawing, compact=True, border=2)
        say(drawing.getvalue(), style="bright_white on black")
    say(f"Open {host.url}", style="bold")
    say(f"The code is {host.party.code}.")
    for address in host.addresses[1:-1]:
        say(f"If a phone cannot reach that, try {host.url_at(address)}")
    if not host.on_the_network:
        say("Only this computer can join. Add --lan to let in the phones of your home network.")


def attend(host: Host, as_json: bool) -> None:
    """Until Ctrl+C or `quit`."""
    party, reporter = host.party, _Reporter(host.party, as_json)
    typed: SimpleQueue[str] = SimpleQueue()
    if not as_json:
        say(f"The game begins when everyone who has joined is ready.\n{_COMMANDS}\n")
    threading.Thread(target=_read_lines, args=(typed,), daemon=True).start()
    with _quitting_on_signals(typed):
        while True:
            host.require_running()
            reporter.report()
            try:
                line = typed.get(timeout=_LOOK_EVERY).strip().lower()
            except Empty:
                continue
            if line in ("quit", "q", "exit"):
                return
            try:
                with party.lock:
                    obey(party, line)
            except (InputError, IllegalMove) as error:
                warn(error)


@contextmanager
def _quitting_on_signals(typed: "SimpleQueue[str]") -> Iterator[None]:
    handlers = {signal.SIGINT: lambda *_: typed.put("quit"), signal.SIGTERM: lambda *_: typed.put("quit")}
    before = {number: signal.signal(number, handler) for number, handler in handlers.items()}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _read_lines(typed: "SimpleQueue[str]") -> None:
    if sys.platform != "win32":  # or else reading would stop a host that runs in the background
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTIN])
    # Unbuffered, since Python cannot end while a thread holds the lock of standard input's buffer.
    with suppress(OSError, ValueError), open(0, "rb", buffering=0, closefd=False) as keyboard:
        for line in keyboard:
            typed.put(line.decode(errors="replace"))


def obey(party: Party, line: str) -> None:
    match line.split():
        case []:
            pass
        case ["start" | "next"]:
            party.go_on()
        case ["pause"]:
            party.pause()
        case ["wait"]:
            party.pause(until_all_are_back=True)
        case ["go"]:
            party.carry_on()
        case ["bot", number]:
            party.give_to_bot(_seat(party, number))
        case ["free", number]:
            party.release(_seat(party, number))
        case _:
            raise InputError(f"{line[:40]!r} is no command. {_COMMANDS}")


def _seat(party: Party, typed: str) -> int:
    numbers = [str(number + 1) for number, chair in enumerate(party.chairs) if chair.seat.bot is None]
    if typed not in numbers:
        raise InputError(f"no person has seat {typed[:20]!r}. People sit at: {', '.join(numbers) or 'none'}.")
    return int(typed) - 1


class _Reporter:
    """It prints what has changed. Printing may block, so it is not done under the party's lock."""

    def __init__(self, party: Party, as_json: bool) -> None:
        self.party, self.as_json = party, as_json
        self._news: dict[object, str] = {}
        self._troubles = {""}
        self._game = party.match.game if party.match else None
        self._rounds = len(self._game.finished_rounds) if self._game else 0

    def report(self) -> None:
        party = self.party
        with party.lock:
            news, troubles = self._state(), {party.trouble, party.saver.unsaved}
            game = party.match.game if party.match else None
            rounds = len(game.finished_rounds) if game else 0
        for subject, line in news.items():
            if not self.as_json and line and line != self._news.get(subject):
                say(line)
        for trouble in troubles - self._troubles:
            warn(trouble)
        self._news, self._troubles = news, troubles | {""}
        if game is not self._game:
            self._game, self._rounds = game, 0
        if game is not None and rounds > self._rounds:
            self._show_rounds(game, rounds)

    def _state(self) -> dict[object, str]:
        party = self.party
        news: dict[object, str] = {"pause": "The game is paused. Type go to go on." if party.paused else ""}
        for number, chair in enumerate(party.chairs, 1):
            if chair.seat.bot is not None or not chair.name:
                continue
            name = f"{chair.name} (seat {number})"
            if party.is_simulated(number - 1):
                news[chair] = f"A simulated player has taken over from {name}."
            elif chair.present:
                news[chair] = f"{name} is here."
            elif party.match is not None:
                news[chair] = f"{name} is away. You can type wait, bot {number} or free {number}."
        return news

    def _show_rounds(self, game: Game, rounds: int) -> None:
        for number in range(self._rounds + 1, rounds + 1):
            show_round(game, number, self.as_json)
        self._rounds = rounds
        if game.over:
            with self.party.lock:
                if self.party.match is not None:
                    self.party.save()
            self.party.saver.wait()
            show_end(game, self.as_json, self.party.saver.path)


def take_leave(party: Party, as_json: bool) -> None:
    if party.saver.unsaved:
        warn(party.saver.unsaved)
    elif party.match is not None and not party.match.over and not as_json:
        say(f"The game is saved. Go on with: ubongo host --lan --resume {shlex.quote(str(party.saver.path))}")
