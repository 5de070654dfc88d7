"""Exact balance of rigid pieces with friction, and how far the table may tilt.

A piece that rests on one level patch, with all that it carries, is judged by its centre of mass. Such
pieces are peeled off from the top and added to what carries them. What is left goes to linear programs.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple

from sim.parts.polycube import Polycube
from sim.parts.rotation import Point
from sim.parts.scene import Scene
from sim.support import limits
from sim.tower.collision.catches import catches_of
from sim.tower.collision.contacts import TABLE, Contact, among, contacts_of, footholds, groups, joined
from sim.tower.collision.polygons import Point2, edges, hull
from sim.tower.statics.joints import Joint, lone_joints, together
from sim.tower.statics.linear_program import LinearProgram, Load
from sim.tower.tolerances import (
    EXACT,
    FRICTION_PRECISION,
    MARGINAL,
    MARGINAL_DEG,
    NEARLY_SLIDING,
    NEGLIGIBLE,
    ROUND_RIM,
    ROUNDING,
    SLIPPERY,
    SLIPPERY_SHARE,
)

MANY = 12  # pieces, above which a linear program is worth taking trouble over
_QUICK_PIECES = 32  # the compiled code compares every two pieces
_DIRECTIONS_BUDGET = 2000  # directions times pieces; it only ever cuts a large pile short
_may_compile = ContextVar("may_compile", default=True)


class Limit(NamedTuple):
    """The least level acceleration, in g, that ends the balance. `toward` is None if any direction does."""

    acceleration: float
    toward: Point2 | None = None
    contact: Contact | None = None
    slides: bool = True
    moving: frozenset[int] = frozenset()

    @property
    def tilt_deg(self) -> float:
        return tilt_of(self.acceleration)


def _weakest(*limits: Limit) -> Limit:
    return min(limits, key=lambda limit: limit.acceleration)


def acceleration_of(tilt_deg: float) -> float:
    """The level acceleration, in g, that stands for a tilt of the table."""
    return math.tan(math.radians(tilt_deg))


def tilt_of(acceleration: float) -> float:
    """The tilt of the table, in degrees, that stands for a level acceleration in g."""
    return math.degrees(math.atan(acceleration))


@lru_cache(maxsize=4096)
def tipping_acceleration(stance: Polycube, bevel: float = 0.0) -> float:
    """The level acceleration, in g, that tips a piece which stands alone; negative if it topples."""
    x, y, z = stance.centroid.tolist()
    ends = bevel, 1 - bevel
    foot = ((a + i, b + j) for a, b, c in stance.cells if c == 0 for i in ends for j in ends)
    return min(edges(hull(foot), x, y))[0] / float(z)


def loads_of(scene: Scene, pieces: Iterable[int]) -> dict[int, Load]:
    return {n: Load(scene.pieces[n].mass, scene.pieces[n].position) for n in sorted(pieces)}


class Statics:
    """The balance of a scene's pieces, or of `only` some as if the others were not there."""

    def __init__(
        self, scene: Scene, only: Iterable[int] | None = None, contacts: list[Contact] | None = None
    ):
        self._scene = scene
        self.friction = scene.friction
        self._rough: dict[Contact, float] = {}
        self.pieces = set(range(len(scene.pieces)) if only is None else only)
        self.contacts = among(self.pieces, contacts_of(scene) if contacts is None else contacts)
        self.joints: list[Joint] = []
        self._loads = loads_of(scene, self.pieces)
        self._own_heights = {n: load.centre[2] for n, load in self._loads.items()}
        self._carried = {n: [n] for n in self._loads}
        self._touching: dict[int, list[Contact]] = defaultdict(list)
        for contact in self.contacts:
            self._touching[contact.lower].append(contact)
            self._touching[contact.upper].append(contact)
        self._peel()

    def _peel(self) -> None:
        stack = list(self._loads)
        while stack:
            piece = stack.pop()
            if piece not in self._loads or len(self._touching[piece]) != 1:
                continue
            contact = self._touching[piece][0]
            if contact.upper != piece or not contact.level:
                continue
            load, carried = self._loads.pop(piece), self._carried.pop(piece)
            outline = edges([point[:2] for point in contact.points], *load.centre[:2])
            self.joints.append(Joint(contact, load, tuple(carried), outline))
            self._touching[contact.lower].remove(contact)
            if contact.lower != TABLE:
                self._loads[contact.lower] = together(self._loads[contact.lower], load)
                self._carried[contact.lower] += carried
                stack.append(contact.lower)

    @cached_property
    def _rest(self) -> list[Contact]:
        return among(set(self._loads), self.contacts)

    @cached_property
    def _floating(self) -> set[int]:
        return set(self._loads) - joined((c.upper for c in self._touching[TABLE]), self._rest)

    @cached_property
    def _programs(self) -> list[LinearProgram]:
        programs = []
        for group in groups(set(self._loads) - self._floating, self._rest):
            loads = {piece: self._loads[piece] for piece in sorted(group)}
            programs.append(LinearProgram(loads, among(group, self._rest), self.friction, self._rough))
        return programs

    def _with_their_loads(self, pieces: Iterable[int]) -> frozenset[int]:
        return frozenset(carried for piece in pieces for carried in self._carried[piece])

    @property
    def plainly_falls(self) -> bool:
        """Whether it is seen to fall without any linear program."""
        return not all(joint.holds for joint in self.joints) or bool(self._floating)

    @cached_property
    def balances(self) -> bool:
        if self.plainly_falls:
            return False
        return self._passes_straight_down() or all(program.balances() for program in self._programs)

    def _passes_straight_down(self) -> bool:
        """Whether each piece, from the top, can hand all its load to one patch right under it."""
        loads = dict(self._loads)
        patches = sorted((c for c in self._rest if c.level), key=lambda contact: contact.points[0][2])
        for piece in sorted(loads, key=lambda piece: -self._own_heights[piece]):
            load = loads.pop(piece)
            for contact in patches:
                if contact.upper == piece and (contact.lower == TABLE or contact.lower in loads):
                    outline = edges([point[:2] for point in contact.points], *load.centre[:2])
                    if min(outline, default=(-1.0,))[0] >= 0:
                        break
            else:
                return False
            if contact.lower != TABLE:
                loads[contact.lower] = together(loads[contact.lower], load)
        return True

    @cached_property
    def lone_joints(self) -> dict[Contact, Joint]:
        """For each contact that lies level and is all that carries some pieces, that joint.

        Beyond `joints` it finds those under pieces that lean or share their load among themselves.
        """
        peeled = {joint.contact: joint for joint in self.joints}
        return peeled | lone_joints(self._rest, self._loads, self._carried)

    def falling(self) -> set[int]:
        """The pieces that start to move at once."""
        going = {piece for joint in self.joints if not joint.holds for piece in joint.pieces}
        moving = [piece for program in self._programs if not program.balances() for piece in program.moving()]
        return going | self._with_their_loads([*self._floating, *moving])

    def _tipping(self) -> Iterator[Limit]:
        for joint in self.joints:
            inside, x, y = min(joint.edges)
            if abs(joint.lever) > ROUNDING:
                toward = (x, y) if joint.lever > 0 else (-x, -y)
                acceleration = max(inside, 0) / abs(joint.lever)
                yield Limit(acceleration, toward, joint.contact, False, frozenset(joint.pieces))

    def limit(self, enough: float = math.inf, *, stop_below: float = 0.0) -> Limit:
        """The weakest way of a tower that `balances`. Accelerations beyond `enough` are not looked into.

        The first weakness under `stop_below` ends the search, though it may not be the worst.
        """
        on_table = next((contact for contact in self.contacts if contact.lower == TABLE), None)
        sliding = Limit(min(self.friction, enough), None, on_table, True, frozenset(self.pieces))
        worst = _weakest(sliding, *self._tipping())
        if worst.acceleration <= stop_below:
            return worst
        for program in self._programs:
            if worst.acceleration > stop_below:
                worst = _weakest(worst, *self._as_one_block(program))
                worst = self._nearest_edge(program, worst, stop_below)
        return worst

    def _as_one_block(self, program: LinearProgram) -> Iterator[Limit]:
        """The pieces can bear no more than they would glued together."""
        feet = [contact for contact in program.contacts if contact.lower == TABLE]
        x, y, z = reduce(together, program.loads.values()).centre
        outline = edges(hull(point[:2] for foot in feet for point in foot.points), x, y)
        if outline:
            inside, dx, dy = min(outline)
            hinge = max(feet, key=lambda foot: max(px * dx + py * dy for px, py, _ in foot.points))
            yield Limit(max(inside, 0) / z, (dx, dy), hinge, False, self._with_their_loads(program.pieces))

    def _first_directions(self, worst: Limit) -> list[float]:
        """The corners of a rectangle inside the friction disc that has the worst edge so far as a side."""
        first, aside = 0.0, math.pi / 4
        if worst.toward is not None:
            first = math.atan2(worst.toward[1], worst.toward[0])
            aside = min(aside, math.acos(min(0.99, worst.acceleration / self.friction)))
        return [first + aside, first + math.pi - aside, first - math.pi + aside, first - aside]

    def _nearest_edge(self, program: LinearProgram, worst: Limit, stop_below: float) -> Limit:
        """Grow a polygon inside the convex region of what is bearable, always at its edge nearest to zero."""
        waiting = self._first_directions(worst)
        found: dict[float, Point2] = {}
        most_directions = max(16, _DIRECTIONS_BUDGET / len(program.pieces))
        while waiting and (worst.acceleration > max(stop_below, EXACT) or worst.toward is None):
            angle = waiting.pop()
            dx, dy = math.cos(angle), math.sin(angle)
            corner = min(self.friction, worst.acceleration * math.sqrt(2)) - EXACT / 2
            if len(program.pieces) > MANY and program.bears_plumb(corner * dx, corner * dy):
                found[angle] = corner * dx, corner * dy
            else:
                x, y = found[angle] = program.furthest((dx, dy), worst.acceleration)
                reach = x * dx + y * dy
                if reach < worst.acceleration - EXACT / 2:
                    moving = self._with_their_loads(program.moving())
                    worst = Limit(max(reach, 0.0), (dx, dy), *program.hinge(), moving)
            if waiting:
                continue
            outline = edges(hull([(0.0, 0.0), *found.values()]), 0.0, 0.0)
            if not outline or len(found) >= most_directions:
                break
            inside, x, y = min(outline)
            slack = EXACT
            if worst.acceleration > NEARLY_SLIDING * self.friction:
                slack = max(EXACT, ROUND_RIM * worst.acceleration)
            if inside < worst.acceleration - slack and math.atan2(y, x) not in found:
                waiting.append(math.atan2(y, x))
        return worst

    def bears(self, tilt_deg: float) -> bool:
        """Whether it balances with the table tilted this far in every direction."""
        needed = acceleration_of(tilt_deg)
        if self.plainly_falls or needed > self.friction:
            return False
        if any(way.acceleration < needed for way in self._tipping()) or not self.balances:
            return False
        return self.limit(needed, stop_below=needed * (1 - ROUNDING)).acceleration >= needed

    @property
    def caught(self) -> bool:
        """Whether upright faces take part in this balance."""
        return not all(contact.rubs for contact in self.contacts)

    def with_catches(self) -> "Statics":
        """The same pieces, with upright faces that push too."""
        catches = among(self.pieces, catches_of(self._scene))
        if self.caught or not catches:
            return self
        return Statics(self._scene, self.pieces, self.contacts + catches)

    def needs_friction(self, acceleration: float) -> bool:
        """Whether a tower that bears this acceleration does so only because its pieces grip one another.

        Such forces exist, but real pieces may not find them. The test makes the surfaces slippery. A piece
        that leans or hangs plainly needs a foothold, so its own and those of its supports stay as they are.
        """
        if self.friction <= SLIPPERY or not self._loads:
            return False
        slippery = Statics(replace(self._scene, friction=SLIPPERY), self.pieces, self.contacts)
        slippery._rough = dict.fromkeys(footholds(self._rest), self.friction)
        return not slippery.bears(tilt_of(SLIPPERY_SHARE * min(acceleration, SLIPPERY)))

    def surely_bears(self, tilt_deg: float) -> bool:
        """Whether it `bears` the tilt, and does not need friction for that."""
        return self.bears(tilt_deg) and not self.needs_friction(acceleration_of(tilt_deg))

    def tilt_toward(self, direction_deg: float) -> float | None:
        """The critical tilt in degrees when downhill is this far anticlockwise from +x; None if it falls."""
        if not self.balances:
            return None
        dx, dy = math.cos(math.radians(direction_deg)), math.sin(math.radians(direction_deg))
        borne = self.friction
        for joint in self.joints:
            for inside, x, y in joint.edges:
                rate = joint.lever * (x * dx + y * dy)
                if rate > NEGLIGIBLE:
                    borne = min(borne, max(inside, 0) / rate)
        for program in self._programs:
            x, y = program.furthest((dx, dy), borne, line=True)
            borne = min(borne, max(x * dx + y * dy, 0.0))
        return tilt_of(borne)

    def forces(self) -> list[tuple[Contact, Point]]:
        """For a tower that `balances`, each contact's force on its upper piece, in units of mass times g."""
        found: dict[Contact, Point] = {joint.contact: (0.0, 0.0, joint.load.mass) for joint in self.joints}
        for program in self._programs:
            program.balances()
            found |= zip(program.contacts, map(tuple, program.even_forces().tolist()), strict=True)
        return [(contact, found[contact]) for contact in self.contacts]


def statics_of(
    scene: Scene, only: Iterable[int] | None = None, contacts: list[Contact] | None = None
) -> Statics:
    """The statics that decide the verdict. Upright faces count only if they turn it into "stands"."""
    level = Statics(scene, only, contacts)
    if level.bears(MARGINAL_DEG):
        return level
    caught = level.with_catches()
    return caught if caught is not level and caught.bears(MARGINAL_DEG) else level


@contextmanager
def by_highs_alone() -> Iterator[None]:
    """For a job that asks so seldom that compiling `quickly` would take longer than all of its answers."""
    before = _may_compile.set(False)
    try:
        yield
    finally:
        _may_compile.reset(before)


def quickly(
    scene: Scene, enough: float, stop_below: float = 0.0, slippery: bool = False
) -> tuple[float, bool] | None:
    """From compiled code, the acceleration that it bears (negative if it falls) and `needs_friction`.

    None means that this is not one of the common, clear cases.
    """
    if len(scene.pieces) > _QUICK_PIECES or not _may_compile.get():
        return None
    from sim.tower.statics.margin_kernel import quick_margin  # `check` alone does not load numba
    from sim.tower.statics.simplex_kernel import UNSURE

    stop_below = float(stop_below)  # another type would be compiled anew
    sought = max(float(enough), MARGINAL)  # with less, upright faces would have a say
    acceleration, needs_friction = quick_margin(
        scene.cube_rows, len(scene.pieces), scene.bevel, scene.friction, sought, stop_below, slippery
    )
    return None if acceleration == UNSURE else (min(acceleration, enough), needs_friction)


def balances(scene: Scene) -> bool:
    """Whether every piece can stay where it is, if only just."""
    quick = quickly(scene, 0.0)
    if quick is not None:
        return quick[0] >= 0
    return Statics(scene).balances or statics_of(scene).balances


def bears(scene: Scene, tilt_deg: float) -> bool:
    """Whether every piece stays with this tilt in any direction. It is quicker than `critical_tilt`."""
    needed = acceleration_of(tilt_deg)
    quick = quickly(scene, needed, stop_below=needed)
    if quick is not None:
        return quick[0] >= needed
    return statics_of(scene).bears(tilt_deg)


def critical_tilt(scene: Scene, enough_deg: float = 90.0) -> float | None:
    """Degrees that the table can tilt in the worst direction, up to `enough_deg`; None if it falls."""
    enough = acceleration_of(enough_deg)
    quick = quickly(scene, enough)
    if quick is not None:
        return tilt_of(quick[0]) if quick[0] >= 0 else None
    statics = statics_of(scene)
    return statics.limit(enough).tilt_deg if statics.balances else None


def least_friction(scene: Scene) -> float | None:
    """The least friction with which it balances on a level table; None if none within the limit helps."""
    contacts = statics_of(scene).contacts

    def holds(friction: float) -> bool:
        return Statics(replace(scene, friction=friction), contacts=contacts).balances

    if holds(0.0):
        return 0.0
    low = 0.0
    high = next(filter(holds, (1.0, 10.0, limits.FRICTION)), None)
    if high is None:
        return None
    while high - low > FRICTION_PRECISION * max(1.0, low):
        middle = (low + high) / 2
        if holds(middle):
            high = middle
        else:
            low = middle
    return high
