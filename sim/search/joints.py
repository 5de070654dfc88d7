"""A stack as a chain: each link lies on the top face of the one below, and may be slid along it.

No link can collide with another, and each can be lowered from above, so only balance is left to settle.
The *strain* of an edge is (acceleration asked / acceleration borne)⁴. Strains add up, and the fourth power
lets the weakest edges rule the sum.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.parts.board import Square
from sim.parts.polycube import Cell, Floats, Polycube
from sim.puzzle.kernel import Ints
from sim.search.hull_kernel import HUGE, add_corners, inside, inside_edge, outline
from sim.support.compiled import compiled
from sim.tower.collision.polygons import edges, hull

MASS, CENTRE_X, CENTRE_Y, CENTRE_Z, HEIGHT = range(5)  # columns of a body; a load has the first four
LOAD_COLUMNS = 4
OFFSET_X, OFFSET_Y, JOINT_STRAIN, STRAIN = range(4)  # columns of a fit
_X0, _Y0, _X1, _Y1 = range(4)  # columns of a rectangle
_RECTANGLES, _SIDES = range(2)  # columns of `Links.starts`

FAILS = 1000.0  # the strain from which a joint does not bear the acceleration
MOST_FACE_SQUARES = 64
_MOST_CORNERS = 16 * MOST_FACE_SQUARES  # a square meets at most four others, each in a rectangle
_SAMPLES = 6  # gaps across each grid of offsets
_SLIVER = 0.025  # cubes; half a millimetre of overlap is more than a hand can be trusted with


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
    def of(links: Sequence[Link], bevel: float) -> "Links":
        bodies = [(len(link.shape), *link.shape.centroid, link.shape.size[2]) for link in links]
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
    links: Links, loads: Floats, uppers: Ints, lowers: Ints, acceleration: float, caution: float, step: float
) -> Floats:
    """For each stack, a *fit*: where to set it on the link `lowers[n]`, and the strain that this gives.

    `loads[n, k]` is the mass and the centre of the stack's lowest k + 1 links (mass 0 beyond the last), seen
    from the corner of its lowest link `uppers[n]`. All of these must be borne, as each is a step of building.
    The strain in all is that of the joint times `caution`, and that of the lower link's foot.
    Offsets are multiples of `step` cubes.
    """
    fits = np.empty((len(uppers), 4))
    scratch = np.empty((2, _MOST_CORNERS, 3))
    _best_offsets(links, loads, uppers, lowers, acceleration, caution, step, fits, scratch)
    return fits


@compiled
def _best_offsets(
    links: Links,
    loads: Floats,
    uppers: Ints,
    lowers: Ints,
    acceleration: float,
    caution: float,
    step: float,
    fits: Floats,
    scratch: Floats,
) -> None:
    """Sample a grid of offsets, then ever finer grids about the best one."""
    bodies, rectangles, sides, starts = links
    for pair in range(len(uppers)):
        foot = 2 * uppers[pair]
        lower_foot = 2 * lowers[pair]
        face = lower_foot + 1
        mass, own_x, own_y, own_z, height = bodies[lowers[pair]]
        count = 0
        while count < loads.shape[1] and loads[pair, count, MASS] > 0:
            count += 1
        steps = loads[pair, :count]
        feet = rectangles[starts[foot, _RECTANGLES] : starts[foot + 1, _RECTANGLES]]
        flats = rectangles[starts[face, _RECTANGLES] : starts[face + 1, _RECTANGLES]]
        left, right, near, far = _offsets_over(flats, steps, acceleration)
        best, best_x, best_y, best_joint = HUGE, 0.0, 0.0, 0.0
        while left <= right and near <= far:
            across = min(_SAMPLES, int((right - left) / step) + 1)
            along = min(_SAMPLES, int((far - near) / step) + 1)
            gap_x, gap_y = (right - left) / across, (far - near) / along
            for sample in range((across + 1) * (along + 1)):
                dx = np.rint((left + gap_x * (sample // (along + 1))) / step) * step
                dy = np.rint((near + gap_y * (sample % (along + 1))) / step) * step
                joint = beneath = 0.0
                least = HUGE
                for side in range(starts[lower_foot, _SIDES], starts[face + 1, _SIDES]):
                    on_face = side >= starts[face, _SIDES]
                    own_margin = inside_edge(sides, side, own_x, own_y)
                    bears = HUGE
                    for k in range(count):
                        margin = inside_edge(sides, side, steps[k, CENTRE_X] + dx, steps[k, CENTRE_Y] + dy)
                        lever = steps[k, CENTRE_Z]
                        if not on_face:  # the lower link's foot bears that link too
                            margin = steps[k, MASS] * margin + mass * own_margin
                            lever = steps[k, MASS] * (lever + height) + mass * own_z
                        bears = min(bears, margin / lever)
                    least = min(least, bears)
                    if on_face:
                        joint += (acceleration / bears) ** 4
                    else:
                        beneath += (acceleration / bears) ** 4
                # Unless both are rectangles, the overlap's hull can be smaller than the hulls' overlap.
                if least >= acceleration and caution * joint + beneath < best and len(feet) + len(flats) > 2:
                    bears = _overlap_bears(feet, flats, steps, dx, dy, scratch)
                    least = min(least, bears)
                    joint = max(joint, (acceleration / bears) ** 4)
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
def _overlap_bears(
    feet: Floats, flats: Floats, steps: Floats, dx: float, dy: float, scratch: Floats
) -> float:
    """The acceleration that every step bears on the patch where the shifted feet meet the face."""
    points, patch = scratch[0], scratch[1]
    corners = 0
    for m in range(len(feet)):
        for n in range(len(flats)):
            x0, y0 = max(feet[m, _X0] + dx, flats[n, _X0]), max(feet[m, _Y0] + dy, flats[n, _Y0])
            x1, y1 = min(feet[m, _X1] + dx, flats[n, _X1]), min(feet[m, _Y1] + dy, flats[n, _Y1])
            if min(x1 - x0, y1 - y0) > _SLIVER:
                corners = add_corners(points, corners, x0, y0, x1, y1)
    around = outline(points, corners, patch)
    bears = HUGE
    for k in range(len(steps)):
        margin = inside(patch, around, steps[k, CENTRE_X] + dx, steps[k, CENTRE_Y] + dy)
        bears = min(bears, margin / steps[k, CENTRE_Z])
    return bears
