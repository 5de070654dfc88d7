"""What becomes of one seat's pieces when the hand lets go. No rule of the game is in here."""

import math
from collections.abc import Callable

from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.tower.dynamics.poses import furthest_move
from sim.tower.dynamics.release import Release, let_go, outcome
from sim.tower.dynamics.world import World, time_cap

AT_ONCE = math.inf  # the seconds for which `advance` waits for rest
FEW_PIECES = 30  # with more, the linear programs of statics would stall a window
_UNSEEN = 0.1  # cubes; a piece that has moved less still seems to be in its place

Releasing = Callable[[Scene], Release]


class Physics:
    """Pieces stay where they are put, as Mini's tiles do. `scene` is as last changed or come to rest."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.last_release: Release | None = None  # what came of the last change, once it is at rest

    @property
    def at_rest(self) -> bool:
        return True

    @property
    def steady(self) -> bool:
        return True

    @property
    def shown(self) -> Scene:
        return self.scene

    @property
    def held(self) -> Placed | None:
        return None

    def now(self) -> Scene:
        return self.scene

    def put(self, placed: Placed) -> None:
        self.let_go_of(self.scene.adding(placed))

    def take(self, *indices: int) -> None:
        self.let_go_of(self.scene.without(*indices))

    def let_go_of(self, scene: Scene) -> None:
        """Begin again from these poses, with nothing moving."""
        self.scene = scene

    def advance(self, seconds: float) -> None:
        """Let time pass; AT_ONCE waits for rest."""

    def close(self) -> None:
        """Give back what the engine has borrowed."""


class ReleasedAtOnce(Physics):
    """A function says what is left after each change. Statistics, agents and benchmarks choose their own."""

    def __init__(self, scene: Scene, release: Releasing) -> None:
        super().__init__(scene)
        self._release = release

    def let_go_of(self, scene: Scene) -> None:
        self.last_release = self._release(scene)
        self.scene = self.last_release.scene


class LivePhysics(Physics):
    """Statics and Bullet. A world runs only while something moves or the hand holds a piece.

    It takes the same steps whether time passes frame by frame or all at once.
    """

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self._world: World | None = None
        self._holding = False  # the held piece is the world's last, and is not in `scene`
        self._margin_deg: float | None = None
        self._drawn: tuple[int, Scene, Placed | None] | None = None  # the step, and the poses at it

    @property
    def at_rest(self) -> bool:
        return self._world is None or self._world.ended

    @property
    def steady(self) -> bool:
        """Whether the pieces still seem to be where `scene` has them."""
        return self._world is None or furthest_move(self.scene.pieces, self.shown.pieces) < _UNSEEN

    @property
    def shown(self) -> Scene:
        """The exact poses of this moment, for drawing."""
        return self.scene if self._world is None else self._poses(self._world)[0]

    @property
    def held(self) -> Placed | None:
        return self._poses(self._running())[1] if self._holding else None

    def _poses(self, world: World) -> tuple[Scene, Placed | None]:
        if self._drawn is None or self._drawn[0] != world.steps:
            pieces = list(world.pieces())
            held = pieces.pop() if self._holding else None
            self._drawn = world.steps, self.scene.with_pieces(pieces), held
        return self._drawn[1:]

    def now(self) -> Scene:
        """The pieces on the table at this moment, fit to be judged and saved."""
        if self._world is None:
            return self.scene
        scene = self._world.scene()
        return scene.without(len(scene.pieces) - 1) if self._holding else scene

    def put(self, placed: Placed) -> None:
        if self._world is None:
            super().put(placed)
        else:
            self._world.add(placed)
            self._world_changed()

    def take(self, *indices: int) -> None:
        if self._world is None:
            super().take(*indices)
        else:
            self._world.remove(*indices)
            self._world_changed()

    def hold(self, placed: Placed) -> None:
        if self._holding:
            self._running().steer(placed)
        else:
            self._running().grip(placed)
            self._holding = True
            self._world_changed()

    def let_go(self) -> None:
        self._running().open_hand()
        self._holding = False
        self._world_changed()

    def lift(self) -> None:
        self._running().remove(len(self.scene.pieces))
        self._holding = False
        self._world_changed()

    def nudge(self, index: int, dx: float, dy: float) -> None:
        self._running().nudge(index, dx, dy)
        self._margin_deg = None

    def let_go_of(self, scene: Scene) -> None:
        self.close()
        self.scene = scene
        if len(scene.pieces) > FEW_PIECES:
            self._running()
            return
        self._margin_deg, self._world = let_go(scene)
        if self._world is None:
            self.last_release = Release(scene, (), self._margin_deg, simulated=False)

    def _running(self) -> World:
        if self._world is None:
            ask_statics = len(self.scene.pieces) <= FEW_PIECES
            self._world = World(self.scene, ask_statics, patience=time_cap(self.scene))
        return self._world

    def _world_changed(self) -> None:
        self._margin_deg = self._drawn = None
        self.scene = self.now()

    def advance(self, seconds: float) -> None:
        if self._world is None:
            return
        self._world.advance(seconds)
        if not self._world.ended:
            return
        if self._holding:
            self.scene = self._unchanged_or(self.now())
        else:
            release = outcome(self.scene, self._world.scene(), self._margin_deg)
            self.close()
            self.scene, self.last_release = release.scene, release

    def _unchanged_or(self, scene: Scene) -> Scene:
        return self.scene if scene == self.scene else scene

    def close(self) -> None:
        if self._world is not None:
            self._world.close()
        self._world = self._drawn = self._margin_deg = self.last_release = None
        self._holding = False
