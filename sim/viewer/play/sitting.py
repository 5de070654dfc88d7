"""One game at the window: which round is on show, and where the game is saved."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sim.game import saved
from sim.game.rules import Game, Place
from sim.parts.errors import InputError


@dataclass
class Sitting:
    """The rules may be ahead of the picture, since simulated players hand in whole turns at once."""

    game: Game
    path: Path | None = None  # None until the first save has found a name
    watching: bool = False
    after_practice: Callable[[], object] | None = None  # only a practice round has it
    number: int = 0  # of the round on show, from 1
    unsaved: str = ""  # why the last save failed

    @property
    def practice(self) -> bool:
        return self.after_practice is not None

    @property
    def mini(self) -> bool:
        return self.game.setup.kind == "mini"

    @property
    def prize(self) -> str:
        return "card" if self.mini else "gem"

    @property
    def names(self) -> list[str]:
        return [seat.name for seat in self.game.setup.seats]

    @property
    def places(self) -> list[Place]:
        return self.game.rounds[self.number - 1]

    @property
    def last_round(self) -> bool:
        return self.number >= len(self.game.finished_rounds) and (self.watching or self.game.over)

    def score_before(self, seat: int) -> int:
        return sum(places[seat].points for places in self.game.rounds[: self.number - 1])

    def save(self) -> None:
        if self.watching or self.practice:
            return
        try:
            self.path = self.path or saved.new_path(self.game.setup)
            saved.save_game(self.game, self.path)
            self.unsaved = ""
        except InputError as error:
            self.unsaved = str(error)
