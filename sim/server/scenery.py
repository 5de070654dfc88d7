"""What a page sees around the pieces: one place or the whole table, and the box that its camera frames."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from sim.draw.models import layout, look, marks
from sim.draw.models.faces import Mood
from sim.draw.models.model import Item
from sim.parts.rotation import Point
from sim.room.view import BoardView, Playing, View

_TABLE_STEP = 6  # cubes by which the table grows under a fallen piece
_HEADROOM = 6.0  # cubes above a tower, for the ghost and the held piece
_SEEN_BELOW = 6.0  # cubes of a tall tower that its builder sees without zooming out


class Scenery(NamedTuple):
    """`offsets` has the place of each seat's board. `bounds` are two opposite corners."""

    items: list[Item]
    offsets: dict[int, Point]
    bounds: tuple[Point, Point]


def scenery_of(view: View, seat: int | None) -> Scenery:
    """Of one seat's place, or with None of the whole table."""
    flat, playing = view.setup.flat, view.playing
    offsets = {seat: (0.0, 0.0, 0.0)} if seat is not None else {}
    if seat is None:
        lay_out = layout.two_by_two if flat else layout.in_a_row
        offsets = dict(enumerate(lay_out([one.puzzle.board for one in playing])))
    items, corners, pieces = [], [], []
    for number, (x, y, z) in offsets.items():
        one = playing[number]
        items += [replace(item, position=(x, y, z)) for item in _board_items(one)]
        corners += [(x, y), (x + one.puzzle.board.width, y + one.puzzle.board.depth)]
        pieces += [(x + placed.position[0], y + placed.position[1]) for placed in one.board.scene.pieces]
    right, front, back = max(x for x, _ in corners), min(y for _, y in corners), max(y for _, y in corners)
    foot = (right + layout.GIRAFFE_AWAY, (front + back) / 2, 0.0)
    for_the_giraffe = [] if flat else [(foot[0] + layout.GIRAFFE_LENGTH, foot[1])]
    items.insert(0, layout.table_under([*corners, *pieces, *for_the_giraffe], _TABLE_STEP))
    edge = look.CARD_MARGIN
    if flat:
        if seat is not None and view.phase == "build":
            edge /= 3  # the squares should be large
        near = edge if seat is not None else 2.5 * edge
        return Scenery(items, offsets, ((-edge, -near, 0.0), (right + edge, back + edge, 0.0)))
    boards = [playing[number].board for number in offsets]
    height = max(board.judgement.height for board in boards)
    giraffe = look.lively_giraffe(view.setup.scale, foot, math.ceil(height), mood=_mood(view, boards))
    items += giraffe
    own, filled = boards[0], seat is not None and playing[seat].filled
    if filled and own.steady:
        items.append(look.height_item(foot, look.summit(own.scene, height), height))
    if seat is not None and own.ended:
        items += look.wrong_items(own.judgement.empty, own.judgement.outside)
    if seat is None or (filled and view.phase == "measure"):
        top = max(float(part.vertices[:, 2].max()) for part in giraffe)
        return Scenery(items, offsets, ((-edge, front - 3 * edge, 0.0), (foot[0] + 4, back + edge, top)))
    if not filled:
        top, edge = max(5.0, 2 * math.ceil(height / 2) + 1.0), edge / 3  # the squares should be large
        return Scenery(items, offsets, ((-edge, -edge, 0.0), (right + edge, back + edge, top)))
    bottom = max(0.0, math.floor(height) - _SEEN_BELOW)
    top = math.ceil(height) + _HEADROOM
    return Scenery(items, offsets, ((-edge, -edge, bottom), (foot[0] + 1, back + edge, top)))


def _board_items(playing: Playing) -> list[Item]:
    board = playing.puzzle.board
    if playing.board.face_down:
        return [_board_back(board.width, board.depth)]
    return [look.board_item(board), *([marks.correct_item(board)] if playing.filled else [])]


_board_back = lru_cache(maxsize=32)(look.board_back_item)


def _mood(view: View, boards: list[BoardView]) -> Mood:
    if not all(board.steady for board in boards):
        return "wince"
    return "cheer" if view.phase == "measure" and any(board.judgement.gems for board in boards) else "watch"
