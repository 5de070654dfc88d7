"""The room: it takes the screens' commands, says when the game goes on, and gives each screen its view."""

import math
import secrets
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sim.game.kinds import new_game
from sim.game.players import with_animal_names
from sim.game.rules import Game
from sim.game.setup import Setup
from sim.match.hints import next_of, next_storey
from sim.match.match import Match
from sim.room import commands, lobby, showing, solo, waiting
from sim.room.awards import Award, awards_for
from sim.room.commands import Command, Refused
from sim.room.events import Events
from sim.room.hand import PlayerHand
from sim.room.hints import Guide
from sim.room.live_round import LiveRound
from sim.room.replay import ReplayedRound
from sim.room.saving import Saver, SeatFile, read_seats
from sim.room.seating import BEGUN, Client, Seating
from sim.room.view import HandView, Mode, Phase, Refusal, View
from sim.support.language import N_
from sim.support.worker import Worker

CODE_DIGITS = 6
# In seconds.
_LONGEST_STEP = 1.0  # a computer that slept must not use up the hourglass
_MOST_OWED_MOTION = 0.1  # of physics; a slow computer shows slow motion rather than falling behind


class Room:
    """Make one with `of_game`, `lobby` or `resumed`. With `has_window` the host's window starts a game."""

    def __init__(
        self, mode: Mode, setup: Setup, seating: Seating, worker: Worker, path: Path | None, has_window: bool
    ) -> None:
        self.mode, self.setup, self.seating, self.has_window = mode, setup, seating, has_window
        self.worker, self.saver = worker, Saver(path)
        self.code, self.port = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}d}", 0
        self.host = Client(is_host=True)  # the computer's own window or terminal
        self.game: Game | None = None
        self.round: LiveRound | ReplayedRound | None = None
        self.paused = self.closed = False
        self._shuffling = self._waits_for_all = False
        self._trouble = ""
        self._dealt = 0
        self._awards: list[Award] = []
        self._waited = self._owed_motion = 0.0
        self._refusals: dict[Client, Refusal] = {}
        self._events = Events()
        self._table: View | None = None

    @staticmethod
    def of_game(game: Game, mode: Mode, worker: Worker, path: Path | None = None) -> "Room":
        """A game at the host's own screen."""
        room = Room(mode, game.setup, Seating.of_game(game.setup.seats), worker, path, has_window=True)
        for seat in room.seating.having("free"):
            seat.become("present", room.host)
        room._begin(game)
        return room

    @staticmethod
    def lobby(
        setup: Setup,
        worker: Worker,
        *,
        fixed: bool = False,
        has_window: bool = False,
        path: Path | None = None,
    ) -> "Room":
        """Of `setup`'s seats the simulated ones stay, and with `fixed` those of people are kept for them."""
        return Room("hosted", setup, Seating(with_animal_names(setup.seats), fixed), worker, path, has_window)

    @staticmethod
    def resumed(
        game: Game, path: Path, worker: Worker, *, has_window: bool = False, out: Path | None = None
    ) -> "Room":
        """A hosted game, which is paused until everyone is back. It is saved to `out`, or else to `path`."""
        seats = read_seats(game, path)
        room = Room("hosted", game.setup, Seating.of_game(game.setup.seats), worker, out or path, has_window)
        if seats is not None:
            room.code, room.port = seats.code, seats.port
        for number, seat in enumerate(room.seating):
            seat.key = seats.keys[number] if seats else None
            if game.bot_of(number) is not None:
                seat.become("bot")
            elif seats and number == seats.local and has_window:
                seat.become("present", room.host)
            elif seat.key is not None:
                seat.become("dropped")
        room._begin(game, seats.clock if seats and seats.round == len(game.rounds) and game.in_round else 0.0)
        room.paused = room._waits_for_all = not game.over
        return room

    @property
    def phase(self) -> Phase:
        if self.game is None:
            return "shuffle" if self._shuffling else "lobby"
        return "winners" if self.round is None else self.round.phase

    @property
    def _live(self) -> LiveRound | None:
        return self.round if isinstance(self.round, LiveRound) else None

    @property
    def _solo(self) -> solo.SoloSetup | None:
        return self.game.setup if self.game and isinstance(self.game.setup, solo.SoloSetup) else None

    @property
    def at_rest(self) -> bool:
        return self.round is None or self.round.at_rest

    def seat_of(self, client: Client) -> int | None:
        if self.mode != "hosted" and not self._solo:
            return self._live.at_screen if self._live else None
        return self.seating.number_of(client)

    def _hand_of(self, client: Client) -> PlayerHand | None:
        return self._live.hand_of(self.seat_of(client)) if self._live else None

    def connect(self, secret: str = "") -> Client:
        """A page. With the secret of a seat, it is back in that seat."""
        client, number = Client(), self.seating.held_by(secret)
        if number is not None:
            self._sit(number, client, secret)
        return client

    def disconnect(self, client: Client) -> None:
        self.seating.drop(client)
        self._refusals.pop(client, None)
        self._table = None

    def _sit(self, number: int, client: Client, secret: str | None = None) -> None:
        """Someone who comes back takes their seat back from a simulated player."""
        self.seating.sit(number, client, secret)
        if self._live is not None and self._live.match.is_simulated(number):
            self._live.hand_over(number, None)
        self._table = None

    def send(self, client: Client, command: Command) -> None:
        """A command that is refused changes nothing, and the screen's next view says why."""
        if self.closed:  # its file may be another table's by now
            return
        try:
            if isinstance(command, commands.HandCommand):
                self._use_hand(client, command)
            elif isinstance(command, commands.HostCommand):
                assert client.is_host
                self._obey_host(command)
            else:
                self._obey(client, command)
        except Refused as refused:
            number = self._refusals[client].number if client in self._refusals else 0
            self._refusals[client] = Refusal(number + 1, str(refused), command)
        if not isinstance(command, commands.Point | commands.AimAt):
            self._follow()

    def _use_hand(self, client: Client, command: commands.HandCommand) -> None:
        hand = self._hand_of(client)
        if hand is not None and not self.paused:
            hand.follow(command)
        elif hand is not None and not isinstance(command, commands.Point | commands.AimAt):
            raise Refused(N_("The game is paused."))

    def _obey(self, client: Client, command: Command) -> None:
        number, in_lobby = self.seating.number_of(client), self.phase == "lobby"
        seat = None if number is None else self.seating[number]
        match command:
            case commands.Join() if in_lobby:
                self.seating.join(client, command)
            case commands.Join():
                self._join_the_game(client, command)
            case commands.Leave() if seat:
                self._require_lobby()
                seat.become("choosing", client)
            case commands.Watch() if seat and in_lobby:
                self.seating.vacate(seat)
            case commands.Watch() if seat:
                seat.give_up()
            case commands.Ready(ready) if seat and seat.state != "choosing":
                seat.ready = ready and (self._waits_for_all or self.phase in ("lobby", "measure", "winners"))
            case commands.Free() | commands.Configure() if not (seat or client.is_host):
                raise Refused(N_("Only the players can change the table."))
            case commands.Free(freed):
                self._free(freed, client)
            case commands.Configure():
                if self.phase != "winners" or command.kind is not None:  # the next level is offered there
                    self._require_lobby()
                self.setup, self._trouble = lobby.configured(self.setup, self.seating, command), ""
            case commands.PlayBoard(which) if not self._shuffling:
                self._play_board(client, which)

    def _play_board(self, client: Client, which: str) -> None:
        """The board that is on show stays until the worker has the next one ready."""
        if self.seating.number_of(client) is None:
            raise Refused(N_("Only the players can change the table."))
        game = self.game if self._solo else None
        if game is None:
            self._require_lobby()
        if which == "end":
            self._back_to_the_lobby()
            return
        like = game.setup if game else self.setup
        player = like.seats[0] if game else self.seating.keep_only(client).player
        puzzle = game.places[0].puzzle if game else None
        if puzzle is None or which == "next":
            puzzle = solo.next_board(like, player, self.saver.profiles.of(player), puzzle)
        self._prepare(partial(solo.solo_game, like, player, puzzle, which == "show"))

    def _join_the_game(self, client: Client, wish: commands.Join) -> None:
        """Its seats are as they are, so only that of an absent person can be taken."""
        own = self.seating.number_of(client)
        number = self.seating.to_take(wish) if own is None else own
        if number is None:
            is_held = wish.seat in range(len(self.seating))
            raise Refused(N_("Someone is playing in that seat.") if is_held else BEGUN)
        if not wish.draft and self.seating[number].state != "present":
            self._sit(number, client)

    def _require_lobby(self) -> None:
        if self.phase != "lobby":
            raise Refused(N_("That can only be changed before a game."))

    def _free(self, number: int, client: Client) -> None:
        seat, in_lobby = self.seating[number], self.phase == "lobby"
        if in_lobby and (seat.client is None or client.is_host):
            self.seating.remove(seat)
        elif seat.can_be_taken:
            seat.give_up()
        else:
            raise Refused(N_("That player is here, so the seat is not free."))

    def _obey_host(self, command: commands.HostCommand) -> None:
        live = self._live
        match command:
            case commands.GoOn():
                self._go_on()
            case commands.Pause(until_all_are_back):
                self.paused, self._waits_for_all = True, until_all_are_back
            case commands.Resume():
                self._carry_on()
                if live is not None:
                    live.failures.clear()
            case commands.SeatBot(number):
                self._require_lobby()
                self.seating.seat_bot(self.setup.flat, number)
            case commands.GiveToBot(number):
                self._give_to_bot(number)
            case commands.Adjust(number, easy, hourglass) if live:
                live.game.adjust(number, easy, hourglass)
                if hand := live.hand_of(number):
                    hand.set_easy(easy)
            case commands.Skip() if self.round and self.phase == "build":
                if live is None or not (live.building or live.match.unplanned):
                    self.round.skip()
            case commands.SetSpeed(times) if self.round:
                self.round.speed = times
            case commands.ShowRound(number) if self.game and self.mode == "replay":
                self._show(ReplayedRound(self.game, number))
            case commands.Save():
                self._save(self._seat_file())

    def _give_to_bot(self, number: int) -> None:
        seat, live = self.seating[number], self._live
        if live is None or live.game.over:
            raise Refused(N_("No game is under way."))
        if self._solo:
            raise Refused(N_("The computer does not play a board for stars."))
        if seat.state == "bot":
            raise Refused(N_("The computer is playing in that seat already."))
        live.hand_over(number, self.setup.rulebook.usual_bots[0])
        seat.become("bot", seat.client)

    def _carry_on(self) -> None:
        self.paused = self._waits_for_all = False
        self._waited = 0.0
        for seat in self.seating:
            seat.ready = False

    def _go_on(self) -> None:
        """From the lobby into a game, from the results to the next round or the winners, and so on."""
        phase, game = self.phase, self.game
        if phase == "lobby":
            self._prepare(partial(new_game, lobby.setup_for(self.setup, self.seating)))
        elif phase == "measure" and self._solo:
            self._obey(self.seating[0].client or self.host, commands.PlayBoard())
        elif phase == "ready" and self.round is not None:
            self.round.enter("deal")
        elif phase == "measure" and game is not None and self.round is not None:
            self._show(None if self.is_last else self._round_after(game, self.round.number))
            if self.round is None:
                self._awards = awards_for(game.finished_rounds)
            elif self.phase == "ready" and len(self.seating.people) == 1:
                self.round.enter("deal")  # nobody has to hand the screen over
        elif phase == "winners" and self.mode == "hosted":
            self._back_to_the_lobby()
        else:
            raise Refused(N_("The round has not ended yet."))
        self._carry_on()

    def _back_to_the_lobby(self) -> None:
        if not self._solo and self.game is not None:
            self._put_the_game_away()
            self.saver.path, self.setup = None, lobby.reshuffled(self.setup)
        self._show(None)
        self.game, self._awards = None, []
        self.seating.end_game()
        self._carry_on()

    def _prepare(self, make_game: Callable[[], Game]) -> None:
        """In the worker, since a user's own boards may have to be worked out."""
        self._shuffling, self._trouble = True, ""
        self.worker.submit(make_game, self._begin, self._cannot_begin)

    def _cannot_begin(self, error: Exception) -> None:
        self._shuffling, self._trouble = False, str(error)
        for seat in self.seating.having("left"):
            self.seating.vacate(seat)

    def _begin(self, game: Game, clock: float = 0.0) -> None:
        """A game that was stopped at its last results shows those again."""
        self.game, self._shuffling = game, False
        if game.over and self.mode != "replay":
            self.round = ReplayedRound(game, len(game.rounds))
            self.round.skip()
        else:
            self._show(self._round_after(game, 0, clock))
        if self._solo and self.round and self.phase == "ready":
            self.round.enter("deal")
        self._follow()

    def _round_after(self, game: Game, number: int, clock: float = 0.0) -> LiveRound | ReplayedRound:
        if self.mode == "replay":
            return ReplayedRound(game, number + 1)
        guide = Guide(next_storey, teaches_turning=True) if self.mode == "practice" else None
        timed = not (guide or self._solo) or bool(self._solo and game.setup.flat)  # Mini's stars go by time
        match = Match(game, in_turns=self.mode != "hosted", timed=timed)
        if not game.in_round:
            match.deal()
        for seat, occupant in enumerate(self.seating):
            if occupant.state == "present" and match.is_simulated(seat):
                match.hand_over(seat, None)
        if not match.in_turns:
            match.clock = max(match.clock, clock)
            for turn in match.turns:
                turn.advance_to(match.clock, motion=0.0)
        self.saver.begin_round(game)
        if self._solo and self._solo.shown and (tower := game.places[0].puzzle.tower):
            guide = Guide(partial(next_of, tower))
        return LiveRound(match, self.worker, guide)

    def _show(self, round_: LiveRound | ReplayedRound | None) -> None:
        if self.round is not None:
            self.round.close()
        self.round, self._dealt = round_, self._dealt + 1

    @property
    def is_last(self) -> bool:
        if self.game is None or self.round is None or self.round.phase != "measure":
            return self.phase == "winners"
        return self.game.over if self._live else self.round.number == len(self.game.finished_rounds)

    def advance(self, seconds: float, most_motion: float = math.inf) -> None:
        """Let time pass. Physics beyond `most_motion` seconds is owed until the next call."""
        if self.closed:
            return
        seconds = min(seconds, _LONGEST_STEP)
        self.worker.poll()
        self.seating.advance(seconds)
        if self.round is not None and not self.paused:
            owed = min(self._owed_motion + seconds, _MOST_OWED_MOTION)
            motion = min(owed, most_motion)
            self.round.advance(seconds, motion)
            self._owed_motion = 0.0 if self.at_rest else owed - motion
        if self.mode == "hosted":
            self._wait_for_people(seconds)
        self._keep(seconds)

    def _follow(self) -> None:
        if self._live is not None:
            self._live.follow()
        self._keep()

    def _wait_for_people(self, seconds: float) -> None:
        present = self.seating.having("present")
        everyone_is_back = present and not self.seating.having("free", "dropped")
        if self._waits_for_all and (everyone_is_back or any(seat.ready for seat in self.seating)):
            self._carry_on()
        if self._solo and self.seating[0].client is None and self.seating[0].seconds > waiting.ALONE:
            self._back_to_the_lobby()
        if self.paused:
            return
        wait = self._wait
        self._waited = 0.0 if wait is None else self._waited + seconds
        if wait is None or wait > seconds:
            return
        if self._live is not None and self.phase == "build":
            for number in self._live.building:
                self._live.turns[number].stop()
        elif self.phase in ("lobby", "measure", "winners"):
            self._go_on()

    @property
    def _wait(self) -> float | None:
        return waiting.seconds_left(self.phase, self.seating, self._live, self._waited, self.has_window)

    def _keep(self, seconds: float = 0.0) -> None:
        if self._live is not None and self._live.guide is None:
            self.saver.keep(self._live, self._seat_file(), seconds, self.phase == "build" and not self.paused)
        self._table = None

    def _seat_file(self) -> SeatFile | None:
        if self.game is None or self.mode != "hosted":
            return None
        return SeatFile(
            seed=self.game.setup.seed,
            code=self.code,
            port=self.port,
            keys=tuple(seat.key for seat in self.seating),
            local=self.seating.number_of(self.host),
            round=len(self.game.rounds),
            clock=self._live.match.clock if self._live else 0.0,
        )

    def _save(self, seats: SeatFile | None) -> None:
        if self.game is not None and self.mode not in ("practice", "replay"):
            self.saver.save(self.game, seats)
            self.saver.wait()

    def _put_the_game_away(self) -> None:
        """The seats of a finished game are kept only until the table is done with it."""
        self._save(None if self.game and self.game.over else self._seat_file())
        self.saver.release()

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self._put_the_game_away()
            if self.round is not None:
                self.round.close()

    def view(self, client: Client) -> View:
        if self._table is None:
            self._table = self._events.added_to(self._view_of_the_table())
        seat, refusal = self.seat_of(client), self._refusals.get(client)
        return self._table._replace(seat=seat, hand=self.hand_view(client), refusal=refusal)

    def hand_view(self, client: Client) -> HandView | None:
        """The only part of a view that pointing changes."""
        hand = self._hand_of(client)
        return hand.view() if hand else None

    def _view_of_the_table(self) -> View:
        live, wait = self._live, self._wait if self.mode == "hosted" else None
        view = View(
            self.mode,
            self.phase,
            self.setup,
            showing.seats_at(self.seating, self.game),
            dealt=self._dealt,
            last=self.is_last,
            wait=None if wait is None else max(0, math.ceil(wait)),
            paused=self.paused,
            waits_for_all=self._waits_for_all,
            has_window=self.has_window,
            has_room=self.phase == "lobby" and self.seating.has_room,
            trouble=next(iter(live.failures.values())) if live and live.failures else self._trouble,
            path=self.saver.path,
            unsaved=self.saver.unsaved,
            file_troubles=tuple(self.saver.profiles.troubles),
        )
        return showing.with_game(view, self.game, self.round, self._awards) if self.game else view
