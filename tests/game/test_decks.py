from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise

import pytest
from puzzle_sets import PENTOMINOES, SOMA, edition_of
from second_engine import furthest_move

from sim.game.box import Box
from sim.game.decks import deck, deck_text, find_puzzle
from sim.game.generate import generate, generate_deck
from sim.parts.board import Board
from sim.parts.editions import EDITION_NAMES, Edition
from sim.parts.giraffe import Giraffe
from sim.parts.polycube import connected_parts
from sim.puzzle.areas import look_of
from sim.puzzle.cover import covers, fewest_pieces
from sim.puzzle.difficulty import difficulty
from sim.support.errors import InputError
from sim.tower.collision.sweep import can_reach
from sim.tower.statics.margin import surely_bears
from sim.tower.verdict.judge import judge


@pytest.mark.parametrize(("edition", "each"), [("junior", 25), ("adult", 24), ("mini", 32)])
def test_sizes_areas_and_cards(edition, each):
    puzzles = deck(edition)
    assert Counter(puzzle.level for puzzle in puzzles) == dict.fromkeys(Edition.of(edition).levels, each)
    assert len({look_of(puzzle.board) for puzzle in puzzles}) == len(puzzles)
    sides = defaultdict(list)
    for puzzle in puzzles:
        assert len(connected_parts(puzzle.board.cells(1))) == 1
        assert find_puzzle(puzzle.id.lower()) is puzzle
        sides[puzzle.card].append(puzzle.level)
    assert all(len(levels) == len(set(levels)) == 2 for levels in sides.values())


@pytest.mark.parametrize("edition", EDITION_NAMES)
def test_levels_rise_with_the_measured_difficulty(edition):
    levels = [deck(edition, level) for level in Edition.of(edition).levels]
    for easier, harder in pairwise(levels):
        assert max(puzzle.difficulty for puzzle in easier) < min(puzzle.difficulty for puzzle in harder)
    for puzzles in levels:
        assert difficulty(puzzles[3].board, edition) == pytest.approx(puzzles[3].difficulty, rel=0.3)


def test_adult_areas_are_like_the_published_ones():
    for puzzle in deck("adult"):
        assert 6 <= len(puzzle.board) <= 8 and puzzle.board.width <= 5 and puzzle.board.depth <= 4


@pytest.mark.parametrize("edition", ["junior", "adult"])
def test_every_stored_tower_can_be_built_and_reaches_the_blue_field(edition):
    for puzzle in deck(edition):
        tower, base = puzzle.tower, puzzle.tower.pieces[: puzzle.base_pieces]
        tower.require_possible()
        verdict = judge(tower)
        assert judge(tower.with_pieces(base)).base_ok
        assert (verdict.height, verdict.gems) == (puzzle.best_height, len(Giraffe.standard().lines))
        assert puzzle.best_height == puzzle.upper_bound
        for n, placed in enumerate(tower.pieces):
            assert can_reach(tower.with_pieces(tower.pieces[:n]), placed), puzzle.id
            assert surely_bears(tower.with_pieces(tower.pieces[: n + 1]), 1), puzzle.id


@pytest.mark.parametrize("name", ["J1-21", "J3-09", "A2-05"])
def test_a_sample_of_the_towers_stands_in_mujoco_at_every_step(name):
    tower = find_puzzle(name).tower
    assert tower.bevel == 0.06
    for count in range(1, len(tower.pieces) + 1):
        assert furthest_move(tower.with_pieces(tower.pieces[:count]), seconds=1) < 0.05


def test_mini_cards():
    for puzzle in deck("mini"):
        solutions = list(covers(puzzle.board, "mini"))
        assert len(solutions) >= 3
        assert set(map(len, solutions)) == {3 if puzzle.level == "A" else 4}
        assert judge(puzzle.tower).base_ok
        assert "I3" not in [placed.name for placed in puzzle.tower.pieces]


def test_seed_zero_makes_the_shipped_deck_again():
    assert generate_deck("mini") == deck("mini")


def test_new_boards_are_new_and_read_back():
    made = generate("junior", 2, level=3, seed=5)
    assert made == generate("junior", 2, level=3, seed=5)
    assert not {look_of(p.board) for p in made} & {look_of(p.board) for p in deck("junior")}
    assert all(p.id is None and p.level == 3 and judge(p.tower).height == p.best_height for p in made)
    again = tuple(replace(p, id=None) for p in Box.parse(deck_text("junior", 5, made)).puzzles)
    assert again == made
    assert [p.tower for p in again] == [p.tower for p in made]


def test_boards_for_other_pieces():
    tiles = edition_of(PENTOMINOES, "mini")
    assert [fewest_pieces(puzzle.board, tiles) for puzzle in generate(tiles, 2)] == [3, 4]
    easy, hard = generate(edition_of(SOMA), 2)
    assert (easy.level, hard.level) == (1, 2) and easy.difficulty < hard.difficulty
    assert judge(hard.tower).base_ok


def test_a_request_that_cannot_be_met():
    with pytest.raises(InputError, match="only 5 of 6"):  # there are five tetrominoes
        generate("junior", 6, squares=4)
    with pytest.raises(InputError, match="too many"):
        generate("adult", 1, squares=17)


def test_finding_a_board(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.txt").write_text("xx\nx.\n")
    (tmp_path / "x").mkdir()
    assert find_puzzle("mine.txt") == find_puzzle("xx/x.")
    assert find_puzzle("x").board == Board.parse("#")
    assert find_puzzle("a2 7") is find_puzzle("A2-07")
    for text, words in (("J1-26", "no shipped board"), ("lost.txt", "no such file"), ("x?x", "'?'")):
        with pytest.raises(InputError) as error:
            find_puzzle(text)
        assert words in str(error.value)
