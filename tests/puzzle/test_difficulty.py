import numpy as np
import pytest
from puzzle_sets import DOMINO, edition_of, rectangle, tile

from sim.parts.board import Board
from sim.parts.polycube import connected_parts
from sim.puzzle.areas import forms, grown, has_hole, look_of, tiled
from sim.puzzle.cover import cover_counts
from sim.puzzle.difficulty import difficulty


def test_a_case_worked_out_by_hand():
    # On three squares, the rod wins at once. The domino and the single square win in either order.
    assert difficulty(rectangle(3, 1), edition_of([tile("xxx"), DOMINO, tile("x")], "mini")) == pytest.approx(
        5 / 3, rel=0.03
    )
    # Without the single square, each domino is a wasted try, and comes half of the time.
    assert difficulty(rectangle(3, 1), edition_of([tile("xxx"), DOMINO], "mini")) == pytest.approx(
        2, rel=0.05
    )


def test_shape_counts_and_turning_does_not():
    block, cross = rectangle(3, 2), Board.parse(".x../xxxx/..x.")
    assert difficulty(cross, "adult") > 1.25 * difficulty(block, "adult")
    assert difficulty(forms(cross)[1], "adult") == pytest.approx(difficulty(cross, "adult"), rel=0.1)


def test_no_cover_has_no_difficulty():
    assert difficulty(rectangle(2, 2), "mini") is None


def test_growing_finds_the_twelve_pentominoes():
    rng = np.random.default_rng(0)
    boards = [grown(5, rng) for _ in range(600)]
    assert all(len(connected_parts(board.cells(1))) == 1 for board in boards)
    assert len(set(map(look_of, boards))) == 12


def test_a_tiled_area_has_a_cover():
    shapes = [tile("xxx/x"), tile("xxx/.x"), tile("xx/.xxx")]
    for seed in range(5):
        assert cover_counts(tiled(shapes, np.random.default_rng(seed)), edition_of(shapes, "mini")).covers


def test_holes():
    assert has_hole(Board.parse("xxx/x.x/xx."))
    assert not has_hole(Board.parse("xxx/x.x/x.x"))
