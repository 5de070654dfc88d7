"""The lab's experiments. Each takes a tower and gives a table, whose rows are named tuples.

Directions are degrees anticlockwise from +x. `tick` is called after each unit of slow work.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sim.parts.scene import GRAVITY, Scene, slowness
from sim.study.intervals import rate
from sim.tower.collision.hand import Hand
from sim.tower.collision.sweep import rebevelled
from sim.tower.dynamics.table_motion import Shake
from sim.tower.dynamics.tilt_shake import smallest_knock, survives_shake, tilt_in_bullet
from sim.tower.statics.equilibrium import critical_tilt, statics_of
from sim.tower.verdict import describe
from sim.tower.verdict.builds import count_builds
from sim.tower.verdict.check import Check

SHAKE_SECONDS = 2.0  # for a 20 mm cube
HARDEST_SHAKE = 2.0  # g
_GENTLEST_SHAKE = 0.002
MARBLE_GRAMS = 5.0  # an ordinary one, of glass and 16 mm across

Tick = Callable[[], None]


class TiltRow(NamedTuple):
    toward_deg: float
    statics_deg: float
    bullet_deg: float | None


class ShakeRow(NamedTuple):
    """The hardest shake that it survived below the gentlest that felled it. Amplitudes are peak values."""

    hertz: float
    toward_deg: float
    seconds: float
    survived_g: float
    fell_g: float | None
    fell_mm: float | None


class KnockRow(NamedTuple):
    """The weakest level knock that brings a piece down: on which piece, where in cubes, and which way.

    `marble_cm_s` is the speed at which a marble has that momentum.
    """

    piece: str
    x: float
    y: float
    z: float
    toward_deg: float
    newton_seconds: float
    marble_cm_s: float


class HandRow(NamedTuple):
    slip_cubes: float
    slip_mm: float
    twist_deg: float
    builds: int
    survived: int
    chance: float
    chance_low: float
    chance_high: float


class StepRow(NamedTuple):
    """`tilt_deg` is to spare after this step when all is exact. `failures` are the erring builds that end."""

    step: int
    piece: str
    tilt_deg: float | None
    failures: int | None


class FrictionRow(NamedTuple):
    friction: float
    tilt_deg: float | None


class BevelRow(NamedTuple):
    """`tilt_deg` is of the finished tower, and `worst_step_deg` the least after any step. None is a fall."""

    bevel: float
    bevel_mm: float
    height: float
    tilt_deg: float | None
    worst_step_deg: float | None


class ForceRow(NamedTuple):
    """The force on `upper`. Only a joint that alone carries its load has a tilt and a margin of its own."""

    upper: str
    lower: str
    x: float
    y: float
    z: float
    newtons: float
    newtons_x: float
    newtons_y: float
    newtons_z: float
    tilt_deg: float | None
    margin_mm: float | None
    weakest: bool


def tilts(tower: Scene, exact: Sequence[float], simulated: Sequence[float], tick: Tick) -> list[TiltRow]:
    """The critical tilt of a tower that balances by statics, and in the `simulated` directions by Bullet."""
    statics, rows = statics_of(tower), []
    for toward in sorted({*exact, *simulated}):
        limit, bullet = statics.tilt_toward(toward) or 0.0, None
        if toward in simulated:
            bullet = tilt_in_bullet(tower, toward, 0.96 * limit, max(0.1, limit / 50))
            tick()
        rows.append(TiltRow(toward, limit, bullet))
    return rows


def shaking(tower: Scene, hertz: float, toward_deg: float, steady_g: float) -> ShakeRow:
    """Shake ever harder from `steady_g`, the steady acceleration that fells it, and close in to within 10%.

    Below `steady_g` rigid pieces do not stir, and a fall in Bullet would only come from its soft contacts.
    Rocking is chaotic, and a harder shake may be survived again. So this climbs, and bisects only at the end.
    """
    seconds = SHAKE_SECONDS * slowness(tower)
    survived, fell = min(steady_g, HARDEST_SHAKE), math.inf
    g = max(1.09 * survived, _GENTLEST_SHAKE)
    while survived < HARDEST_SHAKE and fell > max(1.1 * survived, _GENTLEST_SHAKE):
        g = min(g, HARDEST_SHAKE)
        if survives_shake(tower, Shake(g, hertz, toward_deg, seconds)):
            survived = g
        else:
            fell = g
        g = min(1.5 * survived, math.sqrt(survived * fell))
    if fell == math.inf:
        return ShakeRow(hertz, toward_deg, seconds, survived, None, None)
    travel = fell * GRAVITY * 1000 / (math.tau * hertz) ** 2
    return ShakeRow(hertz, toward_deg, seconds, survived, fell, travel)


def knocking(scene: Scene, order: Sequence[int], toward_deg: float) -> list[KnockRow]:
    """One row for the tower of the pieces in `order`, or none if no knock that was tried fells it."""
    tower = scene.with_pieces(scene.pieces[n] for n in order)
    knock = smallest_knock(tower, toward_deg)
    if knock is None:
        return []
    x, y, _ = knock.newtons
    toward = round(math.degrees(math.atan2(y, x)), 3) % 360
    speed = 100 * knock.newton_seconds / (MARBLE_GRAMS / 1000)
    return [
        KnockRow(scene.label(order[knock.piece_in(tower)]), *knock.point, toward, knock.newton_seconds, speed)
    ]


def building(tower: Scene, hand: Hand, builds: int, seed: int, tick: Tick) -> tuple[HandRow, Counter[int]]:
    """The chance of a finished tower, and how often each piece ends a build. All hands get the same luck."""
    counted = count_builds(tower, hand, builds, seed, tick)
    chance, low, high = (part or 0.0 for part in rate(counted.finished, builds)[:3])
    slip_mm = hand.slip * tower.cube_mm
    return HandRow(
        hand.slip, slip_mm, hand.twist, builds, counted.finished, chance, low, high
    ), counted.failures


def frictions(tower: Scene, values: Sequence[float], tick: Tick) -> list[FrictionRow]:
    rows = []
    for friction in sorted(set(values)):
        rows.append(FrictionRow(friction, critical_tilt(replace(tower, friction=friction))))
        tick()
    return rows


def bevelled(tower: Scene, bevel: float, by_steps: bool) -> BevelRow:
    """The same tower, were its cubes cut back by `bevel`."""
    cut = tower if bevel == tower.bevel else rebevelled(tower, bevel)
    tilt = worst = critical_tilt(cut)
    for count in range(1, len(cut.pieces)) if by_steps else ():
        if worst is not None:
            worst = critical_tilt(cut.with_pieces(cut.pieces[:count]), worst)
    return BevelRow(bevel, bevel * tower.cube_mm, cut.top, tilt, worst if by_steps else None)


def forces(result: Check) -> list[ForceRow]:
    """A row for each of `result.forces`, in their order."""
    scene, rows = result.scene, []
    joints = result.statics.lone_joints
    for contact, (fx, fy, fz) in result.forces:
        tilt = margin = None
        if contact in joints:
            joint = joints[contact]
            inside = max(min(joint.edges)[0], 0.0)
            tilt, margin = math.degrees(math.atan2(inside, abs(joint.lever))), inside * scene.cube_mm
        x, y, z = np.mean(contact.points, axis=0).tolist()
        names = scene.label(contact.upper), describe.carrier(scene, contact)
        weakest = contact == result.weakest
        rows.append(ForceRow(*names, x, y, z, math.hypot(fx, fy, fz), fx, fy, fz, tilt, margin, weakest))
    return rows
