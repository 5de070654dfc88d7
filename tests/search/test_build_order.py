from dataclasses import replace
from itertools import islice, permutations

import numpy as np
import pytest
from puzzle_sets import as_set, edition_of, rectangle, shape, tile

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.placed import Placed
from sim.parts.scene import Scene
from sim.puzzle import kernel
from sim.puzzle.cover import covers, narrowed
from sim.puzzle.placements import placements
from sim.puzzle.problem import Problem
from sim.puzzle.search import Search
from sim.search.build_order import count_standing, exact_order, fewest_standing, solve_standing, standing_base
from sim.search.hint import hint
from sim.search.prefilter import sift
from sim.tower.collision.sweep import can_reach
from sim.tower.statics.equilibrium import acceleration_of, balances
from sim.tower.statics.margin import surely_bears
from sim.tower.verdict.judge import judge

PIECES = Edition.of("junior").pieces


def can_be_laid(pieces, tilt=0.1, bevel=0.06):
    return all(
        surely_bears(Scene(pieces[: n + 1], bevel=bevel), tilt)
        and can_reach(Scene(pieces[:n], bevel=bevel), piece)
        for n, piece in enumerate(pieces)
    )


def test_standing_covers_are_those_with_some_good_order():
    board, edition = Board.parse("xx/x."), narrowed("junior", ["red-domino", "blue-step", "green-corner"])
    everything = list(covers(board, edition))
    expected = {as_set(cover) for cover in everything if any(map(can_be_laid, permutations(cover)))}
    found = list(solve_standing(board, edition))
    assert {as_set(scene.pieces) for scene in found} == expected
    assert 0 < len(found) == len(expected) == count_standing(board, edition).covers < len(everything)
    assert all(can_be_laid(scene.pieces) for scene in found)


@pytest.mark.parametrize(("edition", "tilt"), [("junior", 0.1), ("junior", 8), ("adult", 0.1), ("adult", 12)])
@pytest.mark.parametrize("bevel", [0, 0.06, 0.2])
def test_the_sieve_never_contradicts_exact_statics(edition, tilt, bevel):
    problem = Problem.of(Board.parse("xxx/xx."), replace(Edition.of(edition), bevel=bevel))
    batch = Search(problem, rng=np.random.default_rng(3)).burst(kernel.SAMPLE, 100)
    kept, sure = sift(problem, batch, acceleration_of(tilt))
    proven = kept[sure >= acceleration_of(tilt)].tolist()
    dropped = [line for line in batch.tolist() if set(line) not in map(set, kept.tolist())]
    assert proven and dropped
    assert all(can_be_laid(next(problem.named(line)), tilt, bevel) for line in proven[:10])
    assert not any(exact_order(problem, line, tilt) for line in dropped[:25])


def test_a_piece_that_topples_is_no_standing_cover():
    hook = edition_of([shape("000 001 101 201")])
    board = Board.parse("x")
    assert len(list(covers(board, hook))) == 8
    assert count_standing(board, hook).covers == 4  # only with the long arm upright
    assert fewest_standing(board, hook, min_tilt_deg=10) is None


def test_pieces_of_one_shape_count_apart():
    assert count_standing(rectangle(2, 1), edition_of([tile("x")] * 3)) == (6, 1)


@pytest.mark.parametrize("edition", ["junior", "adult"])
def test_a_random_base(edition):
    board = Board.parse("xxx/xxx/.x.")

    def base(seed):
        return standing_base(board, edition, np.random.default_rng(seed), min_tilt_deg=4, most_pieces=1)

    bases = [base(seed) for seed in range(6)]
    assert bases[0] == base(0)
    assert len(set(bases)) > 3
    for scene in bases:
        assert judge(scene).base_ok and can_be_laid(scene.pieces, 4)
        assert len(scene.pieces) == fewest_standing(board, edition, 4)


def test_no_base_bears_a_tilt_at_which_all_slides():
    assert standing_base(rectangle(2, 2), "junior", np.random.default_rng(0), min_tilt_deg=27) is None


@pytest.mark.parametrize(
    ("edition", "drawing", "first"),
    [
        ("junior", "xxx/xxx/.x.", "blue-step"),
        ("adult", "xxx/xx.", "green-hook"),
        ("mini", "xxxx/xxxx/xxxx/x", "L4"),
    ],
)
def test_following_hints_ends_in_a_correct_base(edition, drawing, first):
    table = Scene.on(Board.parse(drawing), edition)
    starts = (table.adding(p) for p in placements(table.board, table.edition.pieces[first], edition)[::3])
    for scene in islice(filter(balances, starts), 6):
        for _ in range(12):
            if (advice := hint(scene)).add:
                assert can_reach(scene, advice.add)
            scene = scene.adding(advice.add) if advice.add else scene.without(*advice.remove)
            assert balances(scene)
        assert judge(scene).base_ok
        assert (advice.add, advice.remove) == (None, ())


def test_a_hint_names_the_piece_that_blocks():
    edition = edition_of([tile("xx"), tile("xx")], "mini")
    middle = Placed.at(edition.pieces["p0"], [(1, 0, 0), (2, 0, 0)])
    advice = hint(Scene.on(rectangle(4, 1), edition, [middle]))
    assert (advice.add, advice.remove) == (None, (0,))
    assert "p0" in advice.text


def test_a_stray_piece_comes_off_after_its_load_and_a_spare_stays():
    stray = Placed.at(PIECES["green-corner"], [(1, 0, 0), (2, 0, 0), (1, 1, 0)])
    load = Placed.at(PIECES["red-domino"], [(1, 0, 1), (1, 0, 2)])
    spare = Placed.lying(PIECES["blue-ell"], PIECES["blue-ell"].shape, (6, 0, 0))
    assert hint(Scene.on(rectangle(2, 2), "junior", [stray, load, spare])).remove == (1, 0)
