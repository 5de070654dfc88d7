"""The one judge: which pieces are the tower, whether its base is correct, and what it earns.

The numbered rulings are in docs/rules.md.
"""

import math
from dataclasses import dataclass

from sim.parts.giraffe import Giraffe
from sim.parts.polycube import Cell
from sim.parts.scene import Scene
from sim.tower.collision.contacts import TABLE, Contact, among, contacts_of, joined

FILLS_WITHIN = 0.2  # cubes between the middles of a cube and its square (ruling 4)
_CARRIES = 0.3  # the upward part of a normal from which a touch counts as resting on


@dataclass(frozen=True)
class Judgement:
    """`base_ok` is None without a board. `height` is in cubes. `tower` holds indices of pieces."""

    base_ok: bool | None
    empty: tuple[Cell, ...]
    outside: tuple[Cell, ...]
    height: float
    gems: int
    tower: tuple[int, ...]


def judge(scene: Scene, giraffe: Giraffe | None = None, contacts: list[Contact] | None = None) -> Judgement:
    """Judge the poses as they are, whether or not they balance."""
    tower, base_ok = set(range(len(scene.pieces))), None
    empty: list[Cell] = []
    outside: list[Cell] = []
    if scene.board is not None:
        filled = filled_cells(scene)
        tower = _tower(scene, set(filled.values()), contacts_of(scene) if contacts is None else contacts)
        empty = [cell for cell in scene.board.cells(scene.edition.storeys) if cell not in filled]
        outside = sorted({cell for piece in tower for cell in cells_outside(scene, piece)})
        base_ok = not empty and not outside
    height = round(max((scene.pieces[piece].top for piece in tower), default=0.0), 6)
    scores = bool(tower) and base_ok is not False and scene.edition.open_top
    gems = (giraffe or Giraffe.standard()).gems(height) if scores else 0
    return Judgement(base_ok, tuple(empty), tuple(outside), height, gems, tuple(sorted(tower)))


def filled_cells(scene: Scene) -> dict[Cell, int]:
    """Each filled square of the judged storeys, and the piece that fills it."""
    squares = scene.board.squares if scene.board else frozenset()
    return {
        cell: piece
        for piece, placed in enumerate(scene.pieces)
        if placed.bottom < scene.edition.storeys
        for cell, centre in zip(placed.cells, placed.centres.tolist(), strict=True)
        if cell[:2] in squares
        and cell[2] < scene.edition.storeys
        and math.dist(centre, [n + 0.5 for n in cell]) <= FILLS_WITHIN + 1e-9
    }


def cells_outside(scene: Scene, piece: int) -> list[Cell]:
    """For each cube of the piece that is where none may be, the forbidden cell that it is most in."""
    squares = scene.board.squares if scene.board else frozenset()
    placed, edition, found = scene.pieces[piece], scene.edition, []
    for cell, (x, y, z) in zip(placed.cells, placed.centres.tolist(), strict=True):
        if z - 0.5 >= edition.storeys - FILLS_WITHIN:
            found += [] if edition.open_top else [cell]
            continue
        reach = 0.5 - FILLS_WITHIN - 1e-9
        under = {(math.floor(x + dx), math.floor(y + dy)) for dx in (-reach, reach) for dy in (-reach, reach)}
        if beyond := under - squares:
            column = min(sorted(beyond), key=lambda square: math.dist(square, (x - 0.5, y - 0.5)))
            found.append((*column, min(cell[2], edition.storeys - 1)))
    return found


def _tower(scene: Scene, on_area: set[int], contacts: list[Contact]) -> set[int]:
    """The pieces on the area and those joined to them, without fallen ones that merely lean on them."""
    core = joined(on_area, (contact for contact in contacts if contact.level))
    touching = joined(core, contacts)
    if touching == core:
        return core
    fallen = {contact.upper for contact in contacts if contact.lower == TABLE} - core
    while (
        resting := {c.upper for c in contacts if c.lower in fallen and c.normal[2] > _CARRIES} - core - fallen
    ):
        fallen |= resting
    tower = joined(core, among(touching - fallen, contacts))
    if tower == touching:
        return tower

    from sim.tower.statics.equilibrium import Statics

    propped = not Statics(scene, tower, contacts).balances and Statics(scene, touching, contacts).balances
    return touching if propped else tower
