"""One player's building place: a board, the spare pieces, a hand, and the tower alive on it."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sim.draw.models import look
from sim.draw.models.model import Item
from sim.match import aiming
from sim.parts.giraffe import Giraffe
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import Floats
from sim.parts.rotation import Point
from sim.parts.scene import Scene
from sim.tower.verdict.judge import judge
from sim.viewer.building import marks
from sim.viewer.building.held_piece import HeldPiece
from sim.viewer.building.live import Live
from sim.viewer.gl.stage import shifted, tinted

Listener = Callable[[Scene], object]

_LEG = 0.13  # seconds for a piece to come down, and again to slide in
_LOOK_AGAIN = 0.2  # seconds between ghosts while the tower moves
_REACH = 3.0  # cubes around the board and the pieces in which the hand may aim
_IN_SIGHT = 40.0  # cubes from the tower; a piece that is further off is not worth zooming out for
_HEADROOM = (3.5, 5.0)  # cubes that the camera leaves for the held piece, over a base and over a tower


class Site:
    """The scene is in its own frame, and is drawn moved by `offset`. `Controls` works it for a person.

    `on_change` hears of each piece that is let go or taken off, and `on_rest` of each rest after that.
    With `copies` no piece runs out. With `snap` pieces keep to the grid above the base too.
    """

    def __init__(
        self,
        scene: Scene,
        *,
        offset: Point = (0.0, 0.0, 0.0),
        giraffe: Giraffe | None = None,
        easy: bool = False,
        on_change: Listener | None = None,
        on_rest: Listener | None = None,
    ) -> None:
        self.offset, self.giraffe, self.on_change, self.on_rest = offset, giraffe, on_change, on_rest
        self.easy, self.snap, self.copies, self.locked = easy, False, False, False
        self.speed = 1.0  # of the physics; 0 pauses it
        self.tints: dict[int, str] = {}  # `#rrggbbaa` by the number of the piece
        self.from_above = False  # the held piece then fades, or it would hide its ghost
        self.hovered: int | None = None
        self.hand: HeldPiece | None = None
        self.live = Live(scene)
        self.box: Counter[Piece] = Counter()
        self._densities: dict[Piece, float] = {}
        self._path: list[Placed] = []
        self._lowering = self._since_look = 0.0
        self._drawn: dict[str, tuple[object, list[Item]]] = {}
        self.refill(scene)
        self.set_scene(scene)

    @property
    def scene(self) -> Scene:
        """As last let go or come to rest. The piece in the hand is never part of it."""
        return self.live.scene

    @property
    def at_rest(self) -> bool:
        return self.live.at_rest

    @property
    def steady(self) -> bool:
        """Whether the pieces are still where `scene` and `judgement` have them, at rest or not yet."""
        return self.live.steady

    def refill(self, scene: Scene) -> None:
        """Make the player's pieces those of the scene's edition, and any others that it holds."""
        self.box = Counter(scene.edition.pieces) | Counter(placed.piece for placed in scene.pieces)
        self._densities = {placed.piece: placed.density for placed in scene.pieces}

    def spares(self) -> Counter[Piece]:
        """How many of each piece are neither on the table nor in the hand."""
        out = [*self.scene.pieces, *([self.hand.held] if self.hand else [])]
        return self.box if self.copies else self.box - Counter(placed.piece for placed in out)

    def fallen(self) -> dict[Piece, int]:
        """The pieces that lie on the table apart from the tower, and their numbers. The tray fetches them."""
        pieces = enumerate(self.scene.pieces)
        return {placed.piece: n for n, placed in pieces if n not in self.judgement.tower}

    def set_scene(self, scene: Scene, let_go: bool = False) -> None:
        """Show another scene, still or let go. Nobody is told, until it comes to rest."""
        self.live.let_go(scene) if let_go else self.live.hold(scene)
        self._path, self.hovered, self._shows_all = [], None, not let_go
        self._review()

    def _review(self) -> None:
        self.judgement = judge(self.scene, self.giraffe)
        tower = self.scene.with_pieces(self.scene.pieces[n] for n in self.judgement.tower)
        self.extent = look.extent([tower])  # of the area and the tower, without fallen pieces
        self.summit = look.summit(tower, self.judgement.height)
        self._whole = look.extent([self.scene]).clip(self.extent[0] - _IN_SIGHT, self.extent[1] + _IN_SIGHT)
        self.room = self._whole[:, :2] + [[-_REACH], [_REACH]]
        if self.hand:
            self.hand.room = self.room
            self.hand.see(self.scene)

    @property
    def bounds(self) -> Floats:
        """What the camera should keep in sight, on the common table. After a fall that is every piece,
        until the player takes one and needs a close view of the board again."""
        low, high = self._whole if self._shows_all else self.extent
        top = 2 * math.ceil(high[2] / 2 - 0.01)  # in steps, so that the view seldom shifts
        top += _HEADROOM[self.judgement.base_ok is not False and self.scene.edition.open_top]
        return np.asarray(np.add([(*np.round(low[:2] - 1), 0), (*np.round(high[:2] + 1), top)], self.offset))

    def set_modes(self, *, easy: bool | None = None, snap: bool | None = None) -> None:
        self.easy, self.snap = self.easy if easy is None else easy, self.snap if snap is None else snap
        if self.hand:
            self.hand.easy, self.hand.snap = self.easy, self.snap
            self.hand.refresh()

    def take_spare(self, piece: Piece) -> None:
        """Take a piece from the tray, or fetch it from where it fell. One that was in the hand goes back."""
        if self.locked or not (self.spares()[piece] or piece in self.fallen()):
            return
        if fetched := not self.spares()[piece]:
            self.set_scene(self.live.now(), let_go=not self.at_rest)
            if piece not in self.fallen():
                return
            self.set_scene(self.scene.without(self.fallen()[piece]), let_go=True)
        self._shows_all = False
        target = aiming.next_target(scene := self.live.now())
        above = np.add(target.point, (0, 0, _HEADROOM[0]))
        held = Placed.posed(piece, above, np.eye(3), self._densities.get(piece, 1.0))
        self.hand = HeldPiece(scene, held, self.room, self.easy, self.snap)
        self.hand.aim(target)
        if fetched and self.on_change:
            self.on_change(self.scene)

    def take(self, piece: int) -> bool:
        """Take a piece off the table, unless others hold it in."""
        scene = self.live.now()
        if self.locked or self.hand or not aiming.can_take(scene, piece):
            return False
        self.set_scene(scene.without(piece), let_go=True)
        self.hand = HeldPiece(self.scene, scene.pieces[piece], self.room, self.easy, self.snap)
        self.hand.aim(aiming.target_for(self.hand.held))
        if self.on_change:
            self.on_change(self.scene)
        return True

    def put_back(self) -> None:
        self.hand = None

    def let_go(self) -> bool:
        """Lay the held piece where its ghost is. Easy mode may have none."""
        if (hand := self.hand) is None:
            return False
        hand.see(self.live.now())
        if (ghost := hand.settled_ghost()) is None:
            return False
        self.lay(hand.scene.adding(ghost), hand.path())
        if self.on_change:
            self.on_change(self.scene)
        return True

    def lay(self, scene: Scene, path: list[Placed] | None = None, let_go: bool = True) -> None:
        """Show `scene`, with its last piece coming in along `path`, or else from above."""
        self.hand = None
        self.set_scene(scene, let_go)
        self._path, self._lowering = path or [scene.pieces[-1].moved(dz=3), scene.pieces[-1]], 0.0

    def lock(self) -> None:
        """At "Stop!" the hand is emptied and takes nothing more. What was let go still comes to rest."""
        self.locked, self.hand, self.hovered = True, None, None

    def update(self, seconds: float) -> None:
        if self._path:
            self._lowering += seconds / _LEG
            self._path = self._path if self._lowering < len(self._path) - 1 else []
        else:
            self.run(seconds * self.speed)
        if self.hand:
            self._since_look += seconds
            if not self.at_rest and self.speed and self._since_look > _LOOK_AGAIN:
                self._since_look = 0.0
                self.hand.see(self.live.now())
            self.hand.update(seconds, self.live.shown)

    def run(self, seconds: float) -> None:
        """Advance the physics, whatever the speed."""
        before = self.scene
        rested = self.live.advance(seconds)
        if self.scene is not before:
            self.hovered, self._shows_all = None, self.hand is None
            self._review()
        elif rested and self.hand:
            self.hand.see(self.scene)
        if rested and self.on_rest:
            self.on_rest(self.scene)

    def items(self) -> list[Item]:
        """The board, the pieces, the marks and the hand, on the common table."""
        shown, hand = self.live.shown, self.hand
        lowering = self._lowering if self._path else None
        return [
            *self._cached("base", (shown.board, self.judgement, self.locked), self._base_items),
            *self._cached("pieces", (shown.pieces, lowering, self.hovered, self.tints), self._piece_items),
            *self._cached("held", hand and (hand.shown, self.from_above), self._held_items),
            *self._cached("ghost", hand and hand.ghost, self._ghost_items),
        ]

    def _cached(self, part: str, key: object, make: Callable[[], list[Item]]) -> list[Item]:
        if part not in self._drawn or self._drawn[part][0] != (key, self.offset):
            self._drawn[part] = (key, self.offset), shifted(make(), self.offset)
        return self._drawn[part][1]

    def _base_items(self) -> list[Item]:
        if (board := self.scene.board) is None:
            return []
        judged = self.judgement
        gaps = look.wrong_items(judged.empty, ()) if self.locked else marks.gap_items(judged.empty)
        correct = [marks.correct_item(board)] if judged.base_ok else []
        return [look.board_item(board), *correct, *gaps, *look.wrong_items((), judged.outside)]

    def _piece_items(self) -> list[Item]:
        pieces = list(self.live.shown.pieces)
        if self._path:
            leg, share = divmod(self._lowering, 1)
            start, end = (np.array(placed.position) for placed in self._path[int(leg) : int(leg) + 2])
            pieces[-1] = replace(pieces[-1], position=tuple((start + share * (end - start)).tolist()))
        tints = self.tints | ({} if self.hovered is None else {self.hovered: "#ffffff50"})
        items = map(look.piece_item, pieces)
        return [tinted(item, tints[n]) if n in tints else item for n, item in enumerate(items)]

    def _held_items(self) -> list[Item]:
        if self.hand is None:
            return []
        return [tinted(look.piece_item(self.hand.shown), opacity=0.22 if self.from_above else 1.0)]

    def _ghost_items(self) -> list[Item]:
        if self.hand is None or (ghost := self.hand.ghost) is None:
            return []
        return [marks.ghost_item(ghost), *look.wrong_items((), aiming.outside(self.scene, ghost))]
