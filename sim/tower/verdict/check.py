"""Everything that can be said about a scene without simulating it."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from sim.parts.giraffe import Giraffe
from sim.parts.rotation import Point
from sim.parts.scene import Scene
from sim.tower.collision.contacts import TABLE, Contact, contacts_of, joined
from sim.tower.statics.equilibrium import MARGINAL_DEG, Statics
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
    """

    verdict: Literal["stands", "marginal", "falls"]
    tilt_deg: float | None
    toward_deg: float | None
    gives: Literal["tip", "slide"] | None
    weakest: Contact | None
    first_to_go: tuple[int, ...]
    scene: Scene = field(repr=False)
    statics: Statics = field(repr=False, compare=False)

    @cached_property
    def forces(self) -> tuple[Force, ...]:
        if self.verdict == "falls":
            return ()
        unit = self.scene.newtons(1.0)
        return tuple(Force(at, (x * unit, y * unit, z * unit)) for at, (x, y, z) in self.statics.forces())

    @cached_property
    def failing_step(self) -> int | None:
        """The index of the first piece that cannot be let go when they are laid in order."""
        return diagnosis.first_failing_step(self.scene, self.statics.pieces, self.statics.contacts)

    @cached_property
    def falling(self) -> tuple[int, ...]:
        return (
            tuple(sorted(diagnosis.falling_pieces(self.scene, self.statics)))
            if self.verdict == "falls"
            else ()
        )

    @cached_property
    def saving_slide(self) -> diagnosis.Slide | None:
        return diagnosis.saving_slide(self.scene, self.statics) if self.verdict == "falls" else None


def check(scene: Scene, giraffe: Giraffe | None = None) -> Check:
    """Judge base, height and balance. A spare piece elsewhere on the table has no say in any of them."""
    contacts = contacts_of(scene)
    judgement = judge(scene, giraffe, contacts)
    everything = set(range(len(scene.pieces)))
    in_the_air = everything - joined((c.upper for c in contacts if c.lower == TABLE), contacts)
    statics = Statics(scene, joined(judgement.tower or everything, contacts) | in_the_air, contacts)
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
    return Check(
        **shared,
        verdict="marginal" if limit.tilt_deg < MARGINAL_DEG and scene.pieces else "stands",
        tilt_deg=round(limit.tilt_deg, 6),
        toward_deg=limit.toward and round(math.degrees(math.atan2(*limit.toward[::-1])), 3) % 360,
        gives="slide" if limit.slides else "tip",
        weakest=limit.contact,
        first_to_go=tuple(sorted(limit.moving)),
    )
