import math

import pytest
from puzzle_sets import SOMA, edition_of, rectangle, tile

from sim.parts.board import Board
from sim.parts.errors import InputError
from sim.puzzle.cover import covers, narrowed
from sim.search.tallest import tallest
from sim.tower.collision.sweep import can_reach
from sim.tower.dynamics.settle import settle
from sim.tower.statics.equilibrium import critical_tilt
from sim.tower.verdict.judge import judge


def require_buildable(found, tilt):
    scene = found.scene
    scene.require_possible()
    assert len({placed.name for placed in scene.pieces}) == len(scene.pieces)
    steps = [scene.with_pieces(scene.pieces[:n]) for n in range(len(scene.pieces) + 1)]
    assert all(map(can_reach, steps, scene.pieces))
    assert min(critical_tilt(step, 20) for step in steps[1:]) == pytest.approx(
        min(found.tilt_deg, 20), abs=0.05
    )
    assert found.tilt_deg >= tilt
    assert [judge(step).base_ok for step in steps].index(True) == found.base_pieces
    settled = settle(scene)
    assert settled.stood and settled.base_ok
    assert settled.height == pytest.approx(found.height, abs=0.05)


@pytest.mark.parametrize(("drawing", "edition"), [("xxx/xxx/.xx", "junior"), ("xxx/x.x", "adult")])
def test_it_meets_the_bound_and_gives_the_same_tower_again(drawing, edition):
    found = tallest(Board.parse(drawing), edition)
    require_buildable(found, 1)
    assert found.proven and not found.cut_short
    assert tallest(Board.parse(drawing), edition) == found


@pytest.mark.parametrize("name", ["junior", "adult"])
def test_the_bound_is_the_best_promise_of_all_covers(name):
    board = Board.parse("xx/x.")
    edition = narrowed(name, ["red-domino", "blue-ell", "yellow-twist", "green-corner"])
    promises = (
        max(p.top for p in cover)
        + sum(max(s.shape.size) for s in edition.pieces.without(p.piece for p in cover))
        for cover in covers(board, edition)
    )
    assert tallest(board, edition).upper_bound == round(max(promises))


@pytest.mark.parametrize("tilt", [5, 9.4, 9.5, 15])
def test_a_column_of_cubes_is_as_high_as_the_tilt_allows(tilt):
    found = tallest(Board.parse("x"), edition_of([tile("x")] * 14), tilt)
    assert found.height == math.floor(1 / math.tan(math.radians(tilt)))
    assert found.upper_bound == 14 and not found.proven


def test_a_large_tilt_with_other_pieces():
    found = tallest(rectangle(2, 2), edition_of(SOMA[:5]), 12)
    require_buildable(found, 12)
    assert 7 <= found.height < found.upper_bound


def test_the_time_limit_gives_the_best_so_far():
    found = tallest(rectangle(3, 2), min_tilt_deg=7, seconds=0.05)
    require_buildable(found, 7)
    assert found.cut_short and not found.proven


def test_ctrl_c_gives_the_best_so_far():
    def press(done, total):
        if done > 0.3 * total:
            raise KeyboardInterrupt

    found = tallest(rectangle(3, 2), min_tilt_deg=7, seconds=1000, progress=press)
    require_buildable(found, 7)
    assert found.cut_short
    with pytest.raises(KeyboardInterrupt):
        tallest(rectangle(3, 2), min_tilt_deg=7, seconds=1000, progress=press, keep_on_interrupt=False)


def test_no_tower():
    assert tallest(rectangle(10, 10)) is None
    assert tallest(rectangle(2, 2), min_tilt_deg=30) is None
    assert tallest(Board.parse("x"), edition_of([tile("xxxxxx")]), 10) is None


@pytest.mark.parametrize(
    "bad", [{"edition": "mini"}, {"min_tilt_deg": -1}, {"min_tilt_deg": math.nan}, {"seconds": 0}]
)
def test_bad_requests(bad):
    with pytest.raises(InputError):
        tallest(rectangle(2, 2), **bad)
