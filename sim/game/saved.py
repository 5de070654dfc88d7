"""Saved games: JSON with the setup, the piles and every event with its poses.

Opening one runs the events through the rules again. That takes no physics and no random numbers,
so it gives the same game on any machine.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from sim.game.box import Box
from sim.game.decks import deck
from sim.game.events import Adjust, Deal, Event, HandOver
from sim.game.home import home
from sim.game.kinds import new_game
from sim.game.puzzles import Puzzle, PuzzleRow
from sim.game.rules import Game
from sim.game.seats import is_users_own
from sim.game.setup import Setup
from sim.support.errors import IllegalMove, InputError, located
from sim.support.files import free_stem, read_text, write_text
from sim.support.json_io import read_versioned

VERSION = 2  # version 1 has no box, and was played with sharp pieces
_FORMAT = "ubongo-game"
_MOST_BYTES = 50_000_000
_REMEDY = "The file is left as it is. Use a copy from before the damage, or start a new game."


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format: str
    version: int
    setup: Setup
    piles: dict[str, list[PuzzleRow]]
    events: list[Event]


def save_game(game: Game, path: str | Path, keep_unfinished: bool = False) -> None:
    """Save the game with all that it needs from its box.

    In the middle of a round, the seats that are done keep their results, and the others will start again
    with the same boards. With `keep_unfinished`, people go on from their last piece instead.

    >>> game = sim.play_game(sim.Setup("mini", "slow,quick", rounds=1))
    >>> sim.save_game(game, "game.json")
    >>> sim.load_game("game.json").scores == game.scores
    True
    """
    piles = {name: [PuzzleRow.of(puzzle) for puzzle in pile] for name, pile in game.piles.items()}
    file = _File(_FORMAT, VERSION, game.first_setup, piles, _events_to_keep(game, keep_unfinished))
    text = msgspec.json.encode(file).decode()
    for start in ('{"event":', '"piles":{'):  # neither can occur inside a JSON string
        text = text.replace(start, f"\n{start}")
    write_text(path, text + "\n")


def _events_to_keep(game: Game, keep_unfinished: bool) -> list[Event]:
    if not game.in_round:
        return game.events
    kept_seats = {seat for seat in game.seats if game.places[seat].done}
    if keep_unfinished:
        kept_seats |= {seat for seat in game.seats if game.bot_of(seat) is None}
    last_deal = max(number for number, event in enumerate(game.events) if isinstance(event, Deal))
    events = game.events[:last_deal]
    for event in game.events[last_deal:]:
        if isinstance(event, Deal):
            is_kept = bool(kept_seats)
        else:
            is_kept = isinstance(event, HandOver | Adjust) or event.seat in kept_seats
        if is_kept:
            events.append(event)
    return events


def load_game(path: str | Path) -> Game:
    """A saved game of any version, at the point where it was saved."""
    with located(path):
        return parse_game(read_text(path, _MOST_BYTES))


def parse_game(text: str) -> Game:
    file = read_versioned(text, _File, format=_FORMAT, newest=VERSION, what="a saved game", remedy=_REMEDY)
    setup = file.setup
    if file.version == 1:
        setup = msgspec.structs.replace(setup, box=Box(bevel=0))
    piles = {}
    for name, rows in file.piles.items():
        pile = [row.puzzle(setup.own_box.edition(name)) for row in rows]
        piles[name] = [_with_what_the_deck_knows(puzzle) for puzzle in pile] if file.version == 1 else pile
    game = new_game(setup, piles)
    for number, event in enumerate(file.events, 1):
        try:
            game.apply(event)
        except IllegalMove as error:
            raise InputError(f"the game is damaged at event {number}: {error} {_REMEDY}") from None
    return game


def _with_what_the_deck_knows(puzzle: Puzzle) -> Puzzle:
    """Version 1 stored only ids and drawings. The drawing decides, if the deck no longer has that board."""
    for known in deck(puzzle.edition):
        if (known.id, known.board) == (puzzle.id, puzzle.board):
            return replace(known, built_with=puzzle.built_with)
    return puzzle


def require_resumable(game: Game, allowed: tuple[str | None, ...] = (), even_if_over: bool = False) -> None:
    """A saved game is data: it may not run a builder's file unless the user names that builder again."""
    if game.over and not even_if_over:
        raise InputError("this game is over. Watch it with `ubongo replay`, or start a new one.")
    for seat in game.setup.seats:
        if seat.bot is not None and is_users_own(seat.bot) and seat.bot not in allowed:
            raise InputError(
                f"this game would run the builder {seat.bot!r}. If you trust that file, name it in --players."
            )


def games_folder() -> Path:
    return home("games")


def new_path(setup: Setup, beside: Path | None = None) -> Path:
    """A free name among the saved games, or else one that is numbered after the file `beside`."""
    like = beside or games_folder() / f"{setup.kind}.json"
    return Path(f"{free_stem(like.parent, like.stem, like.suffix)}{like.suffix}")


@contextmanager
def in_use(path: Path) -> Iterator[None]:
    """Keep a second table from playing this game, whose stale copy would replace the real one."""
    import filelock

    real = path.resolve()
    lock = filelock.FileLock(real.with_name(f".{real.name}.lock"), thread_local=False)
    try:
        if real.parent.is_dir():
            lock.acquire(timeout=0)
    except filelock.Timeout:
        raise InputError(f"{path}: this game is being played already. Join it, or end it first.") from None
    except OSError:
        pass  # saving will say what is wrong with that folder
    try:
        yield
    finally:
        if lock.is_locked:
            with suppress(OSError):
                Path(lock.lock_file).unlink()
            lock.release()


def saved_paths() -> list[Path]:
    """The saved games, the latest first."""
    paths = (path for path in games_folder().glob("*.json") if not path.name.startswith("."))
    return sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True)
