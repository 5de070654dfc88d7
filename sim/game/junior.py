"""The rules of Ubongo Junior 3-D and of its family variant."""

import warnings
from collections.abc import Sequence

from sim.game.events import Out, Stop
from sim.game.rules import Game
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.support.errors import IllegalMove
from sim.tower.verdict.judge import judge

BAG = 120  # gems


def _require_same_pieces(rested: Scene, laid: Scene) -> None:
    if rested.spares != laid.spares:
        raise IllegalMove('no piece may be added or taken off after "Stop!".')


class JuniorGame(Game):
    """`deal`, then for each seat any number of `lay` and one `stop`. The last `stop` hands out the gems."""

    @property
    def bag(self) -> int:
        return BAG - sum(self.scores)

    @property
    def over(self) -> bool:
        return super().over or not self.bag

    def stop(self, seat: int, at: float, rested: Scene | None = None) -> None:
        """The seat says "Done", or its sand has run out. Its last scene is let go, and what is left counts.

        `rested` is what the caller expects to be left. It has no say, and a difference is warned of.
        """
        from sim.tower.dynamics.release import moved_pieces, release

        left = release(self._place(seat, at).scene, whole_fall=True).scene
        if rested is not None:
            _require_same_pieces(rested, left)
            if moved_pieces(left, rested):
                warnings.warn("`rested` is ignored: only physics says what is left.", stacklevel=2)
        self.record_end(seat, at, left)

    def record_end(self, seat: int, at: float, rested: Scene) -> None:
        rows, stored = self._stored(seat, at, rested)
        self._finish(seat, at, stored)
        self._append(Stop(seat, at, rows))

    def deadline(self, seat: int) -> float:
        return self.setup.hourglass_of(seat)

    def tick(self, at: float) -> None:
        """The shared clock shows `at` seconds: "Stop!" for every seat whose sand has run out."""
        for seat, place in enumerate(self.places):
            if not place.done and at >= self.setup.hourglass_of(seat):
                self.stop(seat, self.setup.hourglass_of(seat))

    def objection(self, seat: int, at: float, pieces: Sequence[Placed]) -> str | None:
        return f"{self.setup.seats[seat].name}'s sand has run out." if at > self.deadline(seat) else None

    def _laid(self, seat: int) -> None:
        pass

    def _ending(self, event: Stop | Out) -> None:
        if not isinstance(event, Stop):
            raise IllegalMove('in Junior a round ends with "Done" or "Stop!".')
        self._finish(event.seat, event.at, self._scene(self.places[event.seat], event.pieces))

    def _finish(self, seat: int, at: float, rested: Scene) -> None:
        place = self.places[seat]
        _require_same_pieces(rested, place.scene)
        place.judgement = judge(rested, self.setup.scale)
        place.scene, place.at, place.done = rested, min(at, self.deadline(seat)), True

    def _score(self) -> None:
        """Gems go round the table one at a time, which matters only if the bag runs out."""
        earned = [place.judgement.gems if place.judgement else 0 for place in self.places]
        for gem in range(max(earned)):
            for place, gems in zip(self.places, earned, strict=True):
                if gem < gems and self.bag > 0:
                    place.points += 1
