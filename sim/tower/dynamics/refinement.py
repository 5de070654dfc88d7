"""How much shorter than usual Bullet's steps must be for a scene, and which scenes are beyond it.

Bullet's solver stops after a fixed number of sweeps, which leaves every joint a little soft. A light piece
under a heavy load is squeezed out, and a deep stack bends until it falls. Shorter steps stiffen the joints.
The constants come from trials, and leave some room: a column of 30 cubes and a block under 100 times its
mass stood for a second with the usual step. 300 times needed a quarter of it, and 1,000 a sixteenth.
"""

from collections import defaultdict
from typing import NamedTuple

from sim.parts.scene import Scene
from sim.tower.collision.contacts import TABLE, contacts_of

FINEST = 16  # the most that a step is divided by
_EASY_RATIO = 60.0  # of a piece's load to its own mass, which the usual step holds
_EASY_DEPTH = 18  # pieces on one another, which the usual step holds
_MOST_WORK = 2000  # pieces times refinement; beyond it a simulated second takes minutes


class Burden(NamedTuple):
    """The greatest load on any piece, as a multiple of its own mass; and the most pieces on one another."""

    ratio: float
    piece: int
    depth: int

    @property
    def refinement(self) -> float:
        """What the step must be divided by."""
        return max(self.ratio / _EASY_RATIO, (self.depth / _EASY_DEPTH) ** 2)


def burden_of(scene: Scene) -> Burden:
    """Each piece hands its load in equal parts to those under it, which is near enough for this."""
    supports = defaultdict(set)
    for contact in contacts_of(scene):
        supports[contact.upper].add(contact.lower)
    loads = [0.0] * len(scene.pieces)
    depths = [1] * len(scene.pieces)
    for upper in sorted(supports, key=lambda n: -scene.pieces[n].bottom):
        for lower in supports[upper] - {TABLE}:
            loads[lower] += (loads[upper] + scene.pieces[upper].mass) / len(supports[upper])
            depths[lower] = max(depths[lower], depths[upper] + 1)
    ratios = [load / placed.mass for load, placed in zip(loads, scene.pieces, strict=True)]
    worst = max(ratios, default=0.0)
    return Burden(worst, ratios.index(worst) if ratios else 0, max(depths, default=0))


def finest_for(scene: Scene) -> int:
    return max(1, min(FINEST, _MOST_WORK // max(1, len(scene.pieces))))


def refinement_for(scene: Scene) -> int:
    """What to divide the step by at first. It is 1, at no cost, for any tower of the game's own pieces."""
    masses = [placed.mass for placed in scene.pieces]
    if len(masses) <= _EASY_DEPTH and sum(masses) <= _EASY_RATIO * min(masses, default=0.0):
        return 1
    return min(finest_for(scene), max(1, round(burden_of(scene).refinement)))


def why_beyond_bullet(scene: Scene) -> str | None:
    """What Bullet cannot hold up even with the shortest steps that it is given, if anything."""
    burden = burden_of(scene)
    if round(burden.refinement) <= finest_for(scene):
        return None
    if burden.ratio / _EASY_RATIO >= burden.refinement:
        return f"{scene.label(burden.piece)} carries {burden.ratio:,.0f} times its own mass"
    return f"{burden.depth} pieces lie on one another"
