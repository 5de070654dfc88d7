"""One builder's round: against the hourglass, with a hand that errs and physics that decides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from sim.bots.builders import Builder
from sim.bots.effort import effort, varied
from sim.game.decks import Puzzle
from sim.parts.errors import InputError
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.tower.collision.sweep import Hand
from sim.tower.dynamics.settle import Release, release
from sim.tower.statics.equilibrium import balances

HOURGLASS = 90.0  # seconds
_BASE_PACE = 0.5  # a base piece has its place already, so it takes this share of a placing time
_CLEARING_SECONDS = 1.5  # for each fallen piece

Ending = Literal["out of pieces", "chose to stop", "out of time", "fell", "no base"]
LetGo = Callable[[Scene], Release]


class Move(NamedTuple):
    """At second `at` the table is `held`, and once the hand has let go and all rests it is `rested`.

    A `base` or `stack` move adds the last piece. A `clear` move takes fallen pieces away.
    """

    at: float
    kind: Literal["base", "stack", "clear"]
    held: Scene
    rested: Scene
    fell: bool = False
    margin_deg: float | None = None
    simulated: bool = False


@dataclass(frozen=True)
class Attempt:
    """A whole round of one builder, who stopped at `seconds` with `scene` on the table."""

    moves: tuple[Move, ...]
    scene: Scene
    seconds: float
    ended: Ending


def build(
    builder: Builder,
    puzzle: Puzzle,
    table: Scene,
    seed: Sequence[int],
    hourglass: float = HOURGLASS,
    let_go: LetGo = release,
) -> Attempt:
    """Play one round on the empty `table`. The same `seed` gives any builder the same luck."""
    return _Round(builder, puzzle, table, seed, hourglass, let_go).play()


class _OutOfTime(Exception):
    pass


class _Round:
    def __init__(
        self,
        builder: Builder,
        puzzle: Puzzle,
        table: Scene,
        seed: Sequence[int],
        hourglass: float,
        let_go: LetGo,
    ) -> None:
        self.builder, self.puzzle, self.table = builder, puzzle, table
        self.hourglass, self.let_go = hourglass, let_go
        self.hand = Hand(builder.slip, builder.twist)
        # Separate streams, so that one more draw of one kind does not change the luck of another.
        streams = map(np.random.default_rng, np.random.SeedSequence(list(seed)).spawn(5))
        self.finding, self.slipping_up, self.timing, self.choosing, self.erring = streams
        self.now = 0.0
        self.moves: list[Move] = []

    def play(self) -> Attempt:
        try:
            ended = self._build()
        except _OutOfTime:
            ended, self.now = "out of time", self.hourglass
        return Attempt(tuple(self.moves), self.table, self.now, ended)

    def _spend(self, median_seconds: float) -> None:
        self.now = round(self.now + varied(median_seconds, self.timing), 3)
        if self.now > self.hourglass:
            raise _OutOfTime

    def _record(self, move: Move) -> None:
        self.moves.append(move)
        self.table = move.rested

    def _build(self) -> Ending:
        self._spend(self.builder.think_seconds * effort(self.puzzle, self.table.edition))
        if not (base := self.builder.base(self.puzzle, self.table, self.finding)):
            return "no base"
        base = self._perhaps_wrong(self._checked_base(base))
        for falls in range(self.builder.rebuilds + 1):
            if falls:
                self._clear(len(base))
            if not self.table.pieces and not self._lay(base):
                continue
            if (ended := self._stack()) != "fell":
                return ended
        return "fell"

    def _checked_base(self, base: Sequence[Placed]) -> tuple[Placed, ...]:
        table = self.table
        for placed in base:
            table = table.adding(self._checked(placed, table))
        table.require_possible()
        return table.pieces

    def _checked(self, aim: object, table: Scene) -> Placed:
        """A user's own builder plays by the rules too."""
        if not (
            isinstance(aim, Placed) and aim.piece in table.spares.pieces and np.isfinite(aim.position).all()
        ):
            raise InputError(
                f"the builder {self.builder.name!r} chose something that it does not have. "
                "Return a Placed of one of table.spares."
            )
        return aim

    def _perhaps_wrong(self, base: tuple[Placed, ...]) -> tuple[Placed, ...]:
        """The two usual mistakes: the last piece is forgotten, or the whole base lies one square off."""
        chance, kind = self.slipping_up.random(2)
        if chance >= self.builder.wrong_base:
            return base
        return base[:-1] if kind < 0.7 and len(base) > 1 else tuple(placed.moved(dx=1) for placed in base)

    def _lay(self, base: tuple[Placed, ...]) -> bool:
        for placed in base:
            self._spend(self.builder.place_seconds * _BASE_PACE)
            if not self._release("base", placed):
                return False
        return True

    def _stack(self) -> Ending:
        while self.table.spares:
            aim = self.builder.choose(self.puzzle, self.table, self.hourglass - self.now, self.choosing)
            if aim is None:
                return "chose to stop"
            self._spend(self.builder.place_seconds)
            if not self._release(
                "stack", self.hand.place(self.table, self._checked(aim, self.table), self.erring)
            ):
                return "fell"
        return "out of pieces"

    def _release(self, kind: Literal["base", "stack"], placed: Placed) -> bool:
        held = self.table.adding(placed)
        result = self.let_go(held)
        self._record(
            Move(self.now, kind, held, result.scene, result.fell, result.margin_deg, result.simulated)
        )
        return not result.fell

    def _clear(self, base_pieces: int) -> None:
        """Keep the bottom of the tower as far as it is untouched. A disturbed base comes off whole."""
        before, after = self.moves[-1].held, self.moves[-1].rested
        pairs = enumerate(zip(before.pieces, after.pieces, strict=True))
        untouched = next((n for n, (was, now) in pairs if was != now), len(after.pieces))
        while untouched >= base_pieces and not balances(before.with_pieces(before.pieces[:untouched])):
            untouched -= 1
        kept = before.with_pieces(before.pieces[:untouched] if untouched >= base_pieces else ())
        self._spend(_CLEARING_SECONDS * (len(after.pieces) - len(kept.pieces)))
        self._record(Move(self.now, "clear", kept, kept))
