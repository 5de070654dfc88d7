"""Hints for a player, and the move that follows one. The searches suit a worker."""

import math

from sim.match import reach
from sim.match.moves import Move
from sim.match.turn import Turn
from sim.parts.scene import Scene
from sim.search.hint import Hint, hint
from sim.support.errors import IllegalMove
from sim.tower.collision.sweep import eased_in
from sim.tower.collision.taking import can_take
from sim.tower.dynamics.poses import furthest_move
from sim.tower.statics.margin import surely_bears
from sim.tower.verdict.judge import judge

_SAFE_DEG = 4.0  # of tilt that a tower bears with the piece that a guided round shows
_GUIDED_GEMS = 3  # after which a guided round has shown all that there is to show
_IN_PLACE = 0.1  # cubes by which a piece may differ from that of the tower which is copied
_MOST_TRIED = 300  # placements, the highest first


def next_step(scene: Scene) -> Hint:
    """Only for the base: a hint for each piece above it would play the whole game."""
    return hint(scene)


def next_storey(scene: Scene) -> Hint:
    """For the guided round: the next step of the base, or on a finished base a piece that stands safely."""
    judged = judge(scene)
    if not judged.base_ok:
        return hint(scene)
    if judged.gems >= _GUIDED_GEMS:
        return Hint("The tower is high enough.")
    placements = [placed for piece in scene.spares for placed in reach.grid_placements(scene, piece)]
    placements.sort(key=lambda placed: (-round(placed.top), math.hypot(*placed.position[:2])))
    for placed in placements[:_MOST_TRIED]:
        if surely_bears(scene.adding(placed), _SAFE_DEG):
            return Hint(f"Lay {placed.name} next.", add=placed)
    return Hint("No further piece stands safely.")


def next_of(tower: Scene, scene: Scene) -> Hint:
    """The next step towards a known tower. Whatever does not lie as it does there has to come off."""
    in_place = 0
    for wanted, laid in zip(tower.pieces, scene.pieces, strict=False):
        if wanted.piece != laid.piece or furthest_move([wanted], [laid]) > _IN_PLACE:
            break
        in_place += 1
    if in_place < len(scene.pieces):
        astray = sorted(range(in_place, len(scene.pieces)), key=lambda n: -scene.pieces[n].top)
        return Hint("Take off what is not in its place.", remove=tuple(astray))
    if in_place == len(tower.pieces):
        return Hint("The tower is finished.")
    return Hint(f"Lay {tower.pieces[in_place].name} next.", add=tower.pieces[in_place])


def next_move(turn: Turn, found: Hint) -> Move:
    """The next move that follows a hint, for an empty hand. A hint that shows none raises `IllegalMove`.

    It takes off one marked piece, or fetches the hint's piece from where it fell, or lays that piece.
    """
    scene = turn.now()
    if found.remove:
        return Move.take(next((n for n in found.remove if can_take(scene, n)), found.remove[0]))
    if found.add is None:
        raise IllegalMove("this hint shows no move.")
    fallen = [n for n in turn.fallen if scene.pieces[n].piece == found.add.piece]
    if fallen and not turn.spares[found.add.piece]:
        return Move.take(fallen[0])
    return Move.put(eased_in(scene, found.add) or found.add)


def helps(found: Hint) -> bool:
    """Whether it shows a move. Only such a hint counts against a player's limit."""
    return bool(found.add or found.remove)
