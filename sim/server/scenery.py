"""What a page sees around the pieces: one place or the whole table, and the box that its camera frames."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.draw.models import layout, look, marks
from sim.draw.models.giraffe_head import Feeling
from sim.draw.models.model import Item
from sim.parts.board import Board
from sim.parts.rotation import Point
from sim.parts.scene import Scene
from sim.room import words
from sim.room.close_up import heights_in_sight
from sim.room.view import BoardView, View
from sim.search.hint import Hint

_TABLE_STEP = 6  # cubes by which the table grows under a fallen piece
_SPAN, _STEP = 7.5, 1.0  # cubes of height that a builder sees, and by which the picture climbs
_SHORTEST_SCARF = 3  # cubes

Bounds = tuple[Point, Point]  # two opposite corners


class Exhibit(NamedTuple):
    """What a seat has on the table. A card that `failed` was given up, or came too late."""

    area: Board
    board: BoardView
    filled: bool
    failed: bool = False


class Scenery(NamedTuple):
    """`offsets` has the place of each seat's board."""

    items: list[Item]
    offsets: dict[int, Point]
    bounds: Bounds


def exhibits_of(view: View) -> list[Exhibit]:
    """By seat: the round on show, or at the end each player's best tower or card."""
    if view.phase == "winners":
        return [_best(seat.award.best) for seat in view.seats if seat.award]
    return [
        Exhibit(
            one.puzzle.board, one.board, one.filled, view.setup.flat and one.board.ended and not one.filled
        )
        for one in view.playing
    ]


@lru_cache(maxsize=8)
def _best(scene: Scene) -> Exhibit:
    assert scene.board is not None
    board = BoardView.still(scene)._replace(ended=True)
    return Exhibit(scene.board, board, bool(board.judgement.base_ok))


def is_worried(view: View) -> bool:
    return bool(view.hand and view.hand.aim and view.hand.aim.worrying)


def scenery_of(view: View, seat: int | None) -> Scenery:
    """Of one seat's place, or with None of the whole table."""
    flat, exhibits = view.setup.flat, exhibits_of(view)
    offsets = {seat: (0.0, 0.0, 0.0)} if seat is not None else {}
    if seat is None:
        lay_out = layout.two_by_two if flat else layout.in_a_row
        offsets = dict(enumerate(lay_out([one.area for one in exhibits])))
    items, corners, pieces = [], [], []
    for number, (x, y, z) in offsets.items():
        one = exhibits[number]
        items += [replace(item, position=(x, y, z)) for item in _board_items(one)]
        corners += [(x, y), (x + one.area.width, y + one.area.depth)]
        pieces += [(x + placed.position[0], y + placed.position[1]) for placed in one.board.scene.pieces]
    right, front, back = max(x for x, _ in corners), min(y for _, y in corners), max(y for _, y in corners)
    foot = (right + layout.GIRAFFE_AWAY, (front + back) / 2, 0.0)
    for_the_giraffe = [] if flat else [(foot[0] + layout.GIRAFFE_LENGTH, foot[1])]
    items.insert(0, layout.table_under([*corners, *pieces, *for_the_giraffe], _TABLE_STEP))
    building = seat is not None and not exhibits[seat].board.ended
    edge = look.CARD_MARGIN / 3 if building else look.CARD_MARGIN  # the squares should be large
    if flat:
        return Scenery(items, offsets, ((-edge, -edge, 0.0), (right + edge, back + edge, 0.0)))
    boards = [exhibits[number].board for number in offsets]
    height = max(board.judgement.height for board in boards)
    scale, mood = view.setup.scale, _mood(view, boards)
    if seat is not None and building:
        length = max(math.ceil(height), _SHORTEST_SCARF)  # it stretches, so that its face stays in sight
        items += look.lively_giraffe(scale, foot, mood=mood, length=length) + _goal(view, exhibits[seat])
        hint = view.hand.hint if view.hand else None
        return Scenery(items, offsets, _around_the_top(exhibits[seat], hint, foot, edge))
    giraffe = look.lively_giraffe(scale, foot, math.ceil(height), mood=mood)
    items += giraffe
    if seat is not None:
        own = boards[0]
        items += look.wrong_items(own.judgement.empty, own.judgement.outside)
        if exhibits[seat].filled and own.steady:
            items.append(look.height_item(foot, look.summit(own.scene, height), height))
    top = max(float(part.vertices[:, 2].max()) for part in giraffe)
    return Scenery(items, offsets, ((-edge, front - edge, 0.0), (foot[0] + 4, back + edge, top)))


def _around_the_top(exhibit: Exhibit, hint: Hint | None, giraffe: Point, edge: float) -> Bounds:
    """As wide as the area, the tower wherever that leans, a hint, and on a full base the giraffe."""
    board, area = exhibit.board, exhibit.area
    bottom, top = heights_in_sight(board, hint, _SPAN, _STEP)
    tower = [*board.tower.pieces, *([hint.add] if hint and hint.add else [])]
    outlines = [placed.bounds[:, :2].round() for placed in tower]
    if exhibit.filled:
        outlines.append(np.array([giraffe[:2]]))
    spots = np.concatenate([[(0, 0), (area.width, area.depth)], *outlines])
    (left, front), (right, back) = (spots.min(axis=0) - edge).tolist(), (spots.max(axis=0) + edge).tolist()
    return (left, front, bottom), (right, back, top)


def _goal(view: View, exhibit: Exhibit) -> list[Item]:
    goal, area = words.next_gem(view) if view.hand else None, exhibit.area
    if goal is None:
        return []
    through = area.width / 2, area.depth / 2, goal[0]
    return [marks.goal_item(through, math.ceil(area.width / 2), "star" if view.solo else "gem")]


def _board_items(exhibit: Exhibit) -> list[Item]:
    area = exhibit.area
    if exhibit.board.face_down:
        return [_board_back(area.width, area.depth)]
    return [look.board_item(area), *([marks.correct_item(area)] if exhibit.filled else [])]


_board_back = lru_cache(maxsize=32)(look.board_back_item)


def _mood(view: View, boards: list[BoardView]) -> Feeling:
    if not all(board.steady for board in boards):
        return "wince"
    if view.phase in ("measure", "winners") and any(board.judgement.gems for board in boards):
        return "cheer"
    return "worry" if is_worried(view) else "watch"
