"""The lab: every experiment on one tower. docs/stability.md explains them."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sim.game.box import Box
from sim.parts.editions import USUAL_BEVEL
from sim.parts.giraffe import Giraffe
from sim.parts.scene import Scene
from sim.study import experiments
from sim.study.experiments import (
    BevelRow,
    ForceRow,
    FrictionRow,
    HandRow,
    KnockRow,
    ShakeRow,
    StepRow,
    Tick,
    TiltRow,
)
from sim.study.risks import Risk, risks
from sim.study.sheets import DataTable, data_table
from sim.support import limits
from sim.support.errors import InputError, suggest
from sim.support.numbers import require_between
from sim.support.progress import Progress
from sim.support.shown import Shown
from sim.tower.collision.contacts import contacts_of
from sim.tower.collision.hand import Hand
from sim.tower.dynamics.settle import Settled, settle
from sim.tower.statics.equilibrium import acceleration_of, least_friction, statics_of
from sim.tower.verdict import describe
from sim.tower.verdict.builds import most_bevel
from sim.tower.verdict.check import Check, check

VERSION = 1
SLOW_EXPERIMENTS = ("tilt", "shake", "knock", "hand")
MOST_BUILDS = 1_000_000
MOST_STEPS = 64  # pieces; a larger tower's tilt is not worked out after each step
_FEW_PIECES = 16  # a larger tower gets fewer directions, frequencies and builds, and no friction curve
_OTHER_BEVELS = (0.02, 0.04, 0.06, 0.08, 0.1, 0.12)  # cubes
_OTHER_HANDS = (0.25, 0.5, 2.0, 4.0)  # times the given error


@dataclass
class Lab(Shown):
    """What the experiments on a tower found. One that was left out or cannot be done has no rows.

    `hand[given]` is the row of the hand that was asked for. `least_friction` is None if none is enough.
    """

    check: Check
    settled: Settled
    least_friction: float | None
    seed: int
    tilt: list[TiltRow] = field(default_factory=list)
    shake: list[ShakeRow] = field(default_factory=list)
    hand: list[HandRow] = field(default_factory=list)
    given: int = 0
    steps: list[StepRow] = field(default_factory=list)
    friction: list[FrictionRow] = field(default_factory=list)
    forces: list[ForceRow] = field(default_factory=list)
    bevel: list[BevelRow] = field(default_factory=list)
    knock: list[KnockRow] = field(default_factory=list)  # the smallest, if one was found
    knocked: bool = False  # whether any was tried
    most_bevel: float | None = None  # with which every step balances; not sought for a large tower
    risks: list[Risk] = field(default_factory=list)  # the likeliest first; none for a tower that falls

    @property
    def sharp_and_bevelled(self) -> tuple[BevelRow, BevelRow]:
        """The tower with sharp cubes, and with its own bevel or, if it has none, the usual one."""
        rows = {row.bevel: row for row in self.bevel}
        return rows[0.0], rows[self.check.scene.bevel or USUAL_BEVEL]

    @property
    def bevel_cost_deg(self) -> float:
        """The tilt to spare that this bevel takes away. A tower that falls has none to spare."""
        sharp, bevelled = self.sharp_and_bevelled
        return (sharp.tilt_deg or 0.0) - (bevelled.tilt_deg or 0.0)

    @property
    def usual_failure(self) -> StepRow | None:
        """The step that ends most builds of the given hand."""
        return max(
            (row for row in self.steps if row.failures), key=lambda row: row.failures or 0, default=None
        )

    @property
    def steady_g(self) -> float:
        """The steady acceleration that fells it. Rigid pieces do not stir in any gentler shake."""
        return acceleration_of(self.check.tilt_deg or 0.0)

    @property
    def worst_shake(self) -> ShakeRow | None:
        """The row of the gentlest shake that fells it."""
        return min((row for row in self.shake if row.fell_g), key=lambda row: row.fell_g or 0, default=None)

    @property
    def tables(self) -> dict[str, DataTable]:
        return {
            "tilt": data_table(TiltRow, self.tilt),
            "shake": data_table(ShakeRow, self.shake),
            "knock": data_table(KnockRow, self.knock),
            "hand": data_table(HandRow, self.hand),
            "steps": data_table(StepRow, self.steps),
            "friction": data_table(FrictionRow, self.friction),
            "bevel": data_table(BevelRow, self.bevel),
            "forces": data_table(ForceRow, self.forces),
        }

    @property
    def summary(self) -> dict[str, Any]:
        """The headline figures, fit for JSON."""
        result, failure, shake = self.check, self.usual_failure, self.worst_shake
        return {
            "version": VERSION,
            **{
                key: getattr(result, key)
                for key in ("base_ok", "height", "verdict", "tilt_deg", "toward_deg")
            },
            "gives": result.gives,
            "caught": result.caught,
            "needs_friction": result.needs_friction,
            "bevel": result.scene.bevel,
            "bevel_cost_deg": round(self.bevel_cost_deg, 6),
            "most_bevel": self.most_bevel,
            "greatest_risk": self.risks[0].cause if self.risks else None,
            "weakest_joint": result.weakest and describe.joint(result.scene, result.weakest),
            "stood_in_bullet": self.settled.stood,
            "least_friction": self.least_friction,
            "worst_shake": shake and shake._asdict(),
            "smallest_knock": self.knock[0]._asdict() if self.knock else None,
            "hand": self.hand[self.given]._asdict() if self.hand else None,
            "usual_failure": failure and failure._asdict(),
            "seed": self.seed,
        }


def lab(
    scene: Scene,
    hand: Hand | None = None,
    *,
    builds: int | None = None,
    seed: int = 0,
    skip: Collection[str] = (),
    giraffe: Giraffe | None = None,
    progress: Progress | None = None,
    box: Box | None = None,
) -> Lab:
    """Run the experiments on the scene's tower. Spare pieces elsewhere on the table take no part.

    `builds` is how often `hand` builds it: by default 400, and fewer for a large tower. `skip` names
    any of "tilt", "shake", "knock" and "hand". A calibrated `box` says how well the bevel and the friction
    are known.

    >>> found = sim.lab("column", skip="tilt,shake,knock,hand")
    >>> round(found.check.tilt_deg, 2), round(found.bevel_cost_deg, 2)
    (9.46, 1.12)
    """
    skip = {name.lower() for name in skip}
    for name in sorted(skip - set(SLOW_EXPERIMENTS)):
        raise InputError(f"no experiment to skip is called {name[:40]!r}. {suggest(name, SLOW_EXPERIMENTS)}")
    if builds is not None:
        require_between("the number of builds", builds, 1, MOST_BUILDS)
    if not scene.pieces:
        raise InputError("the scene has no pieces to experiment on. Add some, or try `ubongo tallest`.")
    result = check(scene, giraffe)
    order = sorted(result.statics.pieces)
    tower = scene.with_pieces(scene.pieces[n] for n in order)
    found = Lab(
        result, settle(tower, giraffe), least_friction(tower), seed, forces=experiments.forces(result)
    )
    large, stands = len(order) > _FEW_PIECES, result.tilt_deg is not None
    worst = round(result.toward_deg or 0.0, 3)
    ways, beats = [], []
    if stands and "tilt" not in skip:
        ways = [round((worst + angle) % 360, 3) for angle in range(0, 360, 90 if large else 30)]
    if stands and found.settled.stood and "shake" not in skip:
        rates = (1.0, 4.0) if large else (0.5, 1.0, 2.0, 5.0, 10.0)
        beats = [rate * math.sqrt(20 / scene.cube_mm) for rate in rates]
    found.knocked = stands and found.settled.stood and not large and "knock" not in skip
    builds = builds or max(20, min(400, round(400 * (_FEW_PIECES / len(order)) ** 2)))
    hands = {} if "hand" in skip else _hands(hand or Hand(), builds, large)
    grips = [] if large else _frictions(scene.friction, found.least_friction)

    # Work is counted in builds; a direction takes about as long as 80, and a frequency as 400.
    knocks = 200 * len(order) if found.knocked else 0
    total, done = 80 * len(ways) + 400 * len(beats) + knocks + sum(hands.values()) + 5 * len(grips), 0

    def worth(work: int) -> Tick:
        def tick() -> None:
            nonlocal done
            done += work
            if progress is not None:
                progress(done, total)

        return tick

    if ways:
        exact = np.arange(0.0, 360, 10 if large else 2).tolist()
        found.tilt = experiments.tilts(tower, exact, ways, worth(80))
    for hertz in beats:
        found.shake.append(experiments.shaking(tower, hertz, worst, found.steady_g))
        worth(400)()
    if found.knocked:
        found.knock = experiments.knocking(scene, order, worst)
        worth(knocks)()
    built = {one: experiments.building(tower, one, times, seed, worth(1)) for one, times in hands.items()}
    found.hand = [row for row, _ in built.values()]
    found.given = list(built).index(hand or Hand()) if built else 0
    for index, piece in enumerate(order):
        failures = built[hand or Hand()][1][index] if built else None
        spare = None if len(order) > MOST_STEPS else _spare(result, order[: index + 1])
        found.steps.append(StepRow(piece + 1, scene.label(piece), spare, failures))
    found.friction = experiments.frictions(tower, grips, worth(5))
    bevels = {0.0, scene.bevel or USUAL_BEVEL, *(() if large else _OTHER_BEVELS)}
    found.bevel = [experiments.bevelled(tower, bevel, by_steps=not large) for bevel in sorted(bevels)]
    found.most_bevel = None if large or scene.edition.flat else most_bevel(tower)
    by_hand = found.hand[found.given] if built else None
    found.risks = risks(result, found.settled.stood, found.most_bevel, found.least_friction, by_hand, box)
    return found


def _spare(result: Check, laid: list[int]) -> float | None:
    statics = statics_of(result.scene, laid, contacts_of(result.scene))
    return statics.limit().tilt_deg if statics.balances else None


def _hands(given: Hand, builds: int, large: bool) -> dict[Hand, int]:
    """The given hand among steadier and clumsier ones, and how often each builds."""
    factors = [f for f in _OTHER_HANDS if not large and f * given.slip <= 2 and f * given.twist <= 90]
    hands = {Hand(f * given.slip, f * given.twist): math.ceil(builds / 4) for f in factors} | {given: builds}
    return dict(sorted(hands.items(), key=lambda pair: (pair[0].slip, pair[0].twist)))


def _frictions(own: float, least: float | None) -> list[float]:
    if least is None:
        return []
    usual = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0)
    return sorted({own, least, min(1.5 * least, limits.FRICTION), *usual})
