"""Saved games: JSON with the setup, the piles and every event with its poses.

Opening one runs the events through the rules again. That takes no physics and no random numbers,
so it gives the same game on any machine.
"""

from pathlib import Path

import msgspec

from sim.game.decks import Puzzle, deck
from sim.game.events import Deal, Event
from sim.game.home import home
from sim.game.kinds import new_game
from sim.game.rules import Game
from sim.game.setup import Setup, is_users_own
from sim.parts.board import Board
from sim.parts.errors import IllegalMove, InputError, located
from sim.parts.files import free_stem, read_text, refusing, write_text
from sim.parts.json_io import read_versioned

VERSION = 1
_FORMAT = "ubongo-game"
_MOST_BYTES = 50_000_000


class _Card(msgspec.Struct, forbid_unknown_fields=True):
    id: str | None
    board: str


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format: str
    version: int
    setup: Setup
    piles: dict[str, list[_Card]]
    events: list[Event]


def save_game(game: Game, path: str | Path) -> None:
    """Save every finished round. A round in play is dealt again on resuming, with the same boards."""
    deals = [n for n, event in enumerate(game.events) if isinstance(event, Deal)]
    events = game.events[: deals[-1]] if game.in_round else game.events
    piles = {name: [_Card(p.id, str(p.board)) for p in pile] for name, pile in game.piles.items()}
    stored = msgspec.to_builtins(_File(_FORMAT, VERSION, game.setup, piles, events))
    for key in ("box", "fill_up", "hints"):  # version 1 has no room for these
        del stored["setup"][key]
    text = msgspec.json.encode(stored).decode()
    write_text(path, text.replace('{"event":', '\n{"event":') + "\n")


def load_game(path: str | Path) -> Game:
    with located(path):
        return parse_game(read_text(path, _MOST_BYTES))


def parse_game(text: str) -> Game:
    remedy = "The file is left as it is. Use a copy from before the damage, or start a new game."
    file = read_versioned(text, _File, format=_FORMAT, newest=VERSION, what="a saved game", remedy=remedy)
    game = new_game(file.setup, {name: [_puzzle(name, c) for c in pile] for name, pile in file.piles.items()})
    for number, event in enumerate(file.events, 1):
        try:
            game.apply(event)
        except IllegalMove as error:
            raise InputError(f"the game is damaged at event {number}: {error} {remedy}") from None
    return game


def _puzzle(edition: str, card: _Card) -> Puzzle:
    """The stored drawing decides. The deck only adds what it knows, if it still has that board."""
    board = Board.parse(card.board)
    known = (puzzle for puzzle in deck(edition) if puzzle.id == card.id and puzzle.board == board)
    return next(known, Puzzle(board, edition, card.id))


def require_resumable(game: Game, allowed: tuple[str | None, ...] = ()) -> None:
    """A saved game is data: it may not run a builder's file unless the user names that builder again."""
    if game.over:
        raise InputError("this game is over. Watch it with `ubongo replay`, or start a new one.")
    for seat in game.setup.seats:
        if seat.bot is not None and is_users_own(seat.bot) and seat.bot not in allowed:
            raise InputError(
                f"this game would run the builder {seat.bot!r}. If you trust that file, name it in --players."
            )


def games_folder() -> Path:
    folder = home() / "games"
    with refusing(folder):
        folder.mkdir(exist_ok=True)
    return folder


def new_path(setup: Setup) -> Path:
    """A free name among the saved games."""
    return Path(f"{free_stem(games_folder(), setup.kind, '.json')}.json")


def saved_paths() -> list[Path]:
    """The saved games, the latest first."""
    paths = (path for path in games_folder().glob("*.json") if not path.name.startswith("."))
    return sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True)
