"""What letting go does."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from sim.parts.giraffe import Giraffe
from sim.parts.progress import Progress
from sim.parts.scene import Scene, require_between
from sim.tower.dynamics.poses import furthest_move
from sim.tower.dynamics.world import FALLEN, World
from sim.tower.dynamics.world import time_cap as time_cap
from sim.tower.statics.equilibrium import Statics, critical_tilt
from sim.tower.verdict.judge import Judgement, judge

STOOD_WITHIN = FALLEN
CLEAR_DEG = 0.5  # with this much to spare Bullet agrees with statics; docs/stability.md has the figures
ENOUGH_DEG = 10.0  # a release's margin is not worked out beyond this

Engine = Literal["auto", "bullet"]


@dataclass(frozen=True)
class Settled(Judgement):
    """The judgement of `scene`, which is what was left after `seconds` of simulated time."""

    scene: Scene
    stood: bool
    at_rest: bool
    seconds: float
    moved: tuple[int, ...]  # the pieces that did not stay


def moved_pieces(before: Scene, after: Scene) -> tuple[int, ...]:
    pairs = enumerate(zip(before.pieces, after.pieces, strict=True))
    return tuple(n for n, (a, b) in pairs if a is not b and furthest_move((a,), (b,)) > STOOD_WITHIN)


def settle(
    scene: Scene,
    giraffe: Giraffe | None = None,
    *,
    seconds: float | None = None,
    progress: Progress | None = None,
) -> Settled:
    """Let go in Bullet until everything rests or `seconds` are simulated, and judge what is left."""
    cap = time_cap(scene) if seconds is None else seconds
    require_between("the time cap in seconds", cap, 0.001, 600)
    with World(scene) as world:
        for part in range(50):
            world.advance(cap / 50)
            if progress is not None:
                progress(part + 1, 50)
        left = world.scene()
    moved = moved_pieces(scene, left)
    return Settled(
        **vars(judge(left, giraffe)),
        scene=left,
        stood=not moved,
        at_rest=world.at_rest,
        seconds=world.seconds,
        moved=moved,
    )


def film(scene: Scene, fps: float = 30.0, *, as_released: bool = False) -> Iterator[Scene]:
    """The settling from `scene` on, `fps` frames to a simulated second.

    It ends as `settle` does, or with `as_released` as a fall in `release` does.
    """
    yield scene
    with World(scene, toppling=as_released and not Statics(scene).balances) as world:
        left = time_cap(scene)
        while True:
            world.advance(min(1 / fps, left))
            left -= 1 / fps
            if world.at_rest or left <= 0:
                break
            yield scene.with_pieces(world.pieces())
        yield world.scene()


@dataclass(frozen=True)
class Release:
    """`margin_deg` is the tilt to spare before anything moved, up to ENOUGH_DEG; None if it had none."""

    scene: Scene
    moved: tuple[int, ...]
    margin_deg: float | None
    simulated: bool

    @property
    def fell(self) -> bool:
        return bool(self.moved)


def let_go(scene: Scene, engine: Engine = "auto") -> tuple[float | None, World | None]:
    """The tilt to spare, and the world in which the scene now runs; None if it plainly stays as it is."""
    margin = critical_tilt(scene, ENOUGH_DEG)
    if engine == "auto" and margin is not None and margin >= CLEAR_DEG:
        return margin, None
    return margin, World(scene, toppling=margin is None, patience=time_cap(scene))


def outcome(scene: Scene, left: Scene, margin_deg: float | None) -> Release:
    """A tower that stays is given back unchanged, so that both engines go on from the same poses."""
    moved = moved_pieces(scene, left)
    return Release(left if moved or margin_deg is None else scene, moved, margin_deg, simulated=True)


def release(scene: Scene, engine: Engine = "auto") -> Release:
    """The hand lets go. `auto` asks Bullet only when the tower is close to falling, or falls."""
    margin, world = let_go(scene, engine)
    if world is None:
        return Release(scene, (), margin, simulated=False)
    with world:
        world.advance(math.inf)
        return outcome(scene, world.scene(), margin)
