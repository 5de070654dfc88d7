"""What Junior and Mini share: seats, piles, rounds and a log of events. There is no wall time here."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import msgspec

from sim.game.events import Adjust, Deal, Event, HandOver, Hinted, Lay, Out, Stop
from sim.game.piles import shuffled_piles
from sim.game.puzzles import Puzzle
from sim.game.setup import Setup, is_users_own
from sim.parts.pieces import PieceSet
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.parts.scene_file import PieceRow, read_rows, write_rows
from sim.support.errors import IllegalMove, InputError
from sim.support.shown import Shown
from sim.tower.verdict.judge import Judgement

Piles = Mapping[str, Sequence[Puzzle]]  # by edition, the top one first


@dataclass
class Place:
    """One seat's part in one round. `history` is the scene that each move left, with the second of each."""

    puzzle: Puzzle
    scene: Scene
    history: list[tuple[float, Scene]]
    at: float = 0.0
    done: bool = False
    judgement: Judgement | None = None  # once it is done
    points: int = 0  # gems or cards, once the round is over
    hints: int = 0
    at_rest: bool = False  # `scene` is where the pieces came to rest after the last move

    @property
    def tower(self) -> Scene:
        """Once it is done: the pieces that count, without those that lie about."""
        return self.scene.with_pieces(
            self.scene.pieces[n] for n in (self.judgement.tower if self.judgement else ())
        )


class Game(ABC, Shown):
    """The record of a game, and its rules. A move that raises IllegalMove has changed nothing.

    `setup` follows each `adjust`, while `first_setup` is what the game began with.

    >>> game = sim.play_game(sim.Setup("mini", "slow,quick", rounds=1))
    >>> game.over, sum(game.scores)
    (True, 2)
    """

    def __init__(self, setup: Setup, piles: Piles | None = None) -> None:
        self.setup = self.first_setup = setup.completed()
        if piles is None:
            piles = shuffled_piles(self.setup)
        self.piles = {name: tuple(pile) for name, pile in piles.items()}
        self.events: list[Event] = []
        self.rounds: list[list[Place]] = []
        self._left = {name: list(pile) for name, pile in self.piles.items()}
        self._bots = [seat.bot for seat in self.setup.seats]

    @abstractmethod
    def deadline(self, seat: int) -> float:
        """The second on the seat's clock at which its round ends, as far as that is known by now."""

    @abstractmethod
    def objection(self, seat: int, at: float, pieces: Sequence[Placed]) -> str | None:
        """What this game's own rules have against laying these pieces at that second."""

    @abstractmethod
    def record_end(self, seat: int, at: float, rested: Scene) -> None:
        """For the seat's turn alone: it has stopped, and its own physics has brought the pieces to rest."""

    @abstractmethod
    def _ending(self, event: Stop | Out) -> None:
        """Refuse the event, or end the seat's round."""

    @abstractmethod
    def _laid(self, seat: int) -> None:
        """React to a seat's new scene."""

    @abstractmethod
    def _score(self) -> None: ...

    @property
    def seats(self) -> range:
        return range(len(self.setup.seats))

    @property
    def places(self) -> list[Place]:
        """Of the round in play, or else the last one."""
        return self.rounds[-1] if self.rounds else []

    @property
    def in_round(self) -> bool:
        return not all(place.done for place in self.places)

    @property
    def finished_rounds(self) -> list[list[Place]]:
        return self.rounds[:-1] if self.in_round else self.rounds[:]

    @property
    def left_to_draw(self) -> int:
        return sum(map(len, self._left.values()))

    @property
    def over(self) -> bool:
        wanted = [self.setup.edition_of(seat).name for seat in self.seats]
        short = any(len(self._left.get(name, ())) < wanted.count(name) for name in wanted)
        return not self.in_round and (short or len(self.rounds) == self.setup.rounds)

    @property
    def scores(self) -> list[int]:
        return [sum(places[seat].points for places in self.rounds) for seat in self.seats]

    @property
    def winners(self) -> list[int]:
        """The seats with the most points, once the game is over. Equal players win together."""
        return [seat for seat, score in enumerate(self.scores) if self.over and score == max(self.scores)]

    def deal(self) -> None:
        self.apply(Deal())

    def lay(self, seat: int, at: float, scene: Scene) -> None:
        """At second `at` this seat's pieces are those of `scene`."""
        self.apply(Lay(seat, at, self._rows(seat, at, scene)))

    def record_lay(self, seat: int, at: float, scene: Scene) -> None:
        """For the seat's turn alone, which has checked its move and so needs no second check of the poses."""
        rows, stored = self._stored(seat, at, scene)
        self._lay(Lay(seat, at, rows), stored)
        self._append(Lay(seat, at, rows))

    def record_hint(self, seat: int) -> None:
        """Count a hint that the seat was given in this round."""
        self.apply(Hinted(seat, self._place(seat, None).at))

    def hints_left(self, seat: int) -> int | None:
        """In this round, or between rounds in the next. None is no limit."""
        if self.setup.hints is None:
            return None
        return self.setup.hints - (self.places[seat].hints if self.in_round else 0)

    def adjust(self, seat: int, easy: bool, hourglass: float | None) -> None:
        """Change a seat's easy mode and its own hourglass in seconds, even in the middle of a round."""
        self.apply(Adjust(seat, easy, hourglass))

    def bot_of(self, seat: int) -> str | None:
        """The simulated player who has the seat now, or None for a person."""
        return self._bots[seat]

    def hand_over(self, seat: int, bot: str | None) -> None:
        self.apply(HandOver(seat, bot))

    def apply(self, event: Event) -> None:
        match event:
            case Deal():
                self._deal()
            case HandOver():
                self._hand_over(event)
            case Hinted():
                self._hint(event)
            case Adjust():
                self._adjust(event)
            case Lay():
                self._lay(event, self._scene(self._place(event.seat, event.at), event.pieces))
            case Stop() | Out():
                self._place(event.seat, event.at)
                self._ending(event)
        self._append(event)

    def _append(self, event: Event) -> None:
        if isinstance(event, Lay | Stop | Out) and not self.in_round:
            self._score()
        self.events.append(event)

    def _lay(self, event: Lay, scene: Scene) -> None:
        place = self.places[event.seat]
        if self._is_rest(place, event.at, scene):
            place.scene, place.at_rest = scene, True
            return
        reason = self.objection(event.seat, event.at, scene.pieces)
        if reason:
            raise IllegalMove(reason)
        place.scene, place.at, place.at_rest = scene, event.at, False
        place.history.append((event.at, scene))
        self._laid(event.seat)

    def _is_rest(self, place: Place, at: float, scene: Scene) -> bool:
        """The same pieces at the same second are no new move: they are where the last one came to rest."""
        before, after = ([placed.piece for placed in one.pieces] for one in (place.scene, scene))
        return bool(place.history) and not self.setup.flat and (at, after) == (place.at, before)

    def _hint(self, event: Hinted) -> None:
        place = self._place(event.seat, event.at)
        if self.hints_left(event.seat) == 0:
            raise IllegalMove(f"{self.setup.seats[event.seat].name} has no hint left in this round.")
        place.hints += 1

    def _adjust(self, event: Adjust) -> None:
        if event.seat not in self.seats:
            raise IllegalMove(f"there is no seat {event.seat + 1}.")
        seats = list(self.setup.seats)
        seats[event.seat] = msgspec.structs.replace(
            seats[event.seat], easy=event.easy, hourglass=event.hourglass
        )
        try:
            self.setup = msgspec.structs.replace(self.setup, seats=tuple(seats)).completed()
        except InputError as error:
            raise IllegalMove(str(error)) from None

    def _hand_over(self, event: HandOver) -> None:
        if event.seat not in self.seats or self.setup.seats[event.seat].bot is not None:
            raise IllegalMove(f"seat {event.seat + 1} is not a person's, so it cannot be handed over.")
        if event.bot is not None and is_users_own(event.bot):
            raise IllegalMove("a seat can only be handed to one of the shipped simulated players.")
        self._bots[event.seat] = event.bot

    def _deal(self) -> None:
        if self.in_round or self.over:
            raise IllegalMove("the game is over." if self.over else "this round has not ended yet.")
        editions = [self.setup.edition_of(seat) for seat in self.seats]
        puzzles = [self._left[edition.name].pop(0) for edition in editions]
        self.rounds.append(
            [Place(p, Scene.on(p.board, e), []) for p, e in zip(puzzles, editions, strict=True)]
        )

    def _place(self, seat: int, at: float | None) -> Place:
        """The place of a seat that is still playing, if its clock can go on to second `at`."""
        if seat not in self.seats:
            raise IllegalMove(f"there is no seat {seat + 1}.")
        name = self.setup.seats[seat].name
        if not self.in_round or self.places[seat].done:
            raise IllegalMove(
                f"{name} has stopped for this round." if self.rounds else "no board is dealt yet."
            )
        if at is not None and not (math.isfinite(at) and at >= self.places[seat].at):
            raise IllegalMove(f"{name}'s clock cannot go from {self.places[seat].at:g} s to {at:g} s.")
        return self.places[seat]

    def _rows(self, seat: int, at: float, scene: Scene) -> tuple[PieceRow, ...]:
        """Poses pass through their stored form, so that a resumed game is exactly the unbroken one."""
        rows = write_rows(scene.pieces, self._place(seat, at).scene.edition.pieces)
        return msgspec.convert(rows, tuple[PieceRow, ...])

    def _stored(self, seat: int, at: float, scene: Scene) -> tuple[tuple[PieceRow, ...], Scene]:
        """The rows of a turn's scene, and the scene that they read back as."""
        place = self._place(seat, at)
        both = [_stored_form(placed) for placed in scene.pieces]
        return tuple(row for row, _ in both), place.scene.with_pieces(placed for _, placed in both)

    @staticmethod
    def _scene(place: Place, rows: Sequence[PieceRow]) -> Scene:
        for row in rows:
            if row.name is None or row.density is not None:
                raise IllegalMove(
                    f"{row.label or 'that piece'} is not one of this player's pieces, or is used twice."
                )
        try:
            scene = place.scene.with_pieces(read_rows(list(rows), place.scene.edition.pieces))
            scene.require_possible()
        except InputError as error:
            raise IllegalMove(str(error)) from None
        return scene


def celebrated(game: Game) -> list[int]:
    """The winners as players are told of them: if nobody has scored, nobody wins."""
    return game.winners if any(game.scores) else []


@lru_cache(maxsize=256)
def _stored_form(placed: Placed) -> tuple[PieceRow, Placed]:
    """Most pieces of a scene are those of the scene before, so each is converted once."""
    alone = PieceSet((placed.piece,))
    row = msgspec.convert(write_rows((placed,), alone)[0], PieceRow)
    return row, read_rows([row], alone)[0]
