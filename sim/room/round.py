"""The round on show, whether it is being played or played back: its clock, and each seat's part in it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

from sim.game.mini import caller_of, end_of_count, finished, in_time
from sim.game.rules import Game
from sim.match.turn import Turn
from sim.room.view import BoardView, Phase, Playing

_UNTIL_REST = 600.0  # seconds of physics that skipping allows, far more than any fall takes
_WATCHING_SPEED = 3.0


class Round(ABC):
    """`clock` is the second on show. In Mini the record can be ahead of it, since people who take turns
    race against everyone who has played before them.
    """

    def __init__(self, game: Game, number: int, turns: Sequence[Turn]) -> None:
        self.game, self.number, self.turns = game, number, turns
        self.places, self.flat = game.rounds[number - 1], game.setup.flat
        self.phase: Phase = "build"
        self.since = self.clock = 0.0  # `since` the phase began
        self.speed = _WATCHING_SPEED  # while no person plays
        self._cards: dict[int, BoardView] = {}

    @abstractmethod
    def _run(self, seconds: float, motion: float) -> None:
        """Let the clocks run, and the pieces move for `motion` seconds."""

    @property
    @abstractmethod
    def _last_move(self) -> float:
        """The second after which no simulated or recorded move is to come."""

    def enter(self, phase: Phase) -> None:
        self.phase, self.since = phase, 0.0

    @property
    def caller(self) -> int | None:
        """As far as the clock has got."""
        caller = caller_of(self.places) if self.flat else None
        return caller if caller is not None and self.places[caller].at <= self.clock else None

    @property
    def count_ends(self) -> float:
        return math.inf if self.caller is None else end_of_count(self.places, self.game.setup)

    @property
    def at_rest(self) -> bool:
        return all(turn.at_rest for turn in self.turns)

    @property
    def ends(self) -> float:
        """The second at which there is nothing more to see."""
        if not self.flat:
            return self._last_move
        last = max(self._last_move, *(place.at for place in self.places))
        return min(last, end_of_count(self.places, self.game.setup))

    @property
    def played_out(self) -> bool:
        over = all(turn.state == "over" for turn in self.turns)
        return over and (not self.flat or self.clock >= self.ends)

    def hurry(self, seconds: float, motion: float) -> None:
        """Run at `speed`, but for a fall, which is too good to hurry over."""
        speed = self.speed if all(turn.steady for turn in self.turns) else 1.0
        self._run(seconds * speed, motion * speed)

    def skip(self) -> None:
        self._run(max(self.ends - self.clock, 0.0) + 1, _UNTIL_REST)

    def playing(self, seat: int) -> Playing:
        place, turn, measured = self.places[seat], self.turns[seat], self.phase == "measure"
        if self.flat:
            board, sand = self._card(seat), max(self.count_ends - self.clock, 0.0)
            filled = board.ended and in_time(place, self.count_ends) and place.at <= self.clock
        else:
            board, sand = BoardView.of(turn), self.game.setup.hourglass_of(seat) - turn.clock
            filled = bool(board.judgement.base_ok)
        points = place.points if measured else 0
        crowned = measured and self._is_tallest(seat)
        return Playing(place.puzzle, board, filled, place.at, sand, place.hints, points, crowned)

    def _is_tallest(self, seat: int) -> bool:
        heights = [
            round(one.judgement.height, 1) if one.judgement and finished(one) else 0 for one in self.places
        ]
        return not self.flat and len(heights) > 1 and heights[seat] == max(heights) > 0

    def _card(self, seat: int) -> BoardView:
        """As it was at `clock`. At the end a full card is shown full, even if it came too late."""
        place, count_ends = self.places[seat], self.count_ends
        laid = [scene for at, scene in place.history if at <= self.clock and at < count_ends]
        scene = place.scene if self.phase == "measure" and finished(place) else laid[-1] if laid else None
        known = self._cards.get(seat)
        if known is None or (known.scene is not scene and (scene or known.scene.pieces)):
            known = self._cards[seat] = BoardView.still(scene or place.scene.with_pieces(()))
        ended = (place.done and place.at <= self.clock) or self.clock >= count_ends
        return known._replace(ended=ended)

    def close(self) -> None:
        """Give back the physics of a round that is left before its end."""
        for turn in self.turns:
            turn.close()
