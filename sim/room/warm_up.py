"""Loading the searches, and on the first start compiling them, while the players are still choosing.

Each step imports what it needs by itself, so that the start screen does not wait for numba.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from sim.game.decks import deck
from sim.game.setup import Seat, Setup
from sim.parts.editions import Edition
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.support.first_start import compiling_beside
from sim.support.worker import Worker


def _load_the_hand(easy: bool, tilt_deg: float = 0.0) -> None:
    """Lay one piece and aim a second, as a player would."""
    from sim.match.aiming import about
    from sim.match.turn import Turn
    from sim.room.commands import Choose, HoldAs, LayPiece
    from sim.room.tower_hand import TowerHand
    from sim.tower.statics.margin import margin

    turn = Turn(Scene.on(deck("junior")[0].board, Edition.standard("junior")), at_once=True)
    hand = TowerHand(turn, easy=easy)
    for command in (Choose(0), LayPiece(), Choose(1)):
        hand.follow(command)
    assert hand.held is not None
    if tilt_deg:
        hand.follow(HoldAs(hand.held.turned(about(np.array([1.0, 0.0, 0.0]), tilt_deg))))
    elif easy:
        margin(turn.scene, 1.0)
    hand.view()
    turn.close()


def _load_the_hints() -> None:
    from sim.match.hints import next_step

    scene = Scene.on(deck("mini")[0].board, Edition.standard("mini"))
    first = next_step(scene).add
    if first is not None:  # a search that starts from laid pieces has a further loop
        next_step(scene.adding(first))


def _one_piece() -> Scene:
    empty = Scene.on(None, Edition.standard("junior"))
    piece = next(iter(empty.edition.pieces))
    return empty.adding(Placed.lying(piece, piece.shape, (0.0, 0.0, 0.0)))


def load_the_eye() -> None:
    from sim.bots.eye import Sight, stances_of

    tower = _one_piece()
    stances = stances_of(tower.edition.pieces, tower.bevel)
    Sight(tower, stances, stances.spare_in(tower))


def _load_the_largest() -> None:
    """In one process, because the two loops share parts."""
    from sim.tower.statics.margin import margin

    margin(_one_piece())
    load_the_eye()


def _with_help(step: Callable[[], None]) -> None:
    from sim.tower.statics.equilibrium import by_highs_alone

    with compiling_beside(_load_the_largest), by_highs_alone():  # so that no step waits for the helper
        step()


def _load_the_builders() -> None:
    from sim.bots.playing import plan_turn

    plan_turn(Setup("junior", (Seat("Zebra", "careful"),)).completed(), 1, 0, deck("junior")[0])


# In parts, so that the progress shows.
HAND_STEPS = partial(_load_the_hand, False), partial(_load_the_hand, True), partial(_load_the_hand, False, 30)


def head_start() -> Worker:
    """A worker that takes the first step while a window is still opening."""
    worker = Worker()
    WarmUp(worker).update()
    return worker


class WarmUp:
    """It gives the worker a step whenever that is idle, so a step that was dropped is simply done again."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self.steps: list[Callable[[], None]] = [
            partial(_with_help, step) for step in (_load_the_hints, *HAND_STEPS, _load_the_builders)
        ]
        self.steps.append(_load_the_largest)
        self.loaded_here = False

    def update(self) -> None:
        if self.steps and not self._worker.busy:
            # A step that fails will fail again where it is really needed, and be reported there.
            self._worker.submit(self.steps[0], self._step_done, self._step_done)

    def _step_done(self, _outcome: object) -> None:
        del self.steps[:1]

    def before_all_else(self, then: Callable[[], object]) -> None:
        """For a host: a game that is started meanwhile waits. `then` is called once all is compiled."""

        def done(outcome: object) -> None:
            self._step_done(outcome)
            if not self.steps:
                then()

        for step in self.steps:
            self._worker.submit(step, done, done)

    def load_here(self) -> None:
        """Whoever aims needs the hand's code too, which is quick once the worker has compiled it."""
        if not self.loaded_here:
            self.loaded_here = True
            for step in HAND_STEPS:
                step()
