"""People at one table, from the lobby to the winners. The match has the rules; this says when it goes on."""

import math
import secrets
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from sim.bots.playing import plan_turn
from sim.game.kinds import new_game
from sim.game.piles import shuffled_piles
from sim.game.rules import Game, Piles
from sim.game.seats import Seat
from sim.game.setup import Setup
from sim.match.match import Match
from sim.match.moves import Script
from sim.room.saving import Saver, SeatFile, read_seats
from sim.room.seating import Chair, Chairs
from sim.server.guards import new_code
from sim.server.hands import PageHand, hand_for
from sim.server.warm_up import warm_up
from sim.support.errors import IllegalMove
from sim.support.worker import Job, Worker

# In "shuffle" the piles are made. In "deal" the boards lie face down, and everyone counts down.
Phase = Literal["lobby", "shuffle", "deal", "build", "stop", "measure", "winners"]

COUNTDOWN = 3.0  # seconds before a round
PATIENCE = 30.0  # seconds for which those who are ready wait for the others
_PLANNING = 30.0  # seconds for which a round waits for simulated players; the first ever must be compiled
_CATCH_UP = 6.0  # seconds that people wait, at most, for simulated players to finish
_LEAST_HURRY = 3.0
_LONGEST_STEP = 1.0  # seconds; a computer that slept must not use up the hourglass
_MOST_OWED_MOTION = 0.1  # seconds of physics; a slow computer shows slow motion rather than falling behind
_SAVE_MOVES, _SAVE_CLOCK = 0.5, 5.0  # seconds between saves while there are moves, and while there are none


class Party:
    """Whoever touches it, or its match, holds `lock`. With `has_window` the host's window starts a game.

    Of `setup`'s seats the simulated ones stay, and with `fixed` those of people are kept for them.
    """

    def __init__(
        self,
        setup: Setup,
        *,
        fixed: bool = False,
        has_window: bool = False,
        path: Path | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.setup, self.has_window, self.clock = setup, has_window, clock
        self.lock = threading.RLock()
        self.chairs = Chairs(setup.seats, fixed)
        self.code, self.port = new_code(), 0
        self.match: Match | None = None
        self.hands: dict[int, PageHand] = {}
        self.worker, self.saver = Worker(), Saver(path)
        self.trouble = ""  # why the game could not start, or a simulated player could not play
        self.paused = self.closed = False
        self._shuffling = self._dealing = self._rejoining = False
        self._plans: dict[int, Job] = {}
        self._waited = self._hurry = self._since_save = self._owed_motion = 0.0
        self._saved: object = None
        self._now = clock()

    @staticmethod
    def resumed(
        game: Game, path: Path, *, has_window: bool = False, clock: Callable[[], float] = time.monotonic
    ) -> "Party":
        """It is paused until everyone is back. Seats that no page holds are open to whoever has the code."""
        seats = read_seats(game, path)
        party = Party(game.setup, has_window=has_window, path=path, clock=clock)
        party.chairs = Chairs.of_game(game.setup.seats)
        party.match = match = Match(game)
        if not game.in_round:
            match.deal()
        if seats is not None:
            party.code, party.port = seats.code, seats.port
            for number, (chair, key) in enumerate(zip(party.chairs, seats.keys, strict=True)):
                chair.key, chair.local = key, has_window and number == seats.local
            if seats.round == len(game.rounds):
                match.clock = max(match.clock, seats.clock)
        for turn in match.turns:
            turn.advance_to(match.clock, motion=0.0)
        party._dealing = True
        party.pause(until_all_are_back=True)
        return party

    @property
    def phase(self) -> Phase:
        if self.match is None:
            return "shuffle" if self._shuffling else "lobby"
        return "deal" if self._dealing else self.match.phase

    @property
    def players(self) -> list[Chair]:
        """The chairs in which a person plays now, or is expected to."""
        return [chair for number, chair in enumerate(self.chairs) if not self.is_simulated(number)]

    @property
    def missing(self) -> list[Chair]:
        return [chair for chair in self.players if not chair.present]

    @property
    def at_rest(self) -> bool:
        return self.match is None or all(turn.at_rest for turn in self.match.turns)

    def is_simulated(self, number: int) -> bool:
        return self.match.is_simulated(number) if self.match else self.chairs[number].seat.bot is not None

    def warm_up(self) -> None:
        """Compile in the worker and then load here, so that the first piece does not stall the table."""
        call = partial(warm_up, self.setup.rulebook.edition)
        self.worker.submit(call, lambda _: call(), lambda _: None)

    def join(self, wish: Seat, number: int | None = None) -> Chair:
        """A chair for a newcomer. Once a game is under way, only an open one, and only as it is."""
        if self.phase == "lobby":
            adult, handicap = wish.adult and not self.setup.flat, wish.handicap and self.setup.offers_handicap
            wish = replace(wish, adult=adult, handicap=handicap)
            self._waited = 0.0
            return self.chairs.seat_person(wish, number)
        if number is None or number >= len(self.chairs) or not self.chairs[number].open:
            raise IllegalMove("all seats are taken.")
        return self.chairs[number]

    def arrive(self, chair: Chair, page: object) -> None:
        """Someone who comes back takes their seat back from a simulated player."""
        chair.page = page
        number = self.chairs.number_of(chair)
        if self.match is not None and number is not None and self.is_simulated(number):
            self.hand_over(number, None)

    def leave(self, chair: Chair) -> None:
        if self.phase == "lobby":
            self.chairs.vacate(chair)

    def release(self, number: int) -> None:
        """Let another phone take a seat whose own is lost."""
        chair = self.chairs[number]
        if chair.present:
            raise IllegalMove(f"{chair.name} is here, so that seat is not free.")
        chair.key = None

    def hand_over(self, number: int, bot: str | None) -> None:
        if self.match is None or self.match.over:
            raise IllegalMove("no game is under way.")
        self.match.hand_over(number, bot)
        self.hands.pop(number, None)
        if number in self._plans:
            self._plans.pop(number).cancel()

    def give_to_bot(self, number: int) -> None:
        self.hand_over(number, self.setup.rulebook.usual_bots[0])

    def pause(self, until_all_are_back: bool = False) -> None:
        self.paused, self._rejoining = True, until_all_are_back
        self._hold_the_match()

    def carry_on(self) -> None:
        """End a pause."""
        self.paused = self._rejoining = False
        self._hold_the_match()

    def _hold_the_match(self) -> None:
        if self.match is not None:
            self.match.paused = self.paused or self._dealing

    def go_on(self) -> None:
        """From the lobby into a game, from the results to the next round or the winners, and so on."""
        phase, match = self.phase, self.match
        if phase == "lobby":
            self._shuffle()
        elif phase == "measure" and match is not None:
            match.clear_the_table()
            if not match.over:
                self._deal(match)
        elif phase == "winners":
            self.save()
            self.saver.wait()
            self.match, self.saver.path = None, None
            self.setup = replace(self.setup, seed=secrets.randbits(31))
        else:
            return
        self.carry_on()
        self._waited = 0.0
        for chair in self.chairs:
            chair.ready = False

    def _shuffle(self) -> None:
        for chair in [chair for chair in self.chairs if chair.open]:
            self.chairs.vacate(chair)
        rulebook = self.setup.rulebook
        while len(self.chairs) < rulebook.fewest_seats:
            self.chairs.seat_bot(rulebook.usual_bots[0])
        seats = tuple(chair.seat for chair in self.chairs)
        kind = "family" if any(seat.adult for seat in seats) else self.setup.kind
        # How many would come was not known before, so a box that has too few boards for them is filled up.
        setup = replace(
            self.setup, kind=kind, seats=seats, fill_up=self.setup.fill_up or not self.chairs.fixed
        )
        self._shuffling, self.trouble = True, ""
        self.worker.submit(partial(shuffled_piles, setup), partial(self._begin, setup), self._cannot_begin)

    def _begin(self, setup: Setup, piles: Piles) -> None:
        self._shuffling = False
        self.match = Match(new_game(setup, piles))
        self._deal(self.match)

    def _cannot_begin(self, error: Exception) -> None:
        self._shuffling, self.trouble = False, str(error)

    def _deal(self, match: Match) -> None:
        match.deal()
        self.hands = {}
        self._dealing, self._waited, self._hurry = True, 0.0, 0.0
        self._hold_the_match()

    def hand_of(self, number: int | None) -> PageHand | None:
        """The hand of a person who is building. It outlasts a reload of their page."""
        match = self.match
        if match is None or number is None or self.phase != "build" or self.is_simulated(number):
            return None
        if match.turns[number].state != "building":
            return None
        if number not in self.hands:
            self.hands[number] = hand_for(match, number, self.worker)
        return self.hands[number]

    @property
    def wait(self) -> int | None:
        """Whole seconds until the game goes on by itself, if it will."""
        limit = self._wait_limit()
        return None if limit is None else max(0, math.ceil(limit - self._waited))

    def _wait_limit(self) -> float | None:
        phase, players = self.phase, self.players
        ready = [chair for chair in players if chair.ready]
        if phase == "deal":
            return COUNTDOWN
        if phase == "lobby":
            present = [chair for chair in players if chair.present]
            complete = not any(chair.open for chair in players) and all(chair.ready for chair in present)
            return COUNTDOWN if present and complete and not self.has_window else None
        if phase == "build":
            return PATIENCE if self._endless_turns() else None
        if phase not in ("measure", "winners"):
            return None
        if ready:
            return 0.0 if len(ready) == len(players) else PATIENCE
        return PATIENCE if phase == "measure" and not players else None

    def _endless_turns(self) -> list[int]:
        """In Mini no sand ends a round. These seats hold it up, since all who are here have given up."""
        assert self.match is not None
        building = [number for number, turn in enumerate(self.match.turns) if turn.state != "over"]
        missing = self.missing
        if len(missing) == len(self.players) or any(self.chairs[n] not in missing for n in building):
            return []
        return [number for number in building if math.isinf(self.match.turns[number].sand_left)]

    def catch_up(self, most_motion: float = math.inf) -> None:
        """Let the time pass that has passed on the clock. Physics beyond `most_motion` seconds is owed."""
        if self.closed:
            return
        before, self._now = self._now, self.clock()
        seconds = min(self._now - before, _LONGEST_STEP)
        self.worker.poll()
        if self._rejoining and not self.missing:
            self.carry_on()
        if self.match is not None:
            self._plan(self.match)
            owed = min(self._owed_motion + seconds, _MOST_OWED_MOTION)
            motion = min(owed, most_motion)
            self._owed_motion = 0.0 if self.at_rest else owed - motion
            self._advance(self.match, seconds, motion)
            self._save_when_due(seconds)
        if not self.paused:
            self._count_down(seconds)

    def _count_down(self, seconds: float) -> None:
        limit = self._wait_limit()
        self._waited = 0.0 if limit is None else self._waited + seconds
        if limit is None or self._waited < limit:
            return
        if self.phase == "deal":
            self._dealing = bool(self._plans) and self._waited < _PLANNING
            self._waited = self._waited if self._dealing else 0.0
            self._hold_the_match()
        elif self.phase == "build" and self.match is not None:
            for number in self._endless_turns():
                self.match.turns[number].stop()
        else:
            self.go_on()

    def _plan(self, match: Match) -> None:
        game = match.game
        for number in [number for number in self._plans if number not in match.unplanned]:
            self._plans.pop(number).cancel()
        for number in match.unplanned:
            if number not in self._plans:
                puzzle, bot = game.places[number].puzzle, game.bot_of(number)
                call = partial(plan_turn, game.setup, len(game.rounds), number, puzzle, bot)
                done, failed = partial(self._planned, match, number), partial(self._unplanned, match, number)
                self._plans[number] = self.worker.submit(call, done, failed)

    def _planned(self, match: Match, number: int, script: Script) -> None:
        del self._plans[number]
        if number in match.unplanned:
            match.schedule(number, script)

    def _unplanned(self, match: Match, number: int, error: Exception) -> None:
        del self._plans[number]
        self.trouble = f"{self.chairs[number].seat.name}: {error}"
        match.turns[number].stop()

    def _advance(self, match: Match, seconds: float, motion: float) -> None:
        speed = 1.0
        people = [turn for number, turn in enumerate(match.turns) if not self.is_simulated(number)]
        only_bots_play = people and all(turn.state == "over" for turn in people) and not match.unplanned
        if only_bots_play and all(turn.steady for turn in match.turns):  # a fall is too good to hurry over
            self._hurry = max(self._hurry, _LEAST_HURRY, (match.scripts_end - match.clock) / _CATCH_UP)
            speed = self._hurry
        match.advance(seconds * speed, motion)
        for hand in self.hands.values():
            hand.update(seconds)

    def _save_when_due(self, seconds: float) -> None:
        assert self.match is not None
        self._since_save += seconds
        state = len(self.match.game.events), [(chair.key, chair.local) for chair in self.chairs]
        changed = state != self._saved and self._since_save >= _SAVE_MOVES
        running = self.phase == "build" and not self.paused and self._since_save >= _SAVE_CLOCK
        if (changed or running) and not self.saver.busy:
            self._saved = state
            self.save()

    def save(self) -> None:
        if self.match is None:
            return
        game, self._since_save = self.match.game, 0.0
        seats = SeatFile(
            seed=game.setup.seed,
            code=self.code,
            port=self.port,
            keys=tuple(chair.key for chair in self.chairs),
            local=next((number for number, chair in enumerate(self.chairs) if chair.local), None),
            round=len(game.rounds),
            clock=self.match.clock,
        )
        self.saver.save(game, seats)

    def close(self) -> None:
        if self.closed:
            return
        self.closed = True
        self.pause()
        self.save()
        self.saver.wait()
        self.worker.stop()
        if self.match is not None:
            self.match.close()
