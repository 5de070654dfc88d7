"""Where a held piece can go, where it lands, and how a hand errs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sim.parts.boxes import TOUCH, Boxes, depth, near_pairs, separation
from sim.parts.placed import Placed
from sim.parts.polycube import Floats
from sim.parts.rotation import yaw_matrix
from sim.parts.scene import Scene, require_between

GRAZE = 0.01  # cubes; a piece slips past what it overlaps by less
UP, DOWN = (0.0, 0.0, 1.0), (0.0, 0.0, -1.0)
_FAR = 1e6


def _in_the_way(scene: Scene, bounds: Floats) -> Boxes | None:
    """The boxes of the pieces that reach into `bounds`."""
    if not scene.pieces:
        return None
    theirs = np.array([placed.bounds for placed in scene.pieces])
    near = ((theirs[:, 0] < bounds[1] - GRAZE) & (theirs[:, 1] > bounds[0] + GRAZE)).all(axis=1)
    return Boxes.joined([scene.pieces[n].boxes for n in np.flatnonzero(near)]) if near.any() else None


def fits(scene: Scene, held: Placed) -> bool:
    """Whether `held` is clear of the table and of the scene's pieces."""
    others = _in_the_way(scene, held.bounds)
    return held.bottom >= -GRAZE and (others is None or depth(held.boxes, others) <= GRAZE)


def in_base(scene: Scene, placed: Placed) -> bool:
    """Whether it reaches down into the judged storeys."""
    return scene.board is not None and placed.bottom < scene.edition.storeys - 0.5


def free_run(scene: Scene, held: Placed, direction: Sequence[float] | Floats) -> float:
    """Cubes that `held` can move along a unit vector before it meets a piece or the table; may be inf."""
    along = np.asarray(direction, dtype=float)
    run = max(held.bottom, 0.0) / -along[2] if along[2] < -1e-9 else math.inf
    swept = held.bounds + _FAR * np.array([np.minimum(along, 0), np.maximum(along, 0)])
    if (others := _in_the_way(scene, swept)) is None:
        return float(run)
    ones, twos = np.divmod(np.arange(len(held.boxes.halves) * len(others.halves)), len(others.halves))
    axes, offsets, widths = separation(held.boxes.take(ones), others.take(twos))
    pace = axes @ along
    moves = np.abs(pace) > 1e-9
    ahead, pace = offsets * np.where(pace < 0, -1, 1), np.maximum(np.abs(pace), 1e-9)
    enter, leave = (
        ((ahead - widths + GRAZE) / pace).max(axis=1),
        ((ahead + widths - GRAZE) / pace).min(axis=1),
    )
    meets = (enter < leave) & (leave > 0)
    if meets.any():
        run = min(run, max(0.0, np.where(moves, (ahead - widths) / pace, -np.inf)[meets].max(axis=1).min()))
    return float(run)


def lowered(scene: Scene, held: Placed) -> Placed:
    """`held` moved straight down from where it is until it touches something."""
    return held.moved(dz=-free_run(scene, held, DOWN))


def landing(scene: Scene, held: Placed) -> Placed:
    """Where `held` first touches when it is brought straight down from above everything."""
    top = max((placed.top for placed in scene.pieces), default=0.0)
    return lowered(scene, held.moved(dz=top - held.bottom))


def way_in(scene: Scene, placed: Placed) -> tuple[float, float] | None:
    """The level offset at which a hand lowers the piece before it slides it into place.

    (0, 0) means straight from above, and None that there is no such way.
    """
    if not fits(scene, placed):
        return None
    if free_run(scene, placed, UP) == math.inf:
        return 0.0, 0.0
    span = np.ptp(np.concatenate([other.bounds for other in (*scene.pieces, placed)]), axis=0)[:2]
    headings = [
        yaw + quarter for yaw in dict.fromkeys((placed.lie.yaw, 0.0)) for quarter in (0, 90, 180, 270)
    ]
    ways = [
        (way := yaw_matrix(heading)[:, 0].round(12), free_run(scene, placed, way)) for heading in headings
    ]
    for cubes in range(1, math.ceil(math.hypot(*span)) + 2):
        ways = [(way, run) for way, run in ways if run >= cubes - GRAZE]
        for way, _ in ways:
            x, y = (way[:2] * cubes).tolist()
            if free_run(scene, placed.moved(x, y), UP) == math.inf:
                return x, y
    return None


def can_reach(scene: Scene, placed: Placed) -> bool:
    """Whether a hand can lower or slide the piece into its place."""
    return way_in(scene, placed) is not None


def eased_in(scene: Scene, held: Placed, most: float = 0.5) -> Placed | None:
    """`held` nudged sideways out of its neighbours, as a real piece is; None if `most` cubes do not do it."""
    start = held.position
    for _ in range(6):
        others = _in_the_way(scene, held.bounds)
        if others is None or depth(held.boxes, others) <= GRAZE / 10:
            return held if math.dist(start, held.position) <= most else None
        apart = separation(*near_pairs(held.boxes, others, 0.0))
        pair = apart.gaps.max(axis=1).argmin()
        axis = np.where(np.abs(apart.axes[pair, :, 2]) < 1e-6, apart.gaps[pair], -np.inf).argmax()
        if not math.isfinite(gap := apart.gaps[pair, axis]) or abs(apart.axes[pair, axis, 2]) >= 1e-6:
            return None
        x, y, _ = apart.axes[pair, axis] * gap * math.copysign(1, apart.offsets[pair, axis])
        held = held.moved(x, y)
    return None


def untangled(scene: Scene) -> Scene:
    """Lift pieces out of the table and each other. Bullet lets fast ones sink in, which no file may hold."""
    pieces, clear = list(scene.pieces), scene.with_pieces(())
    for n in sorted(range(len(pieces)), key=lambda n: pieces[n].position[2]):
        if pieces[n].bottom < -0.9 * TOUCH:
            pieces[n] = pieces[n].moved(dz=-pieces[n].bottom)
        while (others := _in_the_way(clear, pieces[n].bounds)) and depth(
            pieces[n].boxes, others
        ) > 0.9 * TOUCH:
            pieces[n] = eased_in(clear, pieces[n], most=0.2) or pieces[n].moved(dz=TOUCH)
        clear = clear.adding(pieces[n])
    return scene.with_pieces(pieces)


@dataclass(frozen=True)
class Hand:
    """Standard deviations of a placing error: `slip` in cubes along x and y each, `twist` in degrees.

    0.02 cube and 1° is a very steady hand; 0.2 cube and 8° is a clumsy one.
    """

    slip: float = 0.05
    twist: float = 2.0

    def __post_init__(self) -> None:
        require_between("the hand's slip in cubes", self.slip, 0, 2)
        require_between("the hand's twist in degrees", self.twist, 0, 90)

    def place(self, scene: Scene, aim: Placed, rng: np.random.Generator) -> Placed:
        """Where a piece aimed at `aim` really comes to lie on `scene`. It always draws three numbers.

        A piece in the judged storeys does not err: the printed squares and its neighbours guide it.
        """
        dx, dy, twist = rng.standard_normal(3) * (self.slip, self.slip, self.twist)
        if in_base(scene, aim) and fits(scene, aim):
            return aim
        erred = aim.moved(dx, dy).turned(yaw_matrix(twist))
        for attempt in (erred, aim.moved(dx, dy), aim):  # a tight slot straightens the piece
            if aim.bottom >= -GRAZE and (eased := eased_in(scene, attempt)) is not None:
                return lowered(scene, eased)
        return landing(scene, erred)
