"""A judgement and a balance in plain words, the same for the terminal, the reports and the window."""

import math
from collections.abc import Iterable

from sim.parts.editions import USUAL_BEVEL
from sim.parts.polycube import Cell
from sim.parts.scene import Scene
from sim.support.words import counted
from sim.tower.collision.contacts import TABLE, Contact, joined
from sim.tower.statics.equilibrium import acceleration_of, least_friction
from sim.tower.statics.joints import Joint
from sim.tower.tolerances import CARRIES
from sim.tower.verdict.check import Check
from sim.tower.verdict.judge import Judgement

_COMPASS = ("right", "back right", "back", "back left", "left", "front left", "front", "front right")
_MOST_NAMED = 8
_MOST_REAL_FRICTION = 2.0  # more than rubber has


def compass(degrees: float) -> str:
    """A direction, anticlockwise from +x, as someone in front of the board sees it."""
    return _COMPASS[round(degrees / 45) % 8]


def _listed(words: list[str]) -> str:
    if len(words) > _MOST_NAMED:
        words = [*words[: _MOST_NAMED - 1], f"{len(words) - _MOST_NAMED + 1} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} and {words[-1]}"


def names(scene: Scene, pieces: Iterable[int]) -> str:
    return _listed([scene.label(piece) for piece in pieces])


def carrier(scene: Scene, contact: Contact) -> str:
    return "the table" if contact.lower == TABLE else scene.label(contact.lower)


def joint(scene: Scene, contact: Contact) -> str:
    word = "on" if contact.normal[2] > CARRIES else "against"
    return f"{scene.label(contact.upper)} {word} {carrier(scene, contact)}"


def length(scene: Scene, cubes: float) -> str:
    return f"{counted(cubes, 'cube')} ({round(scene.centimetres(cubes), 2):g} cm)"


def base(judgement: Judgement) -> str:
    def squares(cells: tuple[Cell, ...]) -> str:
        return _listed([f"({x}, {y}) in storey {z + 1}" for x, y, z in cells])

    if judgement.base_ok is None:
        return "none to judge, since the scene has no board"
    if judgement.base_ok:
        return "correct"
    sentences = ["wrong."]
    if judgement.empty:
        sentences.append(f"Empty: {squares(judgement.empty)}.")
    if judgement.outside:
        sentences.append(f"Outside: {squares(judgement.outside)}.")
    return " ".join(sentences)


def _from_the_edge(scene: Scene, tipping: Joint) -> str:
    mm = abs(min(tipping.edges)[0]) * scene.cube_mm
    return f"{mm:.1f} mm" if mm >= 0.05 else "less than 0.1 mm"


def why_it_falls(result: Check) -> str:
    scene, tipping = result.scene, result.tipping_joint
    if tipping is not None:
        load = scene.label(tipping.contact.upper)
        load += " with what it carries" if len(tipping.pieces) > 1 else ""
        return (
            f"{load} tips, for its centre of mass is {_from_the_edge(scene, tipping)} beyond the edge of "
            f"its support on {carrier(scene, tipping.contact)}"
        )
    contacts = result.statics.contacts
    standing = joined((contact.upper for contact in contacts if contact.lower == TABLE), contacts)
    if in_the_air := sorted(result.statics.pieces - standing):
        return f"nothing holds up {names(scene, in_the_air)}"
    needed = least_friction(scene.with_pieces(scene.pieces[n] for n in sorted(result.statics.pieces)))
    if needed is not None and scene.friction < needed <= _MOST_REAL_FRICTION:
        return f"it would take a friction of {needed:.2f} to hold it, and it has {scene.friction:g}"
    return "the pieces share their loads, and no pushes between them keep every one from tipping"


def sharpness(scene: Scene) -> str | None:
    """A word of caution on a tower that is judged without a bevel."""
    if scene.bevel or scene.edition.flat or not scene.pieces:
        return None
    return (
        "sharp, since the scene has no bevel. Real edges are cut back, which makes a tower weaker: "
        f"try --bevel {USUAL_BEVEL:g}."
    )


def balance(result: Check) -> list[str]:
    """Sentences on why the tower stands or falls, by how much, and what would save it."""
    scene, lines = result.scene, []
    if not scene.pieces:
        return ["Nothing is built."]
    if result.tilt_deg is None:
        lines += [f"It falls: {why_it_falls(result)}.", f"What goes: {names(scene, result.falling)}."]
    else:
        acceleration = acceleration_of(result.tilt_deg)
        way = "in any direction" if result.toward_deg is None else f"to the {compass(result.toward_deg)}"
        lines.append(
            f"It {'stands' if result.verdict == 'stands' else 'is marginal'}: the table can tilt "
            f"{result.tilt_deg:.2f}° {way} ({acceleration:.3f} g sideways) before it {result.gives}s."
        )
    if result.caught:
        lines.append(
            "It is caught: it stands only because upright faces hold it, as they hold a hook or a peg."
        )
    if result.needs_friction:
        lines.append(
            "It needs friction: its pieces have to grip one another, and real ones may not find those "
            "forces. Try `ubongo settle`."
        )
    if result.weakest is not None:
        tipping, margin = result.tipping_joint, ""
        if tipping is not None:
            margin = f", whose load has its centre of mass {_from_the_edge(scene, tipping)} inside the edge"
        lines.append(f"The weakest joint is {joint(scene, result.weakest)}{margin}.")
    step, slide = result.failing_step, result.saving_slide
    if step is not None:
        lines.append(f"Built in this order, it first fails at step {step + 1}, {scene.label(step)}.")
    if slide is not None:
        far = length(scene, math.ceil(slide.cubes * 100) / 100)
        lines.append(
            f"To save it, slide {scene.label(slide.piece)} {far} "
            f"to the {compass(math.degrees(math.atan2(slide.dy, slide.dx)))} "
            f"(x {slide.dx:+z.3f}, y {slide.dy:+z.3f})."
        )
    elif result.verdict == "falls":
        lines.append("No slide of a single piece was found that saves it.")
    return lines
