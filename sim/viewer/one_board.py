"""Which board a user means to play alone, and as whom. What is wrong is said before a window opens."""

from dataclasses import replace
from pathlib import Path

from sim.game.box import Box, is_box_file
from sim.game.decks import BoardName, file_and_number, find_puzzle
from sim.game.players import YOU
from sim.game.puzzles import Puzzle
from sim.game.rulebooks import Kind, kind_of, rulebook_of
from sim.game.setup import Seat, Setup, parse_seats
from sim.room.solo import solo_game
from sim.support.errors import InputError


def one_board(
    board: BoardName, kind: Kind | None, player: Seat | str | None, box: Box | str | Path | None
) -> tuple[Puzzle, Seat | None, Box]:
    """A board with an id knows its edition. A drawing takes it from the `kind` of game and the player.

    A board from the file of a box brings that box along, unless another is given.
    """
    file = file_and_number(str(board))[0] if isinstance(board, str | Path) else None
    own = Box.of(file if box is None and file and is_box_file(file) else box)
    puzzle, seat = find_puzzle(board, own), None if player is None else _one_person(player)
    editions = rulebook_of(kind or kind_of(puzzle.edition)).edition_names
    if seat and seat.adult:
        if not rulebook_of(kind or "family").has_adults:
            raise InputError("only the family variant has adults. Play `family`, or remove +adult.")
        editions = rulebook_of("family").edition_names[-1:]
    if puzzle.edition not in editions:
        if puzzle.id:
            raise InputError(
                f"{puzzle.id} is a board of the edition {puzzle.edition}, not {editions[0]}. "
                "The board says what is played, so name neither a game nor +adult."
            )
        puzzle = replace(puzzle, edition=editions[0])
    anyone = Seat(YOU)
    solo_game(Setup("junior", (anyone,), box=own), seat or anyone, puzzle)  # refuses what cannot be filled
    return puzzle, seat, own


def _one_person(player: Seat | str) -> Seat:
    seat, *others = [player] if isinstance(player, Seat) else parse_seats(str(player), "junior")
    if others or seat.bot is not None:
        raise InputError(
            "one board is played by one person, with no opponent. Name a seat like Zoë=person+easy."
        )
    if seat.hourglass is not None or seat.handicap:
        raise InputError(
            "one board is played with every piece and no clock. Leave out +handicap and seconds."
        )
    return seat
