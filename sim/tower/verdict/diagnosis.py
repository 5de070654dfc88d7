"""For a tower that fails: at which step, which pieces go, and what would save it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sim.parts.scene import Scene
from sim.tower.collision.contacts import TABLE, Contact, among
from sim.tower.statics.equilibrium import MANY, Statics, loads_of, statics_of
from sim.tower.statics.linear_program import LinearProgram
from sim.tower.tolerances import MARGINAL_DEG, ROUNDING, SLIDE_ANGLE, SLIDE_PRECISION, SLIDE_TIE
from sim.tower.verdict.judge import judge

_DIRECTIONS = 16
_BUDGET = 60_000  # pieces judged in one search for a slide; a linear program counts ten times


@dataclass(frozen=True)
class Slide:
    """Move `piece` by (dx, dy) cubes, and leave the others where they are."""

    piece: int
    dx: float
    dy: float

    @property
    def cubes(self) -> float:
        return math.hypot(self.dx, self.dy)


def first_failing_step(scene: Scene, pieces: set[int], contacts: list[Contact]) -> int | None:
    """The index of the first piece after which those laid so far cannot balance."""
    order, contacts = sorted(pieces), among(pieces, contacts)
    # Two warm programs for a large pile: most steps need no friction, which is far quicker to show.
    programs = []
    if len(order) > MANY and contacts:
        loads = loads_of(scene, order)
        programs = [LinearProgram(loads, contacts, friction) for friction in sorted({0.0, scene.friction})]

    def balances(laid: list[int]) -> bool:
        if any(program.keeping(set(laid)).balances() for program in programs):
            return True
        return statics_of(scene, laid, contacts).balances

    for count, piece in enumerate(order, 1):
        if not balances(order[:count]):
            return piece
    return None


def _going(statics: Statics) -> set[int]:
    """The pieces that start to move at once. A hook that is caught is not among them."""
    if statics.balances:
        return set()
    return statics.with_catches().falling() or statics.falling()


def falling_pieces(scene: Scene, statics: Statics) -> set[int]:
    """The pieces that go first, and those that cannot stay without them. Knocks are not counted."""
    everything = statics.pieces
    while True:
        going = _going(statics)
        if not going:
            return everything - statics.pieces
        statics = statics_of(scene, statics.pieces - going, statics.contacts)


class _Trial(NamedTuple):
    cubes: float
    angle: float  # radians, anticlockwise from +x
    piece: int


class _Rescue:
    """Tries slides of single pieces on the judged part of a scene."""

    def __init__(self, scene: Scene, hooked: bool) -> None:
        self.scene, self.budget = scene, _BUDGET
        self._statics = statics_of if hooked else Statics  # upright faces are slow, and seldom matter
        self._base_ok = bool(judge(scene).base_ok)
        self._runs: dict[tuple[int, float], float] = {}

    def saves(self, trial: _Trial) -> bool:
        from sim.tower.collision.sweep import free_run  # a tower that stands needs no compiled code

        cubes, angle, piece = trial
        placed, x, y = self.scene.pieces[piece], math.cos(angle), math.sin(angle)
        if (piece, angle) not in self._runs:
            self._runs[piece, angle] = free_run(self.scene.without(piece), placed, (x, y, 0.0))
        if cubes > self._runs[piece, angle] + ROUNDING or self.budget <= 0:
            return False
        pieces = list(self.scene.pieces)
        pieces[piece] = placed.moved(x * cubes, y * cubes)
        changed = self.scene.with_pieces(pieces)
        statics = self._statics(changed)
        self.budget -= len(pieces) * (1 if statics.plainly_falls else 10)
        spare = min(MARGINAL_DEG * 1.05, math.degrees(math.atan(changed.friction)) / 2)
        if not statics.bears(spare):
            return False
        return not self._base_ok or bool(judge(changed).base_ok)

    def first_that_saves(self, piece: int, cubes: float, angles: Iterable[float]) -> _Trial | None:
        return next(filter(self.saves, (_Trial(cubes, angle, piece) for angle in angles)), None)

    def shortest(self, best: _Trial) -> _Trial:
        """Shorten a slide that saves, along its line and then by turning it a little either way."""
        angle_step = math.tau / _DIRECTIONS
        while True:
            too_short = 0.0
            while best.cubes - too_short > SLIDE_PRECISION:
                middle = best._replace(cubes=(too_short + best.cubes) / 2)
                if self.saves(middle):
                    best = middle
                else:
                    too_short = middle.cubes
            better = None
            while better is None and angle_step > SLIDE_ANGLE:
                better = self.first_that_saves(
                    best.piece, too_short, (best.angle - angle_step, best.angle + angle_step)
                )
                if better is None:
                    angle_step /= 2
            if better is None or too_short == 0:
                return best
            best = better


def saving_slide(scene: Scene, statics: Statics) -> Slide | None:
    """The smallest slide of one piece that leaves the tower standing and a correct base correct.

    It searches rings of growing radius, so it can miss a very narrow window, and gives up on a huge scene.
    """
    order, going = sorted(statics.pieces), _going(statics)
    touching = {n for c in statics.contacts if going & {c.lower, c.upper} for n in (c.lower, c.upper)}
    suspects = [order.index(piece) for piece in sorted((going | touching) - {TABLE}, reverse=True)]
    rescue = _Rescue(
        scene.with_pieces(scene.pieces[piece] for piece in order), hooked=going != statics.falling()
    )
    reach = max(max(placed.piece.shape.size) for placed in rescue.scene.pieces)
    angles = [math.tau * n / _DIRECTIONS for n in range(_DIRECTIONS)]
    cubes = 0.05
    while cubes <= reach and rescue.budget > 0:
        tried = [rescue.first_that_saves(piece, cubes, angles) for piece in suspects]
        found = [trial for trial in tried if trial is not None]
        if found:
            rescue.budget = max(rescue.budget, _BUDGET // 2)
            slides = [rescue.shortest(trial) for trial in found]
            # Of slides that are as good, the first is of the latest piece, which is the easiest to move.
            cubes, angle, piece = next(one for one in slides if one.cubes < min(slides).cubes + SLIDE_TIE)
            return Slide(order[piece], round(cubes * math.cos(angle), 6), round(cubes * math.sin(angle), 6))
        cubes += max(0.1, cubes / 5)
    return None
