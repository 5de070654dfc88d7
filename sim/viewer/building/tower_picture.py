"""One seat's place as it is drawn: the board, the pieces, the marks and the hand."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sim.draw.models import look, marks
from sim.draw.models.model import Item
from sim.match.aiming import about
from sim.match.holding import room_of
from sim.parts.placed import Placed
from sim.parts.polycube import Cell, Floats
from sim.parts.rotation import Point
from sim.parts.scene import Scene
from sim.room.view import AimView, BoardView, HandView
from sim.tower.collision.sweep import way_in
from sim.tower.verdict.judge import Judgement
from sim.viewer.building.floating import Arrival, Floating
from sim.viewer.gl.stage import Tinted, faded, in_front, shifted, tinted

_IN_SIGHT = 40.0  # cubes from the tower; a piece that is further off is not worth zooming out for
_OVER_BASE, _OVER_TOWER = 3.5, 5.0  # cubes that the camera leaves for the held piece
_ARRIVES_FROM = 3.0  # cubes above its place, for a piece that no hand in this window has aimed
_FADED, _GHOST = 0.35, 0.72  # opacities
_HOVERED, _COMES_OFF = "#ffffff50", look.WRONG + "a0"
_WOBBLE, _WOBBLES = 9.0, 2.5  # degrees each way, and times a second, for a ghost that would fall
_AWAY = np.array([0.0, 1.0, 0.0])


class TowerPicture:
    """`board` is in its own frame, and is drawn moved by `offset`. `hand` is that of whoever builds here."""

    def __init__(self, board: BoardView, offset: Point = (0.0, 0.0, 0.0)) -> None:
        self.board, self.offset = board, offset
        self.hand: HandView | None = None
        self.tints: dict[int, str] = {}  # `#rrggbbaa` by the number of the piece
        self.hovered: int | None = None
        self.from_above = False  # the held piece then fades, or it would hide its ghost
        self.faded = False  # its pieces are see-through
        self.arrival: Arrival | None = None
        self.shows_all = True  # whether `bounds` has the fallen pieces too
        self._seconds = 0.0
        self._floating: tuple[Placed, Floating] | None = None
        self._drawn: dict[str, tuple[object, list[Item]]] = {}
        self._measure()

    @property
    def scene(self) -> Scene:
        """As last let go or come to rest. The piece in the hand is never part of it."""
        return self.board.scene

    @property
    def judgement(self) -> Judgement:
        return self.board.judgement

    @property
    def aim(self) -> AimView | None:
        return self.hand.aim if self.hand else None

    @property
    def touching(self) -> bool:
        return bool(self.aim and self.aim.touching)

    @property
    def danger(self) -> float:
        return self.aim.danger if self.aim and self.aim.ghost else 0.0

    @property
    def coming_off(self) -> tuple[int, ...]:
        marked = self.hand.coming_off if self.hand else ()
        return tuple(index for index in marked if index < len(self.board.shown.pieces))

    @property
    def held_shown(self) -> Placed | None:
        """Where the piece in the hand is drawn."""
        aim, floating = self.aim, self._floating
        return aim and (
            aim.touching or (floating[1].shown if floating and floating[0] == aim.taken_at else None)
        )

    def show(self, board: BoardView, hand: HandView | None = None) -> None:
        before, scene, held, touched = self.scene, board.scene, self.held_shown, self.touching
        self.board, self.hand = board, hand
        if scene is before:
            return
        self.hovered = self.arrival = None
        if len(scene.pieces) == len(before.pieces):
            self.shows_all = self.aim is None
        elif scene.pieces and scene.pieces[:-1] == before.pieces:
            self.shows_all, placed = False, scene.pieces[-1]
            from_the_hand = held if held and held.piece == placed.piece else None
            way = way_in(before, placed) or (0.0, 0.0)
            path = [
                from_the_hand or placed.moved(*way, _ARRIVES_FROM),
                *[placed.moved(*way)] * any(way),
                placed,
            ]
            self.arrival = None if touched else Arrival(scene, path)
        self._measure()

    def _measure(self) -> None:
        scene, tower = self.scene, self.board.tower
        self.extent = look.extent([tower])  # of the area and the tower, without fallen pieces
        self.summit = look.summit(tower, self.judgement.height)
        self._whole = look.extent([scene]).clip(self.extent[0] - _IN_SIGHT, self.extent[1] + _IN_SIGHT)
        self.room = room_of(scene).clip(self.extent[0, :2] - _IN_SIGHT, self.extent[1, :2] + _IN_SIGHT)

    @property
    def bounds(self) -> Floats:
        """What the camera should keep in sight, on the common table. After a fall that is every piece,
        until the player takes one and needs a close view of the board again."""
        low, high = self._whole if self.shows_all else self.extent
        top = 2.0 * math.ceil(high[2] / 2 - 0.01)  # in steps, so that the view seldom shifts
        builds_up = self.judgement.base_ok is not False and self.scene.edition.open_top
        top += _OVER_TOWER if builds_up else _OVER_BASE
        return np.asarray(np.add([(*np.round(low[:2] - 1), 0), (*np.round(high[:2] + 1), top)], self.offset))

    def update(self, seconds: float) -> None:
        """Move what is only for the eye."""
        self._seconds += seconds
        if self.arrival is not None:
            self.arrival.seconds += seconds
            self.arrival = None if self.arrival.over else self.arrival
        aim = self.aim
        if aim is None:
            self._floating = None
            return
        self.shows_all = False
        if self._floating is None or self._floating[0] != aim.taken_at:
            self._floating = aim.taken_at, Floating(aim.taken_at)
        if aim.touching is not None:
            self._floating[1].shown = aim.touching
        else:
            self._floating[1].update(seconds, aim.hover, self.board.shown)

    def items(self) -> list[Item]:
        """The board, the pieces, the marks and the hand, on the common table."""
        pieces = self.arrival.pieces() if self.arrival else self.board.shown.pieces
        aim = None if self.touching else self.aim
        ghost, looks = aim and aim.ghost, (pieces, self.hovered, self.tints, self.coming_off, self.faded)
        base = self.scene.board, self.judgement, self.board.ended, self._holes
        return [
            *self._cached("base", base, self._base_items),
            *self._cached("pieces", looks, lambda: self._piece_items(list(pieces))),
            *self._cached("held", (self.held_shown, self.from_above, bool(ghost)), self._held_items),
            *self._cached("ghost", (ghost, self.danger and self._seconds), lambda: self._ghost_items(aim)),
        ]

    def _cached(self, part: str, key: object, make: Callable[[], list[Item]]) -> list[Item]:
        if part not in self._drawn or self._drawn[part][0] != (key, self.offset):
            self._drawn[part] = (key, self.offset), shifted(make(), self.offset)
        return self._drawn[part][1]

    @property
    def _holes(self) -> list[Cell]:
        """The covered squares, but for those that the ghost would fill."""
        ghost = self.aim and self.aim.ghost
        covered = self.hand.covered if self.hand else ()
        return [cell for cell in covered if not (ghost and cell in ghost.cells)]

    def _base_items(self) -> list[Item]:
        board, judged = self.scene.board, self.judgement
        if board is None:
            return []
        gaps = look.wrong_items(judged.empty, ()) if self.board.ended else marks.gap_items(judged.empty)
        correct = [marks.correct_item(board)] if judged.base_ok else []
        holes = in_front(marks.covered_items(self._holes))
        return [look.board_item(board), *correct, *gaps, *holes, *look.wrong_items((), judged.outside)]

    def _piece_items(self, pieces: list[Placed]) -> list[Item]:
        tints = self.tints | ({} if self.hovered is None else {self.hovered: _HOVERED})
        tints |= dict.fromkeys(self.coming_off, _COMES_OFF)
        items = [look.piece_item(placed, bevel=self.scene.bevel) for placed in pieces]
        if self.faded:
            return list(faded(items, _FADED))
        return [tinted(item, tints[n]) if n in tints else item for n, item in enumerate(items)]

    def _held_items(self) -> list[Item]:
        if self.held_shown is None:
            return []
        item = look.piece_item(self.held_shown, bevel=self.scene.bevel)
        if self.touching:
            return [tinted(item, _HOVERED)]
        return [tinted(item, opacity=_FADED if self.from_above else 1.0)]

    def _ghost_items(self, aim: AimView | None) -> list[Item]:
        if aim is None or aim.ghost is None:
            return []
        ghost = aim.ghost
        model = marks.ghost_model(ghost.piece.shape, ghost.piece.colour, self.scene.bevel)
        item = Tinted(
            "mark", "ghost", model, ghost.position, ghost.rotation, shows_through=True, opacity=_GHOST
        )
        return [self._wobbling(item, ghost.bottom), *look.wrong_items((), aim.outside)]

    def _wobbling(self, ghost: Tinted, bottom: float) -> Tinted:
        """It rocks on its foot and blushes, in proportion to the danger."""
        if not self.danger:
            return ghost
        turn = about(_AWAY, _WOBBLE * self.danger * math.sin(math.tau * _WOBBLES * self._seconds))
        foot = np.array([*ghost.position[:2], bottom])
        position = tuple((foot + turn @ (ghost.position - foot)).tolist())
        tint = f"{look.WRONG}{round(170 * self.danger**2):02x}"
        return replace(ghost, position=position, rotation=turn @ ghost.rotation, tint=tint)
