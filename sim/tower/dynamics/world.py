"""A scene alive in Bullet. Lengths are in cubes and times in seconds."""

import math
from dataclasses import dataclass
from types import TracebackType

import numpy as np

from sim.parts.placed import Placed
from sim.parts.polycube import Floats
from sim.parts.rotation import matrix_of
from sim.parts.scene import Scene, slowness
from sim.tower.collision.sweep import untangled
from sim.tower.dynamics import bodies
from sim.tower.dynamics.bullet import borrow, give_back, pybullet
from sim.tower.statics.equilibrium import Statics

STEP = 0.001  # seconds for a 20 mm cube; at 240 Hz one verdict in ten is wrong
SOLVER_ITERATIONS = 50

# Once a piece has fallen, and while anything still moves fast, steps are longer and the solver stops
# sooner. That changes where pieces land, which is chance anyway; benchmarks/stats.py checks the rest.
FALLEN = 0.25  # cubes
_FAST = 0.03  # cubes in a look
_TUMBLING_STRIDE = 3
_TOPPLING_STEPS = 300  # if it has not gone by then, something holds it that statics leaves out
_RESIDUALS = {1: 1e-7, _TUMBLING_STRIDE: 1e-3}  # squared cubes/s

# Rest: for some looks in a row, no point of any piece strays STILL cubes from where it was.
# Speed is no guide, because the solver keeps a tall tower trembling for ever.
LOOK_STEPS = 24
STILL = 0.02
STILL_LOOKS = 5
JAMMED_LOOKS = 40  # a slow topple looks like rest at first, so wait this long while statics objects

_UNMOVED = 0.02  # cubes; a piece that crept less is given back exactly as it was
_NEARLY_LEVEL = 0.01  # cubes at the piece's far end


@dataclass(frozen=True)
class Shake:
    """A sine wave of the table along `toward_deg`, with a peak acceleration of `g` times gravity."""

    g: float
    hertz: float
    toward_deg: float = 0.0
    seconds: float = math.inf


class World:
    """Lets the scene go. Close it, or use it in a `with` block. To change the pieces, make a new one.

    Without `ask_statics`, rest takes longer to be seen, but no look waits for a large linear program.
    `toppling` says that it is known not to balance, so the start of its fall needs no short steps.
    """

    def __init__(self, scene: Scene, ask_statics: bool = True, *, toppling: bool = False) -> None:
        self.start, self._ask_statics = scene, ask_statics
        self.step_seconds = STEP * slowness(scene)
        self.steps = 0  # of `step_seconds` each
        self.at_rest = not scene.pieces
        self._client = client = borrow()
        pybullet.setPhysicsEngineParameter(
            numSolverIterations=SOLVER_ITERATIONS,
            warmStartingFactor=1.0,
            deterministicOverlappingPairs=1,
            useSplitImpulse=1,  # pieces that start a little inside each other part without a kick
            splitImpulsePenetrationThreshold=0.0,
            physicsClientId=client,
        )
        bodies.add_table(client, scene.friction)
        self._bodies = [bodies.add_piece(client, placed, scene.friction) for placed in scene.pieces]
        self._radii = np.array(
            [np.linalg.norm(p.piece.shape.centres, axis=1).max() + 0.87 for p in scene.pieces]
        )
        self._first = self._seen = self._last = self._poses()
        self._still_looks, self._owed = 0, 0.0
        self._tilt, self._shake_from = (0.0, 0.0), 0.0
        self._shake: Shake | None = None
        self._stride, self._toppling = 0, toppling
        self._wake()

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

    def tilt(self, degrees: float, toward_deg: float = 0.0) -> None:
        """Tilt the table so that downhill is `toward_deg` anticlockwise from +x. Poses stay the table's."""
        self._tilt = degrees, toward_deg
        self._wake()

    def shake(self, shake: Shake | None) -> None:
        self._shake, self._shake_from = shake, self.seconds
        self._wake()

    def _wake(self) -> None:
        self.at_rest, self._still_looks = not self._bodies, 0
        self._set_stride(_TUMBLING_STRIDE if self._toppling else 1)
        self._pull()

    def _set_stride(self, stride: int) -> None:
        if stride != self._stride:
            self._stride = stride
            pybullet.setPhysicsEngineParameter(
                fixedTimeStep=stride * self.step_seconds,
                solverResidualThreshold=_RESIDUALS[stride] * 20 / self.start.cube_mm,
                physicsClientId=self._client,
            )

    def _pull(self) -> None:
        """The table is the frame of reference, so tilting and shaking only change gravity."""
        tilt, toward = map(math.radians, self._tilt)
        x, y = math.sin(tilt) * math.cos(toward), math.sin(tilt) * math.sin(toward)
        if self._shake is not None and self.seconds - self._shake_from >= self._shake.seconds:
            self._shake = None
        if self._shake is not None:
            push = self._shake.g * math.sin(math.tau * self._shake.hertz * (self.seconds - self._shake_from))
            along = math.radians(self._shake.toward_deg)
            x, y = x + push * math.cos(along), y + push * math.sin(along)
        g = self.start.gravity
        pybullet.setGravity(g * x, g * y, -g * math.cos(tilt), physicsClientId=self._client)

    def step(self, steps: int = 1) -> None:
        """Take so many steps, at rest or not."""
        for _ in range(steps):
            if self._shake is not None:
                self._pull()
            pybullet.stepSimulation(self._client)
            self.steps += self._stride

    def advance(self, seconds: float) -> None:
        """Let time pass. A tower at rest is not stepped, so it costs nothing and does not creep."""
        self._owed += seconds / self.step_seconds
        while self._owed >= self._stride - 1e-6 and not self.at_rest:
            steps = min(int(self._owed + 1e-6), LOOK_STEPS - self.steps % LOOK_STEPS) // self._stride
            self.step(steps)
            self._owed -= steps * self._stride
            if self.steps % LOOK_STEPS == 0:
                self._look()
        if self.at_rest:
            self._owed = 0.0

    def _poses(self) -> Floats:
        """A row for each body: its position, then its quaternion."""
        poses = (pybullet.getBasePositionAndOrientation(body, self._client) for body in self._bodies)
        return np.array([position + quaternion for position, quaternion in poses]).reshape(-1, 7)

    def _travel(self, before: Floats, after: Floats) -> Floats:
        """For each piece, at least as far as any point of it has moved."""
        shift, alike = before[..., :3] - after[:, :3], (before[..., 3:] * after[:, 3:]).sum(axis=-1)
        chord = 2 * np.sqrt(np.abs(1 - alike * alike))  # of the turn, at a radius of 1
        return np.asarray(np.sqrt((shift * shift).sum(axis=-1)) + chord * self._radii)

    def _look(self) -> None:
        now = self._poses()
        lately, in_all, strayed = self._travel(np.array([self._last, self._first, self._seen]), now).max(
            axis=1
        )
        fast, fallen = lately > _FAST, in_all > FALLEN
        self._toppling &= not fallen and self.steps < _TOPPLING_STEPS
        tumbling = self._shake is None and (self._toppling or (fast and fallen))
        self._set_stride(_TUMBLING_STRIDE if tumbling else 1)
        self._last = now
        self._still_looks += 1
        if fast or self._shake is not None or strayed >= STILL:
            self._seen, self._still_looks = now, 0
        # After a fall there is no verdict to wait for: what is slow, lies flat and balances will stay.
        early = fallen and lately < STILL and self._still_looks < STILL_LOOKS
        if (early or self._still_looks == STILL_LOOKS) and self._ask_statics and self._shake is None:
            scene, (degrees, toward) = self._tidied(), self._tilt
            if not early or all(p.level and abs(p.bottom - round(p.bottom)) < 1e-6 for p in scene.pieces):
                statics = Statics(scene)
                self.at_rest = (statics.tilt_toward(toward) or 0) > degrees if degrees else statics.balances
        self.at_rest |= self._still_looks >= JAMMED_LOOKS

    def pieces(self) -> tuple[Placed, ...]:
        """The poses exactly as Bullet has them, for drawing."""
        return tuple(map(_at_pose, self.start.pieces, self._poses().tolist()))

    def moved(self) -> float:
        """The furthest that the middle of any cube is from its start."""
        return furthest_move(self.start.pieces, self.pieces())

    def _tidied(self) -> Scene:
        poses, pieces = self._poses(), list(self.start.pieces)
        moved = np.flatnonzero(self._travel(self._first, poses) >= _UNMOVED)
        for n in moved:
            pieces[n] = _nominal(_at_pose(pieces[n], poses[n].tolist()), self._radii[n])
        return self.start.with_pieces(pieces) if len(moved) else self.start

    def scene(self) -> Scene:
        """The table now, without Bullet's hairs of creep and sag, fit to be judged and saved."""
        scene = self._tidied()
        return scene if scene is self.start else untangled(scene)


def _at_pose(placed: Placed, pose: list[float]) -> Placed:
    x, y, z, w = pose[3:]
    turn = matrix_of((x, y, z, w)) @ bodies.principal(placed.piece.shape)[1].T
    return Placed.posed(placed.piece, pose[:3], turn, placed.density)


def _nominal(placed: Placed, radius: float) -> Placed:
    if math.radians(placed.lie.lean) * radius > _NEARLY_LEVEL:
        return placed
    level = placed.levelled()
    sag = round(level.bottom) - level.bottom
    return level.moved(dz=sag) if abs(sag) < _UNMOVED else level


def furthest_move(before: tuple[Placed, ...], after: tuple[Placed, ...]) -> float:
    """Cubes between the two places of the cube that moved most."""
    pairs = zip(before, after, strict=True)
    return max((float(np.linalg.norm(a.centres - b.centres, axis=1).max()) for a, b in pairs), default=0.0)
