"""Working out a board's level, difficulty and best tower for a box's pieces, and remembering them."""

import hashlib
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path

import msgspec

from sim.game.box import Box
from sim.game.decks import deck
from sim.game.home import home
from sim.game.puzzles import Puzzle, PuzzleRow, level_of
from sim.parts.board import Board
from sim.parts.editions import Edition, Level
from sim.support.errors import InputError
from sim.support.files import read_text, write_text
from sim.support.progress import Progress

_SEARCH = 2  # raise it when the search finds better towers, so that remembered ones are worked out again


def deck_of(
    box: Box, edition: str | Edition = "junior", level: Level | None = None, progress: Progress | None = None
) -> tuple[Puzzle, ...]:
    """The box's boards of an edition, worked out. A box with none gets those of ours that its pieces fill."""
    edition = box.edition(edition)
    if not box.puzzles_of(edition):
        return tuple(filter(is_playable, worked_out_all(deck(edition, level), box, progress)))
    wanted = None if level is None else level_of(edition, level)
    candidates = [
        puzzle for puzzle in box.puzzles_of(edition) if wanted is None or puzzle.level in (None, wanted)
    ]
    puzzles = worked_out_all(candidates, box, progress)
    for puzzle in puzzles:
        if not is_playable(puzzle):
            raise InputError(
                f"the board {puzzle.id} of the box {box.name!r} ({puzzle.board}) has no {edition.name} base "
                "that these pieces can build. Check its drawing, or take it out of the box."
            )
    return tuple(puzzle for puzzle in puzzles if wanted in (None, puzzle.level))


def is_playable(puzzle: Puzzle) -> bool:
    """Whether working it out has found a base."""
    return bool(puzzle.rows)


def worked_out_all(puzzles: Sequence[Puzzle], box: Box, progress: Progress | None = None) -> list[Puzzle]:
    done: list[Puzzle] = []
    for puzzle in puzzles:
        if progress:
            progress(len(done), len(puzzles))
        done.append(worked_out(puzzle, box.edition(puzzle.edition)))
    return done


def worked_out(puzzle: Puzzle, edition: Edition) -> Puzzle:
    """The puzzle with all that it lacks for `edition`. A level that it has stays.

    A stored tower is kept if these pieces can build it and it stands. An area with no base gets no tower.
    """
    if puzzle.level is not None and puzzle.difficulty is not None and _tower_holds(puzzle, edition):
        return replace(puzzle, built_with=edition)
    found = _remembered(puzzle.board, edition)
    return replace(found, id=puzzle.id, card=puzzle.card, level=puzzle.level or found.level)


def _tower_holds(puzzle: Puzzle, edition: Edition) -> bool:
    if puzzle.edition != edition.name or not puzzle.rows or puzzle.best_height is None:
        return False
    standard = Edition.standard(edition.name)
    if replace(edition, cube_mm=standard.cube_mm) == standard:
        for shipped in deck(edition):
            if shipped.rows is puzzle.rows:
                return True
    from sim.tower.verdict.check import check
    from sim.tower.verdict.judge import judge

    try:
        tower = replace(puzzle, built_with=edition).tower
        assert tower is not None
        tower.require_possible()
    except InputError:
        return False
    if not {placed.piece for placed in tower.pieces} <= set(edition.pieces) or not judge(tower).base_ok:
        return False
    return edition.flat or check(tower).verdict == "stands"


def _remembered(board: Board, edition: Edition) -> Puzzle:
    """The memory is only a saving of time, so trouble with it is never an error."""
    with suppress(InputError, msgspec.DecodeError):
        puzzle = msgspec.json.decode(read_text(_memory(board, edition)), type=PuzzleRow).puzzle(edition)
        if puzzle.board == board:
            return puzzle
    puzzle = _searched(board, edition)
    with suppress(InputError, OSError):
        write_text(_memory(board, edition), msgspec.json.encode(PuzzleRow.of(puzzle)).decode())
    return puzzle


def _memory(board: Board, edition: Edition) -> Path:
    facts = (
        _SEARCH,
        _version(),
        str(board),
        edition.name,
        edition.pieces.rows(),
        edition.friction,
        edition.bevel,
    )
    return home("worked-out") / f"{hashlib.sha256(msgspec.json.encode(facts)).hexdigest()[:32]}.json"


@cache
def _version() -> str:
    return version("ubongo-sim")


def _searched(board: Board, edition: Edition) -> Puzzle:
    from sim.game.generate import level_starts, with_best_tower
    from sim.puzzle.difficulty import difficulty

    puzzle = Puzzle(board, edition.name, built_with=edition, difficulty=difficulty(board, edition))
    if puzzle.difficulty is None:
        return puzzle
    rank = min(bisect_right(level_starts(edition), puzzle.difficulty), len(edition.levels) - 1)
    puzzle = replace(puzzle, level=edition.levels[rank])
    return with_best_tower(puzzle, edition) or puzzle
