"""Random areas for new boards."""

from collections.abc import Sequence

import numpy as np

from sim.parts.board import Board, Square
from sim.parts.polycube import Polycube, connected_parts

_BESIDE = ((1, 0), (-1, 0), (0, 1), (0, -1))
_POSES_TRIED = 12


def forms(board: Board) -> list[Board]:
    """The area in its four turns, and those flipped. Repeats are included."""
    turned = [board]
    for _ in range(3):
        turned.append(Board.of((-y, x) for x, y in turned[-1].squares))
    return turned + [Board.of((-x, y) for x, y in one.squares) for one in turned]


def look_of(board: Board) -> str:
    """The same text for an area however it is turned or flipped."""
    return min(map(str, forms(board)))


def has_hole(board: Board) -> bool:
    around = {(x, y, 0) for x in range(-1, board.width + 1) for y in range(-1, board.depth + 1)}
    return len(connected_parts(around - set(board.cells(1)))) > 1


def _rim(squares: set[Square]) -> list[Square]:
    """The squares beside an area, each as often as it touches it."""
    beside = ((x + dx, y + dy) for x, y in sorted(squares) for dx, dy in _BESIDE)
    return [square for square in beside if square not in squares]


def _lying_wide(squares: set[Square]) -> Board:
    board = Board.of(squares)
    return board if board.width >= board.depth else forms(board)[1]


def grown(size: int, rng: np.random.Generator) -> Board:
    """A connected area, grown square by square. Nooks are the likeliest to be filled."""
    squares = {(0, 0)}
    while len(squares) < size:
        rim = _rim(squares)
        squares.add(rim[rng.integers(len(rim))])
    return _lying_wide(squares)


def tiled(shapes: Sequence[Polycube], rng: np.random.Generator) -> Board | None:
    """The area of these tiles, each laid snugly against the others; None if one is not flat."""
    squares: set[Square] = set()
    for shape in shapes:
        flat = [stance.cells for stance in shape.orientations if stance.size[2] == 1]
        if not flat:
            return None
        rim = _rim(squares) or [(0, 0)]
        poses: list[set[Square]] = []
        while len(poses) < _POSES_TRIED:
            cells = flat[rng.integers(len(flat))]
            x0, y0 = rim[rng.integers(len(rim))]
            x1, y1, _ = cells[rng.integers(len(cells))]
            pose = {(x + x0 - x1, y + y0 - y1) for x, y, _ in cells}
            if squares.isdisjoint(pose):
                poses.append(pose)
        squares |= max(poses, key=lambda pose: sum(square in pose for square in rim))
    return _lying_wide(squares)
