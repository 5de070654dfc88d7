"""Keeping a game as it is played: its file, its players' profiles, and who holds each seat of a hosted one.

People share saved games, so the code and the seats' keys are in a private file beside those.
"""

import copy
import glob
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

import msgspec

from sim.game import saved
from sim.game.profiles import Profiles, known_as
from sim.game.rules import Game
from sim.game.setup import LONGEST_SECONDS
from sim.room.live_round import LiveRound
from sim.room.solo import SoloSetup
from sim.support.errors import InputError, located
from sim.support.files import read_text, refusing, write_text
from sim.support.json_io import read_versioned

VERSION = 1
_FORMAT = "ubongo-seats"
_REMEDY = "Delete it, and the players choose their seats again."
_SAVE_MOVES, _SAVE_CLOCK = 0.5, 5.0  # seconds between saves while there are moves, and while there are none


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
    """Whether this game was played on phones, and has not been seen to its end."""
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


def later_game(game_path: Path) -> Path | None:
    """The unfinished game that a table went on to after this one."""
    later = game_path.parent.glob(f"{glob.escape(game_path.stem)}-[0-9]*{glob.escape(game_path.suffix)}")
    return max(filter(was_hosted, later), key=lambda path: path.stat().st_mtime, default=None)


class Saver:
    """It writes in a thread of its own, because a slow disk must not hold up the game.

    `unsaved` says why the last save failed. Without a `path` it finds a free name among the saved games.
    A file that another table is writing is refused.
    """

    def __init__(self, path: Path | None) -> None:
        self.path = self._first = path
        self.unsaved, self.profiles = "", Profiles()
        self._noted: set[int] = set()  # the seats whose turn of this round has been kept
        self._saved: object = None
        self._since_save = 0.0
        self._thread = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None
        self._holding = ExitStack()
        if path is not None:
            self._holding.enter_context(saved.in_use(path))

    def begin_round(self, game: Game) -> None:
        self._noted = {seat for seat in game.seats if game.places[seat].done}

    def keep(self, live: LiveRound, seats: SeatFile | None, seconds: float, clock_runs: bool) -> None:
        """A finished turn goes into its player's profile, and is saved at once. Moves are saved soon."""
        game = live.game
        ended = {seat for seat, place in enumerate(live.places) if place.done} - self._noted
        self._noted |= ended
        for seat in ended.intersection(live.people):
            if self.profiles.note(*known_as(game.setup.seats[seat], seat), live.places[seat]) == "better":
                live.new_bests.add(seat)
        self._since_save += seconds
        due = self._since_save >= _SAVE_MOVES and self._saved != (len(game.events), seats and seats.keys)
        due |= self._since_save >= _SAVE_CLOCK and clock_runs and seats is not None
        if ended or self._saved is None:
            self.save(game, seats)
            if seats is None:  # phones are not kept waiting for a disk
                self.wait()
        elif due and (self._writing is None or self._writing.done()):
            self.save(game, seats)

    def save(self, game: Game, seats: SeatFile | None) -> None:
        if isinstance(game.setup, SoloSetup):  # all that lasts of one board is in the profile
            return
        self._saved, self._since_save = (len(game.events), seats and seats.keys), 0.0
        self._writing = self._thread.submit(self._write, _as_it_is_now(game), seats)

    def _write(self, game: Game, seats: SeatFile | None) -> None:
        try:
            if self.path is None:
                path = saved.new_path(game.setup, beside=self._first)
                self._holding.enter_context(saved.in_use(path))
                self.path = path
            saved.save_game(game, self.path, keep_unfinished=True)
            beside = path_beside(self.path)
            if seats is not None:
                with refusing(beside):
                    beside.touch(0o600)  # the new file takes its permissions from this one
                write_text(beside, msgspec.json.encode(seats).decode() + "\n")
            elif game.over:
                with suppress(OSError):
                    beside.unlink()
            self.unsaved = ""
        except InputError as error:
            self.unsaved = str(error)

    def wait(self) -> None:
        """Until all that was asked for is on the disk."""
        if self._writing is not None:
            self._writing.result()

    def release(self) -> None:
        """Let others have the file."""
        self.wait()
        self._holding.close()
        self._saved = None


def _as_it_is_now(game: Game) -> Game:
    snapshot = copy.copy(game)
    snapshot.events = list(game.events)
    snapshot.rounds = [*game.rounds[:-1], list(map(copy.copy, game.places))] if game.rounds else []
    return snapshot
