"""Shuffling the piles of a game, from the boards of its box or from ours."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from sim.game.decks import deck
from sim.game.grading import deck_of, is_playable, worked_out
from sim.game.puzzles import Puzzle
from sim.game.setup import ALL_LEVELS, Setup
from sim.parts.editions import Edition
from sim.support.errors import InputError
from sim.support.progress import Progress


class TooFewBoards(InputError):
    """A box has `found` of the `needed` boards. `Setup.fill_up` adds ours; or play `most_rounds` rounds."""

    def __init__(self, message: str, found: int = 0, needed: int = 0, most_rounds: int = 0) -> None:
        super().__init__(message)
        self.found, self.needed, self.most_rounds = found, needed, most_rounds


def shuffled_piles(setup: Setup, progress: Progress | None = None) -> dict[str, list[Puzzle]]:
    """A pile for each edition in play, the top board first.

    The first game with a box's boards works them out, which takes a few seconds each. `progress` follows it.
    """
    setup = setup.completed()
    rng = np.random.default_rng(setup.seed)
    seats = Counter(setup.edition_of(seat).name for seat in range(len(setup.seats)))
    piles = {}
    for name, players in seats.items():
        edition = setup.own_box.edition(name)
        if setup.own_box.puzzles_of(edition):
            piles[name] = _from_the_box(setup, edition, players, rng, progress)
        else:
            piles[name] = _from_ours(setup, edition, players, rng, progress)
    return piles


def _from_ours(
    setup: Setup, edition: Edition, players: int, rng: np.random.Generator, progress: Progress | None
) -> list[Puzzle]:
    level = setup.level_in(edition)
    ours = _shuffled(deck(edition, None if level == ALL_LEVELS else level), rng)
    needed = players * (setup.rounds or 0)
    # Mini plays with its whole deck, and by its rules ends early if that runs out.
    pile = _playable(ours, len(ours) if edition.flat else needed, edition, progress)
    if len(pile) < (players if edition.flat else needed):
        filled = "" if edition.has_shipped_pieces else " that these pieces can fill"
        remedy = f"Play at most {len(pile) // players} rounds."
        if len(pile) < players:
            remedy = "Put boards for them in the box; `ubongo generate` makes some."
        raise InputError(
            f"{setup.rounds} rounds need {needed} {edition.name} boards, "
            f"and a {edition.level_word} has {len(pile)}{filled}. {remedy}"
        )
    return pile


def _from_the_box(
    setup: Setup, edition: Edition, players: int, rng: np.random.Generator, progress: Progress | None
) -> list[Puzzle]:
    level = None if setup.level_in(edition) == ALL_LEVELS else setup.level_in(edition)
    own = deck_of(setup.own_box, edition, level, progress)
    needed = players * (setup.rounds or 0)
    if len(own) >= needed:
        return _shuffled(own, rng)[:needed]
    which = "" if level is None else f" of {edition.level_word} {level}"
    shortage = f"this game needs {needed} {edition.name} boards{which}, "
    shortage += f"and the box {setup.own_box.name!r} has {len(own)}."
    if not setup.fill_up:
        fewer = f", or play --rounds {len(own) // players}" if len(own) >= players else ""
        offer = f"Add --fill-up to take the other {needed - len(own)} from ours{fewer}."
        raise TooFewBoards(f"{shortage} {offer}", len(own), needed, len(own) // players)
    levels = {level} if level is not None else {puzzle.level for puzzle in own}
    taken = {puzzle.board for puzzle in own}
    ours = [puzzle for puzzle in deck(edition) if puzzle.level in levels and puzzle.board not in taken]
    pile = [*own, *_playable(_shuffled(ours, rng), needed - len(own), edition, progress)]
    if len(pile) < needed:
        raise InputError(f"{shortage} With ours there are {len(pile)}. Play fewer rounds.")
    return _people_first(_shuffled(pile, rng), own, setup, edition)


def _people_first(pile: list[Puzzle], own: Sequence[Puzzle], setup: Setup, edition: Edition) -> list[Puzzle]:
    """The pile in such an order that people are dealt the `own` boards, from the first round on."""
    seats = [seat for number, seat in enumerate(setup.seats) if setup.edition_of(number).name == edition.name]
    arranged = list(pile)
    for_people = [n for n in range(len(pile)) if seats[n % len(seats)].bot is None]
    for place, puzzle in zip(for_people, (one for one in pile if one in own), strict=False):
        arranged[arranged.index(puzzle)], arranged[place] = arranged[place], puzzle
    return arranged


def _shuffled(puzzles: Sequence[Puzzle], rng: np.random.Generator) -> list[Puzzle]:
    return [puzzles[n] for n in rng.permutation(len(puzzles))]


def _playable(
    puzzles: Iterable[Puzzle], most: int, edition: Edition, progress: Progress | None
) -> list[Puzzle]:
    """The first `most` of our puzzles that this edition's pieces can fill."""
    pile: list[Puzzle] = []
    for puzzle in puzzles:
        if len(pile) == most:
            break
        if progress:
            progress(len(pile), most)
        graded = worked_out(puzzle, edition)
        if is_playable(graded):
            pile.append(graded)
    return pile
