"""What tilting and shaking the table do to a tower in Bullet.

These never ask whether the tower rests, so that Bullet's answer owes nothing to statics.
"""

from sim.parts.scene import Scene, slowness
from sim.tower.dynamics.settle import STOOD_WITHIN
from sim.tower.dynamics.world import Shake, World

_CHECK_STEPS = 50  # between two checks for a fall; nothing after it matters
_HOLD = 1.0  # seconds for a 20 mm cube; a tower 0.1° past its limit is down by then
_DROPPED = 0.9  # cubes; a piece that has come down a storey does not rock back


def _hold(scene: Scene) -> float:
    return _HOLD * slowness(scene)


def survives_tilt(scene: Scene, degrees: float, toward_deg: float) -> bool:
    """Whether no cube moves on a table held at this tilt."""
    with World(scene) as world:
        world.tilt(degrees, toward_deg)
        while world.seconds < _hold(scene):
            world.step(_CHECK_STEPS)
            if world.moved() > STOOD_WITHIN:
                return False
    return True


def tilt_in_bullet(scene: Scene, toward_deg: float, guess_deg: float = 5.0, within_deg: float = 0.1) -> float:
    """The tilt at which Bullet's tower goes, by bisection. A good guess saves time and changes nothing."""
    low, high, stride = 0.0, 90.0, within_deg
    trial = min(max(guess_deg, within_deg), 89.0)
    while high - low > within_deg * 1.001:
        if survives_tilt(scene, trial, toward_deg):
            low, trial = trial, trial + stride
        else:
            high, trial = trial, trial - stride
        stride *= 3
        if not low < trial < high:
            trial = (low + high) / 2
    return (low + high) / 2 if low else 0.0


def survives_shake(scene: Scene, shake: Shake) -> bool:
    """Whether it is back in its place after a shake of finite length. It may rock meanwhile."""
    calm = shake.seconds + _hold(scene)
    with World(scene) as world:
        world.shake(shake)
        while world.seconds < calm + _hold(scene):  # a slim tower rocks on, so wait for it to swing by
            world.step(_CHECK_STEPS)
            pairs = zip(scene.pieces, world.pieces(), strict=True)
            if any(was.position[2] - now.position[2] > _DROPPED for was, now in pairs):
                return False
            if world.seconds >= calm and world.moved() <= STOOD_WITHIN:
                return True
    return False
