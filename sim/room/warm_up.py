"""Loading the searches, and on the first start compiling them, while the players are still choosing.

Each step imports what it needs by itself, so that the start screen does not wait for numba.
"""

from collections.abc import Callable
from functools import partial

from sim.game.decks import deck
from sim.game.setup import Seat, Setup
from sim.parts.editions import Edition
from sim.parts.scene import Scene
from sim.support.worker import Worker

_HAND_PARTS = 3  # in which the hand's code is loaded, so that the progress shows


def _load_the_hand(part: int) -> None:
    from sim.viewer.building.warm_up import STEPS

    for step in STEPS[part::_HAND_PARTS]:
        step()


def _load_the_hints() -> None:
    from sim.match.hints import next_step

    scene = Scene.on(deck("mini")[0].board, Edition.standard("mini"))
    first = next_step(scene).add
    if first is not None:  # a search that starts from laid pieces has a further loop
        next_step(scene.adding(first))


def _load_the_builders() -> None:
    from sim.bots.playing import plan_turn

    plan_turn(Setup("junior", (Seat("Zebra", "careful"),)).completed(), 1, 0, deck("junior")[0])


class WarmUp:
    """It gives the worker a step whenever that is idle, so a step that was dropped is simply done again."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self.steps: list[Callable[[], None]] = [partial(_load_the_hand, n) for n in range(_HAND_PARTS)]
        self.steps += [_load_the_hints, _load_the_builders]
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
        for part in range(_HAND_PARTS):
            _load_the_hand(part)
