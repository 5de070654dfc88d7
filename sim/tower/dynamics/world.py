"""A scene alive in Bullet. Lengths are in cubes and times in seconds."""

import math
from collections.abc import Sequence
from dataclasses import replace
from types import TracebackType

import numpy as np

from sim.parts.placed import Placed
from sim.parts.polycube import Floats
from sim.parts.scene import Scene, slowness
from sim.tower.collision.sweep import untangled
from sim.tower.dynamics import bodies, poses
from sim.tower.dynamics.bullet import borrow, give_back, pybullet
from sim.tower.dynamics.grip import Grip
from sim.tower.dynamics.motion_kernel import travel
from sim.tower.dynamics.push import Push, Pushing
from sim.tower.dynamics.refinement import refinement_for
from sim.tower.dynamics.table_motion import Shake, TableMotion
from sim.tower.statics.equilibrium import statics_of
from sim.tower.statics.margin import margin

STEP = 0.001  # seconds for a 20 mm cube; at 240 Hz one verdict in ten is wrong
SOLVER_ITERATIONS = 50
TIME_CAP = 5.0  # simulated seconds for a 20 mm cube, after which whatever still trembles counts as resting

# Once a piece has fallen, and while anything still moves fast, steps are longer and the solver stops
# sooner. That changes where pieces land, which is chance anyway; benchmarks/stats.py checks the rest.
FALLEN = 0.25  # cubes
_FAST = 0.03  # cubes between two rest checks
_TUMBLING_STRIDE = 4
_TOPPLING_STEPS = 300  # if it has not gone by then, something holds it that statics leaves out
_LOOSE_ITERATIONS = 15  # in place of SOLVER_ITERATIONS, while pieces tumble in a `loose` world
_RESIDUALS = {1: 1e-7, _TUMBLING_STRIDE: 1e-3}  # squared cubes/s

# Rest: for some checks in a row, no point of any piece strays STILL cubes from where it was.
# Speed is no guide, because the solver keeps a tall tower trembling for ever.
CHECK_STEPS = 24  # between two rest checks; every stride divides it
STILL = 0.02
STILL_CHECKS = 5
JAMMED_CHECKS = 40  # a slow topple looks like rest at first, so wait this long while statics objects
CLEAR_DEG = 0.5  # with this much to spare Bullet agrees with statics; docs/stability.md has the figures

_NUDGE_STEPS = 800  # a nudge that has not arrived by then is blocked, and the hand gives up
_ROUNDING = 1e-6  # steps or cubes


def time_cap(scene: Scene) -> float:
    """Larger cubes fall more slowly."""
    return TIME_CAP * slowness(scene)


class World:
    """Lets the scene go. Pieces can be added, taken and gripped while the others keep their speed.

    Close it, or use it in a `with` block. The result does not depend on how time is cut into calls.
    Without `ask_statics`, rest takes longer to be seen, but no check waits for a large linear program.
    `toppling` says that it is known not to balance, so the start of its fall needs no short steps.
    `patience` is the seconds after the last change at which `advance` stops waiting for rest.
    `refinement` divides the step; by default it fits the scene.
    """

    def __init__(
        self,
        scene: Scene,
        ask_statics: bool = True,
        *,
        toppling: bool = False,
        patience: float = math.inf,
        refinement: int | None = None,
    ) -> None:
        self.start = scene  # each piece as it came into the world
        self._as_let_go = scene
        self._refinement = refinement or refinement_for(scene)
        self.step_seconds = STEP * slowness(scene) / self._refinement
        self.steps = 0  # of `step_seconds` each
        self._ask_statics, self._toppling, self._patience = ask_statics, toppling, patience
        self._client = borrow()
        pybullet.setPhysicsEngineParameter(
            warmStartingFactor=1.0,
            deterministicOverlappingPairs=1,
            useSplitImpulse=1,  # pieces that start a little inside each other part without a kick
            splitImpulsePenetrationThreshold=0.0,
            physicsClientId=self._client,
        )
        bodies.add_table(self._client, scene.friction)
        self._bodies = [bodies.add_piece(self._client, placed, scene) for placed in scene.pieces]
        self._first = self._poses()
        self._table = TableMotion()
        self._grip: Grip | None = None
        self._pushing: Pushing | None = None
        self._owed_steps = 0.0
        self._stride = self._iterations = 0
        self.loose = False  # whether the solver may stop sooner still, while pieces tumble
        self._pieces_changed()

    def close(self) -> None:
        if self._client >= 0:
            give_back(self._client)
            self._client = -1

    def __enter__(self) -> "World":
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self.close()

    @property
    def seconds(self) -> float:
        return self.steps * self.step_seconds

    @property
    def ended(self) -> bool:
        """Whether there is nothing more to wait for."""
        return self.at_rest or self.steps >= self._last_step

    def add(self, placed: Placed) -> None:
        """Let go of one more piece, which becomes the last."""
        self.start = self.start.adding(placed)
        self._bodies.append(bodies.add_piece(self._client, placed, self.start))
        self._first = np.vstack([self._first, self._poses()[-1:]])
        self._pieces_changed()

    def remove(self, *indices: int) -> None:
        self.open_hand()
        for index in sorted(indices, reverse=True):
            pybullet.removeBody(self._bodies.pop(index), physicsClientId=self._client)
        self.start = self.start.without(*indices)
        self._first = np.delete(self._first, indices, axis=0)
        self._pieces_changed()

    def grip(self, placed: Placed) -> None:
        """Add a piece that stays in the hand."""
        self.open_hand()
        self.add(placed)
        self._grip = Grip(self._client, self._bodies[-1], placed, STEP * slowness(self.start))

    def steer(self, target: Placed) -> None:
        """Move the gripped piece toward a pose, as far as the hand's force takes it."""
        assert self._grip is not None
        self._grip.steer(target)
        self._wake()

    def nudge(self, index: int, dx: float, dy: float) -> None:
        """Slide a piece with what it carries, and let go of it again. Nudges in a row add up."""
        if self._grip is not None and self._grip.body == self._bodies[index]:
            self.steer(self._grip.target.moved(dx, dy))
            return
        self.open_hand()
        placed = self.pieces()[index]
        self._grip = Grip(
            self._client, self._bodies[index], placed, STEP * slowness(self.start), nudging=True
        )
        self._toppling = False
        self.steer(placed.moved(dx, dy))

    def open_hand(self) -> None:
        if self._grip is not None:
            self._grip.open()
            self._grip = None
            self._wake()

    def push(self, push: Push) -> None:
        """Begin a push or a knock, on the piece that was at its point when the world began."""
        index = push.piece_in(self.start)
        self.step()  # Bullet takes a body's true inertia into account only from its second step
        self._pushing = Pushing(push, self.start, index, self._client, self._bodies[index], self.step_seconds)
        self._toppling = False
        self._wake()

    def tilt(self, degrees: float, toward_deg: float = 0.0) -> None:
        """Tilt the table so that downhill is `toward_deg` anticlockwise from +x. Poses stay the table's."""
        self._table = replace(self._table, tilt_deg=degrees, toward_deg=toward_deg)
        self._wake()

    def shake(self, shake: Shake | None) -> None:
        self._table = replace(self._table, shake=shake, shake_from=self.seconds)
        self._wake()

    @property
    def sway(self) -> tuple[float, float]:
        """How far, in cubes along x and y, the shaking has moved the table."""
        return self._table.sway(self.seconds, self.start.gravity)

    def _pieces_changed(self) -> None:
        self._radii = np.array([poses.radius_of(placed.piece.shape) for placed in self.start.pieces])
        self._toppling = self._toppling and not self.steps
        self._still_since = self.checked_poses = self._poses()  # the latter as of the last rest check
        self.travelled = np.zeros(len(self._bodies))  # by then, by each piece from its start
        self.lately = self.travelled  # and since the check before
        self._wake()

    def _wake(self) -> None:
        self.at_rest = not self._bodies
        self.jammed = False  # at rest although statics objects, or was not asked
        self._still_checks = 0
        self._woken_at = self.steps
        self._next_check = self.steps + CHECK_STEPS * self._refinement
        shaking = 0.0 if self._table.shake is None else self._table.shake.seconds
        self._last_step = self.steps + (shaking + self._patience) / self.step_seconds
        self._set_stride(_TUMBLING_STRIDE if self._toppling else 1)
        self._set_gravity()

    def _set_stride(self, stride: int) -> None:
        iterations = _LOOSE_ITERATIONS if self.loose and stride > 1 else SOLVER_ITERATIONS
        if (stride, iterations) != (self._stride, self._iterations):
            self._stride, self._iterations = stride, iterations
            pybullet.setPhysicsEngineParameter(
                numSolverIterations=iterations,
                fixedTimeStep=stride * self.step_seconds,
                solverResidualThreshold=_RESIDUALS[stride] / (slowness(self.start) * self._refinement) ** 2,
                physicsClientId=self._client,
            )

    def _set_gravity(self) -> None:
        if not self._table.shakes(self.seconds):
            self._table = replace(self._table, shake=None)
        self._gravity = self.start.gravity * self._table.gravity(self.seconds)
        pybullet.setGravity(*self._gravity.tolist(), physicsClientId=self._client)

    def step(self, steps: int = 1) -> None:
        """Take so many steps, at rest or not."""
        for _ in range(steps):
            if self._table.shake is not None:
                self._set_gravity()
            if self._grip is not None:
                self._grip.pull(self._gravity)
            if self._pushing is not None and not self._pushing.act():
                self._pushing = None
            pybullet.stepSimulation(self._client)
            self.steps += self._stride

    def advance(self, seconds: float) -> None:
        """Let time pass. A tower at rest is not stepped, so it costs nothing and does not creep."""
        self._owed_steps += seconds / self.step_seconds
        while not self.ended and self._owed_steps + _ROUNDING >= self._stride:
            due = min(self._owed_steps + _ROUNDING, self._next_check - self.steps)
            strides = max(1, int(due) // self._stride)
            self._owed_steps -= strides * self._stride
            self.step(strides)
            if self.steps >= self._next_check:
                self._next_check = self.steps + CHECK_STEPS * self._refinement
                self._check_rest()
        if self.ended:
            self._owed_steps = 0.0

    def advance_to_check(self) -> None:
        """Let time pass up to and including the next rest check."""
        self.advance((self._next_check - self.steps) * self.step_seconds)

    def motion(self, index: int) -> Floats:
        """A piece's velocity, then its spin in radians a second."""
        velocity, spin = pybullet.getBaseVelocity(self._bodies[index], self._client)
        return np.array(velocity + spin)

    def _poses(self) -> Floats:
        """A row for each body: its position, then its quaternion."""
        found = (pybullet.getBasePositionAndOrientation(body, self._client) for body in self._bodies)
        return np.array([position + quaternion for position, quaternion in found]).reshape(-1, 7)

    def _check_rest(self) -> None:
        if self._grip is not None and self._grip.nudging:
            if self._grip.arrived or self.steps - self._woken_at >= _NUDGE_STEPS * self._refinement:
                self.open_hand()
            return
        now = self._poses()
        self.travelled = travel(self._first, now, self._radii)
        self.lately = travel(self.checked_poses, now, self._radii)
        lately = max(self.lately.tolist())
        strayed = max(travel(self._still_since, now, self._radii).tolist())
        self.checked_poses = now
        fast, fallen = lately > _FAST, max(self.travelled.tolist()) > FALLEN
        disturbed = self._table.shake is not None or self._pushing is not None
        left_alone = not disturbed and self._grip is None
        if fallen or self.steps >= _TOPPLING_STEPS * self._refinement:
            self._toppling = False
        tumbling = left_alone and (self._toppling or (fast and fallen))
        self._set_stride(_TUMBLING_STRIDE if tumbling else 1)

        self._still_checks += 1
        if fast or disturbed or strayed >= STILL:
            self._still_since, self._still_checks = now, 0
        if self._still_checks >= JAMMED_CHECKS:
            self.at_rest = self.jammed = True
        elif left_alone and self._ask_statics:
            if self._still_checks == STILL_CHECKS:
                self.at_rest = self._balances(self._tidied())
            elif fallen and lately < STILL and self._still_checks < STILL_CHECKS:
                # After a fall there is no verdict to wait for: what is slow, lies flat and balances stays.
                scene = self._tidied()
                self.at_rest = all(map(_lies_flat, scene.pieces)) and self._balances(scene)

    def _balances(self, scene: Scene) -> bool:
        if self._table.tilt_deg:
            return (statics_of(scene).tilt_toward(self._table.toward_deg) or 0) > self._table.tilt_deg
        spare = margin(scene, CLEAR_DEG)
        return spare.tilt_deg is not None and not spare.needs_friction

    def pieces(self) -> tuple[Placed, ...]:
        """The poses exactly as Bullet has them, for drawing."""
        return tuple(map(poses.at_pose, self.start.pieces, self._poses().tolist()))

    def moved(self) -> float:
        """The furthest that the middle of any cube is from its start."""
        return poses.furthest_move(self.start.pieces, self.pieces())

    def _tidied(self, without: Sequence[int] = ()) -> Scene:
        now, pieces = self._poses(), list(self.start.pieces)
        moved = np.flatnonzero(travel(self._first, now, self._radii) >= poses.UNMOVED)
        if not len(moved) and not without:
            return self.start
        for n in set(moved.tolist()).difference(without):
            pieces[n] = poses.nominal(poses.at_pose(pieces[n], now[n].tolist()))
        return self.start.with_pieces(placed for n, placed in enumerate(pieces) if n not in without)

    def scene(self, without: Sequence[int] = ()) -> Scene:
        """The pieces now, without Bullet's hairs of creep and sag, fit to be judged and saved."""
        scene = self._tidied(without)
        return scene if scene is self._as_let_go else untangled(scene)


def _lies_flat(placed: Placed) -> bool:
    return placed.level and abs(placed.bottom - round(placed.bottom)) < _ROUNDING
