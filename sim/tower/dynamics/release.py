"""The hand lets go: statics decides what is clear, and Bullet the rest."""

import math
from dataclasses import dataclass
from typing import Literal

from sim.parts.scene import Scene
from sim.tower.dynamics.early_end import until_decided
from sim.tower.dynamics.poses import furthest_move
from sim.tower.dynamics.world import CLEAR_DEG, FALLEN, World, time_cap
from sim.tower.statics.margin import margin

STOOD_WITHIN = FALLEN
ENOUGH_DEG = 10.0  # a release's margin is not worked out beyond this

Engine = Literal["auto", "bullet"]


def moved_pieces(before: Scene, after: Scene) -> tuple[int, ...]:
    pairs = enumerate(zip(before.pieces, after.pieces, strict=True))
    return tuple(n for n, (a, b) in pairs if a is not b and furthest_move((a,), (b,)) > STOOD_WITHIN)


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
    tilt_deg, _, needs_friction = margin(scene, ENOUGH_DEG)
    if engine == "auto" and tilt_deg is not None and tilt_deg >= CLEAR_DEG and not needs_friction:
        return tilt_deg, None
    return tilt_deg, World(scene, toppling=tilt_deg is None, patience=time_cap(scene))


def outcome(scene: Scene, left: Scene, margin_deg: float | None) -> Release:
    """A tower that stays is given back unchanged, so that both engines go on from the same poses."""
    moved = moved_pieces(scene, left)
    return Release(left if moved or margin_deg is None else scene, moved, margin_deg, simulated=True)


def release(scene: Scene, engine: Engine = "auto", *, whole_fall: bool = False) -> Release:
    """The hand lets go. `auto` asks Bullet only when the tower is close to falling, or falls.

    It also ends a fall as soon as it is clear what stays, unless it is asked for the `whole_fall`.
    """
    margin_deg, world = let_go(scene, engine)
    if world is None:
        return Release(scene, (), margin_deg, simulated=False)
    with world:
        if engine == "auto" and not whole_fall:
            return outcome(scene, until_decided(world), margin_deg)
        world.advance(math.inf)
        return outcome(scene, world.scene(), margin_deg)
