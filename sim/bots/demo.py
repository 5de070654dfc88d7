"""One Junior round from the deal to the giraffe, with nothing known in advance."""

from dataclasses import replace
from functools import partial

import numpy as np

from sim.bots.builders import BUILDERS
from sim.bots.building import build
from sim.game.box import Box
from sim.game.grading import deck_of
from sim.parts.scene import Scene
from sim.tower.dynamics.release import release

_BUILDER = replace(BUILDERS["expert"], studied=False, wrong_base=0.0, dare_deg=1.5)


def demo(seed: int = 0, box: Box | None = None) -> Scene:
    """Deal a board, find a cover that stands, and stack on it. Bullet decides each time the hand lets go.

    >>> sim.check(sim.demo(seed=1)).base_ok
    True
    """
    box = box or Box()
    boards = deck_of(box, "junior")
    puzzle = boards[np.random.default_rng(seed).integers(len(boards))]
    attempt = build(
        _BUILDER,
        puzzle,
        Scene.on(puzzle.board, box.edition("junior")),
        [seed],
        let_go=partial(release, engine="bullet"),
    )
    note = f"Board {puzzle.id}, dealt by seed {seed} and built under gravity by a simulated player."
    return replace(attempt.scene, note=note)
