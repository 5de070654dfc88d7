"""Where a player means a held piece to go: snapped to the grid, tucked under an overhang, or free.

`held` gives the piece and how it is turned; its position does not matter. Every pose given back touches
something below, overlaps nothing, and can be lowered or slid into place.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from sim.match.raycast import Ray, Target, on_level, open_cells, top_of
from sim.parts.placed import Placed
from sim.parts.polycube import ROTATIONS, Cell, Floats, Polycube
from sim.parts.rotation import quaternion_of, yaw_matrix
from sim.parts.scene import Scene
from sim.tower.collision import resting
from sim.tower.collision.contacts import TABLE, contacts_of, joined
from sim.tower.collision.squares import in_base
from sim.tower.collision.sweep import can_reach, eased_in, fits, free_run, landing, lowered
from sim.tower.statics.equilibrium import Statics
from sim.tower.statics.margin import surely_bears
from sim.tower.verdict.judge import cells_outside

FINE_STEP = 0.05  # cubes, of a step off the grid
_EASY_DEG = 0.5  # the tilt that a placement of easy mode should have to spare
_EASY_REACH = 1.6  # cubes from a gap within which easy mode takes the pointer to mean that gap
_SAME_HEIGHT = 0.01  # cubes; the graze that collision allows
_EASED_BY = 0.7  # cubes that a piece gives way sideways to a wall beside the pointer
_RUN_UP = 2.5  # cubes from a wall at which a tilted piece starts towards it; more than half its length
_UPRIGHT = 0.5  # the level part of a normal from which a face is a wall, and not a ceiling
_GUIDED = 0.8  # cubes that a piece's middle may sink or slide while a hand still guides it
_FEW = 16  # pieces; with more, easy mode asks no linear program


def squared(held: Placed) -> Placed:
    """In the nearest of the 24 orientations."""
    return replace(held, quaternion=quaternion_of(ROTATIONS[held.lie.turn].astype(float)))


def about(axis: Floats, degrees: float) -> Floats:
    """The matrix of an anticlockwise turn about a unit vector."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.asarray(cos * np.eye(3) + sin * np.cross(np.eye(3), axis) + (1 - cos) * np.outer(axis, axis))


def quarter_turned(held: Placed, axis: Floats) -> Placed:
    """Turned anticlockwise about an axis of the grid. It keeps its fine yaw."""
    turn = about(axis, 90).round()
    return squared(held).turned(yaw_matrix(held.lie.yaw) @ turn)


def orientations(held: Placed) -> list[Placed]:
    """Each distinct orientation once, its own first, by the least turn that gives it."""
    turns = np.argsort(-np.einsum("nij,ij->n", ROTATIONS, ROTATIONS[held.lie.turn]), kind="stable").tolist()
    shape = held.piece.shape
    least = {shape.turned[turn]: turn for turn in reversed(turns)}
    first = shape.orientations.index(held.lie.stance)
    stances = shape.orientations[first:] + shape.orientations[:first]
    return [
        replace(held, quaternion=quaternion_of(ROTATIONS[least[stance]].astype(float))) for stance in stances
    ]


@lru_cache(maxsize=4096)
def _grips(stance: Polycube) -> Floats:
    """Each cube's middle from the centroid. The first, low and central, is the one at the pointer."""
    return np.array(sorted(stance.centres.tolist(), key=lambda at: (round(at[2], 6), math.hypot(*at[:2]))))


def _held_at(held: Placed, middle: Floats) -> Iterator[Placed]:
    """`held` with each of its cubes in turn at `middle`."""
    for x, y, z in (middle - _grips(held.lie.stance) @ yaw_matrix(held.lie.yaw).T).tolist():
        yield replace(held, position=(x, y, z))


def target_for(placed: Placed) -> Target:
    """The target at which a level piece is aimed where it is."""
    middle = yaw_matrix(placed.lie.yaw) @ _grips(placed.lie.stance)[0] + placed.position
    return Target((float(middle[0]), float(middle[1]), max(float(middle[2]) - 0.5, 0.0)))


def _set_down(scene: Scene, placed: Placed) -> Placed | None:
    if not fits(scene, placed):
        return None
    low = lowered(scene, placed)
    return low if can_reach(scene, low) else None


def outside(scene: Scene, placed: Placed) -> list[Cell]:
    """The cells in which this piece would make the base wrong."""
    return cells_outside(scene.with_pieces([placed]), 0) if scene.board else []


def _on_grid(scene: Scene, held: Placed, cell: Cell) -> Placed:
    """With a cube in the cell. Over the area, as few cubes as can be are outside it."""
    tries = list(_held_at(held, np.add(cell, 0.5)))
    placed = filter(None, (_set_down(scene, attempt) for attempt in tries))
    if scene.board is not None and cell[:2] in scene.board.squares:
        return min(placed, key=lambda low: len(outside(scene, low)), default=None) or landing(scene, tries[0])
    return next(placed, None) or landing(scene, tries[0])


def _off_grid(scene: Scene, held: Placed, target: Target) -> Placed:
    middle = np.add(target.point, np.multiply(target.normal, 0.5))
    if not target.on_top:
        middle[2] = target.cell[2] + 0.5
    first = next(_held_at(held, middle))
    eased = eased_in(scene, first, most=_EASED_BY)
    placed = _set_down(scene, eased) if eased else None
    return placed or landing(scene, first)


def first_touch(scene: Scene, held: Placed, target: Target) -> Placed:
    """Where a tilted piece first touches, when it comes down with its centre of mass over the target.

    Aimed at a wall, or at the table just before one, it comes down beside the wall, to lean on it.
    """
    x, y, _ = target.point
    above = landing(scene, replace(held, position=(x, y, 0.0)))
    if not target.on_top:
        outward = np.array([*target.normal[:2], 0.0])
        if np.linalg.norm(outward) < _UPRIGHT:
            return above
        outward /= np.linalg.norm(outward)
        floor = top_of(scene, x + 0.5 * outward[0], y + 0.5 * outward[1]).point[2]
        start = above.moved(_RUN_UP * outward[0], _RUN_UP * outward[1], floor - scene.bottom_of(above))
        if not fits(scene, start):
            return above
        beside = start.moved(*(-outward * min(free_run(scene, start, -outward), _RUN_UP)))
        return _set_down(scene, beside) or above
    if target.piece == TABLE:
        eased = eased_in(scene, above.moved(dz=-scene.bottom_of(above)), most=_EASED_BY)
        return (_set_down(scene, eased) if eased else None) or above
    return above


def rest_of(scene: Scene, touch: Placed) -> Placed:
    """Where a piece comes to rest from its first touch, if the others stay."""
    return resting.lower(scene, touch) or touch


def can_guide(scene: Scene, touch: Placed, rest: Placed) -> bool:
    """Whether a hand can keep hold of the piece from its first touch to its rest."""
    return math.dist(touch.position, rest.position) <= _GUIDED and can_reach(scene, rest)


def aimed(scene: Scene, held: Placed, target: Target, snap: bool = False) -> Placed:
    """Where it lands. In the judged storeys that is always on the grid, and above them only with `snap`."""
    if scene.board is None or target.cell[2] >= scene.edition.storeys:
        placed = _on_grid(scene, held, target.cell) if snap else _off_grid(scene, held, target)
        if not in_base(scene, placed):
            return placed
    return _on_grid(scene, squared(held), target.cell)


def past_the_edge(
    scene: Scene, held: Placed, ghost: Placed, ray: Ray, target: Target | None, snap: bool
) -> Target | None:
    """A target in the air, for a pointer that has slipped off the top that `ghost` lies on.

    It lets a piece overhang as far as it is carried at all. None when the pointer has moved on.
    """
    if ghost.bottom < 0.5 or in_base(scene, ghost):
        return None
    if target is not None and ((target.on_top and target.piece != TABLE) or target.cell in open_cells(scene)):
        return None
    level = on_level(*ray, ghost.bottom)
    if level is None or abs(aimed(scene, held, level, snap).bottom - ghost.bottom) > _SAME_HEIGHT:
        return None
    return level


def stepped(scene: Scene, ghost: Placed, way: Floats, snap: bool = False) -> Placed:
    """One step along a level direction of the grid: under what it can get under, else over it."""
    coarse = snap or in_base(scene, ghost)
    moved = ghost.moved(*(way * (1.0 if coarse else FINE_STEP)))
    placed = _set_down(scene, moved) or landing(scene, moved)
    if in_base(scene, placed) and not coarse:
        corner = np.subtract(placed.position, placed.lie.stance.centroid)
        return landing(scene, squared(placed).moved(*(np.round(corner + way / 2) - corner)))
    return placed


def next_target(scene: Scene) -> Target:
    """Where to start without a pointer: the middle gap of the base, or else the top of the tower."""
    gaps = open_cells(scene)
    if gaps:
        middle = np.mean(gaps, axis=0)
        return Target.under(min(gaps, key=lambda cell: (cell[2], math.dist(cell, middle))))
    centres = (centre for placed in scene.pieces for centre in placed.centres.tolist())
    return top_of(scene, *max(centres, key=lambda centre: centre[2], default=(0.5, 0.5, 0.0))[:2])


def easy_cell(scene: Scene, target: Target) -> Cell | None:
    """The cell that a young player means: a gap near the pointer, or the top of what it is on."""
    gaps = open_cells(scene)
    if target.cell in gaps or (target.on_top and (target.cell[2] > 0 or scene.board is None)):
        return target.cell
    if target.piece != TABLE:
        return top_of(scene, *np.subtract(target.point, np.multiply(target.normal, 0.3))[:2]).cell
    away = {cell: math.dist(Target.under(cell).point[:2], target.point[:2]) for cell in gaps}
    return min((cell for cell in gaps if away[cell] <= _EASY_REACH), key=away.__getitem__, default=None)


def _stays(scene: Scene, placed: Placed) -> bool:
    """Surely, and not merely because friction wedges it, which real blocks may not bear out."""
    after = scene.adding(placed)
    contacts = contacts_of(after)
    touched = joined([len(scene.pieces)], contacts)
    if len(touched) > _FEW:
        return not Statics(after, touched, contacts).plainly_falls
    return surely_bears(after.with_pieces(after.pieces[n] for n in sorted(touched)), _EASY_DEG)


def fitting_at(scene: Scene, held: Placed, cell: Cell) -> Iterator[Placed | None]:
    """Easy mode: the placements on the grid that fill the cell, keep within the area, and stay.

    In the base those that fill most come first; above it there is one for each orientation. If none
    stays, those that merely fit are given. It yields None after each small piece of work, so that a
    window can spread the search over its frames.
    """
    storeys = scene.edition.storeys if scene.board else 0
    tries: list[Placed] = []
    for turned in orientations(held):
        spots = _held_at(turned, np.add(cell, 0.5))
        tries += [placed for placed in spots if placed.bottom > -_SAME_HEIGHT and not outside(scene, placed)]
        yield None
    if cell[2] < storeys:
        tries.sort(key=lambda placed: -sum(z < storeys for _, _, z in placed.cells))
    found: set[Polycube] = set()
    shaky = []
    for attempt in tries:
        if cell[2] >= storeys and attempt.lie.stance in found:
            continue
        placed = _set_down(scene, attempt)
        if placed is not None and attempt.bottom - placed.bottom < 0.5:
            if _stays(scene, placed):
                found.add(placed.lie.stance)
                yield placed
            else:
                shaky.append(placed)
        yield None
    if not found:
        yield from shaky
