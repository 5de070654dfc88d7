"""Hints in a child's words. These run in the worker."""

from dataclasses import replace

import numpy as np

from sim.game.builders import BUILDERS
from sim.game.decks import Puzzle, deck
from sim.parts.scene import Scene
from sim.tower.hint import Hint, hint
from sim.tower.judge import judge

_ADVISER = replace(BUILDERS["expert"], dare_deg=3, studied=False)


def next_step(puzzle: Puzzle, scene: Scene) -> Hint:
    """The next step of the base, and after that a piece that the tower will bear."""
    thing = "piece" if scene.edition.open_top else "tile"
    if not (judgement := judge(scene)).base_ok:
        found = hint(scene)
    else:
        tower = scene.with_pieces(scene.pieces[n] for n in judgement.tower)
        add = _ADVISER.choose(puzzle, tower, 3600, np.random.default_rng(0)) if tower.spares else None
        found = Hint("No piece looks safe up there. This is a good time to say “Done”.", add)
    if found.add:
        return replace(found, text=f"This {thing} fits here. Click it to lay it.")
    if len(found.remove) > 1:
        return replace(found, text=f"The marked {thing}s must come off. Click the one with the sign first.")
    return replace(found, text=f"The marked {thing} must come off. Click it.") if found.remove else found


def warm_up() -> None:
    """Load, and the first time compile, the searches while the players are still choosing."""
    puzzle = deck("junior")[0]
    next_step(puzzle, Scene.on(puzzle.board))
