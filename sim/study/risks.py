"""What would most likely bring down a real copy of a tower that balances. See docs/stability.md."""

from typing import Literal, NamedTuple

from scipy.special import ndtr

from sim.game.box import Box
from sim.parts.editions import USUAL_BEVEL
from sim.study.experiments import HandRow
from sim.study.prediction import deviation
from sim.tower.verdict.check import Check

_TABLE_DEG = 0.5  # how far an ordinary table is out of level, as a standard deviation along each edge
_SLIGHT, _SERIOUS = 0.02, 0.1  # the chances from which the first cause is named, and the second


class Risk(NamedTuple):
    """`chance` is that of this cause alone. It rests on assumptions, and serves only to rank the causes."""

    cause: Literal["order", "grip", "bevel", "hand", "friction", "table"]
    chance: float
    words: str


def risks(
    result: Check,
    stood_in_bullet: bool,
    most_bevel: float | None,
    least_friction: float | None,
    hand: HandRow | None,
    box: Box | None,
) -> list[Risk]:
    """The likeliest first. A sharp scene is taken to be built of real pieces, with the usual bevel."""
    scene = result.scene
    if result.tilt_deg is None or scene.edition.flat:
        return []
    box = Box.of(box).changed(friction=scene.friction, bevel=scene.bevel or USUAL_BEVEL)
    found = []
    if (step := result.failing_step) is not None:
        words = f"the order of building: it falls at step {step + 1}, {scene.label(step)}, unless it is held"
        found.append(Risk("order", 1.0, words))
    if result.needs_friction and not stood_in_bullet:
        found.append(Risk("grip", 1.0, "the grip that its pieces need on one another: in Bullet they slip"))
    if most_bevel is not None:
        chance = ndtr((box.bevel - most_bevel) / deviation(box, "bevel"))
        found.append(Risk("bevel", float(chance), _bevel_words(result, most_bevel, box)))
    if hand is not None:
        words = f"the hand: one that errs by {hand.slip_mm:.3g} mm fails in {1 - hand.chance:.0%} of builds"
        found.append(Risk("hand", 1 - hand.chance, words))
    if least_friction:
        chance = ndtr((least_friction - box.friction) / deviation(box, "friction"))
        words = f"slippery pieces: it needs a friction of {least_friction:.2f}, and has {box.friction:.2g}"
        found.append(Risk("friction", float(chance), words))
    words = f"a table that is not level: it {result.gives}s at {result.tilt_deg:.2f}°"
    found.append(Risk("table", float(ndtr(-result.tilt_deg / _TABLE_DEG)), words))
    return sorted(found, key=lambda risk: -risk.chance)


def _bevel_words(result: Check, most_bevel: float, box: Box) -> str:
    own, most = (bevel * result.scene.cube_mm for bevel in (box.bevel, most_bevel))
    if most < own:
        return f"the bevel: real edges are cut back by about {own:.2g} mm, and it bears only {most:.2g} mm"
    known = "measured" if box.measured("bevel") else "assumed"
    words = f"the bevel: it cannot be built if edges are cut over {most - own:.2g} mm deeper than the {known}"
    return f"{words} {own:.2g} mm" + (
        "" if box.measured("bevel") else ". To measure yours, run ubongo calibrate"
    )


def headline(found: list[Risk]) -> list[str]:
    """The greatest risk, and the next if that is serious too. A tower that falls has neither."""
    if found and found[0].chance < _SLIGHT:
        return ["No ordinary risk that was looked at is likely to bring a real copy down."]
    lines = [f"The greatest risk to a real copy is {risk.words}." for risk in found[:1]]
    return lines + [f"Next comes {risk.words}." for risk in found[1:2] if risk.chance >= _SERIOUS]
