"""One game at the window: which round is on show, and where the game is saved."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sim.game import saved
from sim.game.players import face_of, name_of
from sim.game.rules import Game, Place
from sim.support.errors import InputError

if TYPE_CHECKING:
    from sim.match.match import Match


@dataclass
class Sitting:
    """A game that is played, practised or only watched."""

    game: Game
    path: Path | None = None  # None until the first save has found a name
    after_practice: Callable[[], object] | None = None  # only a practice round has it
    match: "Match | None" = None  # a game that is only watched has none
    number: int = 0  # of the round on show, from 1
    unsaved: str = ""  # why the last save failed

    @property
    def watching(self) -> bool:
        return self.match is None

    @property
    def practice(self) -> bool:
        return self.after_practice is not None

    @property
    def counts(self) -> bool:
        """Whether it is saved, and goes into the players' profiles."""
        return not (self.watching or self.practice)

    @property
    def prize(self) -> str:
        return self.game.setup.rulebook.prize

    def name(self, seat: int) -> str:
        return name_of(self.game.setup.seats[seat])

    def face(self, seat: int) -> str:
        return face_of(self.game.setup.seats[seat], seat)

    @property
    def places(self) -> list[Place]:
        return self.game.rounds[self.number - 1]

    @property
    def last_round(self) -> bool:
        return self.number >= len(self.game.finished_rounds) and (self.watching or self.game.over)

    def score_before(self, seat: int) -> int:
        return sum(places[seat].points for places in self.game.rounds[: self.number - 1])

    def save(self) -> None:
        if not self.counts:
            return
        try:
            self.path = self.path or saved.new_path(self.game.setup)
            saved.save_game(self.game, self.path, keep_unfinished=True)
            self.unsaved = ""
        except InputError as error:
            self.unsaved = str(error)
