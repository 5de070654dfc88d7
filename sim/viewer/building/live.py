"""A scene that runs in Bullet at the window's pace, and costs nothing once it rests."""

import time

import numpy as np

from sim.draw.models.look import extent
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.tower.dynamics.settle import time_cap
from sim.tower.dynamics.world import Shake, World, furthest_move

_LONGEST_FRAME = 0.05  # simulated seconds; a slower window shows slow motion rather than stalling
_BUDGET = 0.012  # real seconds for Bullet in one frame
_SLICE = 0.005  # simulated seconds between looks at that budget
_FEW = 30  # pieces; with more, the linear program that confirms rest would stall the window
_UNSEEN = 0.1  # cubes
_TABLE_ENDS = 30.0  # cubes beyond where the pieces were let go


class Live:
    """`scene` is the table as it was let go, or as it came to rest. `shown` is what to draw meanwhile."""

    def __init__(self, scene: Scene) -> None:
        self.scene = self.shown = scene
        self.steady = True  # no piece has visibly left its place in `scene`
        self.tilt = (0.0, 0.0)  # degrees, and the downhill direction
        self._world: World | None = None
        self._shake: Shake | None = None
        self._ends = self._shaken = 0.0
        self._edge = extent([scene])

    @property
    def at_rest(self) -> bool:
        return self._world is None

    def now(self) -> Scene:
        """The table at this instant, fit to be judged and saved."""
        return self.scene if self._world is None else self._world.scene()

    def hold(self, scene: Scene) -> None:
        """Show the scene without letting go of it."""
        if self._world is not None:
            self._world.close()
        self.scene = self.shown = scene
        self._world = self._shake = None
        self.steady = True

    def let_go(self, scene: Scene) -> None:
        self.hold(scene)
        self._edge = extent([scene]) + np.array([[-_TABLE_ENDS], [_TABLE_ENDS]])
        self._world = World(scene, ask_statics=len(scene.pieces) <= _FEW)
        self.set_tilt(*self.tilt)

    def _awake(self) -> World:
        if self._world is None:
            self.let_go(self.scene)
        assert self._world is not None
        self._ends = max(self._ends * bool(self._shake), self._world.seconds + time_cap(self.scene))
        return self._world

    def set_tilt(self, degrees: float, toward_deg: float) -> None:
        self.tilt = degrees, toward_deg
        self._awake().tilt(*self.tilt)

    def shake(self, shake: Shake) -> None:
        """A shake of finite length."""
        (world := self._awake()).shake(shake)
        self._shake, self._shaken = shake, world.seconds
        self._ends = world.seconds + shake.seconds + time_cap(self.scene)

    @property
    def sway(self) -> tuple[float, float]:
        """How far, in cubes along x and y, the shaking has moved the table."""
        if self._world is None or (shake := self._shake) is None:
            return 0.0, 0.0
        seconds, pace = min(self._world.seconds - self._shaken, shake.seconds), 2 * np.pi * shake.hertz
        cubes = shake.g * self.scene.gravity / pace**2 * np.sin(pace * seconds)
        return cubes * np.cos(np.radians(shake.toward_deg)), cubes * np.sin(np.radians(shake.toward_deg))

    def advance(self, seconds: float) -> bool:
        """Let time pass, and say whether the table has just come to rest."""
        if (world := self._world) is None or seconds <= 0:
            return False
        left, deadline = min(seconds, _LONGEST_FRAME), time.perf_counter() + _BUDGET
        while left > 0 and not world.at_rest and time.perf_counter() < deadline:
            world.advance(min(left, _SLICE))
            left -= _SLICE
        if world.at_rest or world.seconds >= self._ends:
            self.hold(world.scene())
            return True
        self.shown = self.scene.with_pieces(world.pieces())
        self.steady = self.steady and furthest_move(self.scene.pieces, self.shown.pieces) < _UNSEEN
        if gone := [n for n, placed in enumerate(self.shown.pieces) if self._off_the_table(placed)]:
            self.let_go(world.scene().without(*gone))
        return False

    def _off_the_table(self, placed: Placed) -> bool:
        (x0, y0, _), (x1, y1, _) = self._edge.tolist()
        return not (x0 < placed.position[0] < x1 and y0 < placed.position[1] < y1)
