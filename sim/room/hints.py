"""The hint that a person is shown, and the search for it in the worker."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from sim.game.rules import Game
from sim.match.hints import helps, next_step
from sim.match.turn import Turn
from sim.parts.scene import Scene
from sim.room.commands import Refused
from sim.search.hint import Hint
from sim.support.language import N_
from sim.support.worker import Job, Worker


class Guide(NamedTuple):
    """Hints that come unasked and are not counted, until so many `pieces` lie. `search` must pickle."""

    search: Callable[[Scene], Hint]
    teaches_turning: bool = False  # otherwise the piece comes into the hand turned as it is needed
    pieces: int | None = None


class Hints:
    """A hint lasts until the table changes. With a `guide` there always is one."""

    def __init__(self, worker: Worker, game: Game, seat: int, turn: Turn, guide: Guide | None) -> None:
        self._worker, self._game, self._seat, self._turn = worker, game, seat, turn
        self.guide = guide
        self._hint: Hint | None = None
        self._job: Job | None = None
        self._about: Scene | None = None

    @property
    def hint(self) -> Hint | None:
        return self._hint if self._still_holds() else None

    @property
    def thinking(self) -> bool:
        return self._job is not None

    @property
    def left(self) -> int | None:
        """None is no limit."""
        return self._game.hints_left(self._seat)

    @property
    def offered(self) -> bool:
        return self.guide is None and self._game.setup.hints != 0

    def ask(self) -> None:
        self.update()
        if self._about is not None or self.guide:
            return
        if self.left == 0:
            raise Refused(N_("There is no hint left in this round."))
        self._search(next_step)

    def taken_off(self, hint: Hint, index: int) -> None:
        """One of the pieces that `hint` marked is gone. The others stay marked."""
        rest = tuple(n - (n > index) for n in hint.remove if n != index)
        if rest:
            self._hint, self._about = replace(hint, remove=rest), self._turn.scene

    def _search(self, search: Callable[[Scene], Hint]) -> None:
        self._about = self._turn.scene
        call = partial(search, self._turn.now())
        self._job = self._worker.submit(call, self._found, lambda error: self._found(Hint(str(error))))

    def _found(self, hint: Hint) -> None:
        if self._turn.state != "building" or not self._still_holds():
            self.forget()
            return
        self._hint, self._job = hint, None
        if helps(hint) and not self.guide:
            self._game.record_hint(self._seat)

    def _still_holds(self) -> bool:
        """Marks stay on their pieces while those settle. A place to lay one holds only if nothing moves."""
        about, scene = self._about, self._turn.scene
        if about is not None and self._hint is not None and self._hint.remove:
            return [placed.piece for placed in about.pieces] == [placed.piece for placed in scene.pieces]
        return about is scene and self._turn.steady

    def update(self) -> None:
        if self._about is not None and not self._still_holds():
            self.forget()
        if self.guide and self.guide.pieces is not None and len(self._turn.scene.pieces) >= self.guide.pieces:
            self.guide = None
        if self.guide and self._about is None and self._turn.at_rest:
            self._search(self.guide.search)

    def forget(self) -> None:
        if self._job is not None:
            self._job.cancel()
        self._hint = self._job = self._about = None
