"""One seat's round. It alone owns the spare pieces, the hand's reach, the physics and the sand."""

import math
from collections import Counter
from collections.abc import Iterator
from numbers import Integral, Real
from typing import Literal

from sim.match import moves, reach
from sim.match.moves import Move
from sim.match.physics import AT_ONCE, LivePhysics, Physics
from sim.match.record import Record
from sim.parts.giraffe import Giraffe
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.support.errors import IllegalMove
from sim.tower.collision.sweep import can_reach, fits
from sim.tower.collision.taking import held_in
from sim.tower.dynamics.release import Release
from sim.tower.verdict.judge import Judgement, judge

LONGEST_NUDGE = 1.0  # cubes in one move
_LAST_MOMENT = 1e-6  # seconds; with less sand a move could be recorded at the deadline
_UNIT_LENGTH = 1e-6  # by which a quaternion's length may differ from 1

# In "stopping" the hand is off the tower, which is still coming to rest.
State = Literal["waiting", "building", "stopping", "over"]


class Turn:
    """It accepts a move, or refuses it with `IllegalMove` and changes nothing. Times are in seconds.

    With `at_once` the hand waits after each move until everything rests, and that takes no sand.
    Otherwise the pieces move as `advance` lets time pass. The physics is the same either way.
    """

    def __init__(
        self,
        scene: Scene,
        record: Record | None = None,
        giraffe: Giraffe | None = None,
        *,
        at_once: bool = False,
        physics: Physics | None = None,
    ) -> None:
        self.record = record or Record()
        self.giraffe = giraffe
        self.at_once = at_once
        self.timed = True  # otherwise the clock stands still, as in a practice round
        self.state: State = "building"
        self.clock = 0.0
        self.pieces = Counter(scene.edition.pieces)  # all that the player has, on the table or not
        self._physics = physics or (Physics(scene) if scene.edition.flat else LivePhysics(scene))
        self._judged: tuple[Scene, Judgement] | None = None
        self._touched = False  # the hand has moved pieces in a way that the record does not have yet
        self._settling = False  # the record has the pieces as they were let go, and not yet at rest

    @property
    def scene(self) -> Scene:
        """The pieces as they were last let go or came to rest. A held piece is not among them."""
        return self._physics.scene

    def now(self) -> Scene:
        """The pieces at this moment, fit to be judged and saved."""
        return self._physics.now()

    @property
    def shown(self) -> Scene:
        """The exact poses of this moment, for drawing."""
        return self._physics.shown

    @property
    def held(self) -> Placed | None:
        """Where the piece in the hand really is, after `Move.hold`."""
        return self._physics.held

    @property
    def at_rest(self) -> bool:
        return self._physics.at_rest

    @property
    def steady(self) -> bool:
        """Whether the pieces still seem to be where `scene` and `judgement` have them."""
        return self._physics.steady

    @property
    def last_release(self) -> Release | None:
        """What came of the last move, once everything rests."""
        return self._physics.last_release

    @property
    def judgement(self) -> Judgement:
        """Of `scene`."""
        if self._judged is None or self._judged[0] is not self.scene:
            self._judged = self.scene, judge(self.scene, self.giraffe)
        return self._judged[1]

    @property
    def spares(self) -> Counter[Piece]:
        """How many of each piece are neither on the table nor held."""
        out = [placed.piece for placed in (*self.scene.pieces, self.held) if placed is not None]
        return self.pieces - Counter(out)

    @property
    def fallen(self) -> tuple[int, ...]:
        """The pieces that lie on the table apart from the tower."""
        return tuple(n for n in range(len(self.scene.pieces)) if n not in self.judgement.tower)

    @property
    def sand_left(self) -> float:
        """Seconds until "Stop!", or until the count ends; infinite while nothing limits the turn."""
        return max(0.0, self.record.deadline - self.clock)

    def placements(self, piece: Piece | str | None = None) -> Iterator[Placed]:
        """The poses on the grid for one spare piece, or for all, that `Move.put` accepts now.

        None of them makes the base wrong. Poses off the grid are legal too; ask `refusal` about those.
        """
        if self.state != "building" or self.held is not None:
            return
        scene = self.now()
        wanted = scene.edition.pieces[piece] if isinstance(piece, str) else piece
        for spare in self.spares:
            if wanted in (None, spare):
                yield from reach.grid_placements(scene, spare)

    def refusal(self, move: Move) -> str | None:
        """Why the move would be refused, or None if it is legal."""
        if self.state != "building":
            return "this turn has not begun." if self.state == "waiting" else "this turn has ended."
        if self.sand_left < _LAST_MOMENT:
            return "the time is up."
        match move:
            case moves.Done() | moves.GiveUp():
                return None
            case moves.Hold() | moves.Nudge() if not isinstance(self._physics, LivePhysics):
                return "these pieces are only put and taken. Nothing can be held or nudged."
            case moves.LetGo() | moves.Lift():
                return "the hand holds nothing." if self.held is None else None
            case moves.Hold(placed) if self.held is not None:
                return self._why_not_steer(self.held, placed)
            case moves.Put() | moves.Take() | moves.Nudge() if self.held is not None:
                return "the hand is full. Let go of the held piece, or lift it away."
            case moves.Put(placed) | moves.Hold(placed):
                return self._why_not_bring(placed)
            case moves.Take(indices):
                return self._why_not_take(indices)
            case moves.Nudge(index, dx, dy):
                return self._why_not_nudge(index, dx, dy)
        return f"{move!r:.60} is not a move. Make one with a function of Move, such as Move.put."

    def _why_not_pose(self, placed: Placed) -> str | None:
        if not isinstance(placed, Placed):
            return f"{placed!r:.60} is not a placed piece. Give a Placed."
        if not abs(math.hypot(*placed.quaternion) - 1) <= _UNIT_LENGTH:
            return "the piece's quaternion is not of length 1."
        if not reach.within_arms_length(self.scene, placed):
            return f"that is more than {reach.ARMS_LENGTH:g} cubes from the board and from every piece."
        return None

    def _why_not_steer(self, held: Placed, target: Placed) -> str | None:
        if isinstance(target, Placed) and target.piece != held.piece:
            return "the hand holds another piece. Let go of it, or lift it away."
        return self._why_not_pose(target)

    def _why_not_bring(self, placed: Placed) -> str | None:
        reason = self._why_not_pose(placed) or self._why_not_spare(placed)
        if reason:
            return reason
        scene, name = self.now(), placed.name or "the piece"
        if not can_reach(scene, placed):
            if not fits(scene, placed):
                return f"{name} would be inside the table or another piece."
            return f"no hand can lower or slide {name} into that place."
        return self.record.refusal(self.clock, placed)

    def _why_not_spare(self, placed: Placed) -> str | None:
        laid = sum(other.piece == placed.piece for other in self.scene.pieces)
        if laid >= self.pieces[placed.piece] or placed.density != placed.piece.density:
            return f"{placed.name or 'that piece'} is not one of this player's spare pieces."
        return None

    def _why_no_such_piece(self, index: int) -> str | None:
        count = len(self.scene.pieces)
        if not (isinstance(index, Integral) and 0 <= index < count):
            return f"no piece has the index {index!r:.20}. The table has {count}, counted from 0."
        return None

    def _why_not_take(self, indices: tuple[int, ...]) -> str | None:
        for index in indices:
            reason = self._why_no_such_piece(index)
            if reason:
                return reason
        if not indices or len(set(indices)) < len(indices):
            return "name one or more pieces to take, each of them once."
        stuck = held_in(self.now(), indices)
        if stuck is not None:
            return f"other pieces hold {self.scene.label(stuck)} in. Take those first."
        return None

    def _why_not_nudge(self, index: int, dx: float, dy: float) -> str | None:
        if not (isinstance(dx, Real) and isinstance(dy, Real) and math.hypot(dx, dy) <= LONGEST_NUDGE):
            return f"a nudge is at most {LONGEST_NUDGE:g} cube long."
        return self._why_no_such_piece(index)

    def play(self, move: Move) -> None:
        """Make the move at the second that `clock` shows."""
        reason = self.refusal(move)
        if reason:
            raise IllegalMove(reason)
        match move:
            case moves.Put(placed):
                self._lay(self.now().adding(placed))
                self._physics.put(placed)
            case moves.Take(indices):
                self._lay(self.now().without(*indices))
                self._physics.take(*indices)
            case moves.Done() | moves.GiveUp():
                self.stop()
            case _:
                self._move_the_hand(move)
        self._pass_time(AT_ONCE if self.at_once else 0.0)

    def _move_the_hand(self, move: Move) -> None:
        physics = self._physics
        assert isinstance(physics, LivePhysics)
        self._touched = True
        match move:
            case moves.Hold(placed):
                physics.hold(placed)
            case moves.Nudge(index, dx, dy):
                physics.nudge(index, dx, dy)
            case moves.Lift():
                physics.lift()
            case moves.LetGo():
                physics.let_go()
                self._lay(physics.scene)

    def _lay(self, scene: Scene) -> None:
        self.record.lay(self.clock, scene)
        self._touched, self._settling = False, True
        if self.record.ended:  # in Mini, a full card is the call
            self.state = "over"

    def stop(self) -> None:
        """At "Stop!" a piece that is still in the hand does not count, and the rest comes to rest."""
        if self.state in ("waiting", "building"):
            if self.held is not None:
                self._move_the_hand(Move.lift())
            self.state = "stopping"
            self._pass_time(AT_ONCE if self.at_once else 0.0)

    def advance(self, seconds: float, motion: float | None = None) -> None:
        """Let time pass. `motion` is the seconds for which the pieces move, if that differs from the sand."""
        motion = seconds if motion is None else motion
        if self.state == "building" and self.timed:
            if seconds < self.sand_left - _LAST_MOMENT:
                self.clock += seconds
            else:
                before_stop = min(motion, self.sand_left)
                self.clock = max(self.clock, self.record.deadline)
                self._pass_time(before_stop)
                motion -= before_stop
                self.stop()
        self._pass_time(motion)

    def advance_to(self, second: float, motion: float | None = None) -> None:
        """Let time pass until the clock shows exactly `second`, unless the turn ends before."""
        self.advance(max(0.0, second - self.clock), motion)
        if self.state == "building" and self.timed:
            self.clock = max(self.clock, second)

    def let_go_again(self) -> None:
        """After resuming: unless the record has the pieces at rest, physics must still have its say."""
        if self.scene.pieces and not self.record.at_rest:
            self._physics.let_go_of(self.scene)
            self._settling = True
            self.wait_for_rest()

    def wait_for_rest(self) -> None:
        """Bring the pieces to rest now. It takes no sand."""
        self._pass_time(AT_ONCE)

    def _pass_time(self, seconds: float) -> None:
        self._physics.advance(seconds)
        if not self.at_rest or self.held is not None:
            return
        if self.state == "building" and self._touched:
            self._lay(self.scene)
        # What statics left standing needs no second entry. A simulation would not come out the same twice.
        if self._settling and self.last_release is not None and self.last_release.simulated:
            self.record.rest(self.scene)
        self._settling = False
        if self.state == "stopping":
            self.record.end(self.clock, self.scene)
            self.state = "over"

    def close(self) -> None:
        """Give back the physics of a turn that is left before its end."""
        self._physics.close()
