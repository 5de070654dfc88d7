"""A page's gestures, turned into what the match's own hands do: `Holding` for towers, `TileHand` for Mini."""

from abc import ABC, abstractmethod
from collections import Counter
from functools import partial
from typing import NamedTuple

import numpy as np

from sim.match import aiming
from sim.match.hints import helps, next_step
from sim.match.holding import Holding
from sim.match.match import Match
from sim.match.moves import Move
from sim.match.raycast import Ray, on_level, piece_under
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import Cell
from sim.parts.rotation import Point
from sim.room.tile_hand import TileHand
from sim.search.hint import Hint
from sim.server import messages
from sim.server.messages import Gesture, Way
from sim.support.errors import IllegalMove
from sim.support.worker import Job, Worker

_AXES = {"x": (1, 0, 0), "-x": (-1, 0, 0), "y": (0, 1, 0), "-y": (0, -1, 0), "z": (0, 0, 1)}
_TILE_TOP = 1.0
_TILE_LIFT = 1.2  # squares by which a held tile floats above the laid ones
_TILE_ROOM = 2.0  # squares around the area in which a held tile stays


class Held(NamedTuple):
    """`anchor` is the point that is aimed at. `outside` has the cells in which the ghost would be wrong."""

    hover: Placed
    anchor: Point
    ghost: Placed | None
    outside: tuple[Cell, ...] = ()


class PageHand(ABC):
    """`refused` counts the gestures that the match has refused, and says of which kind the last one was."""

    def __init__(self, match: Match, seat: int, worker: Worker) -> None:
        self.match, self.seat, self.turn = match, seat, match.turns[seat]
        self.easy = match.game.setup.seats[seat].easy
        self.pieces = list(self.turn.pieces)  # the tray, in which equal pieces share a place
        self.refused = 0, ""
        self.hint: Hint | None = None
        self.hint_job: Job | None = None
        self._hinted_at = self.turn.scene
        self._worker = worker

    @property
    @abstractmethod
    def held(self) -> Held | None: ...

    @property
    @abstractmethod
    def chosen(self) -> Piece | None: ...

    @abstractmethod
    def within_reach(self) -> Counter[Piece]:
        """The pieces that can be chosen in the tray."""

    @abstractmethod
    def in_tray(self, piece: Piece) -> Placed:
        """How the tray shows a piece."""

    @abstractmethod
    def _choose(self, piece: Piece) -> None: ...

    @abstractmethod
    def _take(self, index: int, ray: Ray) -> None: ...

    @abstractmethod
    def _point(self, ray: Ray) -> None: ...

    @abstractmethod
    def _turn_piece(self, way: Way) -> None: ...

    @abstractmethod
    def _lay(self) -> None: ...

    @abstractmethod
    def _put_back(self) -> None: ...

    def _play(self, move: Move) -> None:
        self.match.play(self.seat, move)

    def follow(self, gesture: Gesture) -> None:
        if self.match.paused:
            return
        try:
            self._follow(gesture)
        except IllegalMove:
            kind = "choose" if isinstance(gesture, messages.Choose) else "lay" if self.chosen else "take"
            self.refused = self.refused[0] + 1, kind

    def _follow(self, gesture: Gesture) -> None:
        chosen = self.chosen
        match gesture:
            case messages.Point() if chosen:
                self._point(gesture.ray)
            case messages.Choose(number) if number < len(self.pieces):
                if self.pieces[number] == chosen:
                    self._turn_piece("next")
                else:
                    self._choose(self.pieces[number])
            case messages.Tap() if chosen:
                self._tap_while_holding(gesture.ray)
            case messages.Tap() | messages.Take() if not chosen:
                self._tap(gesture.ray)
            case messages.TurnPiece(way) if chosen:
                self._turn_piece(way)
            case messages.LayPiece() if chosen:
                self._lay()
            case messages.Back():
                self._put_back()
            case messages.AskHint():
                self._ask_hint()
            case messages.Finish():
                self._play(Move.give_up())

    def _tap(self, ray: Ray) -> None:
        """A tap follows the hint, or takes a piece into the hand."""
        hint, pieces = self.hint, self.turn.shown.pieces
        index = piece_under(pieces, ray)
        if hint and hint.add and piece_under([hint.add], ray) is not None:
            self._fetch(hint.add.piece)
            self._play(Move.put(hint.add))
        elif hint and hint.remove and piece_under([pieces[hint.remove[0]]], ray) is not None:
            self._play(Move.take(hint.remove[0]))
        elif index is not None:
            self._take(index, ray)

    def _fetch(self, piece: Piece) -> None:
        """A hint counts a fallen piece as a spare."""
        fallen = [index for index in self.turn.fallen if self.turn.scene.pieces[index].piece == piece]
        if fallen and not self.turn.spares[piece]:
            self._play(Move.take(fallen[0]))

    def _tap_while_holding(self, ray: Ray) -> None:
        """A tap on the piece turns it, one on its ghost lays it, and one elsewhere sends it there."""
        held = self.held
        assert held is not None
        tapped = piece_under([held.hover] if held.ghost is None else [held.hover, held.ghost], ray)
        if tapped is None:
            self._point(ray)
        elif tapped == 0:
            self._turn_piece("next")
        else:
            self._lay()

    @property
    def hints_left(self) -> int | None:
        return self.match.game.hints_left(self.seat)

    def _ask_hint(self) -> None:
        if self.hints_left == 0:
            return
        self._put_back()
        if self.hint is None and self.hint_job is None:
            self._hinted_at = self.turn.scene
            call = partial(next_step, self.turn.scene)
            self.hint_job = self._worker.submit(call, self._hinted, lambda _: self._hinted(Hint("")))

    def _hinted(self, hint: Hint) -> None:
        self.hint_job = None
        if self.turn.state == "building" and self.turn.scene == self._hinted_at:
            self.hint = hint
            if helps(hint):
                self.match.game.record_hint(self.seat)

    def update(self, seconds: float) -> None:
        if self.hint is not None and self.turn.scene != self._hinted_at:
            self.hint = None


class TowerPageHand(PageHand):
    def __init__(self, match: Match, seat: int, worker: Worker) -> None:
        super().__init__(match, seat, worker)
        self.holding = Holding(self.turn, self._play, self.easy)
        self._judged: tuple[Placed | None, tuple[Cell, ...]] = None, ()

    @property
    def held(self) -> Held | None:
        aim = self.holding.aim
        if aim is None:
            return None
        if aim.ghost != self._judged[0]:
            in_base = aim.ghost is not None and aim.ghost.bottom < aim.scene.edition.storeys
            self._judged = (
                aim.ghost,
                tuple(aiming.outside(aim.scene, aim.ghost) if aim.ghost and in_base else ()),
            )
        return Held(aim.hover, aim.target.point, aim.ghost, self._judged[1])

    @property
    def chosen(self) -> Piece | None:
        return self.holding.aim.held.piece if self.holding.aim else None

    def within_reach(self) -> Counter[Piece]:
        return self.turn.spares + Counter(list(self.holding.fallen()))

    def in_tray(self, piece: Piece) -> Placed:
        return Placed(piece, (0.0, 0.0, 0.0))

    def _choose(self, piece: Piece) -> None:
        self.holding.choose(piece)

    def _take(self, index: int, ray: Ray) -> None:
        self.holding.take(index)

    def _point(self, ray: Ray) -> None:
        assert self.holding.aim is not None
        self.holding.aim.point(ray)

    def _turn_piece(self, way: Way) -> None:
        aim = self.holding.aim
        assert aim is not None
        if way in _AXES and not self.easy:
            aim.turn(np.array(_AXES[way], dtype=float))
        else:
            aim.cycle()

    def _lay(self) -> None:
        self.holding.let_go()

    def _put_back(self) -> None:
        self.holding.put_back()

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self.holding.update(seconds)


class TilePageHand(PageHand):
    def __init__(self, match: Match, seat: int, worker: Worker) -> None:
        super().__init__(match, seat, worker)
        self.tiles = TileHand(self.turn, self.easy, self._play)
        board = self.turn.scene.board
        assert board is not None
        self._size = board.width, board.depth
        self._pointer = 0.0, 0.0

    @property
    def held(self) -> Held | None:
        tiles = self.tiles
        if tiles.held is None:
            return None
        # In easy mode the tile has turned by itself, and lies over its ghost.
        if self.easy and tiles.ghost:
            lying, (x, y) = tiles.ghost, tiles.ghost.position[:2]
        else:
            lying, (x, y) = self.in_tray(tiles.held), tiles.at
        return Held(lying.moved_to((x, y, 0.5 + _TILE_LIFT)), (*self._pointer, _TILE_TOP), tiles.ghost)

    @property
    def chosen(self) -> Piece | None:
        return self.tiles.held

    def within_reach(self) -> Counter[Piece]:
        return self.turn.spares

    def in_tray(self, piece: Piece) -> Placed:
        return Placed.lying(piece, self.tiles.stances[piece], (0, 0, 0)).moved_to((0.0, 0.0, 0.0))

    def _choose(self, piece: Piece) -> None:
        """It appears over the card, and in easy mode where it fits, if it fits anywhere."""
        self.tiles.put_back()
        self._point_at(-_TILE_ROOM, -_TILE_ROOM)
        self.tiles.take(piece)
        for x, y, _ in self.turn.judgement.empty if self.easy else ():
            self._point_at(x + 0.5, y + 0.5)
            if self.tiles.ghost is not None:
                return
        self._point_at(self._size[0] / 2, self._size[1] / 2)

    def _take(self, index: int, ray: Ray) -> None:
        self._point(ray)
        self.tiles.take(self.turn.scene.pieces[index].piece)

    def _point(self, ray: Ray) -> None:
        target = on_level(*ray, _TILE_TOP)
        if target is not None:
            x, y = np.clip(target.point[:2], -_TILE_ROOM, np.add(self._size, _TILE_ROOM)).tolist()
            self._point_at(x, y)

    def _point_at(self, x: float, y: float) -> None:
        self._pointer = x, y
        self.tiles.point(x, y)

    def _turn_piece(self, way: Way) -> None:
        if way == "flip":
            self.tiles.flip()
        else:
            self.tiles.turn()

    def _lay(self) -> None:
        if not self.tiles.let_go():
            raise IllegalMove("the tile does not fit there.")

    def _put_back(self) -> None:
        self.tiles.put_back()


def hand_for(match: Match, seat: int, worker: Worker) -> PageHand:
    return (TilePageHand if match.game.setup.flat else TowerPageHand)(match, seat, worker)
