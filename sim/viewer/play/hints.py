"""Hints in a child's words. These run in the worker."""

from dataclasses import replace

from sim.game.decks import deck
from sim.parts.scene import Scene
from sim.search.hint import Hint, hint
from sim.tower.verdict.judge import judge


def next_step(scene: Scene) -> Hint:
    """Only for the base: a hint for each piece above it would play the whole game."""
    if judge(scene).base_ok:
        return Hint("The base is done. Stand long pieces on end, and keep the weight in the middle.")
    found, thing = hint(scene), "piece" if scene.edition.open_top else "tile"
    if found.add:
        return replace(found, text=f"This {thing} fits here. Click it to lay it.")
    if len(found.remove) > 1:
        return replace(found, text=f"The marked {thing}s must come off. Click them.")
    return replace(found, text=f"The marked {thing} must come off. Click it.") if found.remove else found


def warm_up() -> None:
    """Load, and the first time compile, the searches while the players are still choosing."""
    next_step(Scene.on(deck("junior")[0].board))
