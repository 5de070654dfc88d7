"""Loading the searches, and on the first start compiling them, while the players are still choosing."""

from collections.abc import Callable

from sim.bots.playing import plan_turn
from sim.game.decks import deck
from sim.game.setup import Seat, Setup
from sim.match.hints import next_step
from sim.parts.editions import Edition
from sim.parts.scene import Scene
from sim.parts.worker import Worker
from sim.viewer.building import warm_up as hand


def _load_the_hints() -> None:
    next_step(Scene.on(deck("junior")[0].board, Edition.standard("junior")))


def _load_the_builders() -> None:
    plan_turn(Setup("junior", (Seat("Zebra", "careful"),)).completed(), 1, 0, deck("junior")[0])


_STEPS = (*hand.STEPS, _load_the_hints, _load_the_builders)


class WarmUp:
    """It gives the worker a step whenever that is idle, so a step that was dropped is simply done again."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self.steps: list[Callable[[], None]] = list(_STEPS)  # those that are left
        self.window_ready = False

    def update(self) -> None:
        if self.steps and not self._worker.busy:
            # A step that fails will fail again where it is really needed, and be reported there.
            self._worker.submit(self.steps[0], self._step_done, self._step_done)

    def _step_done(self, _outcome: object) -> None:
        del self.steps[:1]

    def load_in_the_window(self) -> None:
        """The window needs the hand's code too, which is quick once the worker has compiled it."""
        self.window_ready = True
        for step in hand.STEPS:
            step()
