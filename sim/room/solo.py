"""One board for one person, with no opponent and no clock."""

import dataclasses

from sim.game.decks import deck
from sim.game.grading import is_playable, worked_out
from sim.game.kinds import new_game
from sim.game.profiles import Profile
from sim.game.puzzles import Puzzle
from sim.game.rulebooks import Rulebook, kind_of, rulebook_of
from sim.game.rules import Game
from sim.game.seats import Seat
from sim.game.setup import Setup
from sim.game.stars import MOST_STARS
from sim.support.errors import InputError


class SoloSetup(Setup, frozen=True):
    """With `shown`, the player follows the best tower piece by piece, which earns no star."""

    shown: bool = False

    @property
    def rulebook(self) -> Rulebook:
        return dataclasses.replace(rulebook_of(self.kind), fewest_seats=1)


def solo_game(like: Setup, player: Seat, puzzle: Puzzle, shown: bool = False) -> Game:
    """With the box of `like`. Working out a user's own board takes some seconds, so it suits a worker."""
    edition = like.own_box.edition(puzzle.edition)
    kind = kind_of(edition.name)
    seat = Seat(player.name, adult=edition.for_adults, easy=player.easy, face=player.face)
    puzzle = worked_out(puzzle, edition)
    if not is_playable(puzzle):
        raise InputError(f"these pieces cannot fill the board {puzzle.label}. Draw another.")
    setup = SoloSetup(kind, (seat,), rounds=1, giraffe=like.giraffe, box=like.box, shown=shown)
    return new_game(setup, {edition.name: [puzzle]})


def next_board(setup: Setup, player: Seat, profile: Profile, after: Puzzle | None = None) -> Puzzle:
    """The next that the player has not solved, or else the next with stars still to earn.

    It is one of the box's own boards if there are any. Without `after` it begins at the setup's level.
    """
    edition = setup.own_box.edition(setup.rulebook.edition_names[-1 if player.adult else 0])
    puzzles = setup.own_box.puzzles_of(edition) or deck(edition.name)
    boards, level = [puzzle.board for puzzle in puzzles], setup.level_in(edition) or setup.level
    first = next((n for n, puzzle in enumerate(puzzles) if puzzle.level == level), 0)
    if after is not None and after.board in boards:
        first = boards.index(after.board) + 1
    ahead = [*puzzles[first:], *puzzles[:first]]

    def how_done(puzzle: Puzzle) -> tuple[bool, bool, bool]:
        best = profile.best_on(edition.name, puzzle.board)
        stars = best.stars if best else 0
        return after is not None and puzzle.board == after.board, stars > 0, stars == MOST_STARS

    return min(ahead, key=how_done)
