"""A stack as a chain: each link lies on the top face of the one below, and may be slid along it.

No link can collide with another, and each can be lowered from above, so only balance is left to settle.
The *strain* of an edge is (acceleration asked / acceleration borne)⁴. Strains add up, and the fourth power
lets the weakest edges rule the sum. For a hand, the edge's *risk* is added: the chance that its errors
carry the centre of some step's load across that edge.
"""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.parts.board import Square
from sim.parts.polycube import Cell, Floats, Polycube
from sim.puzzle.kernel import Ints
from sim.search.hull_kernel import HUGE, NORMAL_X, NORMAL_Y, REACH, add_corners, inside_edge, outline
from sim.support.compiled import compiled
from sim.tower.collision.polygons import edges, hull

# Columns of a body; a load has the first five. SWAY is the sum of the squared masses of its erring pieces.
MASS, CENTRE_X, CENTRE_Y, CENTRE_Z, SWAY, HEIGHT = range(6)
LOAD_COLUMNS = 5
OFFSET_X, OFFSET_Y, JOINT_STRAIN, STRAIN = range(4)  # columns of a fit
_X0, _Y0, _X1, _Y1 = range(4)  # columns of a rectangle
_RECTANGLES, _SIDES = range(2)  # columns of `Links.starts`

FAILS = 1000.0  # the strain from which a joint does not bear the acceleration
MOST_FACE_SQUARES = 64
_MOST_CORNERS = 16 * MOST_FACE_SQUARES  # a square meets at most four others, each in a rectangle
_SAMPLES = 6  # gaps across each grid of offsets
_SLIVER = 0.025  # cubes; half a millimetre of overlap is more than a hand can be trusted with
_BEVEL_DOUBT = 0.015  # cubes; the standard deviation of an edge's place that no hand is to blame for
_ON_THE_SIDE = 1e-6  # cubes; an edge of a patch that is this near to a side of the foot is that side


class Demand(NamedTuple):
    """What is asked of a joint. With a `tilt_weight` of 1 only the tilt counts, and else the risk too."""

    acceleration: float
    tilt_weight: float
    slip: float  # cubes
    twist: float  # radians


class Link(NamedTuple):
    """Cubes that move as one, and the squares on which they stand. Both count from their box's corner."""

    shape: Polycube
    foot: frozenset[Square]

    @staticmethod
    def of(cubes: Iterable[Cell], foot: Iterable[Square] | None = None) -> "Link":
        """By default it stands on its lowest cubes."""
        cells = list(cubes)
        x0, y0, z0 = map(min, zip(*cells, strict=True))
        squares = [(x, y) for x, y, z in cells if z == z0] if foot is None else foot
        return Link(Polycube.of(cells), frozenset((x - x0, y - y0) for x, y in squares))

    @property
    def face(self) -> frozenset[Square]:
        return frozenset((x, y) for x, y, z in self.shape.cells if z == self.shape.size[2] - 1)


class Links(NamedTuple):
    """Links as arrays. Surface 2n is the foot of link n, and 2n + 1 its top face."""

    bodies: Floats
    rectangles: Floats  # the flat parts of the surfaces
    sides: Floats  # of the surfaces' hulls, as `outline` writes them
    starts: Ints  # for each surface, where its rectangles and its sides begin

    @staticmethod
    def of(laid: Sequence[Link], guided: Sequence[Link], bevel: float) -> "Links":
        """First the links that a hand lays freely, then those that the board guides."""
        links = [*laid, *guided]
        bodies = [
            (
                len(link.shape),
                *link.shape.centroid,
                len(link.shape) ** 2 * (n < len(laid)),
                link.shape.size[2],
            )
            for n, link in enumerate(links)
        ]
        surfaces = [_surface(squares, bevel) for link in links for squares in (link.foot, link.face)]
        sizes = [(0, 0), *((len(rectangles), len(sides)) for rectangles, sides in surfaces)]
        rectangles, sides = (np.concatenate(column) for column in zip(*surfaces, strict=True))
        return Links(np.array(bodies), rectangles, sides, np.cumsum(sizes, axis=0).astype(np.int32))


@lru_cache(maxsize=16_384)
def _surface(squares: frozenset[Square], bevel: float) -> tuple[Floats, Floats]:
    if bevel:  # grooves part the squares
        flats = np.array([(x + bevel, y + bevel, x + 1 - bevel, y + 1 - bevel) for x, y in sorted(squares)])
    else:
        flats = np.array(_merged(squares), dtype=float)
    corners = hull((x, y) for x0, y0, x1, y1 in flats.tolist() for x in (x0, x1) for y in (y0, y1))
    return flats, np.array([(x, y, reach) for reach, x, y in edges(corners, 0.0, 0.0)])


def _merged(squares: frozenset[Square]) -> list[tuple[int, int, int, int]]:
    left = set(squares)
    rectangles = []
    while left:
        x1, y1 = x0, y0 = min(left)
        while (x0, y1) in left:
            y1 += 1
        while all((x1, y) in left for y in range(y0, y1)):
            left -= {(x1, y) for y in range(y0, y1)}
            x1 += 1
        rectangles.append((x0, y0, x1, y1))
    return rectangles


def best_offsets(
    links: Links, loads: Floats, uppers: Ints, lowers: Ints, demand: Demand, caution: float, step: float
) -> Floats:
    """For each stack, a *fit*: where to set it on the link `lowers[n]`, and the strain that this gives.

    `loads[n, k]` is the load of the stack's lowest k + 1 links (mass 0 beyond the last), seen from the
    corner of its lowest link `uppers[n]`. All of these must be borne, as each is a step of building.
    The strain in all is that of the joint times `caution`, and that of the lower link's foot.
    Offsets are multiples of `step` cubes.
    """
    fits = np.empty((len(uppers), 4))
    scratch = np.empty((2, _MOST_CORNERS, 3))
    _best_offsets(
        links, loads, uppers, lowers, demand, caution, step, fits, scratch, np.empty(loads.shape[1:])
    )
    return fits


@compiled
def _best_offsets(
    links: Links,
    loads: Floats,
    uppers: Ints,
    lowers: Ints,
    demand: Demand,
    caution: float,
    step: float,
    fits: Floats,
    scratch: Floats,
    room: Floats,
) -> None:
    """Sample a grid of offsets, then ever finer grids about the best one."""
    bodies, rectangles, sides, starts = links
    acceleration = demand.acceleration
    for pair in range(len(uppers)):
        foot = 2 * uppers[pair]
        lower_foot = 2 * lowers[pair]
        face = lower_foot + 1
        upper, lower = bodies[uppers[pair]], bodies[lowers[pair]]
        count = 0
        while count < loads.shape[1] and loads[pair, count, MASS] > 0:
            count += 1
        steps, with_lower = loads[pair, :count], room[:count]
        feet = rectangles[starts[foot, _RECTANGLES] : starts[foot + 1, _RECTANGLES]]
        flats = rectangles[starts[face, _RECTANGLES] : starts[face + 1, _RECTANGLES]]
        rim = sides[starts[face, _SIDES] : starts[face + 1, _SIDES]]
        sole = sides[starts[lower_foot, _SIDES] : starts[face, _SIDES]]
        own = 0.0
        if demand.tilt_weight < 1:  # the risk of the stack's own foot belongs to this joint
            own_sole = sides[starts[foot, _SIDES] : starts[foot + 1, _SIDES]]
            own = _strain(own_sole, steps, 0.0, 0.0, upper, upper[MASS], demand)[1]
        left, right, near, far = _offsets_over(flats, steps, acceleration)
        best, best_x, best_y, best_joint = HUGE, 0.0, 0.0, 0.0
        while left <= right and near <= far:
            across = min(_SAMPLES, int((right - left) / step) + 1)
            along = min(_SAMPLES, int((far - near) / step) + 1)
            gap_x, gap_y = (right - left) / across, (far - near) / along
            for sample in range((across + 1) * (along + 1)):
                dx = np.rint((left + gap_x * (sample // (along + 1))) / step) * step
                dy = np.rint((near + gap_y * (sample % (along + 1))) / step) * step
                least, joint = _strain(rim, steps, dx, dy, lower, 0.0, demand)
                joint += own
                if best < FAILS and caution * joint >= best:
                    continue
                _set_on(steps, dx, dy, lower, with_lower)
                bears, beneath = _strain(sole, with_lower, 0.0, 0.0, lower, lower[MASS], demand)
                least = min(least, bears)
                # Unless both are rectangles, the overlap's hull can be smaller than the hulls' overlap.
                if least >= acceleration and caution * joint + beneath < best and len(feet) + len(flats) > 2:
                    bears, strain = _overlap_strain(feet, flats, steps, dx, dy, upper, lower, demand, scratch)
                    least, joint = min(least, bears), max(joint, strain)
                strain = caution * joint + beneath
                if least < acceleration:
                    strain = FAILS + acceleration - least
                if strain < best:
                    best, best_x, best_y, best_joint = strain, dx, dy, joint
            if max(gap_x, gap_y) <= step or best > FAILS + 0.5 * max(gap_x, gap_y):
                break
            left, right = best_x - gap_x, best_x + gap_x
            near, far = best_y - gap_y, best_y + gap_y
        fits[pair, OFFSET_X] = best_x
        fits[pair, OFFSET_Y] = best_y
        fits[pair, JOINT_STRAIN] = best_joint
        fits[pair, STRAIN] = best


@compiled
def _set_on(steps: Floats, dx: float, dy: float, lower: Floats, together: Floats) -> None:
    """Write the loads that `steps`, shifted, make with the link beneath them."""
    for k in range(len(steps)):
        together[k, MASS] = steps[k, MASS] + lower[MASS]
        together[k, SWAY] = steps[k, SWAY] + lower[SWAY]
        share = steps[k, MASS] / together[k, MASS]
        for axis, shift in ((CENTRE_X, dx), (CENTRE_Y, dy), (CENTRE_Z, lower[HEIGHT])):
            together[k, axis] = lower[axis] + share * (steps[k, axis] + shift - lower[axis])


@compiled
def _strain(
    sides: Floats, steps: Floats, dx: float, dy: float, owner: Floats, owned: float, demand: Demand
) -> tuple[float, float]:
    """The acceleration that the shifted loads bear within `sides`, and the strain on those.

    The sides are of the link `owner`, and err with it. `owned` is its mass if it is part of the loads.
    """
    errs = 1.0 if owner[SWAY] > 0 else 0.0
    least, strain = HUGE, 0.0
    for side in range(len(sides)):
        bears = nearest = HUGE  # in g, and in standard deviations
        for k in range(len(steps)):
            x, y = steps[k, CENTRE_X] + dx, steps[k, CENTRE_Y] + dy
            margin = inside_edge(sides, side, x, y)
            bears = min(bears, margin / steps[k, CENTRE_Z])
            if demand.tilt_weight < 1:
                mass = steps[k, MASS]
                slips = steps[k, SWAY] / mass**2 + errs * (1 - 2 * owned / mass)
                normal_x, normal_y = sides[side, NORMAL_X], sides[side, NORMAL_Y]
                arm = normal_x * (y - owner[CENTRE_Y]) - normal_y * (x - owner[CENTRE_X])
                variance = demand.slip**2 * slips + errs * (demand.twist * arm) ** 2 + _BEVEL_DOUBT**2
                nearest = min(nearest, margin / math.sqrt(variance))
        least = min(least, bears)
        strain += demand.tilt_weight * (demand.acceleration / bears) ** 4 + _tail(nearest)
    return least, strain


@compiled
def _tail(deviations: float) -> float:
    """The chance of a normal error beyond so many standard deviations. Past 5, no count would show it."""
    return 0.5 * math.erfc(deviations / math.sqrt(2)) if deviations < 5 else 0.0


@compiled
def _offsets_over(flats: Floats, steps: Floats, acceleration: float) -> tuple[float, float, float, float]:
    """The least and greatest x, then y, of the offsets that keep each centre over a face's bounding box."""
    x0 = y0 = HUGE
    x1 = y1 = -HUGE
    for n in range(len(flats)):
        x0, y0 = min(x0, flats[n, _X0]), min(y0, flats[n, _Y0])
        x1, y1 = max(x1, flats[n, _X1]), max(y1, flats[n, _Y1])
    left = near = -HUGE
    right = far = HUGE
    for k in range(len(steps)):
        x, y = steps[k, CENTRE_X], steps[k, CENTRE_Y]
        sway = acceleration * steps[k, CENTRE_Z]
        left, right = max(left, x0 - x + sway), min(right, x1 - x - sway)
        near, far = max(near, y0 - y + sway), min(far, y1 - y - sway)
    return left, right, near, far


@compiled
def _overlap_strain(
    feet: Floats,
    flats: Floats,
    steps: Floats,
    dx: float,
    dy: float,
    upper: Floats,
    lower: Floats,
    demand: Demand,
    scratch: Floats,
) -> tuple[float, float]:
    """As `_strain`, for the patch where the shifted feet meet the face."""
    points, patch = scratch[0], scratch[1]
    corners = 0
    for m in range(len(feet)):
        for n in range(len(flats)):
            x0, y0 = max(feet[m, _X0] + dx, flats[n, _X0]), max(feet[m, _Y0] + dy, flats[n, _Y0])
            x1, y1 = min(feet[m, _X1] + dx, flats[n, _X1]), min(feet[m, _Y1] + dy, flats[n, _Y1])
            if min(x1 - x0, y1 - y0) > _SLIVER:
                corners = add_corners(points, corners, x0, y0, x1, y1)
    around = outline(points, corners, patch)
    least, total = HUGE if around else -1.0, 0.0
    for side in range(around):
        edge = patch[side : side + 1]
        normal_x, normal_y = edge[0, NORMAL_X], edge[0, NORMAL_Y]
        reach = edge[0, REACH] - normal_x * dx - normal_y * dy
        of_the_foot = False
        for m in range(len(feet)):
            x, y = feet[m, _X1 if normal_x > 0 else _X0], feet[m, _Y1 if normal_y > 0 else _Y0]
            of_the_foot |= abs(normal_x * x + normal_y * y - reach) < _ON_THE_SIDE
        if of_the_foot:
            edge[0, REACH] = reach
            bears, strain = _strain(edge, steps, 0.0, 0.0, upper, upper[MASS], demand)
        else:
            bears, strain = _strain(edge, steps, dx, dy, lower, 0.0, demand)
        least = min(least, bears)
        total = total + strain if demand.tilt_weight < 1 else max(total, strain)
    return least, total
