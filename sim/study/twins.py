"""Twin towers for learning: one stands and one falls, and they are otherwise as alike as can be.

A random tower is built piece by piece. It is then cut at one joint, and its upper part is put back at many
random places of the same height. The twins are two of those, so they have the same pieces in the same
order and orientations, and the same height. Both have been moved alike, and they are nearly
equal in outline, so that neither width nor lopsidedness gives the label away. Left to itself, the falling
twin would mostly have less contact between its pieces, so a coin decides which of the two has.
"""

from functools import lru_cache

import numpy as np

from sim.parts.editions import Edition
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import Floats
from sim.parts.scene import Scene
from sim.support.errors import InputError
from sim.tower.collision.contacts import TABLE, contacts_of
from sim.tower.collision.polygons import area
from sim.tower.collision.sweep import DOWN, free_run, landing
from sim.tower.statics.margin import margin, surely_bears

FEWEST_PIECES, MOST_PIECES = 2, 8
LEAST_TILT_DEG = 0.5  # a standing twin has this much to spare, so that its label is no matter of rounding
_MOST_CARE_DEG = 10.0  # the most tilt to spare that the building aims at
_MOST_YAW_DEG = 15.0
_MOST_OFFSET = 0.5  # cubes between the middles of a new piece's cube and of the cube that it is put on
_MOST_SLIDE = 1.0  # cubes by which the upper part is moved, along x and along y
_LEVEL = 1e-6  # cubes; a piece that lands further from a whole height lies on a bevel, and not on a face
_ALIKE = 0.2  # cubes by which twins may differ in any measure of their outline
_LEAST_APART = 0.3  # cubes between the twins' upper parts, so that a picture can tell them apart
_TOWER_TRIES, _PIECE_TRIES, _SLIDE_TRIES = 300, 40, 60


def require_enough_pieces(edition: Edition) -> None:
    if len(edition.pieces) < FEWEST_PIECES:
        raise InputError(f"a tower needs at least {FEWEST_PIECES} pieces, and this set has one. Add some.")


def twin_towers(edition: Edition, rng: np.random.Generator, any_contact: bool = False) -> tuple[Scene, Scene]:
    """A tower that stands and its twin that falls, without a board. `any_contact` tosses no coin."""
    require_enough_pieces(edition)
    pieces = list(edition.pieces)
    count = int(rng.integers(FEWEST_PIECES, min(len(pieces), MOST_PIECES) + 1))
    coin = None if any_contact else bool(rng.integers(2))
    for tried in range(_TOWER_TRIES):
        chosen = [pieces[n] for n in rng.permutation(len(pieces))[:count]]
        tower = _random_tower(Scene.on(None, edition), chosen, rng)
        if tower is None:
            continue
        falls_with_more = coin if tried < _TOWER_TRIES / 2 else None  # with plain cubes it never does
        twins = _twins_of(tower, int(rng.integers(1, count)), falls_with_more, rng)
        if twins is not None:
            return twins
    raise InputError(
        f"{_TOWER_TRIES} tries gave no tower of {count} pieces that can both stand with {LEAST_TILT_DEG}° to "
        f"spare and fall, at a friction of {edition.friction:g}. Use more friction, or other pieces."
    )


def _random_tower(scene: Scene, pieces: list[Piece], rng: np.random.Generator) -> Scene | None:
    """Each piece lies level on those before it, and every step stands. The care varies by tower."""
    wanted_deg = rng.uniform(LEAST_TILT_DEG, _MOST_CARE_DEG)
    for piece in pieces:
        best, best_deg = None, LEAST_TILT_DEG
        for _ in range(_PIECE_TRIES):
            placed = _random_placement(scene, piece, rng)
            if not _is_level(placed):
                continue
            tilt_deg, caught, needs_friction = margin(scene.adding(placed))
            if tilt_deg is None or tilt_deg <= best_deg or caught or needs_friction:
                continue
            best, best_deg = placed, tilt_deg
            if best_deg >= wanted_deg:
                break
        if best is None:
            return None
        scene = scene.adding(best)
    return scene


def _random_placement(scene: Scene, piece: Piece, rng: np.random.Generator) -> Placed:
    stances = piece.shape.turned
    stance = stances[rng.integers(len(stances))]
    placed = Placed.lying(piece, stance, (0, 0, 0), rng.uniform(-_MOST_YAW_DEG, _MOST_YAW_DEG))
    if not scene.pieces:
        return placed
    seat = rng.choice(_storey(scene.pieces[-1].centres, highest=True))
    foot = rng.choice(_storey(placed.centres, highest=False))
    dx, dy = (seat - foot)[:2] + rng.uniform(-_MOST_OFFSET, _MOST_OFFSET, 2)
    return landing(scene, placed.moved(dx, dy))


def _storey(centres: Floats, highest: bool) -> Floats:
    heights = centres[:, 2]
    return np.asarray(centres[np.abs(heights - (heights.max() if highest else heights.min())) < _LEVEL])


def _is_level(placed: Placed) -> bool:
    return abs(placed.bottom - round(placed.bottom)) < _LEVEL


def _twins_of(
    tower: Scene, joint: int, falls_with_more: bool | None, rng: np.random.Generator
) -> tuple[Scene, Scene] | None:
    standing, falling = [], []
    for dx, dy in rng.uniform(-_MOST_SLIDE, _MOST_SLIDE, (_SLIDE_TRIES, 2)):
        slid = _slid(tower, joint, dx, dy)
        if slid is None:
            continue
        if surely_bears(slid, LEAST_TILT_DEG):
            standing.append(slid)
        elif margin(slid, LEAST_TILT_DEG).tilt_deg is None:
            falling.append(slid)
    if not standing or not falling:
        return None
    outlines = [np.array([outline_of(scene) for scene in scenes]) for scenes in (standing, falling)]
    differences = np.abs(outlines[0][:, None] - outlines[1][None]).max(axis=2)
    tops = [np.array([scene.pieces[-1].position for scene in scenes]) for scenes in (standing, falling)]
    apart = np.linalg.norm(tops[0][:, None] - tops[1][None], axis=2)
    alike = np.argwhere((differences < _ALIKE) & (apart > _LEAST_APART))
    if falls_with_more is not None:
        more = [contact_area(falling[falls]) > contact_area(standing[stands]) for stands, falls in alike]
        alike = alike[np.equal(more, falls_with_more)]
    if not len(alike):
        return None
    stands, falls = rng.choice(alike)
    return standing[stands], falling[falls]


def _slid(tower: Scene, joint: int, dx: float, dy: float) -> Scene | None:
    """With the pieces from `joint` on moved sideways; None if they would not land at the same height."""
    lower = tower.with_pieces(tower.pieces[:joint])
    upper = [placed.moved(dx, dy) for placed in tower.pieces[joint:]]
    drop = min(free_run(lower, placed.moved(dz=tower.top), DOWN) for placed in upper)
    if abs(drop - tower.top) > _LEVEL:
        return None
    return tower.with_pieces([*lower.pieces, *upper])


@lru_cache(maxsize=_SLIDE_TRIES)
def contact_area(scene: Scene) -> float:
    """The area in square cubes of the patches on which pieces carry one another."""
    patches = (contact.points for contact in contacts_of(scene) if contact.lower != TABLE)
    return sum(area([(x, y) for x, y, _ in patch]) for patch in patches)


def outline_of(scene: Scene) -> Floats:
    """Measures in cubes that need no physics, by which a learner might guess the label.

    They are the width and the depth, how far the middle and the top piece lie to the side of the lowest
    piece, and the longest and the sum of the sideways steps from one piece to the next.
    """
    centres = np.concatenate([placed.centres[:, :2] for placed in scene.pieces])
    places = np.array([placed.position[:2] for placed in scene.pieces])
    leans = np.linalg.norm([centres.mean(axis=0) - places[0], places[-1] - places[0]], axis=1)
    steps = np.linalg.norm(np.diff(places, axis=0), axis=1)
    return np.array([*np.ptp(centres, axis=0), *leans, steps.max(), steps.sum()])
