"""Joints that alone carry their load, and so can be judged by its centre of mass."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from sim.parts.boxes import TOUCH
from sim.tower.collision.contacts import TABLE, Contact, joined
from sim.tower.collision.polygons import edges, hull
from sim.tower.statics.linear_program import Load
from sim.tower.tolerances import LEVEL_NORMAL, ON_THE_EDGE

_MOST_PAIRS = 400  # each pair of pieces that is tried as a lone joint costs a walk over all the others


class Joint(NamedTuple):
    """A level patch that alone carries `pieces`."""

    contact: Contact
    load: Load
    pieces: tuple[int, ...]
    edges: list[tuple[float, float, float]]  # the centre of mass inside each edge, and the outward normal

    @property
    def lever(self) -> float:
        """The height of the centre of mass above the patch. It is negative for a piece that hangs."""
        return self.load.centre[2] - self.contact.points[0][2]

    @property
    def holds(self) -> bool:
        return min(self.edges, default=(-1.0,))[0] >= -ON_THE_EDGE


def together(one: Load, other: Load) -> Load:
    mass = one.mass + other.mass
    x, y, z = ((a * one.mass + b * other.mass) / mass for a, b in zip(one.centre, other.centre, strict=True))
    return Load(mass, (x, y, z))


def lone_joints(
    contacts: list[Contact], loads: Mapping[int, Load], carried: Mapping[int, Sequence[int]]
) -> dict[Contact, Joint]:
    """For each contact in a level patch that is all that holds some pieces up, that joint.

    `loads` has each piece together with the pieces `carried` by it, which take no part in `contacts`.
    """
    pairs: dict[tuple[int, int], list[Contact]] = defaultdict(list)
    for contact in contacts:
        pairs[contact.lower, contact.upper].append(contact)
    found: dict[Contact, Joint] = {}
    if len(pairs) > _MOST_PAIRS:
        return found
    for (lower, upper), between in pairs.items():
        points = [point for contact in between for point in contact.points]
        heights = [z for _, _, z in points]
        if max(heights) - min(heights) > TOUCH or any(c.normal[2] < 1 - LEVEL_NORMAL for c in between):
            continue
        others = [contact for contact in contacts if (contact.lower, contact.upper) != (lower, upper)]
        above = joined([upper], others)
        if lower in above or any(c.lower == TABLE and c.upper in above for c in others):
            continue
        outline = hull(point[:2] for point in points)
        if len(outline) > 2:
            load = reduce(together, (loads[piece] for piece in sorted(above)))
            patch = between[0]._replace(points=tuple((x, y, heights[0]) for x, y in outline))
            pieces = tuple(sorted(one for piece in above for one in carried[piece]))
            found |= dict.fromkeys(between, Joint(patch, load, pieces, edges(outline, *load.centre[:2])))
    return found
