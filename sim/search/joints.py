"""A stack as a chain: each link lies on the top face of the one below, and may be slid along it.

No link can collide with another, and each can be lowered from above, so only balance is left to settle.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.parts.board_reader import Square
from sim.parts.compiled import compiled
from sim.parts.polycube import Cell, Floats, Polycube
from sim.puzzle.kernel import Ints
from sim.search.hull_kernel import add_corners, inside, outline
from sim.tower.collision.polygons import edges, hull

FAILS = 1000.0  # the strain from which a joint does not bear the push
_SAMPLES = 6  # gaps across each grid of offsets
_MOST_CORNERS = 1024  # two faces of 64 squares each meet in at most 256 rectangles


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

    bodies: Floats  # mass, centroid, height
    rectangles: Floats  # x0, y0, x1, y1
    sides: Floats  # of the surfaces' hulls, as `outline` writes them
    starts: Ints  # surface s has the rectangles from starts[s, 0] and the sides from starts[s, 1]

    @staticmethod
    def of(links: Sequence[Link]) -> "Links":
        bodies = [(len(link.shape), *link.shape.centroid, link.shape.size[2]) for link in links]
        surfaces = [_surface(squares) for link in links for squares in (link.foot, link.face)]
        sizes = [(0, 0), *((len(rectangles), len(sides)) for rectangles, sides in surfaces)]
        rectangles, sides = (np.concatenate(column) for column in zip(*surfaces, strict=True))
        return Links(np.array(bodies), rectangles, sides, np.cumsum(sizes, axis=0).astype(np.int32))


@lru_cache(maxsize=16_384)
def _surface(squares: frozenset[Square]) -> tuple[Floats, Floats]:
    left, rectangles = set(squares), []
    while left:
        x1, y1 = x0, y0 = min(left)
        while (x0, y1) in left:
            y1 += 1
        while left.issuperset(strip := {(x1, y) for y in range(y0, y1)}):
            left -= strip
            x1 += 1
        rectangles.append((x0, y0, x1, y1))
    corners = hull((float(x), float(y)) for box in rectangles for x in box[0::2] for y in box[1::2])
    return np.array(rectangles, dtype=float), np.array(
        [(x, y, reach) for reach, x, y in edges(corners, 0.0, 0.0)]
    )


def best_offsets(
    links: Links, loads: Floats, uppers: Ints, lowers: Ints, push: float, caution: float, step: float
) -> Floats:
    """For each stack, where to set it on the link `lowers[n]`: x, y, strain on that joint, strain in all.

    `loads[n, k]` is the mass and the centre of the stack's lowest k + 1 links (mass 0 beyond the last), seen
    from the corner of its lowest link `uppers[n]`. All of these must be borne, as each is a step of building.
    Strain sums (push / bearable push)⁴ over the edges of the joint, times `caution`, and over those of the
    lower link's foot. Offsets are multiples of `step` cubes.
    """
    found = np.empty((len(uppers), 4))
    _best_offsets(links, loads, uppers, lowers, push, caution, step, found, np.empty((2, _MOST_CORNERS, 3)))
    return found


@compiled
def _best_offsets(
    links: Links,
    loads: Floats,
    uppers: Ints,
    lowers: Ints,
    push: float,
    caution: float,
    step: float,
    found: Floats,
    scratch: Floats,
) -> None:
    bodies, rectangles, sides, starts = links
    points, patch = scratch[0], scratch[1]
    for pair in range(len(uppers)):
        foot, below, face = 2 * uppers[pair], 2 * lowers[pair], 2 * lowers[pair] + 1
        mass, own_x, own_y, own_z, height = bodies[lowers[pair]]
        count = 0
        while count < loads.shape[1] and loads[pair, count, 0] > 0:
            count += 1
        # The offsets that keep every centre over the face's bounding box.
        x0 = y0 = 1e9
        x1 = y1 = -1e9
        for n in range(starts[face, 0], starts[face + 1, 0]):
            x0, y0 = min(x0, rectangles[n, 0]), min(y0, rectangles[n, 1])
            x1, y1 = max(x1, rectangles[n, 2]), max(y1, rectangles[n, 3])
        left = near = -1e9
        right = far = 1e9
        for k in range(count):
            x, y, sway = loads[pair, k, 1], loads[pair, k, 2], push * loads[pair, k, 3]
            left, right = max(left, x0 - x + sway), min(right, x1 - x - sway)
            near, far = max(near, y0 - y + sway), min(far, y1 - y - sway)
        plain = starts[foot + 1, 0] - starts[foot, 0] + starts[face + 1, 0] - starts[face, 0] == 2
        best, best_x, best_y, best_joint = 1e9, 0.0, 0.0, 0.0
        while left <= right and near <= far:
            across = min(_SAMPLES, int((right - left) / step) + 1)
            along = min(_SAMPLES, int((far - near) / step) + 1)
            gap_x, gap_y = (right - left) / across, (far - near) / along
            for sample in range((across + 1) * (along + 1)):
                dx = np.rint((left + gap_x * (sample // (along + 1))) / step) * step
                dy = np.rint((near + gap_y * (sample % (along + 1))) / step) * step
                joint, strain, least = 0.0, 0.0, 1e9
                for side in range(starts[below, 1], starts[face + 1, 1]):
                    a, b, c, bears = sides[side, 0], sides[side, 1], sides[side, 2], 1e9
                    on_face = side >= starts[face, 1]
                    for k in range(count):
                        weight, z = loads[pair, k, 0], loads[pair, k, 3]
                        margin = c - a * (loads[pair, k, 1] + dx) - b * (loads[pair, k, 2] + dy)
                        if not on_face:
                            margin = weight * margin + mass * (c - a * own_x - b * own_y)
                            z = weight * (z + height) + mass * own_z
                        bears = min(bears, margin / z)
                    least, share = min(least, bears), (push / bears) ** 4
                    joint += share * on_face
                    strain += share * caution if on_face else share
                if least >= push and strain < best and not plain:
                    # The hull of the overlap can be smaller than the overlap of the hulls.
                    corners = 0
                    for m in range(starts[foot, 0], starts[foot + 1, 0]):
                        for n in range(starts[face, 0], starts[face + 1, 0]):
                            x0 = max(rectangles[m, 0] + dx, rectangles[n, 0])
                            y0 = max(rectangles[m, 1] + dy, rectangles[n, 1])
                            x1 = min(rectangles[m, 2] + dx, rectangles[n, 2])
                            y1 = min(rectangles[m, 3] + dy, rectangles[n, 3])
                            if min(x1 - x0, y1 - y0) > 5e-3:
                                corners = add_corners(points, corners, x0, y0, x1, y1)
                    around, bears = outline(points, corners, patch), 1e9
                    for k in range(count):
                        margin = inside(patch, around, loads[pair, k, 1] + dx, loads[pair, k, 2] + dy)
                        bears = min(bears, margin / loads[pair, k, 3])
                    least, share = min(least, bears), max((push / bears) ** 4 - joint, 0.0)
                    joint, strain = joint + share, strain + share * caution
                if least < push:
                    strain = FAILS + push - least
                if strain < best:
                    best, best_x, best_y, best_joint = strain, dx, dy, joint
            if max(gap_x, gap_y) <= step or best > FAILS + 0.5 * max(gap_x, gap_y):
                break
            left, right = best_x - gap_x, best_x + gap_x
            near, far = best_y - gap_y, best_y + gap_y
        found[pair, 0], found[pair, 1], found[pair, 2], found[pair, 3] = best_x, best_y, best_joint, best
