"""After "Stop!": the giraffe walks from tower to tower, and each player gets what the rules gave."""

from typing import TYPE_CHECKING

from sim.draw.still.captions import counted
from sim.game.rules import Place
from sim.tower.verdict.judge import Judgement
from sim.viewer.gl.events import Rect
from sim.viewer.play import hud
from sim.viewer.ui.widgets import BAD, GOOD, PAPER, Ui

if TYPE_CHECKING:
    from sim.viewer.play.junior import JuniorRound

_LOOKING = 2.4  # seconds at each tower, at least


class Measuring:
    def __init__(self, round_: "JuniorRound") -> None:
        self.round, self.top = round_, round_.top
        self._left = list(self.top.row)
        self._next()

    def _next(self) -> None:
        self.seat, self._looked = self._left.pop(), 0.0
        self.top.walker.goal = self.top.stop_for(self.seat)
        self.top.places[self.seat].lock()

    def update(self, seconds: float) -> bool:
        """Says whether the last tower has been measured."""
        round_ = self.round
        if not (self.top.walker.there and seconds):
            return False
        if not self._looked:
            for _ in range(points := round_.places[self.seat].points):
                round_.prizes.send(self.seat, round_.camera.project(self.top.top_of(self.seat)), wait=0.5)
            round_.evening.sound("base" if points else "wrong")
        self._looked += seconds
        if self._looked < _LOOKING or round_.prizes.flying:
            return False
        if not self._left:
            return True
        self._next()
        return False

    def draw(self, ui: Ui) -> None:
        place = self.round.places[self.seat]
        if not (self._looked and (judged := place.judgement)):
            return
        if judged.base_ok:
            words = f"{counted(round(judged.height, 1), 'cube')} high: {counted(place.points, 'gem')}"
            words += ", for the bag is empty" if place.points < judged.gems else "!"
        else:
            words = f"No gems: {fault_of(judged)}."
        ui.pill(ui.rect.width / 2, hud.floor_of(ui) - 96, words, GOOD if judged.base_ok else BAD, 20)


def fault_of(judged: Judgement) -> str:
    """What is wrong with a base."""
    faults = []
    if empty := judged.empty:
        where = " of the second storey" if all(z for _, _, z in empty) else ""
        faults.append(f"{counted(len(empty), 'square')}{where} {'is' if len(empty) == 1 else 'are'} empty")
    if outside := judged.outside:
        faults.append(f"{counted(len(outside), 'cube')} stick{'s' * (len(outside) == 1)} out")
    return ", and ".join(faults)


def draw_verdict(ui: Ui, at: tuple[float, float], place: Place) -> None:
    """The round's gems, under a board."""
    width = 24.2 * place.points + 14 if place.points else 96
    ui.box(rect := Rect(at[0] - width / 2, at[1], width, 32), PAPER, 16)
    ui.gems(rect.x + 8, rect.y + 5, place.points, 22)
    if not place.points:
        ui.label(rect, "No gems", 14, BAD, "centre", True)
