"""A judgement and a balance in plain words, the same for the terminal, the reports and the window."""

import math
from collections.abc import Iterable

from sim.parts.polycube import Cell
from sim.parts.scene import Scene
from sim.support.words import counted
from sim.tower.collision.contacts import TABLE, Contact
from sim.tower.statics.equilibrium import acceleration_of
from sim.tower.tolerances import CARRIES
from sim.tower.verdict.check import Check
from sim.tower.verdict.judge import Judgement

_COMPASS = ("right", "back right", "back", "back left", "left", "front left", "front", "front right")
_MOST_NAMED = 8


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


def balance(result: Check) -> list[str]:
    """Sentences on why the tower stands or falls, by how much, and what would save it."""
    scene, lines = result.scene, []
    if not scene.pieces:
        return ["Nothing is built."]
    if result.tilt_deg is None:
        lines.append(f"It falls. What goes: {names(scene, result.falling)}.")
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
        lines.append(f"The weakest joint is {joint(scene, result.weakest)}.")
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
