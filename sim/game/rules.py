"""What Junior and Mini share: seats, piles, rounds and a log of events. There is no wall time here."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import msgspec

from sim.game.decks import Puzzle
from sim.game.events import Deal, Event, Lay, Out, Stop
from sim.game.setup import Setup
from sim.parts.errors import IllegalMove, InputError
from sim.parts.scene import Scene
from sim.parts.scene_file import PieceRow, read_rows, write_rows
from sim.tower.verdict.judge import Judgement

Piles = Mapping[str, Sequence[Puzzle]]  # by edition, the top one first


@dataclass
class Place:
    """One seat's part in one round. `history` is every table that it had, with the second of each."""

    puzzle: Puzzle
    scene: Scene
    history: list[tuple[float, Scene]]
    at: float = 0.0
    done: bool = False
    judgement: Judgement | None = None  # once it is done
    points: int = 0  # gems or cards, once the round is over


class Game(ABC):
    """A state machine. A move that raises IllegalMove has changed nothing."""

    def __init__(self, setup: Setup, piles: Piles | None = None) -> None:
        self.setup = setup.completed()
        self.piles = {
            name: tuple(pile) for name, pile in (self._shuffled() if piles is None else piles).items()
        }
        self.events: list[Event] = []
        self.rounds: list[list[Place]] = []
        self._left = {name: list(pile) for name, pile in self.piles.items()}

    @abstractmethod
    def _shuffled(self) -> Piles: ...

    @abstractmethod
    def _laying(self, event: Lay, scene: Scene) -> None:
        """Refuse a table that this game's own rules forbid."""

    @abstractmethod
    def _ending(self, event: Stop | Out) -> None:
        """Refuse the event, or end the seat's round."""

    @abstractmethod
    def _laid(self, seat: int) -> None:
        """React to a seat's new table."""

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
        return self.rounds[: len(self.rounds) - self.in_round]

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
        """At second `at` this seat's table is `scene`."""
        self.apply(Lay(seat, at, self._rows(seat, at, scene)))

    def apply(self, event: Event) -> None:
        if isinstance(event, Deal):
            self._deal()
        else:
            place = self._place(event.seat, event.at)
            if isinstance(event, Lay):
                scene = self._scene(place, event.pieces)
                self._laying(event, scene)
                place.scene, place.at = scene, event.at
                place.history.append((event.at, scene))
                self._laid(event.seat)
            else:
                self._ending(event)
            if not self.in_round:
                self._score()
        self.events.append(event)

    def _deal(self) -> None:
        if self.in_round or self.over:
            raise IllegalMove("the game is over." if self.over else "this round has not ended yet.")
        editions = [self.setup.edition_of(seat) for seat in self.seats]
        puzzles = [self._left[edition.name].pop(0) for edition in editions]
        self.rounds.append(
            [Place(p, Scene.on(p.board, e), []) for p, e in zip(puzzles, editions, strict=True)]
        )

    def _place(self, seat: int, at: float) -> Place:
        if seat not in self.seats:
            raise IllegalMove(f"there is no seat {seat + 1}.")
        name = self.setup.seats[seat].name
        if not self.in_round or self.places[seat].done:
            raise IllegalMove(
                f"{name} has stopped for this round." if self.rounds else "no board is dealt yet."
            )
        if not (math.isfinite(at) and at >= self.places[seat].at):
            raise IllegalMove(f"{name}'s clock cannot go from {self.places[seat].at:g} s to {at:g} s.")
        return self.places[seat]

    def _rows(self, seat: int, at: float, scene: Scene) -> tuple[PieceRow, ...]:
        """Poses pass through their stored form, so that a resumed game is exactly the unbroken one."""
        rows = write_rows(scene.pieces, self._place(seat, at).scene.edition.pieces)
        return msgspec.convert(rows, tuple[PieceRow, ...])

    @staticmethod
    def _scene(place: Place, rows: Sequence[PieceRow]) -> Scene:
        for row in rows:
            if row.name is None or row.density != 1:
                raise IllegalMove(
                    f"{row.label or 'that piece'} is not one of this player's pieces, or is used twice."
                )
        try:
            scene = place.scene.with_pieces(read_rows(list(rows), place.scene.edition.pieces))
            scene.require_possible()
        except InputError as error:
            raise IllegalMove(str(error)) from None
        return scene
