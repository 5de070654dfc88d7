"""A person's hand in Mini: taking, turning and flipping tiles, and snapping them onto the card."""

import math
from collections.abc import Callable

import numpy as np

from sim.match.moves import Move
from sim.match.raycast import Ray, Target, on_level
from sim.match.turn import Turn
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import Polycube
from sim.puzzle.placements import placements
from sim.room.commands import Refused, Way
from sim.room.hand import NO_FIT, PlayerHand
from sim.room.hints import Hints
from sim.room.view import AimView, Slot

_SNAP = 1.1  # squares from where a tile is held to where it may land
_TOP = 1.0  # of a laid tile
_LIFT = 1.2  # squares by which a held tile floats above the laid ones
_ROOM = 2.0  # squares around the area in which a held tile stays

Spot = tuple[float, float]  # in squares on the card


class TileHand(PlayerHand):
    """In easy mode a tile turns by itself to fit where it is held."""

    def __init__(
        self,
        turn: Turn,
        play: Callable[[Move], object] | None = None,
        easy: bool = False,
        hints: Hints | None = None,
    ) -> None:
        super().__init__(turn, play, easy, hints)
        assert turn.scene.board is not None
        self._board = turn.scene.board
        self._lying = {piece: _lying(piece, piece.shape) for piece in turn.pieces}
        self._taken: Placed | None = None
        self._ghost: Placed | None = None
        self._pointer: Spot = (0.0, 0.0)
        self._grip: Spot = (0.0, 0.0)  # from the pointer to the held tile's centroid
        self._choice = 0

    @property
    def held(self) -> Placed | None:
        return self._taken and self._lying[self._taken.piece]

    def _aim(self, hinted: Placed | None) -> AimView | None:
        held, ghost = self.held, hinted or self._ghost
        if held is None or self._taken is None:
            return None
        x, y = np.clip(self._pointer, -_ROOM, np.add((self._board.width, self._board.depth), _ROOM)).tolist()
        if ghost and self.easy:
            hover = ghost.moved(dz=_LIFT)
        else:
            hover = held.moved_to((x + self._grip[0], y + self._grip[1], 0.5 + _LIFT))
        return AimView(held, hover, Target((x, y, _TOP)), ghost, self._taken)

    def _tray(self) -> tuple[Slot, ...]:
        spares, held = self.turn.spares, self.held and self.held.piece
        return tuple(Slot(lying, spares[piece] - (piece == held)) for piece, lying in self._lying.items())

    def _choose(self, piece: Piece) -> None:
        """It appears over the card, and in easy mode where it fits, if it fits anywhere."""
        laid = [placed.piece for placed in self.turn.scene.pieces]
        if not self.turn.spares[piece]:
            self._take_off(laid.index(piece))
        self._taken, self._grip, self._choice = self._lying[piece].moved(), (0.0, 0.0), 0
        for x, y, _ in self.turn.judgement.empty if self.easy else ():
            self._point_at((x + 0.5, y + 0.5))
            if self._ghost is not None:
                return
        self._point_at((self._board.width / 2, self._board.depth / 2))

    def _take_off(self, index: int) -> Placed:
        placed = self.turn.scene.pieces[index]
        self.play(Move.take(index))
        self._lying[placed.piece] = _lying(placed.piece, placed.lie.stance)
        return placed

    def _take(self, index: int, ray: Ray) -> None:
        """It comes off the card without a jump."""
        self._point(ray)
        self._taken, self._choice = self._take_off(index), 0
        self._grip = self._taken.position[0] - self._pointer[0], self._taken.position[1] - self._pointer[1]
        self._point_at(self._pointer)

    def _point(self, ray: Ray) -> None:
        target = on_level(*ray, _TOP)
        if target is not None:
            self._point_at(target.point[:2])

    def _point_at(self, pointer: Spot) -> None:
        self._pointer, self._ghost, held, scene = pointer, None, self.held, self.turn.scene
        if held is None:
            return
        taken = {cell for placed in scene.pieces for cell in placed.cells}
        free = [p for p in placements(self._board, held.piece, scene.edition) if taken.isdisjoint(p.cells)]
        if self.easy:
            fits = [placed for placed in free if (*map(math.floor, pointer), 0) in placed.cells]
            self._ghost = fits[self._choice % len(fits)] if fits else None
            return
        at = np.add(pointer, self._grip)
        near = [(math.dist(p.position[:2], at), p) for p in free if p.lie.stance == held.lie.stance]
        away, nearest = min(near, key=lambda pair: pair[0], default=(math.inf, None))
        self._ghost = nearest if away <= _SNAP else None

    def _turn_piece(self, way: Way) -> None:
        """Clockwise, unless it is the way back. In easy mode it goes on to the next way that fits."""
        held = self.held
        assert held is not None
        matrix = {"flip": ((-1, 0), (0, 1)), "last": ((0, -1), (1, 0))}.get(way, ((0, 1), (-1, 0)))
        cells = ((*np.dot(matrix, cell[:2]).tolist(), 0) for cell in held.lie.stance.cells)
        self._lying[held.piece] = _lying(held.piece, Polycube.of(cells))
        self._grip = tuple(np.dot(matrix, self._grip).tolist())
        self._choice += -1 if way == "last" else 1
        self._point_at(self._pointer)

    def _hold_like(self, placed: Placed) -> None:
        self._lying[placed.piece] = _lying(placed.piece, placed.lie.stance)
        self._point_at(self._pointer)

    def _lay(self) -> None:
        if self._ghost is None:
            raise Refused(NO_FIT)
        self.play(Move.put(self._ghost))
        self.put_back()

    def put_back(self) -> None:
        self._taken = self._ghost = None


def _lying(piece: Piece, stance: Polycube) -> Placed:
    return Placed.lying(piece, stance, (0, 0, 0)).moved_to((0.0, 0.0, 0.0))
