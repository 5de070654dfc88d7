"""A round that is being played: who is at the screen, the people's hands, and the simulated players."""

from functools import partial

from sim.bots.playing import plan_turn
from sim.match.match import Match
from sim.match.moves import Script
from sim.room.hand import PlayerHand
from sim.room.hints import Guide, Hints
from sim.room.round import Round
from sim.room.tile_hand import TileHand
from sim.room.tower_hand import TowerHand
from sim.room.view import Playing
from sim.support.worker import Job, Worker

# In seconds.
COUNTDOWN = 3.0  # before a round that all begin together
_CALL, _STOP = 0.9, 1.4  # for which the calls at the start and the end of a turn last
_PLANNING = 30.0  # for which people on phones wait for simulated players; the first ever must be compiled
_CATCH_UP = 6.0  # that people wait, at most, for simulated players to finish


class LiveRound(Round):
    """With the match's `in_turns`, the phases from "ready" to "stop" come once for each person."""

    def __init__(self, match: Match, worker: Worker, guide: Guide | None = None) -> None:
        super().__init__(match.game, len(match.game.rounds), match.turns)
        self.match, self.worker, self.guide = match, worker, guide
        self.at_screen: int | None = None
        self.failures: dict[int, str] = {}  # why a simulated player cannot play
        self.new_bests: set[int] = set()
        self._hands: dict[int, PlayerHand] = {}
        self._plans: dict[int, Job] = {}
        # Seconds since each person's turn ended. One that ended before a resume is long past.
        self._since_stop = {seat: _STOP for seat in self.people if self.places[seat].done}
        self._watched = len(self._since_stop) == len(self.people)  # no person has played in this round
        if match.in_turns:
            self._next_person()
        else:
            self.enter("deal")
        self._plan()

    @property
    def people(self) -> list[int]:
        return [seat for seat in self.game.seats if not self.match.is_simulated(seat)]

    @property
    def building(self) -> list[int]:
        """The people who have not stopped yet."""
        return [seat for seat in self.people if self.turns[seat].state in ("waiting", "building")]

    @property
    def _last_move(self) -> float:
        return 0.0 if self.flat and not self.game.in_round else self.match.scripts_end

    @property
    def only_watched(self) -> bool:
        return self._watched and self.match.in_turns

    @property
    def countdown(self) -> float | None:
        return COUNTDOWN - self.since if self.phase == "deal" and not self.match.in_turns else None

    def hand_of(self, seat: int | None) -> PlayerHand | None:
        """That of a person who is building. It outlasts a reload of their page."""
        if seat is None or self.phase != "build" or self.match.is_simulated(seat):
            return None
        turn = self.turns[seat]
        if turn.state != "building":
            return None
        if seat not in self._hands:
            hints = Hints(self.worker, self.game, seat, turn, self.guide)
            easy, play = self.game.setup.seats[seat].easy, partial(self.match.play, seat)
            self._hands[seat] = (TileHand if self.flat else TowerHand)(turn, play, easy, hints)
        return self._hands[seat]

    def hand_over(self, seat: int, bot: str | None) -> None:
        self._drop_hand(seat)
        self.match.hand_over(seat, bot)
        self._plan()

    def _drop_hand(self, seat: int) -> None:
        hand = self._hands.pop(seat, None)
        if hand is not None and hand.hints is not None:
            hand.hints.forget()

    def playing(self, seat: int) -> Playing:
        playing = super().playing(seat)
        waiting = self.turns[seat].state == "waiting" and not self.match.is_simulated(seat)
        hidden = (waiting or self.phase in ("ready", "deal")) and (
            self.flat or not playing.board.scene.pieces
        )
        board = playing.board._replace(face_down=True) if hidden else playing.board
        new_best = seat in self.new_bests and playing.filled  # a card that came too late is no success
        return playing._replace(board=board, new_best=new_best, calling=self._calling(seat))

    def _calling(self, seat: int) -> bool:
        if seat not in self._since_stop:
            return False
        return self._since_stop[seat] < _STOP or self.turns[seat].state == "stopping"

    def _next_person(self) -> None:
        self.at_screen = self.match.up_next
        self.enter("build" if self.at_screen is None else "ready")

    def advance(self, seconds: float, motion: float) -> None:
        self.since += seconds
        self._since_stop = {seat: since + seconds for seat, since in self._since_stop.items()}
        self._plan()
        if self.phase == "deal":
            self._deal()
        elif self.phase in ("build", "stop"):
            self._play(seconds, motion)
        self.follow(seconds)

    def _deal(self) -> None:
        in_turns = self.match.in_turns
        planned = not self.match.unplanned or (not in_turns and self.since > _PLANNING)
        if planned and self.since > (_CALL if in_turns else COUNTDOWN):
            if in_turns:
                self.match.begin_turn()
            self.enter("build")

    def _play(self, seconds: float, motion: float) -> None:
        if self.building or self.at_screen is not None or any(map(self._calling, self.people)):
            self._run(seconds, motion)
        elif not self.match.unplanned:
            if not self.only_watched and self.people:
                self.speed = max(self.speed, (self.ends - self.clock) / _CATCH_UP)
            self.hurry(seconds, motion)

    def _run(self, seconds: float, motion: float) -> None:
        self.match.advance(seconds, motion)
        if self.flat and self.match.in_turns and self.at_screen is None:
            self.clock = max(self.clock, min(self.clock + seconds, self.ends))

    def follow(self, seconds: float = 0.0) -> None:
        """Take in what a move or the time has done."""
        if not (self.flat and self.match.in_turns):
            self.clock = max(self.match.clock, *(place.at for place in self.places))
        elif self.at_screen is not None:
            self.clock = max(self.turns[self.at_screen].clock, self.places[self.at_screen].at)
        building = self.building
        for seat in self.people:
            if seat not in building:
                self._drop_hand(seat)
                self._since_stop.setdefault(seat, 0.0)
            elif hand := self.hand_of(seat):
                hand.update(seconds)
        if self.phase not in ("build", "stop"):
            return
        if self.at_screen is not None:
            if self.at_screen not in building and self.phase == "build":
                self.enter("stop")
            elif self.phase == "stop" and not self._calling(self.at_screen):
                self._next_person()
        elif self.played_out and not any(map(self._calling, self.people)):
            self.enter("measure")
        elif self.match.phase != "build" and not self.match.in_turns:
            self.phase = "stop"

    def _plan(self) -> None:
        """Have the worker plan the turn of each simulated seat that waits for one."""
        unplanned = self.match.unplanned
        for seat in [seat for seat in self._plans if seat not in unplanned]:
            self._plans.pop(seat).cancel()
        for seat in unplanned:
            if seat not in self._plans and seat not in self.failures:
                puzzle, bot = self.places[seat].puzzle, self.game.bot_of(seat)
                call = partial(plan_turn, self.game.setup, self.number, seat, puzzle, bot)
                done, failed = partial(self._planned, seat), partial(self._cannot_plan, seat)
                self._plans[seat] = self.worker.submit(call, done, failed)

    def _planned(self, seat: int, script: Script) -> None:
        del self._plans[seat]
        if seat in self.match.unplanned:
            self.match.schedule(seat, script)

    def _cannot_plan(self, seat: int, error: Exception) -> None:
        """At one screen the round waits until it is asked to try again. Phones go on without that seat."""
        del self._plans[seat]
        self.failures[seat] = f"{self.game.setup.seats[seat].name}: {error}"
        if not self.match.in_turns:
            self.turns[seat].stop()

    def close(self) -> None:
        for seat in list(self._hands):
            self._drop_hand(seat)
        if self._plans:
            self.worker.stop()  # a simulated player may be deep in a turn that nobody will see
        super().close()
