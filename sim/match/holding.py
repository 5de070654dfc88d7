"""A person's hand over a turn. It chooses and aims a piece, and makes the moves that follow from that.

It holds no rule: whatever the turn refuses raises `IllegalMove` here. A window and a phone drive it alike.
"""

import math
from collections import Counter
from collections.abc import Callable

import numpy as np

from sim.match import aiming
from sim.match.aim import Aim
from sim.match.moves import Move
from sim.match.sandbox import SandboxTurn
from sim.match.turn import LONGEST_NUDGE, Turn
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import Floats
from sim.parts.scene import Scene
from sim.support.errors import IllegalMove

_REACH = 3.0  # cubes around the board and the pieces in which the hand may aim
_TAKEN_AT = 3.5  # cubes above its first target at which a spare appears
_LOOK_AGAIN = 0.2  # seconds between ghosts while the tower moves
_GRIP_ABOVE = 0.25  # cubes above its ghost from which a piece is lowered
_PRESS = 0.08  # cubes below its ghost; a weak tower gives way visibly, yet can mostly come back
_LOWERING = 0.8  # cubes a second; slowly enough not to knock the tower


def room_of(scene: Scene) -> Floats:
    """The least and the greatest (x, y) that a hand aims at."""
    corners = [corner[:2] for placed in scene.pieces for corner in placed.bounds.tolist()]
    if scene.board is not None:
        corners += [(0, 0), (scene.board.width, scene.board.depth)]
    points = np.array(corners or [(0, 0), (1, 1)], dtype=float)
    return np.array([points.min(axis=0) - _REACH, points.max(axis=0) + _REACH])


class Holding:
    """`aim` is the chosen piece, or None. The turn hears of it only when it is lowered or let go.

    `play` makes a move, and is the turn's own unless a match has to hear of it.
    """

    def __init__(self, turn: Turn, play: Callable[[Move], object] | None = None, easy: bool = False) -> None:
        self.turn, self.play = turn, play or turn.play
        self.easy, self.snap = easy, False
        self.aim: Aim | None = None
        self._densities: dict[Piece, float] = {}  # of pieces that were taken off a scene with its own
        self._since_look = 0.0
        self._height = 0.0  # while touching: how far above its ghost the hand wants the piece
        self._steered: Placed | None = None

    @property
    def touching(self) -> bool:
        """Whether the piece has been lowered onto the tower, and is still in the hand."""
        return self.turn.held is not None

    @property
    def copies(self) -> bool:
        """Whether no piece runs out."""
        return isinstance(self.turn, SandboxTurn) and self.turn.copies

    def in_tray(self) -> Counter[Piece]:
        """The spare pieces without the chosen one."""
        if self.aim is None or self.touching or self.copies:
            return self.turn.spares
        return self.turn.spares - Counter([self.aim.held.piece])

    def fallen(self) -> dict[Piece, int]:
        """The pieces that lie apart from the tower, with their numbers. `choose` fetches them."""
        return {self.turn.scene.pieces[n].piece: n for n in self.turn.fallen}

    def set_modes(self, *, easy: bool | None = None, snap: bool | None = None) -> None:
        self.lift()
        self.easy = self.easy if easy is None else easy
        self.snap = self.snap if snap is None else snap
        if self.aim is not None:
            self.aim.easy, self.aim.snap = self.easy, self.snap
            self.aim.turn_to(self.aim.held.levelled() if self.easy else self.aim.held)

    def choose(self, piece: Piece) -> None:
        """Take a spare piece, or fetch it from where it fell. One that was in the hand goes back."""
        self._require_building()
        self.lift()
        if not self.turn.spares[piece]:
            if piece not in self.fallen():
                raise IllegalMove(f"{piece.name or 'that piece'} is in the tower. Take it from there.")
            self._take_off(self.fallen()[piece])
        scene = self.turn.now()
        target = aiming.next_target(scene)
        above = np.add(target.point, (0, 0, _TAKEN_AT))
        held = Placed.posed(piece, above, np.eye(3), self._densities.get(piece, piece.density))
        self.aim = Aim(scene, held, room_of(scene), self.easy, self.snap)
        self.aim.at(target)

    def take(self, index: int) -> None:
        """Take a piece off the table into the hand, aimed at where it was."""
        self.lift()
        room = room_of(self.turn.now())
        placed = self._take_off(index)
        self.aim = Aim(self.turn.now(), placed, room, self.easy, self.snap)
        self.aim.at(aiming.target_for(self.aim.held))

    def _take_off(self, index: int) -> Placed:
        before = self.turn.now()
        self.play(Move.take(index))
        placed = before.pieces[index]
        self._densities[placed.piece] = placed.density
        return placed

    def put_back(self) -> None:
        self.lift()
        self.aim = None

    def let_go(self) -> None:
        """Lay the piece where its ghost is, or if it is touching, where it is."""
        self.play(Move.let_go() if self.touching else Move.put(self._release()))
        self.aim = None

    def lower(self) -> None:
        """Bring the piece down until the tower carries it, and keep hold of it."""
        if self.touching:
            return
        release = self._release()
        raised = release.moved(dz=_GRIP_ABOVE)
        has_room = self.turn.refusal(Move.hold(raised)) is None
        self._steered, self._height = (raised, _GRIP_ABOVE) if has_room else (release, 0.0)
        self.play(Move.hold(self._steered))

    def lift(self) -> None:
        """Take a touching piece off the tower again. It stays in the hand."""
        if self.touching:
            self.play(Move.lift())
            self._look()

    def nudge(self, index: int, dx: float, dy: float) -> None:
        """Slide a laid piece, with what it carries, by so many cubes or as far as one move goes."""
        share = min(1.0, 0.999 * LONGEST_NUDGE / (math.hypot(dx, dy) or 1.0))
        self.play(Move.nudge(index, dx * share, dy * share))

    def update(self, seconds: float) -> None:
        """Call it in every tick, after the turn has been advanced."""
        if self.turn.state != "building" or not self.turn.sand_left:
            self.aim = None
        if self.aim is None:
            return
        if self.touching:
            self._steer(self.aim, seconds)
            return
        self._since_look += seconds
        if self.turn.at_rest or self._since_look > _LOOK_AGAIN:
            self._look()
        self.aim.search()

    def _steer(self, aim: Aim, seconds: float) -> None:
        self._height = max(self._height - _LOWERING * seconds, -_PRESS)
        goal = aim.release and aim.release.moved(dz=self._height)
        if goal is not None and goal != self._steered:
            self._steered = goal
            self.play(Move.hold(goal))

    def _look(self) -> None:
        self._since_look = 0.0
        scene = self.turn.now()
        if self.aim is not None and scene is not self.aim.scene:
            self.aim.room = room_of(scene)
            self.aim.see(scene)

    def _require_building(self) -> None:
        reason = self.turn.refusal(Move.done())
        if reason:
            raise IllegalMove(reason)

    def _release(self) -> Placed:
        if self.aim is None:
            raise IllegalMove("the hand holds nothing.")
        self._look()
        self.aim.catch_up()
        if self.aim.release is None:
            raise IllegalMove(
                "the piece does not fit there. Point at an empty square, or at the tower's top."
            )
        return self.aim.release
