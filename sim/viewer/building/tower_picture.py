"""One player's building place as it is drawn: the board, the pieces of a turn, the marks and the hand."""

import math
import time
from collections.abc import Callable

import numpy as np

from sim.draw.models import look, marks
from sim.draw.models.model import Item
from sim.match import aiming
from sim.match.aim import Aim
from sim.match.holding import Holding, room_of
from sim.match.moves import Move
from sim.match.sandbox import SandboxTurn
from sim.match.turn import Turn
from sim.parts.giraffe import Giraffe
from sim.parts.placed import Placed
from sim.parts.polycube import Floats
from sim.parts.rotation import Point
from sim.parts.scene import Scene
from sim.tower.collision.sweep import way_in
from sim.tower.verdict.judge import Judgement
from sim.viewer.building.floating import Arrival, Floating
from sim.viewer.gl.stage import Tinted, faded, shifted, tinted

_IN_SIGHT = 40.0  # cubes from the tower; a piece that is further off is not worth zooming out for
_OVER_BASE, _OVER_TOWER = 3.5, 5.0  # cubes that the camera leaves for the held piece
_ARRIVES_FROM = 3.0  # cubes above its place, for a piece that no hand in this window has aimed
_LONGEST_FRAME = 0.05  # simulated seconds; a slower window shows slow motion rather than stalling
_BUDGET = 0.012  # seconds of CPU time for Bullet in one frame
_LEAST_MOTION = 0.005  # simulated seconds in a frame, whatever they cost
_LEARNING = 0.25  # the share of the latest frame in the estimate of that cost
_FADED, _GHOST = 0.35, 0.72  # opacities
_HOVERED = "#ffffff50"


class TowerPicture:
    """The turn's scene is in its own frame, and is drawn moved by `offset`. `Controls` works it for a person.

    Whoever owns the turn advances it. `play` makes the hand's moves, if not on the turn itself.
    """

    def __init__(
        self,
        turn: Turn,
        play: Callable[[Move], object] | None = None,
        *,
        offset: Point = (0.0, 0.0, 0.0),
        easy: bool = False,
    ) -> None:
        self.turn, self.offset = turn, offset
        self.holding = Holding(turn, play, easy)
        self.tints: dict[int, str] = {}  # `#rrggbbaa` by the number of the piece
        self.hovered: int | None = None
        self.from_above = False  # the held piece then fades, or it would hide its ghost
        self.faded = False  # its pieces are see-through
        self.speed = 0.0  # at which `update` runs the turn's physics, for a picture that owns its turn
        self._locked = self._was_touching = False
        self._floating: tuple[Aim, Floating] | None = None
        self._arrival: Arrival | None = None
        self._drawn: dict[str, tuple[object, list[Item]]] = {}
        self._shows_all = True
        self._cost = _BUDGET / _LONGEST_FRAME  # CPU seconds for a simulated second
        self._review(turn.scene)

    @staticmethod
    def of(
        scene: Scene, *, offset: Point = (0.0, 0.0, 0.0), giraffe: Giraffe | None = None
    ) -> "TowerPicture":
        """A picture that belongs to no game. It runs its own physics, and `show` changes its scene."""
        picture = TowerPicture(SandboxTurn(scene, giraffe), offset=offset)
        picture.speed = 1.0
        return picture

    def show(self, scene: Scene, let_go: bool = False) -> None:
        """Put another scene on a picture that belongs to no game, still or let go."""
        assert isinstance(self.turn, SandboxTurn)
        self.turn.reset(scene, let_go)
        self._arrival, self._shows_all = None, not let_go
        self.follow()

    @property
    def scene(self) -> Scene:
        """As last let go or come to rest. The piece in the hand is never part of it."""
        return self.turn.scene

    @property
    def judgement(self) -> Judgement:
        return self.turn.judgement

    @property
    def at_rest(self) -> bool:
        return self.turn.at_rest

    @property
    def steady(self) -> bool:
        """Whether the pieces are still where `scene` and `judgement` have them, at rest or not yet."""
        return self.turn.steady

    @property
    def aim(self) -> Aim | None:
        return None if self.locked else self.holding.aim

    @property
    def held_shown(self) -> Placed | None:
        """Where the piece in the hand is drawn."""
        if self.turn.held is not None:
            return self.turn.held
        return self._floating[1].shown if self._floating and self._floating[0] is self.aim else None

    @property
    def locked(self) -> bool:
        """Whether the hand can do nothing here just now."""
        return self._locked or self.turn.state != "building"

    def lock(self) -> None:
        """Empty the hand for good, and frame the squares that stayed empty."""
        self.holding.put_back()
        self._locked, self.hovered = True, None

    def _review(self, scene: Scene) -> None:
        self._reviewed, judged = scene, self.judgement
        tower = scene.with_pieces(scene.pieces[n] for n in judged.tower)
        self.extent = look.extent([tower])  # of the area and the tower, without fallen pieces
        self.summit = look.summit(tower, judged.height)
        self._whole = look.extent([scene]).clip(self.extent[0] - _IN_SIGHT, self.extent[1] + _IN_SIGHT)
        self.room = room_of(scene).clip(self.extent[0, :2] - _IN_SIGHT, self.extent[1, :2] + _IN_SIGHT)

    def follow(self) -> None:
        """Take in what has happened in the turn. `update` does so too."""
        before, scene = self._reviewed, self.turn.scene
        if scene is before:
            return
        self.hovered = self._arrival = None
        if len(scene.pieces) == len(before.pieces):
            self._shows_all = self.aim is None
        elif scene.pieces and scene.pieces[:-1] == before.pieces:
            self._arrive(scene, before)
        self._review(scene)

    def _arrive(self, scene: Scene, before: Scene) -> None:
        placed, self._shows_all = scene.pieces[-1], False
        floating = self._floating[1].shown if self._floating else None
        if floating is not None and floating.piece == placed.piece and self._was_touching:
            return
        way = way_in(before, placed) or (0.0, 0.0)
        beside = [placed.moved(*way)] if any(way) else []
        start = floating if floating and floating.piece == placed.piece else placed.moved(*way, _ARRIVES_FROM)
        self._arrival = Arrival(scene, [start, *beside, placed])

    @property
    def bounds(self) -> Floats:
        """What the camera should keep in sight, on the common table. After a fall that is every piece,
        until the player takes one and needs a close view of the board again."""
        low, high = self._whole if self._shows_all else self.extent
        top = 2.0 * math.ceil(high[2] / 2 - 0.01)  # in steps, so that the view seldom shifts
        builds_up = self.judgement.base_ok is not False and self.scene.edition.open_top
        top += _OVER_TOWER if builds_up else _OVER_BASE
        return np.asarray(np.add([(*np.round(low[:2] - 1), 0), (*np.round(high[:2] + 1), top)], self.offset))

    def update(self, seconds: float) -> None:
        self.follow()
        if self._arrival is not None:
            self._arrival.seconds += seconds
            self._arrival = None if self._arrival.over else self._arrival
        elif self.speed:
            self.run(seconds * self.speed)
        self.holding.update(seconds)
        self._float(seconds)

    def run(self, seconds: float) -> None:
        """Advance the turn's physics, by as much of that time as fits into a frame."""
        motion = min(seconds, _LONGEST_FRAME, max(_BUDGET / self._cost, _LEAST_MOTION))
        if motion > 0 and not self.turn.at_rest:
            began = time.thread_time()
            self.turn.advance(motion)
            self._cost += _LEARNING * ((time.thread_time() - began) / motion - self._cost)
        self.follow()

    def _float(self, seconds: float) -> None:
        aim, held = self.aim, self.turn.held
        self._was_touching = held is not None
        if aim is None:
            self._floating = None
            return
        self._shows_all = False
        if self._floating is None or self._floating[0] is not aim:
            self._floating = aim, Floating(aim.taken_at)
        if held is not None:
            self._floating[1].shown = held
        else:
            self._floating[1].update(seconds, aim.hover, self.turn.shown)

    def items(self) -> list[Item]:
        """The board, the pieces, the marks and the hand, on the common table."""
        self.follow()
        pieces = self._arrival.pieces() if self._arrival else self.turn.shown.pieces
        ended = self._locked or self.turn.state in ("stopping", "over")
        ghost = self.aim.ghost if self.aim and not self.holding.touching else None
        looks = pieces, self.hovered, self.tints, self.faded
        return [
            *self._cached("base", (self.scene.board, self.judgement, ended), lambda: self._base_items(ended)),
            *self._cached("pieces", looks, lambda: self._piece_items(list(pieces))),
            *self._cached("held", (self.held_shown, self.from_above, bool(ghost)), self._held_items),
            *self._cached("ghost", ghost, lambda: self._ghost_items(ghost)),
        ]

    def _cached(self, part: str, key: object, make: Callable[[], list[Item]]) -> list[Item]:
        if part not in self._drawn or self._drawn[part][0] != (key, self.offset):
            self._drawn[part] = (key, self.offset), shifted(make(), self.offset)
        return self._drawn[part][1]

    def _base_items(self, ended: bool) -> list[Item]:
        board, judged = self.scene.board, self.judgement
        if board is None:
            return []
        gaps = look.wrong_items(judged.empty, ()) if ended else marks.gap_items(judged.empty)
        correct = [marks.correct_item(board)] if judged.base_ok else []
        return [look.board_item(board), *correct, *gaps, *look.wrong_items((), judged.outside)]

    def _piece_items(self, pieces: list[Placed]) -> list[Item]:
        tints = self.tints | ({} if self.hovered is None else {self.hovered: _HOVERED})
        items = [look.piece_item(placed, bevel=self.scene.bevel) for placed in pieces]
        if self.faded:
            return list(faded(items, _FADED))
        return [tinted(item, tints[n]) if n in tints else item for n, item in enumerate(items)]

    def _held_items(self) -> list[Item]:
        if self.held_shown is None:
            return []
        item = look.piece_item(self.held_shown, bevel=self.scene.bevel)
        if self.holding.touching:
            return [tinted(item, _HOVERED)]
        return [tinted(item, opacity=_FADED if self.from_above else 1.0)]

    def _ghost_items(self, ghost: Placed | None) -> list[Item]:
        if ghost is None:
            return []
        model = marks.ghost_model(ghost.piece.shape, ghost.piece.colour, self.scene.bevel)
        item = Tinted(
            "mark", "ghost", model, ghost.position, ghost.rotation, shows_through=True, opacity=_GHOST
        )
        return [item, *look.wrong_items((), aiming.outside(self.scene, ghost))]
