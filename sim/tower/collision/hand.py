"""How a hand errs."""

from dataclasses import dataclass

import numpy as np

from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.support.numbers import real_number, require_between
from sim.tower.collision.squares import fills_squares
from sim.tower.collision.sweep import eased_in, fits, landing, lowered
from sim.tower.tolerances import GRAZE


@dataclass(frozen=True)
class Hand:
    """A hand that errs when it places a piece.

    Its standard deviations are `slip`, in cubes along x and y each, and `twist`, in degrees. 0.02 cube and 1°
    is a very steady hand; 0.2 cube and 8° is a clumsy one.

    >>> import numpy as np
    >>> aim = sim.Scene.load("column").pieces[0]
    >>> placed = sim.Hand(slip=0.1, twist=0).place(sim.Scene(), aim, np.random.default_rng(1))
    >>> round(placed.position[0] - aim.position[0], 3)
    0.035
    """

    slip: float = 0.05
    twist: float = 2.0

    def __post_init__(self) -> None:
        require_between("the hand's slip in cubes", self.slip, 0, 2)
        require_between("the hand's twist in degrees", self.twist, 0, 90)
        vars(self).update(slip=real_number("slip", self.slip), twist=real_number("twist", self.twist))

    def place(self, scene: Scene, aim: Placed, rng: np.random.Generator) -> Placed:
        """Where a piece aimed at `aim` really comes to lie on `scene`. It always draws three numbers.

        A piece that fills squares of the judged storeys does not err: the board guides it.
        """
        x, y, angle = rng.standard_normal(3).tolist()
        if fills_squares(scene, aim) and fits(scene, aim):
            return aim
        slipped = aim.moved(x * self.slip, y * self.slip)
        erred = aim.yawed(angle * self.twist, slipped.position)
        if scene.bottom_of(aim) >= -GRAZE:
            for attempt in (erred, slipped, aim):  # a tight slot straightens the piece
                eased = eased_in(scene, attempt)
                if eased is not None:
                    return lowered(scene, eased)
        return landing(scene, erred)
