import _thread
import math
import signal
import threading
from itertools import islice, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from puzzle_sets import DOMINO, PENTOMINOES, SOMA, as_set, edition_of, rectangle, shape, tile

from sim.parts.board import Board
from sim.parts.editions import Edition
from sim.parts.placed import Placed
from sim.parts.polycube import NEIGHBOURS, Polycube
from sim.puzzle import problem
from sim.puzzle.areas import forms
from sim.puzzle.cover import cover_counts, covers, fewest_pieces, narrowed, solve, why_no_cover
from sim.puzzle.placements import placements
from sim.puzzle.problem import Problem
from sim.puzzle.search import Search
from sim.tower.verdict.judge import judge

JUNIOR = Edition.of("junior")


def plain_covers(board, edition):
    """The rules written out with sets, sharing nothing with the engine."""
    area = set(board.cells(edition.storeys))
    poses = []
    for piece in edition.pieces:
        corners = product(range(-3, board.width), range(-3, board.depth), range(edition.storeys))
        for (dx, dy, dz), stance in product(corners, piece.shape.orientations):
            cubes = frozenset((x + dx, y + dy, z + dz) for x, y, z in stance.cells)
            if {cube for cube in cubes if cube[2] < edition.storeys or not edition.open_top} <= area:
                poses.append((piece.name, cubes))

    def finish(empty, poses):
        if not empty:
            yield frozenset()
            return
        cell = min(empty)
        for name, cubes in poses:
            if cell in cubes:
                others = [pose for pose in poses if pose[0] != name and cubes.isdisjoint(pose[1])]
                yield from (rest | {(name, cubes)} for rest in finish(empty - cubes, others))

    return set(finish(area, poses))


SHAPES = [tile("x"), DOMINO, tile("xxx"), tile("xx/x"), tile("xxx/x"), *SOMA[4:6]]
small_boards = st.sets(st.tuples(st.integers(0, 2), st.integers(0, 1)), min_size=1, max_size=4).map(Board.of)
small_sets = st.lists(st.sampled_from(SHAPES), min_size=2, max_size=4)


@settings(max_examples=60)
@given(small_boards, small_sets, st.integers(1, 2), st.booleans(), st.booleans())
def test_engine_agrees_with_the_rules_written_out(board, shapes, storeys, open_top, with_matrix):
    edition = edition_of(shapes[: 3 if open_top else 4], storeys=storeys, open_top=open_top)
    expected = plain_covers(board, edition)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(problem, "_kept", {})
        patch.setattr(problem, "_MOST_IN_MATRIX", 10_000 if with_matrix else 0)
        found = [as_set(cover) for cover in covers(board, edition, rng=np.random.default_rng(1))]
        assert set(found) == expected
        assert len(found) == cover_counts(board, edition).covers == len(expected)
        shapes_only = {frozenset(cubes for _, cubes in cover) for cover in expected}
        distinct = list(covers(board, edition, distinct=True))
        assert len(distinct) == cover_counts(board, edition).distinct == len(shapes_only)
        assert fewest_pieces(board, edition) == min(map(len, expected), default=None)
        assert cover_counts(board, edition, most_pieces=2).covers == sum(
            len(cover) <= 2 for cover in expected
        )
        assert (why_no_cover(board, edition) is None) == bool(expected)


@pytest.mark.parametrize(
    ("board", "edition", "count"),
    [
        (rectangle(3, 3), edition_of(SOMA, storeys=3, open_top=False), 240 * 48),
        (rectangle(20, 3), edition_of(PENTOMINOES, "mini"), 2 * 4),
        (rectangle(6, 10), edition_of(PENTOMINOES, "mini"), 2339 * 4),
        # Kasteleyn's 6,728 tilings, each in every way of handing its places to 18 of 40 dominoes.
        (rectangle(6, 6), edition_of([DOMINO] * 40, "mini"), 6728 * math.perm(40, 18)),
    ],
)
def test_published_counts(board, edition, count):
    assert cover_counts(board, edition).covers == count


def test_distinct_covers_are_kasteleyns_tilings():
    assert cover_counts(rectangle(6, 6), edition_of([DOMINO] * 18, "mini")).distinct == 6728


def test_more_cells_than_a_machine_word():
    rods = edition_of([tile("x" * length) for length in (10, 20, 30, 40, 50)], "mini")
    assert cover_counts(rectangle(150, 1), rods).covers == math.factorial(5)


def test_a_turned_board_takes_the_same_work():
    work = set()
    for board in forms(Board.parse("xxxxxx/xxxxxx/xxxx../xx...."))[:4]:
        search = Search(Problem.of(board, Edition.of("mini")))
        list(search.batches())
        work.add((search.laid, search.covers))
    assert len(work) == 1


def test_covers_come_lazily_and_the_judge_accepts_them():
    for edition in ("junior", "adult"):
        for scene in islice(solve(rectangle(4, 3), edition, rng=np.random.default_rng(2)), 10):
            scene.require_possible()
            assert judge(scene).base_ok


def test_the_generator_sets_the_order():
    def first(seed):
        return [as_set(c) for c in islice(covers(rectangle(3, 2), rng=np.random.default_rng(seed)), 3)]

    assert first(1) == first(1) != first(2)


def test_completions_are_the_covers_that_hold_the_placed_piece():
    board, edition = Board.parse("xxx/.x."), narrowed("junior", ["blue-ell", "red-domino", "green-corner"])
    everything = [as_set(cover) for cover in covers(board, edition)]
    for placed in placements(board, edition.pieces["blue-ell"], edition):
        completed = {as_set((placed, *rest)) for rest in covers(board, edition, placed=[placed.moved(0.1)])}
        assert completed == {cover for cover in everything if as_set([placed]) <= cover}


def test_a_finished_base_needs_nothing_and_a_stray_piece_has_no_completion():
    domino = Placed.at(JUNIOR.pieces["red-domino"], [(0, 0, 0), (1, 0, 0)])
    assert list(covers(Board.parse("xx"), placed=[domino])) == [()]
    assert list(covers(Board.parse("x/x"), placed=[domino])) == []


def test_many_pieces_on_a_wide_area_get_past_dead_pockets():
    rng, shapes = np.random.default_rng(1), []
    for size in rng.integers(3, 10, 64):
        cells = [(0, 0, 0)]
        while len(set(cells)) < size:
            cells.append(tuple(np.add(cells[rng.integers(len(cells))], NEIGHBOURS[rng.integers(6)])))
        shapes.append(Polycube.of(set(cells)))
    scenes = list(islice(solve(rectangle(10, 10), edition_of(shapes)), 2))
    assert as_set(scenes[0].pieces) != as_set(scenes[1].pieces)
    for scene in scenes:
        scene.require_possible()
        assert judge(scene).base_ok


@pytest.mark.parametrize(
    ("board", "edition", "words"),
    [
        (rectangle(20, 20), JUNIOR, "only 32 cubes"),
        (rectangle(7, 4), JUNIOR, "at most 27"),
        (rectangle(2, 2), Edition.of("mini"), "No piece fits in"),
        (Board.parse("xxx.x"), Edition.of("mini"), "x = 4, y = 0"),
        (rectangle(3, 2), Edition.of("mini"), "adds up to 6"),
        (Board.parse("xxx.xxxxx"), edition_of([DOMINO] * 4, "mini"), "3 squares of the part"),
        (
            Board.of(rectangle(8, 8).squares - {(0, 0), (7, 7)}),
            edition_of([DOMINO] * 31, "mini"),
            "chessboard",
        ),
        (rectangle(3, 2), edition_of([tile("xxx"), tile("xx/x")], "mini"), "ruled out"),
    ],
)
def test_reasons(board, edition, words):
    assert words in why_no_cover(board, edition)


def test_one_piece_may_bridge_two_parts_under_an_open_top():
    assert cover_counts(Board.parse("x.x"), edition_of([shape("000 001 101 201 200")])).covers == 1


@pytest.fixture
def ctrl_c_works():
    """A shell starts background jobs with SIGINT ignored, and then `interrupt_main` does nothing."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_stops_a_count_that_would_take_years(ctrl_c_works):
    cover_counts(rectangle(2, 1), "junior")
    timer = threading.Timer(0.3, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        cover_counts(rectangle(10, 10), edition_of([DOMINO] * 50, "mini"))
