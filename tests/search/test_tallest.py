import math
from dataclasses import replace
from statistics import NormalDist

import pytest
from puzzle_sets import SOMA, edition_of, rectangle, tile
from second_engine import furthest_move

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.puzzle.cover import covers, narrowed
from sim.search.tallest import tallest
from sim.support.errors import InputError
from sim.tower.collision.hand import Hand
from sim.tower.collision.sweep import can_reach
from sim.tower.dynamics.settle import settle
from sim.tower.statics.equilibrium import critical_tilt
from sim.tower.statics.margin import margin
from sim.tower.verdict.builds import count_builds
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
    assert not any(margin(step).caught or margin(step).needs_friction for step in steps[1:])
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
def test_the_bound_is_the_greatest_of_all_covers(name):
    board = Board.parse("xx/x.")
    edition = narrowed(name, ["red-domino", "blue-ell", "yellow-twist", "green-corner"])
    bounds = (
        max(p.top for p in cover)
        + sum(max(s.shape.size) for s in edition.pieces.without(p.piece for p in cover))
        for cover in covers(board, edition)
    )
    assert tallest(board, edition).upper_bound == round(max(bounds))


@pytest.mark.parametrize("tilt", [5.2, 9.4, 9.5, 15])
@pytest.mark.parametrize("bevel", [0, 0.06])
def test_a_column_of_cubes_is_as_high_as_the_tilt_allows(tilt, bevel):
    found = tallest(Board.parse("x"), edition_of([tile("x")] * 14, bevel=bevel), tilt)
    assert found.height == math.floor((1 - 2 * bevel) / math.tan(math.radians(tilt)))
    assert found.upper_bound == 14 and not found.proven


def test_a_large_tilt_with_other_pieces():
    found = tallest(rectangle(2, 2), edition_of(SOMA[:5]), 12)
    require_buildable(found, 12)
    assert 7 <= found.height < found.upper_bound


def test_the_tallest_tower_is_one_that_an_ordinary_hand_finishes():
    found = tallest(Board.parse("xxx/xx."))
    assert found.proven and found.most_bevel >= 0.09
    assert count_builds(found.scene, Hand(0.1, 4), 1000, seed=5).chance > 0.95
    assert (found.hand, found.builds) == (Hand(), count_builds(found.scene, Hand(), 4000))


def test_a_hand_gets_a_column_of_cubes_as_high_as_it_can_finish():
    """A second cube stays in 91% of builds, by the normal law along two axes, and a third in far fewer."""
    cubes, hand = edition_of([tile("x")] * 6, bevel=0), Hand(0.25, 0)
    found = tallest(Board.parse("x"), cubes, hand=hand, chance=0.85)
    first_on_the_base = (2 * NormalDist(0, 0.25).cdf(0.5) - 1) ** 2
    assert (found.height, found.chance) == (2, pytest.approx(first_on_the_base, abs=0.015))
    assert tallest(Board.parse("x"), cubes, hand=hand, chance=1).height == 1
    assert tallest(Board.parse("x"), cubes, hand=hand, chance=0).height == 6


def test_a_clumsy_hand_gets_lower_and_wider_stances():
    """One slab on edge stays on another in 84% of builds, and on a flat one nearly always."""
    slabs = edition_of([tile("xx/xx")] * 4, bevel=0)
    assert tallest(rectangle(2, 2), slabs).height == 7
    found = tallest(rectangle(2, 2), slabs, hand=Hand(0.25, 0), chance=0.95)
    require_buildable(found, 1)
    assert [placed.lie.stance.size[2] for placed in found.scene.pieces] == [2, 2, 1, 2]


def test_the_time_limit_does_not_give_a_tower_that_lacks_the_chance():
    found = tallest(rectangle(3, 2), seconds=0.05, hand=Hand(0.2, 8))
    assert found.cut_short and found.chance >= 0.88


def test_a_search_for_a_chance_that_is_cut_short_gives_more_than_a_base():
    def press(done, total):
        if done > 0.76 * total:  # once the greatest height has failed
            raise KeyboardInterrupt

    cubes = edition_of([tile("x")] * 6, bevel=0)
    found = tallest(Board.parse("x"), cubes, seconds=1000, progress=press, hand=Hand(0.25, 0), chance=0.85)
    assert (found.cut_short, found.height, found.chance > 0.85) == (True, 2, True)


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


def test_an_awkward_piece_that_fits_only_at_the_top_is_not_left_out():
    found = tallest(Board.parse("x../xxx"))
    assert (found.height, found.scene.bevel, found.scene.pieces[-1].name) == (19, 0.06, "blue-step")


def test_a_free_tower_beats_the_bound_with_a_piece_on_one_edge_on_a_roof():
    found = tallest(Board.parse("x../xxx"), free=True, seconds=600)
    require_buildable(found, 1)
    cut = 0.06 * math.sqrt(2)  # the bevel takes half of this from the top, and half from the bottom
    roof, on_edge = 3 / math.sqrt(2) - cut, 5 / math.sqrt(2) - cut
    assert found.upper_bound == 19 and found.proven
    assert found.height >= 19 + (roof - 2) + (on_edge - 3) - 1e-5
    assert furthest_move(found.scene) < 0.05


def test_sharp_pieces_form_a_roof_but_do_not_balance_on_an_edge():
    edition = narrowed(Edition.of("junior"), ["red-domino", "blue-ell", "green-corner"])
    found = tallest(Board.parse("x"), edition, free=True, seconds=600)
    require_buildable(found, 1)
    assert (found.upper_bound, found.height) == (7, pytest.approx(5 + 3 / math.sqrt(2), abs=1e-3))


def test_ctrl_c_in_the_free_search_keeps_the_level_tower():
    def press(done, total):
        if done >= 0.6 * total:
            raise KeyboardInterrupt

    found = tallest(Board.parse("x../xxx"), free=True, seconds=1000, progress=press)
    assert found.height == 19 and found.cut_short


def test_the_boxs_friction_decides_when_all_slides():
    slippery = replace(Edition.standard("junior"), friction=0.1)
    assert tallest(rectangle(2, 2), slippery, 6) is None
    assert tallest(rectangle(2, 2), slippery).scene.friction == 0.1


def test_no_tower():
    assert tallest(rectangle(10, 10)) is None
    assert tallest(rectangle(2, 2), min_tilt_deg=30) is None
    assert tallest(Board.parse("x"), edition_of([tile("xxxxxx")]), 10) is None


@pytest.mark.parametrize(
    "bad",
    [{"edition": "mini"}, {"min_tilt_deg": -1}, {"min_tilt_deg": math.nan}, {"seconds": 0}, {"chance": 80}],
)
def test_bad_requests(bad):
    with pytest.raises(InputError):
        tallest(rectangle(2, 2), **bad)
