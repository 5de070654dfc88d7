"""A builder as a player of a turn: it takes its time, its hand errs, and it sends moves like anyone else."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from sim.bots.builders import Builder, second_thought
from sim.bots.effort import effort, varied
from sim.game.decks import Puzzle
from sim.match.moves import Move, Script, TimedMove
from sim.match.physics import ReleasedAtOnce, Releasing
from sim.match.reach import reachable
from sim.match.record import Record
from sim.match.turn import Turn
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.support.errors import IllegalMove, InputError
from sim.tower.collision.hand import Hand
from sim.tower.collision.squares import fills_squares
from sim.tower.dynamics.release import Release, release
from sim.tower.statics.equilibrium import balances
from sim.tower.tolerances import HEIGHT_DIGITS

HOURGLASS = 90.0  # seconds
_BASE_PACE = 0.5  # a base piece has its place already, so it takes this share of a placing time
_CLEARING_SECONDS = 1.5  # for each piece that is taken off
_FORGETS = 0.7  # the share of wrong bases that lack their last piece; the others lie one square off

Ending = Literal["out of pieces", "chose to stop", "out of time", "fell", "no base"]
Purpose = Literal["base", "stack", "clear"]


class PlayedMove(NamedTuple):
    """What came of one move at second `at`: the scene as the hand left it, and once everything rested.

    A `base` or `stack` step adds the last piece. A `clear` step takes pieces away.
    """

    at: float
    kind: Purpose
    held: Scene
    rested: Scene
    fell: bool = False
    margin_deg: float | None = None
    simulated: bool = False
    height: float = 0.0  # of the tower in `rested`, in cubes


@dataclass(frozen=True)
class Attempt:
    """A whole round of one simulated player, who stopped at `seconds` with `scene` on the table."""

    moves: tuple[PlayedMove, ...]
    scene: Scene
    seconds: float
    ended: Ending
    script: Script  # the same round as moves for a match
    fallen: tuple[int, ...] = ()  # the pieces of `scene` that lie apart from the tower


def build(
    builder: Builder,
    puzzle: Puzzle,
    table: Scene,
    seed: Sequence[int],
    hourglass: float = HOURGLASS,
    let_go: Releasing | None = None,
) -> Attempt:
    """Play one round on the empty `table`, outside any game. By default a fall ends once it is decided."""
    physics = ReleasedAtOnce(table, let_go or release)
    return play_turn(builder, puzzle, Turn(table, Record(hourglass), at_once=True, physics=physics), seed)


def play_turn(builder: Builder, puzzle: Puzzle, turn: Turn, seed: Sequence[int]) -> Attempt:
    """Play a turn of the pace "at once" to its end. The same `seed` gives any builder the same luck."""
    return _Player(builder, puzzle, turn, seed).play()


class _OutOfTime(Exception):
    pass


class _Aim(NamedTuple):
    placed: Placed
    guided: bool  # by the printed squares, so that the hand does not err


class _Player:
    def __init__(self, builder: Builder, puzzle: Puzzle, turn: Turn, seed: Sequence[int]) -> None:
        self.builder, self.puzzle, self.turn = builder, puzzle, turn
        self.hand = Hand(builder.slip, builder.twist)
        # Separate streams, so that one more draw of one kind does not change the luck of another.
        streams = map(np.random.default_rng, np.random.SeedSequence(list(seed)).spawn(5))
        self.finding, self.slipping_up, self.timing, self.choosing, self.erring = streams
        self.taken_back = 0
        self.fallen: tuple[int, ...] = ()
        self.moves: list[PlayedMove] = []
        self.script: list[TimedMove] = []

    def play(self) -> Attempt:
        try:
            ended = self._build()
            self.turn.play(Move.done())
        except _OutOfTime:
            ended = "out of time"
        self.script.append(TimedMove(self.turn.clock, Move.done()))
        moves, script = tuple(self.moves), tuple(self.script)
        return Attempt(moves, self.turn.scene, self.turn.clock, ended, script, self.fallen)

    def _spend(self, median_seconds: float) -> None:
        self.turn.advance_to(round(self.turn.clock + varied(median_seconds, self.timing), 3))
        if self.turn.state != "building":
            raise _OutOfTime

    def _build(self) -> Ending:
        self._spend(self.builder.think_seconds * effort(self.puzzle, self.turn.scene.edition))
        planned = self.builder.base(self.puzzle, self.turn.scene, self.finding)
        if not planned:
            return "no base"
        base = self._perhaps_wrong(self._checked_base(planned))
        for falls in range(self.builder.rebuilds + 1):
            if falls:
                self._clear(len(base))
            if not self.turn.scene.pieces and not self._lay(base):
                continue
            ended = self._stack(len(base))
            if ended != "fell":
                return ended
        return "fell"

    def _checked_base(self, planned: Sequence[Placed]) -> list[_Aim]:
        scene = self.turn.scene
        for placed in planned:
            scene = scene.adding(self._checked(placed, scene))
        return [_Aim(placed, fills_squares(scene, placed)) for placed in scene.pieces]

    def _checked(self, aim: object, scene: Scene) -> Placed:
        if not (isinstance(aim, Placed) and aim.piece in scene.spares.pieces):
            raise InputError(
                f"the builder {self.builder.name!r} chose something that it does not have. "
                "Return a Placed of one of table.spares."
            )
        return aim

    def _perhaps_wrong(self, base: list[_Aim]) -> list[_Aim]:
        chance, kind = self.slipping_up.random(2)
        if chance >= self.builder.wrong_base:
            return base
        if kind < _FORGETS and len(base) > 1:
            return base[:-1]
        return [aim._replace(placed=aim.placed.moved(dx=1)) for aim in base]

    def _lay(self, base: list[_Aim]) -> bool:
        """Whether it all stayed."""
        for placed, guided in base:
            if guided:
                self._spend(self.builder.place_seconds * _BASE_PACE)
                played = self._put("base", placed)
            else:
                played = self._put_by_eye(placed)
            if played.fell:
                return False
        return True

    def _stack(self, base_pieces: int) -> Ending:
        while len(self.turn.scene.pieces) < self.turn.pieces.total():
            aim = self.builder.choose(self.puzzle, self.turn.scene, self.turn.sand_left, self.choosing)
            if aim is None and len(self.turn.scene.pieces) > base_pieces:
                aim = self._take_back()
                if self.moves[-1].fell:
                    return "fell"
            if aim is None:
                in_time = self.turn.sand_left >= self.builder.place_seconds / 2
                return "chose to stop" if in_time else "out of time"
            if self._put_by_eye(self._checked(aim, self.turn.scene)).fell:
                return "fell"
        return "out of pieces"

    def _take_back(self) -> Placed | None:
        """Take the last piece off, if the builder then sees a better move; and give that move."""
        scene = self.turn.scene
        taking = Move.take(len(scene.pieces) - 1)
        if self.taken_back >= self.builder.takes_back or self.turn.refusal(taking):
            return None
        aim = second_thought(self.builder, scene, self.turn.sand_left, self.choosing)
        if aim is not None:
            self.taken_back += 1
            self._spend(_CLEARING_SECONDS)
            self._make("clear", taking, scene.without(-1))
        return aim

    def _put_by_eye(self, aim: Placed) -> PlayedMove:
        self._spend(self.builder.place_seconds)
        return self._put("stack", self.hand.place(self.turn.scene, aim, self.erring))

    def _put(self, kind: Purpose, placed: Placed) -> PlayedMove:
        scene = self.turn.scene
        placed = reachable(scene, placed)
        return self._make(kind, Move.put(placed), scene.adding(placed))

    def _make(self, kind: Purpose, move: Move, held: Scene) -> PlayedMove:
        try:
            self.turn.play(move)
        except IllegalMove as error:
            raise InputError(f"the builder {self.builder.name!r} made an illegal move: {error}") from None
        result = self.turn.last_release
        assert result is not None
        played = PlayedMove(
            self.turn.clock,
            kind,
            held,
            result.scene,
            result.fell,
            result.margin_deg,
            result.simulated,
            self._height(kind, result),
        )
        self.moves.append(played)
        self.script.append(TimedMove(self.turn.clock, move))
        return played

    def _height(self, kind: Purpose, result: Release) -> float:
        """The judge is asked only when a piece may lie apart from the tower, because that takes longer."""
        scene = result.scene
        if not self.fallen and kind != "clear" and not result.simulated:
            last = scene.pieces[-1]
            if last.bottom > 0.5 or fills_squares(scene, last):
                return round(scene.top, HEIGHT_DIGITS)
        self.fallen = self.turn.fallen
        return self.turn.judgement.height

    def _clear(self, base_pieces: int) -> None:
        """Keep the bottom of the tower as far as it is untouched. A disturbed base comes off whole."""
        before, after = self.moves[-1].held, self.moves[-1].rested
        pairs = enumerate(zip(before.pieces, after.pieces, strict=True))
        kept = next((n for n, (was, now) in pairs if was != now), len(after.pieces))
        while kept >= base_pieces and not balances(before.with_pieces(before.pieces[:kept])):
            kept -= 1
        clearing = Move.take(*range(kept, len(after.pieces)))
        if kept < base_pieces or self.turn.refusal(clearing):
            kept, clearing = 0, Move.take(*range(len(after.pieces)))
        self._spend(_CLEARING_SECONDS * (len(after.pieces) - kept))
        self._make("clear", clearing, after.with_pieces(after.pieces[:kept]))
