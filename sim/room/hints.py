"""The hint that a person is shown, and the search for it in the worker."""

from collections.abc import Callable
from functools import partial

from sim.game.rules import Game
from sim.match.hints import helps, hint_text, next_step, next_storey
from sim.match.turn import Turn
from sim.parts.scene import Scene
from sim.search.hint import Hint
from sim.support.language import _
from sim.support.worker import Job, Worker


class Hinting:
    """A hint lasts until the table changes. In a `guided` round there always is one, and none is counted."""

    def __init__(self, worker: Worker, game: Game, seat: int, turn: Turn, guided: bool) -> None:
        self._worker, self._game, self._seat, self._turn = worker, game, seat, turn
        self.guided = guided
        self._hint: Hint | None = None
        self._job: Job | None = None
        self._about: Scene | None = None

    @property
    def hint(self) -> Hint | None:
        """Checked each time, since a second click can come before the next frame."""
        return self._hint if self._still_holds() else None

    @property
    def left(self) -> int | None:
        """None is no limit."""
        return self._game.hints_left(self._seat)

    @property
    def offered(self) -> bool:
        return not self.guided and self._game.setup.hints != 0

    @property
    def caption(self) -> str:
        return _("Hint") if self.left is None else _("Hint ({n})").format(n=self.left)

    @property
    def words(self) -> str:
        if self._job is not None:
            return _("Thinking of a hint…")
        return "" if self.hint is None else hint_text(self.hint, bool(self._turn.judgement.base_ok))

    def ask(self) -> None:
        if self.offered and self.left != 0 and self._about is None:
            self._search(next_step)

    def _search(self, search: Callable[[Scene], Hint]) -> None:
        self._about = self._turn.scene
        call = partial(search, self._turn.now())
        self._job = self._worker.submit(call, self._found, lambda error: self._found(Hint(str(error))))

    def _found(self, hint: Hint) -> None:
        if self._turn.state != "building" or not self._still_holds():
            self.forget()
            return
        self._hint, self._job = hint, None
        if helps(hint) and not self.guided:
            self._game.record_hint(self._seat)

    def _still_holds(self) -> bool:
        return self._about is self._turn.scene and self._turn.steady

    def update(self) -> None:
        if self._about is not None and not self._still_holds():
            self.forget()
        if self.guided and self._about is None and self._turn.at_rest:
            self._search(next_storey)

    def forget(self) -> None:
        if self._job is not None:
            self._job.cancel()
        self._hint = self._job = self._about = None
