"""For a tower that fails: at which step, which pieces go, and what would save it."""

import math
from dataclasses import dataclass

from sim.parts.scene import Scene
from sim.tower.collision.contacts import TABLE, Contact, among
from sim.tower.collision.sweep import free_run
from sim.tower.statics.equilibrium import MANY, MARGINAL_DEG, Statics, loads_of
from sim.tower.statics.linear_program import LinearProgram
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
    frictions = dict.fromkeys((0.0, scene.friction)) if len(order) > MANY and contacts else ()
    programs = [LinearProgram(loads_of(scene, order), contacts, friction) for friction in frictions]

    def balances(laid: list[int]) -> bool:
        if not programs:
            return Statics(scene, laid, contacts).balances
        return any(program.keeping(set(laid)).balances() for program in programs)

    return next((piece for count, piece in enumerate(order, 1) if not balances(order[:count])), None)


def falling_pieces(scene: Scene, statics: Statics) -> set[int]:
    """The pieces that go first, and those that cannot stay without them. Knocks are not counted."""
    everything = statics.pieces
    while going := statics.falling():
        statics = Statics(scene, statics.pieces - going, statics.contacts)
    return everything - statics.pieces


class _Rescue:
    """Tries slides of single pieces on the judged part of a scene."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.budget = scene, _BUDGET
        self._base_ok = bool(judge(scene).base_ok)
        self._runs: dict[tuple[int, float], float] = {}

    def saves(self, piece: int, angle: float, cubes: float) -> bool:
        placed, x, y = self.scene.pieces[piece], math.cos(angle), math.sin(angle)
        if (piece, angle) not in self._runs:
            self._runs[piece, angle] = free_run(self.scene.without(piece), placed, (x, y, 0.0))
        if cubes > self._runs[piece, angle] + 1e-9 or self.budget <= 0:
            return False
        pieces = list(self.scene.pieces)
        pieces[piece] = placed.moved(x * cubes, y * cubes)
        statics = Statics(trial := self.scene.with_pieces(pieces))
        self.budget -= len(pieces) * (1 if statics.plainly_falls else 10)
        spare = min(MARGINAL_DEG * 1.05, math.degrees(math.atan(trial.friction)) / 2)
        return statics.bears(spare) and (not self._base_ok or bool(judge(trial).base_ok))

    def shortest(self, piece: int, angle: float, cubes: float) -> tuple[float, float, int]:
        """Shorten a slide that saves, along its line and then by turning it a little either way."""
        turn = math.tau / _DIRECTIONS
        while True:
            low = 0.0
            while cubes - low > 0.001:
                middle = (low + cubes) / 2
                low, cubes = (low, middle) if self.saves(piece, angle, middle) else (middle, cubes)
            better = None
            while better is None and turn > 0.01:
                better = next((a for a in (angle - turn, angle + turn) if self.saves(piece, a, low)), None)
                turn /= 2 if better is None else 1
            if better is None or not low:
                return cubes, angle, piece
            angle, cubes = better, low


def saving_slide(scene: Scene, statics: Statics) -> Slide | None:
    """The smallest slide of one piece that leaves the tower standing and a correct base correct.

    It searches rings of growing radius, so it can miss a very narrow window, and gives up on a huge scene.
    """
    order, going = sorted(statics.pieces), statics.falling()
    touching = {n for c in statics.contacts if going & {c.lower, c.upper} for n in (c.lower, c.upper)}
    suspects = [order.index(piece) for piece in sorted((going | touching) - {TABLE}, reverse=True)]
    rescue = _Rescue(scene.with_pieces(scene.pieces[piece] for piece in order))
    reach = max(max(placed.piece.shape.size) for placed in rescue.scene.pieces)
    angles = [math.tau * n / _DIRECTIONS for n in range(_DIRECTIONS)]
    cubes = 0.05
    while cubes <= reach and rescue.budget > 0:
        found = []
        for piece in suspects:
            angle = next((angle for angle in angles if rescue.saves(piece, angle, cubes)), None)
            found += [] if angle is None else [(piece, angle)]
        if found:
            rescue.budget = max(rescue.budget, _BUDGET // 2)
            slides = [rescue.shortest(piece, angle, cubes) for piece, angle in found]
            # Of slides that are as good, the first is of the latest piece, which is the easiest to move.
            cubes, angle, piece = next(slide for slide in slides if slide[0] < min(slides)[0] + 0.005)
            return Slide(order[piece], round(cubes * math.cos(angle), 6), round(cubes * math.sin(angle), 6))
        cubes += max(0.1, cubes / 5)
    return None
