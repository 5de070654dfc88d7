"""The one judge: which pieces are the tower, whether its base is correct, and what it earns.

The numbered rulings are in docs/rules.md.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from sim.parts.giraffe import Giraffe
from sim.parts.polycube import Cell
from sim.parts.scene import Scene
from sim.support.shown import Shown
from sim.tower.collision.contacts import TABLE, Contact, among, contacts_of, joined
from sim.tower.collision.squares import filled_by, trespassed_by
from sim.tower.tolerances import CARRIES, HEIGHT_DIGITS


@dataclass(frozen=True)
class Judgement(Shown):
    """`base_ok` is None without a board. `height` is in cubes. `tower` holds indices of pieces."""

    base_ok: bool | None
    empty: tuple[Cell, ...]
    outside: tuple[Cell, ...]
    height: float
    gems: int
    tower: tuple[int, ...]


def judge(
    scene: Scene,
    giraffe: Giraffe | None = None,
    contacts: list[Contact] | None = None,
    also: Iterable[int] = (),
) -> Judgement:
    """Judge the poses as they are, whether or not they balance.

    The tower begins with the pieces that fill a square, and `also` with these.
    """
    tower = set(range(len(scene.pieces)))
    base_ok = None
    empty: list[Cell] = []
    outside: list[Cell] = []
    if scene.board is not None:
        filled = filled_cells(scene)
        tower = _tower(scene, {*filled.values(), *also}, contacts_of(scene) if contacts is None else contacts)
        empty = [cell for cell in scene.board.cells(scene.edition.storeys) if cell not in filled]
        outside = sorted({cell for piece in tower for cell in cells_outside(scene, piece)})
        base_ok = not empty and not outside
    tops = [scene.top_of(scene.pieces[piece]) for piece in tower]
    height = round(max(tops, default=0.0), HEIGHT_DIGITS)
    gems = 0
    if tower and base_ok is not False and not scene.edition.flat:
        gems = (giraffe or Giraffe.standard()).gems(height)
    return Judgement(base_ok, tuple(empty), tuple(outside), height, gems, tuple(sorted(tower)))


def filled_cells(scene: Scene) -> dict[Cell, int]:
    """Each filled square of the judged storeys, and the piece that fills it."""
    return {cell: piece for piece, placed in enumerate(scene.pieces) for cell in filled_by(scene, placed)}


def cells_outside(scene: Scene, piece: int) -> list[Cell]:
    """For each cube of the piece that is where none may be, the forbidden cell that it is most in."""
    return trespassed_by(scene, scene.pieces[piece])


def _tower(scene: Scene, on_area: set[int], contacts: list[Contact]) -> set[int]:
    """The pieces on the area and those joined to them, without fallen ones that merely lean on them."""
    core = joined(on_area, (contact for contact in contacts if contact.level))
    touching = joined(core, contacts)
    if touching == core:
        return core
    fallen = {contact.upper for contact in contacts if contact.lower == TABLE} - core
    while True:
        resting = {c.upper for c in contacts if c.lower in fallen and c.normal[2] > CARRIES} - core
        if resting <= fallen:
            break
        fallen |= resting
    tower = joined(core, among(touching - fallen, contacts))
    if tower == touching:
        return tower

    from sim.tower.statics.equilibrium import Statics

    propped = not Statics(scene, tower, contacts).balances and Statics(scene, touching, contacts).balances
    return touching if propped else tower
