from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from blocks import block

from sim import Board, Builder, Edition, Hand, InputError, PieceSet, Placed, Scene, deck
from sim.bots.builders import BUILDERS
from sim.bots.building import build
from sim.bots.racers import RACERS, race
from sim.bots.specs import find_builder
from sim.game.decks import Puzzle
from sim.parts.rotation import matrix_of
from sim.tower.collision.sweep import can_reach
from sim.tower.dynamics.release import Release
from sim.tower.verdict.judge import judge

PUZZLES = deck("junior", 2)


def attempt(builder, number=0, puzzle=None, **more):
    puzzle = puzzle or PUZZLES[number % len(PUZZLES)]
    return build(
        builder, puzzle, Scene.on(puzzle.board, Edition.standard(puzzle.edition)), [7, number], **more
    )


@cache
def attempts(name):
    return [attempt(BUILDERS[name], number) for number in range(50)]


def fall_rate(name):
    return np.mean([any(move.fell for move in one.moves) for one in attempts(name)])


def heights(name):
    return np.array([judge(one.scene).height for one in attempts(name)])


def test_the_builders_really_differ():
    releases = np.mean([sum(move.kind == "stack" for move in one.moves) for one in attempts("eager")])
    assert releases >= 4 and fall_rate("eager") >= 0.1
    assert fall_rate("careful") <= 0.04 and heights("careful").max() <= 12
    assert np.mean([p.best_height for p in PUZZLES]) - heights("expert").mean() < 0.5
    assert max(heights("child").mean(), heights("careful").mean()) + 1 < heights("eager").mean()


def test_every_move_is_in_time_within_reach_and_possible():
    for one in [*attempts("child"), *attempts("eager")[:20]]:
        times = [move.at for move in one.moves]
        assert times == sorted(times) and max(times, default=0) <= one.seconds <= 90
        for move in one.moves:
            move.rested.require_possible()
            assert move.kind == "clear" or can_reach(
                move.held.without(len(move.held.pieces) - 1), move.held.pieces[-1]
            )


def test_a_builder_rebuilds_after_a_fall_only_if_it_is_meant_to():
    number = next(n for n, one in enumerate(attempts("eager")) if any(m.kind == "clear" for m in one.moves))
    stubborn = attempt(replace(BUILDERS["eager"], rebuilds=0), number)
    assert (stubborn.ended, stubborn.moves[-1].fell) == ("fell", True)
    assert attempts("eager")[number].moves[: len(stubborn.moves)] == stubborn.moves


def test_only_physics_makes_a_piece_fall():
    clumsy = replace(BUILDERS["eager"], slip=0.6)

    def glued(held):
        return Release(held, (), None, False)

    assert any(move.fell for move in attempt(clumsy).moves)
    assert not any(move.fell for n in range(10) for move in attempt(clumsy, n, let_go=glued).moves)


def test_the_sand_a_mistake_and_an_impossible_board_each_end_a_round():
    assert (
        short := attempt(BUILDERS["child"], hourglass=2)
    ).ended == "out of time" and not short.scene.pieces
    assert not any(
        judge(attempt(replace(BUILDERS["careful"], wrong_base=1), n).scene).base_ok for n in range(8)
    )
    huge = Puzzle(Board.parse("/".join(["x" * 7] * 7)))
    assert attempt(BUILDERS["expert"], puzzle=huge, hourglass=3600).ended == "no base"


def test_a_builder_can_aim_at_a_top_that_lies_askew():
    askew = block((5, 3, 1)).turned(matrix_of((0, 0.05, 0, (1 - 0.05**2) ** 0.5)))
    table = Scene.on(PUZZLES[0].board, pieces=[askew.moved(dz=-askew.bottom)])
    aim = replace(BUILDERS["eager"], dare_deg=0).choose(PUZZLES[0], table, 90, np.random.default_rng(0))
    assert Hand(0, 0).place(table, aim, np.random.default_rng(0)).bottom > 0.9


def test_an_adult_fills_two_storeys():
    assert all(
        judge(attempt(BUILDERS["careful"], 1, p, hourglass=600).scene).base_ok for p in deck("adult")[::24]
    )


def test_parameters_can_be_changed_by_name():
    changed = find_builder("Eager:slip=.2:rebuilds=3:feels=True")
    assert (changed.slip, changed.rebuilds, changed.feels, changed.looks) == (
        0.2,
        3,
        True,
        BUILDERS["eager"].looks,
    )
    for spec, cause in {
        "eagre": "Did you mean 'eager'",
        "eager:slipp=1": "Did you mean 'slip'",
        "eager:slip=nan": "finite",
        "eager:looks=1.5": "looks cannot be",
        "eager:goal": "a name and a value",
        "none.py:Mine": "no such file",
    }.items():
        with pytest.raises(InputError, match=cause):
            find_builder(spec)


def test_a_subclass_sets_its_defaults_with_or_without_dataclass():
    class Low(Builder):
        goal = 5

    @dataclass(frozen=True)
    class Moody(Low):
        mood: float = 0.5

    assert (Low().name, Low().goal, Low(goal=6).goal, replace(Low(), slip=0).goal) == ("Low", 5, 6, 5)
    assert (Moody(mood=1).mood, Moody().name, Moody().goal) == (1, "Moody", 5)
    assert 5 <= judge(attempt(Low(wrong_base=0)).scene).height <= 7


def test_a_users_builder_cannot_cheat_and_its_errors_name_the_line(tmp_path):
    class Cheat(Builder):
        def choose(self, puzzle, table, seconds_left, rng):
            return table.pieces[0].moved(dz=9)

    with pytest.raises(InputError, match="does not have"):
        attempt(Cheat())
    (path := tmp_path / "mine.py").write_text("import sim\n1 / 0\n")
    with pytest.raises(InputError, match=r"mine\.py, line 2: ZeroDivisionError"):
        find_builder(f"{path}:Mine")


def test_mini_players_finish_their_cards_at_their_own_speeds():
    cards = deck("mini", "A")[:12]
    races = [
        [race(r, p, Scene.on(p.board, "mini"), [n]) for n, p in enumerate(cards)] for r in RACERS.values()
    ]
    slow, steady, quick = (np.median([one.seconds for one in played]) for played in races)
    assert slow > steady > quick
    for one in races[1]:
        assert [judge(move.held).base_ok for move in one.moves] == [False] * (len(one.moves) - 1) + [True]


def test_only_pieces_that_fill_the_base_are_spared_the_hands_error():
    class WholeTower(Builder):
        slip, wrong_base, rebuilds = 0.5, 0, 0

        def base(self, puzzle, table, rng):
            return puzzle.tower.pieces

    puzzle = next(one for one in deck("junior") if one.id == "J1-05")
    rounds = [attempt(WholeTower(), number, puzzle) for number in range(10)]
    assert all(one.moves[0].held.pieces == puzzle.tower.pieces[:1] for one in rounds)
    assert sum(judge(one.scene).height >= puzzle.best_height for one in rounds) <= 1


def test_a_builder_cannot_put_a_piece_where_no_hand_gets():
    class Burrower(Builder):
        slip, twist, wrong_base = 0, 0, 0

        def choose(self, puzzle, table, seconds_left, rng):
            piece = next(iter(table.spares))
            return Placed(piece, table.pieces[0].position)

    for step in attempt(Burrower()).moves:
        assert step.kind == "clear" or can_reach(
            step.held.with_pieces(step.held.pieces[:-1]), step.held.pieces[-1]
        )


def test_gems_rise_from_child_to_expert_and_careful_reaches_its_goal():
    gems = [np.mean([judge(one.scene).gems for one in attempts(name)]) for name in BUILDERS]
    assert gems == sorted(gems) and list(BUILDERS) == ["child", "careful", "eager", "expert"]
    assert np.mean(heights("careful") >= 10) > 0.8


def test_a_steps_height_is_the_judges():
    for one in [*attempts("child"), *attempts("eager")[:20]]:
        assert [step.height for step in one.moves] == [judge(step.rested).height for step in one.moves]


def on_blocks(*pieces, spare):
    edition = Edition.of("junior", PieceSet(tuple(placed.piece for placed in (*pieces, *spare))))
    return Scene.on(Board.parse("x"), edition, pieces)


STEADY = Builder(misjudge=0, dare_deg=4, feels=True)


def test_a_builder_uses_a_lower_face_when_the_top_is_too_shaky():
    table = on_blocks(
        block((4, 2, 1), name="slab"),
        block((1, 1, 9), (0, 0, 1), "mast"),
        spare=[block((2, 2, 12), name="post")],
    )
    aim = replace(STEADY, dare_deg=5).choose(PUZZLES[0], table, 90, np.random.default_rng(0))
    assert (aim.bottom, aim.top) == (pytest.approx(1), pytest.approx(13))


def test_a_builder_adds_a_counterweight_so_that_it_can_build_on():
    seesaw = (
        block((1, 1, 1), name="foot"),
        block((5, 1, 1), (-2, 0, 1), "plank"),
        block((1, 1, 1), (2, 0, 2), "top"),
    )
    table = on_blocks(*seesaw, spare=[block((1, 1, 1), name="one"), block((1, 1, 1), name="two")])
    weight = STEADY.choose(PUZZLES[0], table, 90, np.random.default_rng(0))
    assert weight.bottom == pytest.approx(2) and weight.position[0] < 0
    assert STEADY.choose(
        PUZZLES[0], table.adding(weight), 90, np.random.default_rng(0)
    ).bottom == pytest.approx(3)


def test_a_stuck_builder_takes_a_piece_back_and_gets_higher():
    def took_back(one):
        return any(now.kind == "clear" and not was.fell for was, now in pairwise(one.moves))

    timid = replace(BUILDERS["careful"], dare_deg=3, slip=0, twist=0, misjudge=0, goal=99)
    numbers = [number for number in range(25) if took_back(attempt(timid, number))]
    gains = [
        attempt(timid, n).scene.top - attempt(replace(timid, takes_back=0), n).scene.top for n in numbers
    ]
    assert len(gains) >= 2 and min(gains) >= 0 and np.mean(gains) >= 0.5
