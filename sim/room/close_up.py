"""Which heights of their own tower a builder sees, on any screen. Lengths are in cubes."""

import math

from sim.room.view import BoardView
from sim.search.hint import Hint

_OVER_A_BASE, _OVER_A_TOWER = 2.0, 4.0  # at least, for the ghost and the held piece


def heights_in_sight(board: BoardView, hint: Hint | None, span: float, step: float) -> tuple[float, float]:
    """The lowest and the highest: from the table while the base needs work or the tower falls, and else the
    `span` at the top, which climbs by a `step` at a time. What a hint shows is always among them.
    """
    height = board.judgement.height
    if board.falling or not board.judgement.base_ok:
        bottom, top = 0.0, max(math.ceil(span / 2), 2.0 * math.ceil((height + _OVER_A_BASE) / 2))
    else:
        bottom = step * max(0, math.ceil((height + _OVER_A_TOWER - span) / step))
        top = bottom + span
    if hint is not None:
        for placed in [hint.add] if hint.add else [board.scene.pieces[n] for n in hint.remove]:
            bottom, top = min(bottom, round(placed.bottom)), max(top, round(placed.top))
    return bottom, top
