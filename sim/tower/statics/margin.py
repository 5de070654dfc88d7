"""What a tower has to spare, and whether to trust that. It is quick enough to ask after every piece."""

from typing import NamedTuple

from sim.parts.scene import Scene
from sim.tower.statics.equilibrium import Statics, acceleration_of, quickly, statics_of, tilt_of


class Margin(NamedTuple):
    """As `check` gives them. `tilt_deg` is None for a tower that falls."""

    tilt_deg: float | None
    caught: bool = False
    needs_friction: bool = False


def margin(scene: Scene, enough_deg: float = 90.0) -> Margin:
    """The margin of all pieces of the scene. The tilt is not worked out beyond `enough_deg`."""
    enough = acceleration_of(enough_deg)
    quick = quickly(scene, enough, slippery=True)
    if quick is not None:
        acceleration, needs_friction = quick
        return Margin(None) if acceleration < 0 else Margin(tilt_of(acceleration), False, needs_friction)
    statics = statics_of(scene)
    if not statics.balances:
        return Margin(None)
    acceleration = statics.limit(enough).acceleration
    return Margin(tilt_of(acceleration), statics.caught, statics.needs_friction(acceleration))


def surely_bears(scene: Scene, tilt_deg: float) -> bool:
    """Whether it bears this tilt in every direction without being caught and without needing friction."""
    needed = acceleration_of(tilt_deg)
    quick = quickly(scene, needed, stop_below=needed, slippery=True)
    if quick is not None:
        acceleration, needs_friction = quick
        return acceleration >= needed and not needs_friction
    return Statics(scene).surely_bears(tilt_deg)
