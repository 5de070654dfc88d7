"""What a page sees around the pieces: one place or the whole table, and the box that its camera frames."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.draw.models import look, marks
from sim.draw.models.faces import Mood
from sim.draw.models.model import Item
from sim.match.match import Match
from sim.match.turn import Turn
from sim.parts.board import Board
from sim.parts.rotation import Point

_APART = 3.5  # cubes between two areas
_GIRAFFE_AWAY = 2.5  # cubes from an area to the giraffe's scale
_GIRAFFE_LENGTH = 11.0  # cubes of table beyond the last area
_TABLE_STEP = 6  # cubes by which the table grows under a fallen piece; each size is a new mesh
_HEADROOM = 6.0  # cubes above a tower, for the ghost and the held piece
_SEEN_BELOW = 6.0  # cubes of a tall tower that its builder sees without zooming out


class Scenery(NamedTuple):
    """`offsets` has the place of each seat's board. `bounds` are two opposite corners."""

    items: list[Item]
    offsets: dict[int, Point]
    bounds: tuple[Point, Point]


def board_of(turn: Turn) -> Board:
    assert turn.scene.board is not None
    return turn.scene.board


def scenery_of(match: Match, seat: int | None, face_down: bool) -> Scenery:
    """Of one seat's place, or with None of the whole table."""
    flat = match.game.setup.flat
    offsets = _laid_out(match, flat) if seat is None else {seat: (0.0, 0.0, 0.0)}
    turns = {number: match.turns[number] for number in offsets}
    right = max(offsets[number][0] + board_of(turn).width for number, turn in turns.items())
    back = max(offsets[number][1] + board_of(turn).depth for number, turn in turns.items())
    items = [_table(turns, offsets, right + (0 if flat else _GIRAFFE_LENGTH))]
    for number, turn in turns.items():
        items += [replace(item, position=offsets[number]) for item in _board_items(turn, face_down)]
    edge = look.CARD_MARGIN
    if flat:
        if seat is not None and match.phase == "build" and not face_down:
            edge /= 3  # the squares should be large
        front = edge if seat is not None else 2.5 * edge
        return Scenery(items, offsets, ((-edge, -front, 0.0), (right + edge, back + edge, 0.0)))
    height = max(turn.judgement.height for turn in turns.values())
    foot = (right + _GIRAFFE_AWAY, back / 2, 0.0)
    giraffe = look.lively_giraffe(match.game.setup.scale, foot, math.ceil(height), mood=_mood(match, seat))
    items += giraffe
    filled = seat is not None and bool(turns[seat].judgement.base_ok)
    if seat is not None and filled and turns[seat].steady:
        items.append(look.height_item(foot, look.summit(turns[seat].scene, height), height))
    if seat is not None and turns[seat].state == "over":
        items += look.wrong_items(turns[seat].judgement.empty, turns[seat].judgement.outside)
    if seat is None or (filled and match.phase == "measure"):
        top = max(float(part.vertices[:, 2].max()) for part in giraffe)
        return Scenery(items, offsets, ((-edge, -3 * edge, 0.0), (foot[0] + 4, back + edge, top)))
    if not filled:
        top, edge = max(5.0, 2 * math.ceil(height / 2) + 1.0), edge / 3  # the squares should be large
        return Scenery(items, offsets, ((-edge, -edge, 0.0), (right + edge, back + edge, top)))
    bottom = max(0.0, math.floor(height) - _SEEN_BELOW)
    top = math.ceil(height) + _HEADROOM
    return Scenery(items, offsets, ((-edge, -edge, bottom), (foot[0] + 1, back + edge, top)))


def _laid_out(match: Match, flat: bool) -> dict[int, Point]:
    """Towers stand in a row, and cards lie two by two."""
    boards = [board_of(turn) for turn in match.turns]
    if flat:
        across = max(board.width for board in boards) + _APART
        along = max(board.depth for board in boards) + _APART
        last_row = (len(boards) - 1) // 2
        return {n: (n % 2 * across, (last_row - n // 2) * along, 0.0) for n in range(len(boards))}
    lefts = np.cumsum([0.0, *(board.width + _APART for board in boards)]).tolist()
    return {n: (lefts[n], 0.0, 0.0) for n in range(len(boards))}


def _board_items(turn: Turn, face_down: bool) -> list[Item]:
    board = board_of(turn)
    if face_down and not turn.scene.pieces:
        return [_board_back(board.width, board.depth)]
    return [look.board_item(board), *([marks.correct_item(board)] if turn.judgement.base_ok else [])]


_board_back = lru_cache(maxsize=32)(look.board_back_item)


def _spread_of(turn: Turn) -> tuple[int, int, int, int]:
    """The least x and y, and the greatest, of the table that a board and its fallen pieces need."""
    board = board_of(turn)
    xs = [0, board.width, *(placed.position[0] for placed in turn.scene.pieces)]
    ys = [0, board.depth, *(placed.position[1] for placed in turn.scene.pieces)]
    left, front = (_TABLE_STEP * math.floor((min(all_) - 2) / _TABLE_STEP) for all_ in (xs, ys))
    right, back = (_TABLE_STEP * math.ceil((max(all_) + 3) / _TABLE_STEP) for all_ in (xs, ys))
    return left, front, right, back


def _table(turns: dict[int, Turn], offsets: dict[int, Point], least_right: float) -> Item:
    spreads = np.array([np.add(_spread_of(turn), offsets[number][:2] * 2) for number, turn in turns.items()])
    left, front = spreads[:, :2].min(axis=0).tolist()
    right, back = spreads[:, 2:].max(axis=0).tolist()
    return look.table_item((left, front), (max(right, least_right), back))


def _mood(match: Match, seat: int | None) -> Mood:
    turns = match.turns if seat is None else [match.turns[seat]]
    if not all(turn.steady for turn in turns):
        return "wince"
    return "cheer" if match.phase == "measure" and any(turn.judgement.gems for turn in turns) else "watch"
