"""What each player is praised for at the end. Every award is true of the game that was played."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from sim.game.mini import finished
from sim.game.rules import Place
from sim.parts.scene import Scene
from sim.tower.verdict.judge import judge

Kind = Literal[
    "tallest", "quickest base", "crash", "pieces", "quickest card", "no hints", "filled", "own best", "played"
]

_FELL = 1.0  # cubes that a piece must drop, more than settling does
_LEAST_IS_BEST: tuple[Kind, ...] = ("quickest base", "quickest card")
_FOR_ANYONE: tuple[Kind, ...] = ("filled", "own best", "played")  # these compare a player with nobody


class Award(NamedTuple):
    """`figure` is in cubes or seconds, or a count. `best` is that player's best tower or card."""

    kind: Kind
    figure: float
    best: Scene


def awards_for(results: Sequence[Sequence[Place]]) -> list[Award]:
    """By seat. Each gets the first thing at which nobody was better, and if possible one of their own."""
    by_seat = list(zip(*results, strict=True))
    figures = [_figures(places) for places in by_seat]
    awards: list[Award] = []
    for places, own in zip(by_seat, figures, strict=True):
        earned = [kind for kind in own if kind in _FOR_ANYONE or own[kind] == _record(kind, figures)]
        given = [award.kind for award in awards]
        kind = min(earned, key=lambda kind: (kind in _FOR_ANYONE, kind in given))
        best = max(places, key=lambda place: (finished(place), _height(place), -place.at))
        awards.append(Award(kind, own[kind], best.tower))
    return awards


def _record(kind: Kind, figures: list[dict[Kind, float]]) -> float:
    return (min if kind in _LEAST_IS_BEST else max)(own[kind] for own in figures if kind in own)


def _height(place: Place) -> float:
    return round(place.judgement.height, 1) if place.judgement else 0.0


def _figures(places: Sequence[Place]) -> dict[Kind, float]:
    """The finest first. What a player never did is left out."""
    right = [place for place in places if finished(place)]
    found: dict[Kind, float]
    if places[0].scene.edition.flat:
        found = {
            "quickest card": min((place.at for place in right), default=0),
            "no hints": sum(not place.hints for place in right),
            "filled": len(right),
        }
    else:
        tallest = max(map(_height, right), default=0)
        found = {
            "tallest": tallest,
            "quickest base": min(filter(None, map(_base_at, places)), default=0),
            "crash": max(map(_crash_from, places)),
            "pieces": max((len(place.tower.pieces) for place in right), default=0),
            "own best": tallest,
        }
    return {kind: figure for kind, figure in found.items() if figure} | {"played": len(places)}


def _base_at(place: Place) -> float | None:
    return next((at for at, scene in place.history if judge(scene).base_ok), None)


def _crash_from(place: Place) -> float:
    """The greatest height from which a tower fell."""
    heights = [0.0]
    for before, after in pairwise([*(scene for _, scene in place.history), place.scene]):
        now = {placed.piece: placed.position[2] for placed in after.pieces}
        if any(
            placed.position[2] - now[placed.piece] > _FELL for placed in before.pieces if placed.piece in now
        ):
            heights.append(round(judge(before).height, 1))
    return max(heights)
