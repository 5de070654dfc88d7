"""A game in progress: its phases, and who plays when. Time is an argument, in seconds."""

import math
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from numbers import Integral, Real
from typing import Literal

from sim.game.rules import Game
from sim.match.moves import Done, Move, Script, TimedMove
from sim.match.physics import ReleasedAtOnce, Releasing
from sim.match.record import SeatRecord
from sim.match.turn import Turn
from sim.support.errors import IllegalMove, InputError

Pace = Literal["steps", "at once"]
Phase = Literal["deal", "build", "stop", "measure", "winners"]


class Match:
    """A game in progress: it deals, runs the clocks, and plays the moves that `game` records and scores.

    At the pace "steps" pieces move as time passes, for people to watch. At "at once" every move is
    followed to rest before it returns. With `in_turns` people share one screen: each waits for
    `begin_turn` and has a clock of their own. Without `timed` their sand does not run.

    A simulated seat waits for its script (see `schedule`). `on_deal` is called after each deal, and can
    give it one. A game that was saved in mid-round goes on from where each seat was.
    `let_go` replaces the physics of Junior's turns with a function, for statistics.
    """

    def __init__(
        self,
        game: Game,
        pace: Pace = "steps",
        *,
        in_turns: bool = False,
        timed: bool = True,
        on_deal: Callable[["Match"], None] | None = None,
        let_go: Releasing | None = None,
    ) -> None:
        if pace not in ("steps", "at once"):
            raise InputError(f'the pace is "steps" or "at once", not {pace!r:.40}.')
        self.game, self.pace, self.in_turns, self.timed = game, pace, in_turns, timed
        self.paused = False
        self.clock = 0.0  # of the whole table, on which the simulated seats play
        self.turns: list[Turn] = []
        self._on_deal, self._let_go = on_deal, let_go
        self._scripts: dict[int, deque[TimedMove]] = {}
        if game.in_round:
            self._set_the_table()

    @property
    def phase(self) -> Phase:
        if not self.turns:
            return "winners" if self.game.over else "deal"
        states = {turn.state for turn in self.turns}
        if states == {"over"}:
            return "measure"
        return "build" if states & {"waiting", "building"} else "stop"

    @property
    def over(self) -> bool:
        return self.game.over

    def deal(self) -> None:
        """Everyone draws a board or card, and the round begins."""
        self.game.deal()
        self._set_the_table()

    def clear_the_table(self) -> None:
        """End the measuring. The next phase is "deal", or after the last round "winners"."""
        if self.game.in_round:
            raise IllegalMove("this round has not ended yet.")
        self.turns = []

    def _set_the_table(self) -> None:
        self._scripts = {}
        self.turns = [self._turn_of(seat) for seat in self.game.seats]
        building = [turn.clock for turn in self.turns if turn.state == "building"]
        self.clock = max(building, default=0.0)
        if self._on_deal is not None:
            self._on_deal(self)

    def _turn_of(self, seat: int) -> Turn:
        place, setup = self.game.places[seat], self.game.setup
        physics = None if setup.flat or self._let_go is None else ReleasedAtOnce(place.scene, self._let_go)
        record = SeatRecord(self.game, seat)
        turn = Turn(place.scene, record, setup.scale, at_once=self.pace == "at once", physics=physics)
        turn.clock = place.at
        turn.timed = self.timed or self.is_simulated(seat)
        if place.done:
            turn.state = "over"
            return turn
        if self.in_turns or self.is_simulated(seat):
            turn.state = "waiting"
        turn.let_go_again()
        return turn

    def is_simulated(self, seat: int) -> bool:
        return self.game.bot_of(seat) is not None

    @property
    def unplanned(self) -> list[int]:
        """The simulated seats that still wait for their scripts."""
        waiting = [seat for seat, turn in enumerate(self.turns) if turn.state == "waiting"]
        return [seat for seat in waiting if self.is_simulated(seat)]

    @property
    def at_the_screen(self) -> int | None:
        """With `in_turns`, the person whose turn it is."""
        for seat, turn in enumerate(self.turns):
            if turn.state in ("building", "stopping") and not self.is_simulated(seat):
                return seat
        return None

    @property
    def up_next(self) -> int | None:
        """The person for whom `begin_turn` would start the clock now."""
        if self.at_the_screen is not None:
            return None
        waiting = (seat for seat, turn in enumerate(self.turns) if turn.state == "waiting")
        return next((seat for seat in waiting if not self.is_simulated(seat)), None)

    def begin_turn(self) -> int:
        """Start the next person's turn, and give their seat."""
        seat = self.up_next
        if seat is None:
            raise IllegalMove("nobody's turn can begin now.")
        self.turns[seat].state = "building"
        return seat

    def refusal(self, seat: int, move: Move) -> str | None:
        """Why the move would be refused, or None if it is legal."""
        return self._why_not_seat(seat) or self.turns[seat].refusal(move)

    def _why_not_seat(self, seat: int) -> str | None:
        if not (isinstance(seat, Integral) and seat in self.game.seats):
            return f"no seat has the index {seat!r:.20}. The seats are counted from 0."
        if not self.turns:
            return "the game is over." if self.over else "no board is dealt yet."
        if self.is_simulated(seat):
            return f"{self.game.setup.seats[seat].name} is a simulated player."
        return "the game is paused." if self.paused else None

    def play(self, seat: int, move: Move) -> None:
        """Make a person's move now. A move that raises `IllegalMove` has changed nothing."""
        reason = self._why_not_seat(seat)
        if reason:
            raise IllegalMove(reason)
        self.turns[seat].play(move)
        self._count_out()

    def schedule(self, seat: int, script: Script) -> None:
        """Give a simulated seat its moves. A late script catches up with the table's clock.

        A script begins on an empty board, so one for a turn under way clears it and starts from there.
        """
        if seat not in self.unplanned:
            raise IllegalMove(f"seat {seat + 1} waits for no script.")
        turn = self.turns[seat]
        turn.state = "building"
        self._scripts[seat] = deque(TimedMove(turn.clock + at, move) for at, move in script)
        if turn.scene.pieces:
            everything = Move.take(*range(len(turn.scene.pieces)))
            self._scripts[seat].appendleft(TimedMove(turn.clock, everything))
        # With clocks of their own, people must know from the start when the count would end.
        ahead = self.pace == "at once" or (self.in_turns and self.game.setup.flat)
        if not ahead:
            self._run_scripts(self.clock)
        elif not self.unplanned:
            self._run_scripts(math.inf)

    def hand_over(self, seat: int, bot: str | None) -> None:
        """Give a person's seat to a simulated player, or with None give it back."""
        self.game.hand_over(seat, bot)
        self._scripts.pop(seat, None)
        if self.turns and self.turns[seat].state in ("waiting", "building"):
            turn = self.turns[seat]
            if turn.held is not None:
                turn.play(Move.lift())
            turn.state = "waiting" if bot is not None or self.in_turns else "building"

    @property
    def scripts_end(self) -> float:
        """The second on the table's clock at which the last scheduled move is made."""
        ends = (
            min(script[-1].at, self.game.deadline(seat)) for seat, script in self._scripts.items() if script
        )
        return max(ends, default=self.clock)

    def advance(self, seconds: float, motion: float | None = None) -> None:
        """Let time pass. `motion` is the seconds for which pieces move, if that differs from the clocks.

        A window gives less motion when it hurries over a wait, or when a frame was very long.
        """
        if not (isinstance(seconds, Real) and 0 <= seconds < math.inf):
            raise InputError(
                f"the time that passes is a finite number of seconds from 0, not {seconds!r:.20}."
            )
        if self.paused or not self.game.in_round or self.up_next is not None:
            return
        self.clock += seconds
        self._run_scripts(self.clock)
        for seat, turn in enumerate(self.turns):
            if seat in self._scripts:
                turn.advance_to(self.clock, seconds if motion is None else motion)
            else:
                turn.advance(seconds, motion)

    def _run_scripts(self, until: float) -> None:
        """Make the moves that are due, in order of time; at the same instant the earlier seat is first."""
        while True:
            due = [(script[0].at, seat) for seat, script in self._scripts.items() if script]
            if not due or min(due)[0] > until:
                break
            seat = min(due)[1]
            at, move = self._scripts[seat].popleft()
            turn = self.turns[seat]
            if not isinstance(move, Done):  # a last fall is left for all to see
                turn.wait_for_rest()  # as it did when the script was worked out
            turn.advance_to(at, motion=0.0)
            # Only the end of the time, or physics that differs on another machine, refuses a planned move.
            with suppress(IllegalMove):
                turn.play(move)
            if not self._scripts[seat] or turn.state != "building":
                self._scripts[seat].clear()
                turn.stop()
            self._count_out()

    def _count_out(self) -> None:
        """A call can put the end of the count behind the clock of a seat that is still playing."""
        for turn in self.turns:
            if turn.state == "building" and not turn.sand_left:
                turn.stop()

    def close(self) -> None:
        """Give back the physics of a match that is left in mid-round."""
        for turn in self.turns:
            turn.close()
