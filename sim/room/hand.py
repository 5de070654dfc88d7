"""What the hand for towers and the hand for tiles share: the commands, the tray, and following a hint."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace

from sim.game.players import DOUBLE_TAP
from sim.match import moves
from sim.match.hints import next_move, next_storey
from sim.match.moves import Move
from sim.match.raycast import Ray, on_level, piece_under
from sim.match.turn import Turn
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import Cell
from sim.parts.scene import Scene
from sim.room import commands
from sim.room.commands import HandCommand, Refused, Way
from sim.room.hints import Guide, Hints
from sim.room.view import AimView, HandView, Slot
from sim.search.hint import Hint
from sim.support.errors import IllegalMove
from sim.support.language import N_
from sim.tower.collision.contacts import contacts_of, with_all_above
from sim.tower.verdict.judge import judge

NO_FIT = N_("It does not fit there. Turn it, or move it.")
_HELD_IN = N_("That piece is held in. Take off the ones on top of it first.")
_IN_THE_WAY = N_("A fallen piece is in the way. Take it off first.")
_CARRIES = N_("Take off the marked pieces first.")
_OF_THE_BASE = N_("Your base is right. Press on that piece again if you want to take it.")
_SPOILS = N_("That would spoil your base. Lay it again if you mean it.")
_IN_THE_TOWER = N_("That piece is in your tower.")
_MEANT_FOR = 4.0  # seconds for which a press that was doubted can be repeated, and marks stay
_SAME_SPOT = 0.5  # cubes between the two halves of a double tap
_TAUGHT = 2  # pieces that a first-time player is shown in a real round


def carried_by(scene: Scene, index: int) -> set[int]:
    """The pieces that rest on this one, directly or not."""
    return with_all_above({index}, contacts_of(scene)) - {index}


class PlayerHand(ABC):
    """It holds no rule, for the turn has the last word. `play` makes a move, if not on the turn itself.

    In a game, where it has `hints`, it forgives: it ignores the second half of a double tap, takes only what
    carries nothing, and wants a second press for whatever would spoil a correct base.
    """

    def __init__(
        self, turn: Turn, play: Callable[[Move], object] | None, easy: bool, hints: Hints | None
    ) -> None:
        self.turn, self.play, self.easy, self.hints = turn, play or turn.play, easy, hints
        self._ray: Ray | None = None  # at which the held piece was last pointed
        self._clock = 0.0  # seconds
        self._tapped: tuple[float, Ray | None] = -math.inf, None  # when and where a press last did something
        self._chosen_at = -math.inf
        self._lifted_by: Ray | None = None  # the tap that brought the held piece into the hand
        self._doubted: tuple[float, object] = -math.inf, None  # what was refused until it is pressed again
        self._blocking: tuple[int, ...] = ()

    @property
    @abstractmethod
    def held(self) -> Placed | None:
        """The piece in the hand, as it is turned."""

    @abstractmethod
    def _aim(self, hinted: Placed | None) -> AimView | None:
        """With `hinted`, that is where the piece would go."""

    @abstractmethod
    def _tray(self) -> tuple[Slot, ...]: ...

    @abstractmethod
    def _choose(self, piece: Piece) -> None: ...

    @abstractmethod
    def _take(self, index: int, ray: Ray) -> None: ...

    @abstractmethod
    def _point(self, ray: Ray) -> None: ...

    @abstractmethod
    def _turn_piece(self, way: Way) -> None: ...

    @abstractmethod
    def _hold_like(self, placed: Placed) -> None: ...

    @abstractmethod
    def _lay(self) -> None: ...

    @abstractmethod
    def put_back(self) -> None: ...

    def set_easy(self, easy: bool) -> None:
        self.easy = easy

    def update(self, seconds: float) -> None:
        """Call it after the turn has been advanced."""
        self._clock += seconds
        if self.hints is not None:
            self.hints.update()

    @property
    def hint(self) -> Hint | None:
        return self.hints.hint if self.hints else None

    def view(self) -> HandView:
        scene, hints = self.turn.scene, self.hints
        view = HandView(self._tray(), self._aim(self._hint_pointed_at()), self.easy, scene.bevel)
        view = view._replace(covered=self._covered())
        if hints is None:
            return view
        at, doubted = self._doubted
        blocking = self._blocking if doubted is scene and self._clock - at < _MEANT_FOR else ()
        return view._replace(
            hint=hints.hint,
            thinking=hints.thinking,
            hints_left=hints.left,
            offers_hints=hints.offered,
            guided=hints.guide is not None,
            blocking=blocking,
        )

    def _covered(self) -> tuple[Cell, ...]:
        return ()

    def follow(self, command: HandCommand) -> None:
        """Raises `Refused` with the reason in a player's words."""
        holding = self.held is not None
        try:
            self._follow(command)
        except Refused:
            raise
        except IllegalMove:
            is_choice = isinstance(command, commands.Choose)
            raise Refused(_IN_THE_TOWER if is_choice else NO_FIT if holding else _HELD_IN) from None

    def _follow(self, command: HandCommand) -> None:
        held, pieces = self.held, list(self.turn.pieces)
        match command:
            case commands.Point() if held:
                self._ray = command.ray
                self._point(self._ray)
            case commands.Choose(number) if number < len(pieces):
                self._choose_or_turn(pieces[number])
            case commands.Tap() if self._is_second_half(command.ray):
                pass
            case commands.Tap() if held:
                self._tap_while_holding(command.ray)
            case commands.Tap() | commands.Take() if not held:
                self._lifted_by = command.ray if isinstance(command, commands.Tap) else None
                self._tap(command.ray)
            case commands.LayPiece() if self._lifted_by and self._is_second_half(
                self._ray or self._lifted_by
            ):
                pass  # in the window a click lays, so a double click would undo itself
            case commands.TurnPiece(way) if held:
                self._turn_piece(way)
            case commands.LayPiece() if held:
                self._lay_or_follow_hint()
                self._tapped = self._clock, self._ray
            case commands.Back():
                self.put_back()
            case commands.AskHint() if self.hints:
                self.hints.ask()
                self.put_back()
            case commands.Sweep():
                self._sweep()
            case commands.Teach() if self.hints and self.hints.offered and not self.turn.scene.pieces:
                self.hints.guide = Guide(next_storey, pieces=_TAUGHT)
            case commands.Finish():
                self.play(Move.give_up())

    def _choose_or_turn(self, piece: Piece) -> None:
        hinted, guide = self.hint.add if self.hint else None, self.hints.guide if self.hints else None
        if not self.held or self.held.piece != piece:
            self._ray, self._lifted_by, self._chosen_at = None, None, self._clock
            self._choose(piece)
        elif not self.hints or self._clock - self._chosen_at > DOUBLE_TAP:
            self._turn_piece("next")
        if guide and hinted and hinted.piece == piece and (self.easy or not guide.teaches_turning):
            self._hold_like(hinted)

    def _sweep(self) -> None:
        """The highest first, so that none is pulled from under another. What a hand cannot reach stays."""
        for _ in self.turn.fallen:
            pieces = self.turn.scene.pieces
            fallen = sorted(self.turn.fallen, key=lambda n: -pieces[n].top)
            takeable = (move for move in map(Move.take, fallen) if self.turn.refusal(move) is None)
            if move := next(takeable, None):
                self.play(move)

    def _is_second_half(self, ray: Ray) -> bool:
        at, first = self._tapped
        if self.hints is None or first is None or self._clock - at > DOUBLE_TAP:
            return False
        spots = [on_level(*one, self.turn.judgement.height / 2) for one in (first, ray)]
        return spots[0] is None or spots[1] is None or math.dist(spots[0].point, spots[1].point) < _SAME_SPOT

    def _require_meant(self, what: object, reason: str) -> None:
        """Refuse it the first time, and let it happen if it is asked for again."""
        at, doubted = self._doubted
        if doubted != what or self._clock - at > _MEANT_FOR:
            self._doubted, self._blocking = (self._clock, what), ()
            raise Refused(reason)
        if self._clock - at < DOUBLE_TAP:
            raise Refused(reason)

    def _require_harmless(self, index: int) -> None:
        scene, judged = self.turn.now(), self.turn.judgement
        if carried := carried_by(scene, index):
            self._doubted, self._blocking = (self._clock, self.turn.scene), tuple(sorted(carried))
            raise Refused(_CARRIES)
        if judged.base_ok and not judge(scene.without(index)).base_ok:
            self._require_meant(self.turn.scene.pieces[index], _OF_THE_BASE)

    def _tap(self, ray: Ray) -> None:
        self._tapped = self._clock, ray
        hint, index = self.hint, piece_under(self.turn.shown.pieces, ray)
        if hint and hint.add and piece_under([hint.add], ray) is not None:
            self._follow_hint(hint)
        elif hint and index is not None and index in hint.remove:
            if not carried_by(self.turn.now(), index):  # or else the hint knows which must come off first
                hint = replace(hint, remove=(index, *(n for n in hint.remove if n != index)))
            self._follow_hint(hint)
        elif index is not None:
            if self.hints:
                self._require_harmless(index)
            self._ray = None
            self._take(index, ray)

    def _tap_while_holding(self, ray: Ray) -> None:
        """A tap on the piece turns it, one on its ghost or its hint lays it, and any other aims it."""
        if self.hint and self._hint_under(ray):
            self._follow_hint(self.hint)
            self._tapped = self._clock, ray
            return
        aim = self._aim(self._hint_pointed_at())
        assert aim is not None
        tapped = piece_under([aim.hover] if aim.ghost is None else [aim.hover, aim.ghost], ray)
        if tapped is None:
            self._follow(commands.Point.of(ray))
        elif tapped == 0:
            self._turn_piece("next")
        else:
            self._lay_or_follow_hint()
        self._lifted_by = None
        self._tapped = self._clock, None if tapped == 0 else ray  # quick taps may well turn it twice

    def _hint_pointed_at(self) -> Placed | None:
        return None if self._ray is None else self._hint_under(self._ray)

    def _hint_under(self, ray: Ray) -> Placed | None:
        """The hint's piece, if it is in the hand and aimed there. Outside easy mode it must be turned so."""
        held, hinted = self.held, self.hint.add if self.hint else None
        if held is None or hinted is None or self.turn.held is not None:
            return None
        same = held.piece == hinted.piece and (self.easy or held.lie.stance == hinted.lie.stance)
        return hinted if same and piece_under([hinted], ray) is not None else None

    def _lay_or_follow_hint(self) -> None:
        if self.hint and self._hint_pointed_at():
            self._follow_hint(self.hint)
            return
        aim = self._aim(None)
        in_doubt = self.hints and aim and aim.ghost and aim.outside and self.turn.judgement.base_ok
        if aim and aim.ghost and in_doubt and not judge(self.turn.now().adding(aim.ghost)).base_ok:
            self._require_meant(aim.ghost, _SPOILS)
        self._lay()

    def _follow_hint(self, hint: Hint) -> None:
        assert self.hints is not None
        self.put_back()
        try:
            move = next_move(self.turn, hint)
            self.play(move)
            if isinstance(move, moves.Take) and hint.add:  # that only fetched the piece from where it fell
                self.play(next_move(self.turn, hint))
        except IllegalMove:
            raise Refused(_IN_THE_WAY if hint.add else _HELD_IN) from None
        if isinstance(move, moves.Take):
            self.hints.taken_off(hint, move.indices[0])
