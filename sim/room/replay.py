"""Finished rounds, shown again second by second. Their falls are simulated anew, for the picture only."""

from collections import deque

from sim.game.rules import Game
from sim.match.sandbox import SandboxTurn
from sim.room.round import Round


class ReplayedRound(Round):
    def __init__(self, game: Game, number: int) -> None:
        places = game.rounds[number - 1]
        self._turns = [SandboxTurn(place.scene.with_pieces(()), game.setup.scale) for place in places]
        self._to_come = [deque(place.history) for place in places]
        super().__init__(game, number, self._turns)

    @property
    def _last_move(self) -> float:
        return max(place.at for place in self.places)

    def advance(self, seconds: float, motion: float) -> None:
        if self.phase == "build":
            self.hurry(seconds, motion)

    def _run(self, seconds: float, motion: float) -> None:
        self.clock = min(self.clock + seconds, self.ends)
        for turn, place, to_come in zip(self._turns, self.places, self._to_come, strict=True):
            if turn.state == "over":
                continue
            latest, ended = None, self.flat or self.clock >= place.at
            while to_come and to_come[0][0] <= self.clock:
                latest = to_come.popleft()[1]
            if latest is not None and not self.flat:
                turn.reset(latest, let_go=True)
            turn.advance(0.0, motion)
            turn.clock = min(self.clock, place.at)
            if ended and turn.at_rest:
                turn.reset(place.scene)  # what is measured is the saved tower
                turn.state = "over"
        if self.played_out:
            self.enter("measure")
