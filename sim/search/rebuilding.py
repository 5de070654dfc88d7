"""A random walk through towers, for what a chain of level pieces cannot do.

Each try takes one piece, a spare or one above the base, and lowers it onto the tower as it was at some step.
Wherever it lands it may nest in a notch, bridge two tops, hang, or weigh down the far end of another piece.
The later pieces are lowered again where they were. A counterweight adds no height, so tilt to spare counts
towards a tower's merit too: it is what lets a later try add a piece.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import ROTATIONS
from sim.parts.rotation import yaw_matrix
from sim.parts.scene import Scene
from sim.search.build_order import every_step_bears
from sim.search.crowns import EIGHTH_TURN, LEAST_GAIN, leaning_rest, random_rotation
from sim.search.level import Tower
from sim.tower.collision.squares import in_base
from sim.tower.collision.sweep import can_reach, landing
from sim.tower.statics.margin import margin

_SLIDE_SHARE = 0.4  # of the tries only slide a piece, alone or with all that came after it
_LEANING_SHARE = 0.1  # of the others hold the piece askew
_SLIDES = (0.01, 0.05, 0.2)  # cubes
_OFFSETS = (0.0, 0.0, 0.0, -0.5, -0.25, 0.25, 0.5)  # cubes from the cube below; squarely on it is likeliest
_TILT_WORTH = 0.6  # a tower with 1% more tilt to spare is as good as one that is 0.6% taller
_TEMPERATURE = 0.03  # cubes of merit that a try may lose and still be followed one time in e
_RESTART = 1500  # tries, after which the walk goes back to the tallest tower


def taller_towers(tower: Tower, tilt_deg: float, tries: int, tick: Callable[[], None]) -> Iterator[Tower]:
    """Ever taller towers on the same base, whose every step a hand can reach and bears `tilt_deg`."""
    rng = np.random.default_rng(0)
    tallest = scene = tower.scene
    merit = 0.0
    for number in range(tries):
        tick()
        if number % _RESTART == 0:
            scene, merit = tallest, _merit(tallest, tilt_deg)
        change = _slid if rng.random() < _SLIDE_SHARE else _with_a_piece_moved
        changed = change(scene, tower.base_pieces, tilt_deg, rng)
        if changed is None:
            continue
        needed = merit - rng.exponential(_TEMPERATURE)
        new_merit = _merit(changed, tilt_deg)
        if new_merit < needed or not _can_be_built(changed, tower.base_pieces, tilt_deg):
            continue
        scene, merit = changed, new_merit
        if scene.top >= tallest.top + LEAST_GAIN:
            tallest = scene
            yield Tower(scene, tower.base_pieces)


def _merit(scene: Scene, tilt_deg: float) -> float:
    """In cubes. The tilt that a slim tower bears falls in step with its height, so one buys the other."""
    spare = margin(scene, 2 * tilt_deg).tilt_deg
    if spare is None or spare < tilt_deg:
        return -math.inf
    return float(scene.top * (spare / tilt_deg) ** _TILT_WORTH)


def _can_be_built(scene: Scene, base_pieces: int, tilt_deg: float) -> bool:
    for n in range(base_pieces, len(scene.pieces)):
        placed = scene.pieces[n]
        if in_base(scene, placed) or not can_reach(scene.with_pieces(scene.pieces[:n]), placed):
            return False
    return every_step_bears(scene, tilt_deg, base_pieces)


def _relaid(scene: Scene, later: list[Placed]) -> Scene | None:
    """`later` lowered in turn onto `scene`, each at its own place; None if one reaches the base."""
    for placed in later:
        landed = landing(scene, placed)
        if scene.bottom_of(landed) < scene.edition.storeys - LEAST_GAIN:
            return None
        scene = scene.adding(landed)
    return scene


def _slid(scene: Scene, base_pieces: int, tilt_deg: float, rng: np.random.Generator) -> Scene | None:
    if len(scene.pieces) == base_pieces:
        return None
    first = int(rng.integers(base_pieces, len(scene.pieces)))
    later = list(scene.pieces[first:])
    dx, dy = rng.integers(-2, 3, size=2) * rng.choice(_SLIDES)
    for n in range(len(later) if rng.random() < 0.5 else 1):
        later[n] = later[n].moved(dx, dy)
    return _relaid(scene.with_pieces(scene.pieces[:first]), later)


def _with_a_piece_moved(
    scene: Scene, base_pieces: int, tilt_deg: float, rng: np.random.Generator
) -> Scene | None:
    movable = [*scene.spares, *(placed.piece for placed in scene.pieces[base_pieces:])]
    if not movable:
        return None
    piece = movable[rng.integers(len(movable))]
    others = [placed for placed in scene.pieces if placed.piece != piece]
    step = int(rng.integers(base_pieces, len(others) + 1))
    below = scene.with_pieces(others[:step])
    held = _held_over(below, piece, rng)
    if not held.level:
        resting = leaning_rest(below, held, tilt_deg, least_top=below.pieces[-1].bottom + 1)
        if resting is None:
            return None
        held = resting
    return _relaid(below, [held, *others[step:]])


def _held_over(scene: Scene, piece: Piece, rng: np.random.Generator) -> Placed:
    """The piece with one of its cubes over a cube of the last two pieces."""
    targets = np.concatenate([placed.centres for placed in scene.pieces[-2:]])
    target = targets[rng.integers(len(targets))] + np.append(rng.choice(_OFFSETS, 2), 0.0)
    if rng.random() < _LEANING_SHARE:
        on_edge = (
            yaw_matrix(90 * int(rng.integers(2))) @ EIGHTH_TURN @ ROTATIONS[rng.integers(len(ROTATIONS))]
        )
        return Placed.posed(piece, target, on_edge if rng.random() < 0.5 else random_rotation(rng))
    stances = piece.shape.orientations
    held = Placed.lying(piece, stances[rng.integers(len(stances))], (0, 0, 0))
    dx, dy, _ = target - held.centres[rng.integers(len(held.centres))]
    return held.moved(dx, dy)
