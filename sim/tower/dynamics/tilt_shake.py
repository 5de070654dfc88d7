"""What tilting and shaking the table, or a knock, do to a tower in Bullet.

These never ask statics whether the tower rests, so that Bullet's answer owes nothing to it.
"""

import math

from sim.parts.placed import Placed
from sim.parts.rotation import Point
from sim.parts.scene import Scene, slowness
from sim.tower.dynamics.push import Push
from sim.tower.dynamics.release import STOOD_WITHIN
from sim.tower.dynamics.table_motion import Shake
from sim.tower.dynamics.world import World

_CHECK_STEPS = 50  # between two checks for a fall; nothing after it matters
_HOLD = 1.0  # seconds for a 20 mm cube; a tower 0.1° past its limit is down by then
_DROPPED = 0.9  # cubes; a piece that has come down a storey, or is thrown up one, does not rock back
_KNOCK_PRECISION = 1.03  # the smallest knock is found to within this factor
_KNOCK_SPEED = 60.0  # cubes a second for 20 mm; what is sent off faster is shot, not knocked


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
            if _out_of_its_storey(world):
                return False
            if world.seconds >= calm and world.moved() <= STOOD_WITHIN:
                return True
    return False


def _out_of_its_storey(world: World) -> bool:
    pairs = zip(world.start.pieces, world.pieces(), strict=True)
    return any(abs(was.position[2] - now.position[2]) > _DROPPED for was, now in pairs)


def survives_push(scene: Scene, push: Push) -> bool:
    """Whether no piece comes down. The tower may rock or slide."""
    with World(scene, ask_statics=False) as world:
        world.push(push)
        while not world.at_rest and world.seconds < push.seconds + _hold(scene):
            world.advance(_hold(scene) / 20)
            if _out_of_its_storey(world):
                return False
    return True


def smallest_knock(scene: Scene, toward_deg: float = 0.0) -> Push | None:
    """The weakest level knock that brings a piece down; None if none does.

    It is tried at the highest cube of every piece, toward `toward_deg` and at right angles to that.
    Each place is tried just under the best so far, and only searched if the tower falls there.
    """
    best: Push | None = None
    for placed in sorted(scene.pieces, key=lambda placed: -placed.top):
        for quarter in range(4):
            angle = math.radians(toward_deg + 90 * quarter)
            way = math.cos(angle), math.sin(angle), 0.0
            strongest = scene.newtons(placed.mass) / scene.gravity * _KNOCK_SPEED / slowness(scene)
            if best is not None:
                strongest = min(strongest, best.newton_seconds / _KNOCK_PRECISION**2)
            best = _weakest_that_fells(scene, _knocked_point(placed, way), way, strongest) or best
    return best


def _knocked_point(placed: Placed, way: Point) -> Point:
    """In the highest cube, near its top. Where along the way a knock acts makes no difference."""
    highest = max(placed.centres.tolist(), key=lambda at: round(at[2], 3))
    return highest[0] - 0.4 * way[0], highest[1] - 0.4 * way[1], highest[2] + 0.4


def _weakest_that_fells(scene: Scene, point: Point, way: Point, strongest: float) -> Push | None:
    def knock(newton_seconds: float) -> Push:
        return Push.knock(point, [newton_seconds * part for part in way])

    if survives_push(scene, knock(strongest)):
        return None
    weak, strong = strongest / 1000, strongest
    while strong / weak > _KNOCK_PRECISION:
        middle = math.sqrt(weak * strong)
        if survives_push(scene, knock(middle)):
            weak = middle
        else:
            strong = middle
    return knock(strong)
