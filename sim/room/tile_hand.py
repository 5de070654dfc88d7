"""A person's tiles in Mini: taking, turning and flipping them, and snapping them onto the card."""

import math
from collections.abc import Callable

from sim.match.moves import Move
from sim.match.turn import Turn
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import Polycube
from sim.parts.scene import Scene
from sim.puzzle.placements import placements

_SNAP = 1.1  # squares from where a tile is held to where it may land


class TileHand:
    """Places are in squares on the card. In easy mode a tile turns by itself to fit where it is held.

    `play` makes a move, and is the turn's own unless a match has to hear of it. Whatever the turn refuses
    raises `IllegalMove` here.
    """

    def __init__(self, turn: Turn, easy: bool, play: Callable[[Move], object] | None = None) -> None:
        self._turn, self.easy, self._play = turn, easy, play or turn.play
        self.stances = {piece: piece.shape for piece in turn.pieces}
        self.held: Piece | None = None
        self.ghost: Placed | None = None
        self.at = (-100.0, -100.0)  # of the held tile's centroid
        self._grip = (0.0, 0.0)  # from the pointer to there
        self._pointer = self.at
        self._choice = 0

    @property
    def scene(self) -> Scene:
        return self._turn.scene

    def tile_at(self, x: float, y: float) -> Placed | None:
        cell = math.floor(x), math.floor(y), 0
        return next((placed for placed in self.scene.pieces if cell in placed.cells), None)

    def take(self, piece: Piece) -> None:
        """From beside the card, or off it without a jump."""
        grip = 0.0, 0.0
        for index, placed in enumerate(self.scene.pieces):
            if placed.piece == piece:
                if self.tile_at(*self._pointer) is placed:
                    grip = placed.position[0] - self._pointer[0], placed.position[1] - self._pointer[1]
                self._play(Move.take(index))
                self.stances[piece] = placed.lie.stance
                break
        self.held, self._grip, self._choice = piece, grip, 0
        self._aim()

    def point(self, x: float, y: float) -> None:
        if (x, y) != self._pointer:
            self._pointer = x, y
            self._aim()

    def turn(self, quarters: int = 1) -> None:
        """Clockwise. In easy mode it goes on to the next way that fits."""
        self._choice += quarters
        for _ in range(quarters % 4):
            self._move(lambda x, y: (y, -x))

    def turns_to(self, placed: Placed) -> int | None:
        """The quarter turns after which that tile would lie like `placed`, or None if it must be flipped."""
        stance = self.stances[placed.piece]
        for quarters in range(4):
            if stance == placed.lie.stance:
                return quarters
            stance = Polycube.of((y, -x, 0) for x, y, _ in stance.cells)
        return None

    def flip(self) -> None:
        self._choice += 1
        self._move(lambda x, y: (-x, y))

    def _move(self, how: Callable[[float, float], tuple[float, float]]) -> None:
        if self.held is not None:
            cells = self.stances[self.held].cells
            self.stances[self.held] = Polycube.of((*map(round, how(x, y)), 0) for x, y, _ in cells)
            self._grip = how(*self._grip)
            self._aim()

    def _aim(self) -> None:
        (x, y), board = self._pointer, self.scene.board
        self.at, self.ghost = (x + self._grip[0], y + self._grip[1]), None
        if self.held is None or board is None:
            return
        taken = {cell for placed in self.scene.pieces for cell in placed.cells}
        free = [p for p in placements(board, self.held, self.scene.edition) if taken.isdisjoint(p.cells)]
        if self.easy:
            fits = [placed for placed in free if (math.floor(x), math.floor(y), 0) in placed.cells]
            self.ghost = fits[self._choice % len(fits)] if fits else None
            return
        near = [
            (math.dist(p.position[:2], self.at), p) for p in free if p.lie.stance == self.stances[self.held]
        ]
        away, nearest = min(near, key=lambda pair: pair[0], default=(math.inf, None))
        self.ghost = nearest if away <= _SNAP else None

    def put_back(self) -> None:
        self.held = self.ghost = None

    def let_go(self) -> bool:
        """Lay the held tile where its ghost is, and say whether it had one."""
        if self.ghost is None:
            return False
        self.lay(self.ghost)
        return True

    def lay(self, placed: Placed) -> None:
        self._play(Move.put(placed))
        self.put_back()
