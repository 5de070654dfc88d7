"""Loading the loops that the hand uses. On the first start they are compiled, which takes some seconds."""

from collections.abc import Callable

import numpy as np

from sim.match import aiming
from sim.match.aim import Aim
from sim.match.holding import room_of
from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.tower.statics.margin import margin
from sim.tower.verdict.judge import judge


def _aim() -> Aim:
    edition = Edition.standard("junior")
    laid, held, *_ = edition.pieces
    scene = Scene.on(Board.parse("x/x"), edition, [Placed.lying(laid, laid.shape, (0, 0, 0))])
    aim = Aim(scene, Placed(held, (0.0, 0.0, 9.0)), room_of(scene))
    aim.refresh()
    return aim


def _load_collision() -> None:
    judge(_aim().scene)


def _load_statics() -> None:
    aim = _aim()
    assert aim.ghost is not None
    margin(aim.scene.adding(aim.ghost), 1.0)
    list(aiming.fitting_at(aim.scene, aim.held, (0, 0, 1)))


def _load_tilting() -> None:
    _aim().tilt(np.array([1.0, 0.0, 0.0]), 30)


STEPS: tuple[Callable[[], None], ...] = (_load_collision, _load_statics, _load_tilting)
