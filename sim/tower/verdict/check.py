"""Everything that can be said about a scene without simulating it."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from sim.parts.giraffe import Giraffe
from sim.parts.rotation import Point
from sim.parts.scene import Scene
from sim.tower.collision.catches import catches_of
from sim.tower.collision.contacts import TABLE, Contact, contacts_of, joined
from sim.tower.statics.equilibrium import Statics, acceleration_of, statics_of
from sim.tower.statics.joints import Joint
from sim.tower.tolerances import MARGINAL_DEG
from sim.tower.verdict import diagnosis
from sim.tower.verdict.judge import Judgement, judge


class Force(NamedTuple):
    contact: Contact
    newtons: Point  # on the upper piece


@dataclass(frozen=True)
class Check(Judgement):
    """A judgement with the tower's balance. The properties are worked out when they are first read.

    `tilt_deg` is how far the table can tilt in the worst direction, which is downhill `toward_deg`
    anticlockwise from +x (None if every direction is as bad). The tower then `gives` way at `weakest`,
    and the pieces in `first_to_go` move. All of these are None or empty for a tower that falls.

    >>> result = sim.check("hook")
    >>> result.verdict, result.caught, result.height
    ('stands', True, 4.0)
    """

    verdict: Literal["stands", "marginal", "falls"]
    tilt_deg: float | None
    toward_deg: float | None
    gives: Literal["tip", "slide"] | None
    weakest: Contact | None
    first_to_go: tuple[int, ...]
    scene: Scene = field(repr=False)
    statics: Statics = field(repr=False, compare=False)

    @property
    def caught(self) -> bool:
        """Whether it stands only because upright faces hold it, as a hook does. `tilt_deg` counts them."""
        return self.statics.caught

    @cached_property
    def needs_friction(self) -> bool:
        """Whether its balance rests on pieces that grip one another. Real ones may not find those forces."""
        return self.tilt_deg is not None and self.statics.needs_friction(acceleration_of(self.tilt_deg))

    @cached_property
    def forces(self) -> tuple[Force, ...]:
        if self.verdict == "falls":
            return ()
        unit = self.scene.newtons(1.0)
        return tuple(Force(at, (x * unit, y * unit, z * unit)) for at, (x, y, z) in self.statics.forces())

    @cached_property
    def failing_step(self) -> int | None:
        """The index of the first piece that cannot be let go when they are laid in order."""
        return diagnosis.first_failing_step(self.scene, self.statics.pieces, contacts_of(self.scene))

    @cached_property
    def falling(self) -> tuple[int, ...]:
        if self.verdict != "falls":
            return ()
        return tuple(sorted(diagnosis.falling_pieces(self.scene, self.statics)))

    @cached_property
    def tipping_joint(self) -> Joint | None:
        """The joint that gives way, if it alone carries its load and tips. For a fall, the highest such."""
        joints = {contact: joint for contact, joint in self.statics.lone_joints.items() if joint.edges}
        if self.verdict == "falls":
            going = set(self.falling)
            failing = (joint for joint in joints.values() if not joint.holds and set(joint.pieces) <= going)
            return max(failing, key=lambda joint: joint.contact.points[0][2], default=None)
        if self.weakest not in joints or self.gives != "tip":
            return None
        joint = joints[self.weakest]
        return joint if set(joint.pieces) == set(self.first_to_go) else None

    @cached_property
    def saving_slide(self) -> diagnosis.Slide | None:
        return diagnosis.saving_slide(self.scene, self.statics) if self.verdict == "falls" else None


def _statics(scene: Scene, judgement: Judgement, contacts: list[Contact]) -> Statics:
    """Of the tower, of what touches it, and of what is in the air."""
    everything = set(range(len(scene.pieces)))
    in_the_air = everything - joined((c.upper for c in contacts if c.lower == TABLE), contacts)
    pieces = joined(judgement.tower or everything, contacts) | in_the_air
    statics = statics_of(scene, pieces, contacts)
    if pieces != everything and not statics.balances:  # a spare piece at its side may be what holds it
        flanked = statics_of(scene, joined(pieces, contacts + catches_of(scene)), contacts)
        if flanked.caught:
            return flanked
    return statics


def check(scene: Scene, giraffe: Giraffe | None = None) -> Check:
    """Judge base, height and balance. A spare piece elsewhere on the table has no say in any of them.

    >>> round(sim.check("column").tilt_deg, 2)
    9.46
    >>> sim.check("overhang-falls").falling
    (1,)
    """
    contacts = contacts_of(scene)
    judgement = judge(scene, giraffe, contacts)
    statics = _statics(scene, judgement, contacts)
    shared: dict[str, Any] = vars(judgement) | {"scene": scene, "statics": statics}
    if not statics.balances:
        return Check(
            **shared,
            verdict="falls",
            tilt_deg=None,
            toward_deg=None,
            gives=None,
            weakest=None,
            first_to_go=(),
        )
    limit = statics.limit()
    toward_deg = None
    if limit.toward is not None:
        x, y = limit.toward
        toward_deg = round(math.degrees(math.atan2(y, x)), 3) % 360
    return Check(
        **shared,
        verdict="marginal" if limit.tilt_deg < MARGINAL_DEG and scene.pieces else "stands",
        tilt_deg=round(limit.tilt_deg, 6),
        toward_deg=toward_deg,
        gives="slide" if limit.slides else "tip",
        weakest=limit.contact,
        first_to_go=tuple(sorted(limit.moving)),
    )
