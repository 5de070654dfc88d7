"""What the hand for towers and the hand for tiles share: the commands, the tray, and following a hint."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace

from sim.match import moves
from sim.match.hints import next_move
from sim.match.moves import Move
from sim.match.raycast import Ray, piece_under
from sim.match.turn import Turn
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.room import commands
from sim.room.commands import HandCommand, Refused, Way
from sim.room.hints import Hints
from sim.room.view import AimView, HandView, Slot
from sim.search.hint import Hint
from sim.support.errors import IllegalMove
from sim.support.language import N_
from sim.tower.collision.contacts import contacts_of, with_all_above

NO_FIT = N_("It does not fit there. Turn it, or move it.")
_HELD_IN = N_("That piece is held in. Take off the ones on top of it first.")
_IN_THE_WAY = N_("A fallen piece is in the way. Take it off first.")
_IN_THE_TOWER = N_("That piece is in your tower.")


def carried_by(scene: Scene, index: int) -> set[int]:
    """The pieces that rest on this one, directly or not."""
    return with_all_above({index}, contacts_of(scene)) - {index}


class PlayerHand(ABC):
    """It holds no rule, for the turn has the last word. `play` makes a move, if not on the turn itself."""

    def __init__(
        self, turn: Turn, play: Callable[[Move], object] | None, easy: bool, hints: Hints | None
    ) -> None:
        self.turn, self.play, self.easy, self.hints = turn, play or turn.play, easy, hints
        self._ray: Ray | None = None  # at which the held piece was last pointed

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
    def _lay(self) -> None: ...

    @abstractmethod
    def put_back(self) -> None: ...

    def set_easy(self, easy: bool) -> None:
        self.easy = easy

    def update(self, seconds: float) -> None:
        """Call it after the turn has been advanced."""
        if self.hints is not None:
            self.hints.update()

    @property
    def hint(self) -> Hint | None:
        return self.hints.hint if self.hints else None

    def view(self) -> HandView:
        seen, hints = (
            (self._tray(), self._aim(self._hint_pointed_at()), self.easy, self.turn.scene.bevel),
            self.hints,
        )
        return (
            HandView(*seen, hints.hint, hints.thinking, hints.left, hints.offered)
            if hints
            else HandView(*seen)
        )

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
                if held and held.piece == pieces[number]:
                    self._turn_piece("next")
                else:
                    self._ray = None
                    self._choose(pieces[number])
            case commands.Tap() if held:
                self._tap_while_holding(command.ray)
            case commands.Tap() | commands.Take() if not held:
                self._tap(command.ray)
            case commands.TurnPiece(way) if held:
                self._turn_piece(way)
            case commands.LayPiece() if held:
                self._lay_or_follow_hint()
            case commands.Back():
                self.put_back()
            case commands.AskHint() if self.hints:
                self.hints.ask()
                self.put_back()
            case commands.Finish():
                self.play(Move.give_up())

    def _tap(self, ray: Ray) -> None:
        hint, index = self.hint, piece_under(self.turn.shown.pieces, ray)
        if hint and hint.add and piece_under([hint.add], ray) is not None:
            self._follow_hint(hint)
        elif hint and index is not None and index in hint.remove:
            if not carried_by(self.turn.now(), index):  # or else the hint knows which must come off first
                hint = replace(hint, remove=(index, *(n for n in hint.remove if n != index)))
            self._follow_hint(hint)
        elif index is not None:
            self._ray = None
            self._take(index, ray)

    def _tap_while_holding(self, ray: Ray) -> None:
        """A tap on the piece turns it, one on its ghost lays it, and one elsewhere sends it there."""
        aim = self._aim(self._hint_pointed_at())
        assert aim is not None
        tapped = piece_under([aim.hover] if aim.ghost is None else [aim.hover, aim.ghost], ray)
        if tapped is None:
            self._follow(commands.Point.of(ray))
        elif tapped == 0:
            self._turn_piece("next")
        else:
            self._lay_or_follow_hint()

    def _hint_pointed_at(self) -> Placed | None:
        """The hint's piece, if it is in the hand and aimed there. Outside easy mode it must be turned so."""
        held, hinted = self.held, self.hint.add if self.hint else None
        if held is None or hinted is None or self._ray is None or self.turn.held is not None:
            return None
        same = held.piece == hinted.piece and (self.easy or held.lie.stance == hinted.lie.stance)
        return hinted if same and piece_under([hinted], self._ray) is not None else None

    def _lay_or_follow_hint(self) -> None:
        if self.hint and self._hint_pointed_at():
            self._follow_hint(self.hint)
        else:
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
