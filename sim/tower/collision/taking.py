"""Which pieces a hand can take out, and in what order."""

import math
from collections.abc import Iterable, Sequence

from sim.parts.scene import Scene
from sim.tower.collision.sweep import UP, can_reach, fits, free_run


def can_take(scene: Scene, index: int) -> bool:
    """Whether a hand gets the piece out. One that has fallen askew, or is in a tangle, always comes."""

    def comes_out(n: int) -> bool:
        return not scene.pieces[n].level or can_reach(scene.without(n), scene.pieces[n])

    if comes_out(index):
        return True
    above = [n for n, placed in enumerate(scene.pieces) if placed.top > scene.pieces[index].bottom]
    return not any(map(comes_out, reversed(above)))


def taking_order(scene: Scene, indices: Sequence[int]) -> list[int]:
    """Those of these pieces that come out one after another, as nearly in the given order as they can."""
    wanted, left = list(indices), list(range(len(scene.pieces)))
    order: list[int] = []
    while True:
        now = scene.with_pieces(scene.pieces[n] for n in left)
        taken = next((n for n in wanted if can_take(now, left.index(n))), None)
        if taken is None:
            return order
        wanted.remove(taken)
        left.remove(taken)
        order.append(taken)


def held_in(scene: Scene, indices: Iterable[int]) -> int | None:
    """One of these pieces that stays held in when the hand takes them one after another; None if all come."""
    wanted = sorted(indices, reverse=True)
    if len(wanted) == len(scene.pieces):
        return None
    return max(set(wanted).difference(taking_order(scene, wanted)), default=None)


def with_what_holds_them_in(scene: Scene, indices: set[int]) -> set[int]:
    """These pieces, and the others that must go before a hand can lift them out."""
    while others := set(range(len(scene.pieces))) - indices:
        stuck = indices.difference(taking_order(scene, sorted(indices, reverse=True)))
        if not stuck:
            break
        holding = {other for other in others if any(_bars_the_way_up(scene, other, n) for n in stuck)}
        indices = indices | (holding or others)
    return indices


def _bars_the_way_up(scene: Scene, other: int, index: int) -> bool:
    alone, placed = scene.with_pieces([scene.pieces[other]]), scene.pieces[index]
    return not fits(alone, placed) or free_run(alone, placed, UP) < math.inf
