"""What lets a stopped host go on: the game, and in a private file beside it, who holds each seat.

People share saved games, so the code and the seats' keys are not in those.
"""

import copy
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import msgspec

from sim.game import saved
from sim.game.rules import Game
from sim.game.setup import LONGEST_SECONDS
from sim.support.errors import InputError, located
from sim.support.files import read_text, refusing, write_text
from sim.support.json_io import read_versioned

VERSION = 1
_FORMAT = "ubongo-seats"
_REMEDY = "Delete it, and the players choose their seats again."


class SeatFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """`keys` has for each seat the key of its secret, or None. `clock` is the seconds of round `round`."""

    format: str = _FORMAT
    version: int = VERSION
    seed: int  # of its game, in case another game is saved under the same name later
    code: Annotated[str, msgspec.Meta(pattern=r"\A[0-9]{6}\Z")]
    port: Annotated[int, msgspec.Meta(ge=0, le=65535)]
    keys: tuple[Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{64}\Z")] | None, ...]
    local: int | None  # the seat at the host's own mouse
    round: int
    clock: Annotated[float, msgspec.Meta(ge=0, le=100 * LONGEST_SECONDS)]


def path_beside(game_path: Path) -> Path:
    return game_path.with_name(f"{game_path.name}.seats")


def was_hosted(game_path: Path) -> bool:
    """Whether this unfinished game was played on phones."""
    return path_beside(game_path).is_file()


def read_seats(game: Game, game_path: Path) -> SeatFile | None:
    """None if there is no such file for this game."""
    if not was_hosted(game_path):
        return None
    path = path_beside(game_path)
    with located(path):
        seats = read_versioned(
            read_text(path), SeatFile, format=_FORMAT, newest=VERSION, what="a list of seats", remedy=_REMEDY
        )
    return seats if seats.seed == game.setup.seed and len(seats.keys) == len(game.seats) else None


class Saver:
    """It writes in a thread of its own, because a slow disk must not hold up the game.

    `unsaved` says why the last save failed. Without a `path` it finds a free name among the saved games.
    """

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.unsaved = ""
        self._thread = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None

    @property
    def busy(self) -> bool:
        return self._writing is not None and not self._writing.done()

    def save(self, game: Game, seats: SeatFile) -> None:
        self._writing = self._thread.submit(self._write, _as_it_is_now(game), seats)

    def _write(self, game: Game, seats: SeatFile) -> None:
        try:
            self.path = self.path or saved.new_path(game.setup)
            saved.save_game(game, self.path, keep_unfinished=True)
            beside = path_beside(self.path)
            if game.over:
                with suppress(OSError):
                    beside.unlink()
            else:
                with refusing(beside):
                    beside.touch(0o600)  # the new file takes its permissions from this one
                write_text(beside, msgspec.json.encode(seats).decode() + "\n")
            self.unsaved = ""
        except InputError as error:
            self.unsaved = str(error)

    def wait(self) -> None:
        """Until all that was asked for is on the disk."""
        if self._writing is not None:
            self._writing.result()


def _as_it_is_now(game: Game) -> Game:
    snapshot = copy.copy(game)
    snapshot.events = list(game.events)
    snapshot.rounds = [*game.rounds[:-1], list(map(copy.copy, game.places))] if game.rounds else []
    return snapshot
