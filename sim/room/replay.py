"""A finished round, shown again second by second. Its falls are simulated anew, for the picture only."""

from collections import deque
from collections.abc import Sequence

from sim.game.rules import Place
from sim.match.sandbox import SandboxTurn
from sim.parts.giraffe import Giraffe


class Playback:
    """It stands in for a match, of which a round's screen needs the turns and the clock."""

    def __init__(self, places: Sequence[Place], giraffe: Giraffe) -> None:
        self._places = places
        self._to_come = [deque(place.history) for place in places]
        self.turns = [SandboxTurn(place.scene.with_pieces(()), giraffe) for place in places]
        self.clock = 0.0
        self.scripts_end = max(place.at for place in places)

    def advance(self, seconds: float, motion: float) -> None:
        """`motion` is the seconds for which the pieces move."""
        self.clock += seconds
        for turn, place, to_come in zip(self.turns, self._places, self._to_come, strict=True):
            if turn.state == "over":
                continue
            latest = None
            while to_come and to_come[0][0] <= self.clock:
                latest = to_come.popleft()[1]
            if latest is not None:
                turn.reset(latest, let_go=True)
            turn.advance(motion)
            if self.clock >= place.at and turn.at_rest:
                turn.reset(place.scene)  # what is measured is the saved tower
                turn.state = "over"
