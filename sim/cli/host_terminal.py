"""The host without a window: the terminal shows the code and the results, and takes a few commands."""

import io
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue

from sim.cli.output import say, warn
from sim.cli.rounds import show_end, show_round
from sim.room import commands
from sim.room.view import View
from sim.server.host import Host
from sim.server.invitation import Invitation
from sim.support.errors import InputError
from sim.support.shell import quoted
from sim.support.worker import take_standard_input

_LOOK_EVERY = 0.1  # seconds
_COMMANDS = """\
You can type one of these, and press Enter. SEAT is a number or a name.
  start, next   go on without waiting until everyone is ready
  pause, go     stop the sand, and let it run again; wait pauses until everyone is back
  bot SEAT      let a simulated player take over; before a game, bot alone adds one
  free SEAT     play on without that player
  quit          save the game and end"""


def invite(invitation: Invitation, with_qr_code: bool) -> None:
    if with_qr_code and invitation.on_the_network and sys.stdout.isatty():
        drawing = io.StringIO()
        invitation.qr_code().terminal(drawing, compact=True, border=2)
        say(drawing.getvalue(), style="bright_white on black")
    say(f"Open {invitation.url}", style="bold")
    say(f"The code is {invitation.code}.")
    for address in invitation.addresses[1:-1]:
        say(f"If a phone cannot reach that, try {invitation.url_at(address)}")
    if not invitation.on_the_network:
        say("Only this computer can join. Add --lan to let in the phones of your home network.")


def attend(host: Host, as_json: bool) -> None:
    """Until Ctrl+C or `quit`."""
    reporter = _Reporter(host, as_json)
    typed: SimpleQueue[str] = SimpleQueue()
    if not as_json:
        say(f"{_COMMANDS}\n")
    threading.Thread(target=_read_lines, args=(take_standard_input(), typed), daemon=True).start()
    with _quitting_on_signals(typed):
        while True:
            reporter.report(host.view())
            try:
                line = typed.get(timeout=_LOOK_EVERY).strip().lower()
            except Empty:
                continue
            if line in ("quit", "q", "exit"):
                return
            if line in ("help", "?") and not as_json:
                say(_COMMANDS)
                continue
            try:
                reporter.report(host.view(*commands_in(line, host.view())))
            except InputError as error:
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


def _read_lines(descriptor: int, typed: "SimpleQueue[str]") -> None:
    if sys.platform != "win32":  # or else reading would stop a host that runs in the background
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTIN])
    # Unbuffered, since Python cannot end while a thread holds the lock of standard input's buffer.
    with suppress(OSError, ValueError), open(descriptor, "rb", buffering=0) as keyboard:
        for line in keyboard:
            typed.put(line.decode(errors="replace"))


def commands_in(line: str, view: View) -> list[commands.Command]:
    match line.split(maxsplit=1):
        case []:
            return []
        case ["start" | "next"]:
            return [commands.GoOn()]
        case ["pause" | "wait" as word]:
            return [commands.Pause(until_all_are_back=word == "wait")]
        case ["go"] if not view.paused:
            raise InputError("the game is not paused. To go on without waiting, type start or next.")
        case ["go"]:
            return [commands.Resume()]
        case ["bot"] if view.phase == "lobby":
            return [commands.SeatBot()]
        case ["bot" | "free" as word, *who]:
            return [
                (commands.GiveToBot if word == "bot" else commands.Free)(_seat_called("".join(who), view))
            ]
    raise InputError(f"{line[:40]!r} is no command. Type help to see them.")


def _seat_called(who: str, view: View) -> int:
    names = [seat.player.name for seat in view.seats]
    for known in ([str(number + 1) for number in range(len(names))], [name.lower() for name in names]):
        if who in known:
            return known.index(who)
    seats = ", ".join(f"{number} is {name}" for number, name in enumerate(names, 1))
    raise InputError(f"add the number or the name of a seat: {seats or 'nobody has joined yet'}.")


class _Reporter:
    """It prints what has changed."""

    def __init__(self, host: Host, as_json: bool) -> None:
        self.host, self.as_json = host, as_json
        self._news: set[str] = set()
        self._troubles: set[object] = set()
        first = host.view()
        self._rounds = len(first.results) - first.last

    def report(self, view: View) -> None:
        news = list(_news_in(view))
        if view.phase == "shuffle" and self.host.warming_up:
            news.append("Loading the searches. The first start after installing must also compile them.")
        for line in news:
            if not self.as_json and line not in self._news:
                say(line)
        troubles: dict[object, str] = {text: text for text in (view.trouble, view.unsaved) if text}
        troubles |= {trouble: trouble.text for trouble in view.file_troubles}
        if view.refusal:
            troubles[view.refusal.number] = view.refusal.text
        for trouble in troubles.keys() - self._troubles:
            warn(troubles[trouble])
        self._news, self._troubles = set(news), set(troubles)
        before, self._rounds = self._rounds, len(view.results)
        game = self.host.ask(lambda room: room.game) if self._rounds > before else None
        if game is not None:  # its finished rounds no longer change, so this thread may read them
            for number in range(before + 1, self._rounds + 1):
                show_round(game, number, self.as_json)
            if view.last:
                show_end(game, self.as_json, self.host.view(commands.Save()).path)


def _news_in(view: View) -> Iterator[str]:
    """All that is worth saying now. A line is printed when it becomes true."""
    if view.path and view.round:
        yield f"This game is saved as {view.path}."
    for number, seat in enumerate(view.seats, 1):
        name = f"{seat.player.name} (seat {number})"
        if seat.state == "present":
            yield f"{name} is here."
        elif seat.state == "bot" and seat.player.bot is None:
            yield f"A simulated player has taken over from {name}."
        elif seat.state == "left":
            yield f"{name} has left, and any phone can take that seat. You can also type bot {number}."
        elif seat.away and view.round:
            yield f"{name} is away, and can come back on any phone. You can type wait or bot {number}."
        elif seat.away and seat.named:
            yield f"{name} is not here. To play without them, type free {number}."
        elif seat.away:
            yield f"Seat {number} waits for a player. To play without one, type free {number}."
    if view.paused:
        yield f"The game is paused{' until everyone is back' * view.waits_for_all}. Type go to go on now."
    elif view.phase == "lobby":
        names = ", ".join(seat.name for seat in view.seats if seat.state not in ("free", "choosing"))
        yield f"At the table: {names}." if names else "Nobody has joined yet."
        yield "The game begins when everyone who has joined is ready."
    elif view.phase == "build":
        yield f"Round {view.round} of {view.setup.rounds} is under way."
    elif view.phase == "winners":
        yield "For another game, everyone presses the button on their phone, or you type next."


def take_leave(view: View, as_json: bool) -> None:
    if view.unsaved:
        warn(view.unsaved)
    elif view.round and not view.last and not as_json:
        say(f"The game is saved. Go on with: ubongo host --lan --resume {quoted(view.path)}")
