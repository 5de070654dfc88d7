"""Where a held piece can go, and where it lands. It may be turned in any way, and has the scene's bevel."""

import math
from collections.abc import Sequence
from dataclasses import replace

from sim.parts.boxes import TOUCH
from sim.parts.placed import Placed
from sim.parts.polycube import Floats
from sim.parts.scene import Scene
from sim.tower.collision.sweep_kernel import deepest, first_touch
from sim.tower.tolerances import EASED, GRAZE, MOST_EASING, MOST_NUDGES, ROUNDING, UNTANGLED_SHARE

UP, DOWN = (0.0, 0.0, 1.0), (0.0, 0.0, -1.0)


def _depth(scene: Scene, held: Placed) -> float:
    return deepest(held.cube_rows, scene.cube_rows, scene.bevel)[0]


def fits(scene: Scene, held: Placed) -> bool:
    """Whether `held` is clear of the table and of the scene's pieces."""
    return scene.bottom_of(held) >= -GRAZE and _depth(scene, held) <= GRAZE


def free_run(scene: Scene, held: Placed, direction: Sequence[float] | Floats) -> float:
    """Cubes that `held` can move along a unit vector before it meets a piece or the table; may be inf."""
    x, y, z = map(float, direction)
    run = first_touch(held.cube_rows, scene.cube_rows, scene.bevel, x, y, z)
    if z < -ROUNDING:
        return min(run, max(scene.bottom_of(held), 0.0) / -z)
    return run


def lowered(scene: Scene, held: Placed) -> Placed:
    """`held` moved straight down from where it is until it touches something."""
    run = free_run(scene, held, DOWN)
    if run == 0:
        return held
    bottom = held.bottom - run
    if abs(bottom - round(bottom)) < ROUNDING and held.level:  # exactly on a storey, for those who compare
        x, y, _ = held.position
        return held.moved_to((x, y, round(bottom) + float(held.lie.stance.centroid[2])))
    return held.moved(dz=-run)


def landing(scene: Scene, held: Placed) -> Placed:
    """Where `held` first touches when it is brought straight down from above everything."""
    return lowered(scene, held.moved(dz=scene.top - held.bottom))


def way_in(scene: Scene, placed: Placed) -> tuple[float, float] | None:
    """The level offset at which a hand lowers the piece before it slides it into place.

    (0, 0) means straight from above, and None that there is no such way.
    """
    if not fits(scene, placed):
        return None
    if free_run(scene, placed, UP) == math.inf:
        return 0.0, 0.0
    runs = {way: free_run(scene, placed, (*way, 0.0)) for way in _headings(placed)}
    cubes = 1
    while runs:  # a way that is open for ever leads out from under every roof
        runs = {way: run for way, run in runs.items() if run >= cubes - GRAZE}
        for x, y in runs:
            if free_run(scene, placed.moved(x * cubes, y * cubes), UP) == math.inf:
                return x * cubes, y * cubes
        cubes += 1
    return None


def _headings(placed: Placed) -> list[tuple[float, float]]:
    """Level unit vectors along the piece's own sides, and along the board's."""
    headings = []
    for yaw in dict.fromkeys((placed.lie.yaw, 0.0)):
        x, y = math.cos(math.radians(yaw)), math.sin(math.radians(yaw))
        headings += [(x, y), (0.0 - y, x), (-x, 0.0 - y), (y, -x)]
    return headings


def can_reach(scene: Scene, placed: Placed) -> bool:
    """Whether a hand can lower or slide the piece into its place."""
    return way_in(scene, placed) is not None


def eased_in(scene: Scene, held: Placed, most: float = MOST_EASING) -> Placed | None:
    """`held` nudged sideways out of its neighbours, as a real piece is; None if `most` cubes do not do it."""
    start = held.position
    for _ in range(MOST_NUDGES):
        depth, dx, dy = deepest(held.cube_rows, scene.cube_rows, scene.bevel)
        if depth <= EASED:
            return held if math.dist(start, held.position) <= most else None
        if not math.isfinite(dx):
            return None
        held = held.moved(dx, dy)
    return None


def untangled(scene: Scene) -> Scene:
    """Lift pieces out of the table and each other. Bullet lets fast ones sink in, which no file may hold."""
    pieces = list(scene.pieces)
    clear = scene.with_pieces(())
    allowed = UNTANGLED_SHARE * TOUCH
    for n in sorted(range(len(pieces)), key=lambda n: pieces[n].position[2]):
        bottom = scene.bottom_of(pieces[n])
        if bottom < -allowed:
            pieces[n] = pieces[n].moved(dz=-bottom)
        while _depth(clear, pieces[n]) > allowed:
            pieces[n] = eased_in(clear, pieces[n], most=0.2) or pieces[n].moved(dz=TOUCH)
        clear = clear.adding(pieces[n])
    return scene.with_pieces(pieces)


def rebevelled(scene: Scene, bevel: float) -> Scene:
    """The same tower with another bevel. What rested on an edge is raised or lowered to rest again."""
    changed = replace(scene, bevel=bevel)
    if all(placed.level and abs(placed.bottom - round(placed.bottom)) <= TOUCH for placed in scene.pieces):
        return untangled(changed)
    resting = [
        n for n, placed in enumerate(scene.pieces) if free_run(scene.without(n), placed, DOWN) <= TOUCH
    ]
    pieces = list(untangled(changed).pieces)
    for n in sorted(resting, key=lambda n: pieces[n].bottom):
        others = changed.with_pieces(pieces).without(n)
        raised = pieces[n].moved(dz=2 * TOUCH)  # out of what `untangled` has left it sunk in
        pieces[n] = lowered(others, raised if fits(others, raised) else pieces[n])
    return changed.with_pieces(pieces)
