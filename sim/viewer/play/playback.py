"""A seat's finished turn, shown again second by second. Falls are filmed beforehand, in the worker."""

from collections.abc import Sequence
from typing import NamedTuple

from sim.bots import playing
from sim.bots.building import Attempt
from sim.game.decks import Puzzle
from sim.game.setup import Setup
from sim.parts.scene import Scene
from sim.tower.dynamics.settle import film, release
from sim.viewer.building.site import Site

_FPS = 30.0
_LOWERING = 0.15  # seconds from a move until its piece is down


class Shot(NamedTuple):
    """At second `at` the table is `held`. If it then falls, `fall` has the frames, the last one at rest."""

    at: float
    held: Scene
    fall: tuple[Scene, ...] = ()

    @property
    def ends(self) -> float:
        return self.at + _LOWERING + len(self.fall) / _FPS


class Recording(NamedTuple):
    shots: tuple[Shot, ...]
    seconds: float  # when the seat stopped
    rested: Scene


def simulated_turn(setup: Setup, number: int, seat: int, puzzle: Puzzle) -> tuple[Attempt, Recording]:
    attempt = playing.turn(setup, number, seat, puzzle)
    shots = (
        Shot(m.at, m.held, (*film(m.held, _FPS, as_released=True), m.rested) if m.fell else ())
        for m in attempt.moves
    )
    return attempt, Recording(tuple(shots), attempt.seconds, attempt.scene)


def saved_turn(history: Sequence[tuple[float, Scene]], seconds: float, rested: Scene) -> Recording:
    """A saved game has no falls, only what they left. So they are simulated again."""
    shots = (
        Shot(
            at, held, tuple(film(held, _FPS, as_released=True)) if held.pieces and release(held).fell else ()
        )
        for at, held in history
    )
    return Recording(tuple(shots), seconds, rested)


class Playback:
    def __init__(self, place: Site, recording: Recording) -> None:
        self.place, self.recording = place, recording
        self.ends = max([recording.seconds, *(shot.ends for shot in recording.shots[-1:])])
        self.over = self.falling = False
        self._shown = 0

    def show(self, clock: float) -> bool:
        """Catch up with the clock, and say whether a fall has just begun."""
        place, shots = self.place, self.recording.shots
        if clock >= self.ends:
            if not self.over:
                place.set_scene(self.recording.rested)
            self.over, self.falling = True, False
            return False
        if (due := sum(shot.at <= clock for shot in shots)) > self._shown:
            held, self._shown, self.falling = shots[due - 1].held, due, False
            adds = len(held.pieces) > len(place.scene.pieces)
            place.lay(held, let_go=False) if adds else place.set_scene(held)
        if not due or not (fall := shots[due - 1].fall) or place.scene is fall[-1]:
            return False
        frame, was_falling = int((clock - shots[due - 1].at - _LOWERING) * _FPS), self.falling
        self.falling = 0 < frame < len(fall)
        if self.falling:
            place.live.shown = fall[frame]
        elif frame > 0:
            place.set_scene(fall[-1])
        return self.falling and not was_falling
