"""What a screen is shown. It is all immutable, so a screen may keep it or send it to another process."""

import math
from pathlib import Path
from typing import Literal, NamedTuple

from sim.game.kept import Trouble
from sim.game.players import name_of
from sim.game.puzzles import Puzzle
from sim.game.rules import Place
from sim.game.seats import Seat
from sim.game.setup import Setup
from sim.match import match
from sim.match.raycast import Target
from sim.match.turn import Turn
from sim.parts.editions import Level
from sim.parts.pieces import Piece
from sim.parts.placed import Placed
from sim.parts.polycube import Cell
from sim.parts.scene import Scene
from sim.room.awards import Award
from sim.room.commands import Command
from sim.room.seating import SeatState
from sim.search.hint import Hint
from sim.tower.verdict.judge import Judgement, judge

# In "shuffle" the piles are made. In "ready" one of those who share a screen is asked to take it over.
# In "deal" the boards lie face down, and the start is called or counted down.
Phase = Literal["lobby", "shuffle", "ready"] | match.Phase
Mode = Literal["in turns", "practice", "hosted", "replay"]
EventKind = Literal[
    "joined", "began", "laid", "rose", "fell", "ticked", "called", "stopped", "measured", "won"
]

_WORRYING = 0.3  # the danger from which the giraffe worries
_DROP = 0.4  # cubes by which a piece sinks before it counts as falling, rather than settling or sliding


class BoardView(NamedTuple):
    """One seat's pieces. `scene` and `judgement` have them as last let go, and `shown` as they are now."""

    scene: Scene
    shown: Scene
    judgement: Judgement
    at_rest: bool = True
    steady: bool = True  # the pieces still seem to be where `scene` has them
    falling: bool = False
    ended: bool = False  # the hand is off it for good
    face_down: bool = False

    @staticmethod
    def of(turn: Turn) -> "BoardView":
        scene, shown, steady = turn.scene, turn.shown, turn.steady
        pairs = zip(scene.pieces, shown.pieces, strict=False)
        falling = not steady and any(was.position[2] - now.position[2] > _DROP for was, now in pairs)
        ended = turn.state in ("stopping", "over")
        return BoardView(scene, shown, turn.judgement, turn.at_rest, steady, falling, ended)

    @staticmethod
    def still(scene: Scene) -> "BoardView":
        return BoardView(scene, scene, judge(scene))

    @property
    def tower(self) -> Scene:
        """`scene` without the pieces that lie about."""
        return self.scene.with_pieces(self.scene.pieces[n] for n in self.judgement.tower)


class AimView(NamedTuple):
    """The piece in the hand. It is turned like `held`, floats at `hover`, and would lie at `ghost`."""

    held: Placed
    hover: Placed
    target: Target
    ghost: Placed | None
    taken_at: Placed  # the same object for as long as this piece stays in the hand
    outside: tuple[Cell, ...] = ()  # where the ghost would make the base wrong
    path: tuple[Placed, ...] = ()  # for a piece that has to be slid in
    touching: Placed | None = None  # where it really is, once it has been lowered onto the tower
    danger: float = 0.0  # in easy mode: from 0, safe, to 1, the tower would fall

    @property
    def worrying(self) -> bool:
        return self.ghost is not None and self.danger >= _WORRYING


class Slot(NamedTuple):
    """A place in the tray. `spare` does not count the piece in the hand, nor one that has `fallen`."""

    lying: Placed
    spare: int
    fallen: bool = False

    @property
    def piece(self) -> Piece:
        return self.lying.piece


class HandView(NamedTuple):
    tray: tuple[Slot, ...]
    aim: AimView | None
    easy: bool
    bevel: float
    hint: Hint | None = None
    thinking: bool = False  # of a hint
    hints_left: int | None = 0  # None is no limit
    offers_hints: bool = False
    guided: bool = False  # the hints come by themselves, and the guiding hand points at them
    blocking: tuple[int, ...] = ()  # pieces that must come off before the one that was just tapped
    covered: tuple[Cell, ...] = ()  # empty squares of the base that have a piece above them

    @property
    def coming_off(self) -> tuple[int, ...]:
        """The pieces that lie on the one that the player wanted, or else those that a hint has marked."""
        return self.blocking or (self.hint.remove if self.hint else ())

    @property
    def can_sweep(self) -> bool:
        return any(slot.fallen for slot in self.tray)

    @property
    def chosen(self) -> int | None:
        """The place in the tray of the piece in the hand."""
        return [slot.piece for slot in self.tray].index(self.aim.held.piece) if self.aim else None


class Playing(NamedTuple):
    """A seat's part in the round on show."""

    puzzle: Puzzle
    board: BoardView
    filled: bool  # the base is correct, or the card was full in time
    at: float  # the second of the last move
    sand_left: float  # seconds; infinite while nothing limits the turn
    hints: int
    points: int  # 0 until the measuring
    crowned: bool  # at the measuring: no tower on a correct base is taller, and there are rivals
    new_best: bool = False  # it beats an earlier result on this board
    calling: bool = False  # the turn has only just ended


class SeatView(NamedTuple):
    player: Seat
    face: str
    state: SeatState
    ready: bool = False
    named: bool = True  # and not kept for just anyone
    can_be_taken: bool = False  # by whoever has the code
    score: int = 0
    wins: bool = False
    playing: Playing | None = None
    award: Award | None = None  # at the end

    @property
    def name(self) -> str:
        """In the current language."""
        return name_of(self.player) if self.named else ""

    @property
    def away(self) -> bool:
        return self.state in ("free", "dropped", "left")


class Solo(NamedTuple):
    """Of one board alone. `lines` are the heights, or in Mini the seconds, for the second and third star."""

    stars: int  # that the board would give now, or has given
    lines: tuple[float, ...]
    shown: bool  # the player is following the best tower, which earns none
    can_be_shown: bool  # a best tower, or a solution of the card, is known


class Event(NamedTuple):
    """Something that happened once, to one seat or to the table. A screen remembers the last `number`."""

    number: int
    kind: EventKind
    seat: int | None


class Refusal(NamedTuple):
    """`number` counts one screen's refusals. `text` is English, and a screen translates it."""

    number: int
    text: str
    command: Command


class View(NamedTuple):
    """The table, and from `seat` on what one screen alone sees of it. Times are in seconds."""

    mode: Mode
    phase: Phase
    setup: Setup
    seats: tuple[SeatView, ...]
    round: int = 0  # from 1
    dealt: int = 0  # counts the rounds that this room has shown
    solo: Solo | None = None
    harder: Level | None = None  # at the end: the next level, if a person has won every gem
    last: bool = False  # the winners come after this measuring
    results: tuple[tuple[Place, ...], ...] = ()  # of the rounds that have been measured
    clock: float = 0.0
    speed: float | None = None  # while nobody plays and the watchers may choose it
    caller: int | None = None
    count_ends: float = math.inf
    wait: int | None = None  # until the game goes on by itself
    paused: bool = False
    waits_for_all: bool = False  # the pause ends when everyone is back
    has_window: bool = True  # whose owner starts the game
    has_room: bool = False
    trouble: str = ""  # why the game cannot start, or a simulated player cannot play
    path: Path | None = None  # where the game is saved
    unsaved: str = ""  # why the last save failed
    file_troubles: tuple[Trouble, ...] = ()
    events: tuple[Event, ...] = ()  # the latest ones
    seat: int | None = None
    hand: HandView | None = None
    refusal: Refusal | None = None

    @property
    def playing(self) -> list[Playing]:
        """By seat; empty while no round is on show."""
        return [seat.playing for seat in self.seats if seat.playing]

    @property
    def people(self) -> list[int]:
        """The seats that are not a simulated player's own."""
        return [number for number, seat in enumerate(self.seats) if seat.player.bot is None]

    @property
    def own(self) -> Playing | None:
        return None if self.seat is None else self.seats[self.seat].playing

    @property
    def sand(self) -> tuple[float, float] | None:
        """What is left of one's own hourglass or of the count, and the whole. Watchers get the longest."""
        running = {n: one.sand_left for n, one in enumerate(self.playing) if not one.board.ended}
        if not running or self.solo:
            return None
        seat = self.seat if self.seat in running else max(running, key=running.__getitem__)
        whole = self.setup.count or self.setup.hourglass_of(seat)
        return None if math.isinf(running[seat]) else (running[seat], whole)
