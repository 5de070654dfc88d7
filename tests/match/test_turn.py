import math
from dataclasses import replace

import pytest
from blocks import block

from sim import Board, IllegalMove, Placed, Scene
from sim.match.moves import Move
from sim.match.record import Record
from sim.match.sandbox import SandboxTurn
from sim.match.turn import Turn
from sim.parts.rotation import matrix_of
from sim.tower.dynamics.table_motion import Shake

EMPTY = Scene.on(Board.parse("xx"))
PIECES = EMPTY.edition.pieces
DOMINO = Placed.at(PIECES["red-domino"], [(0, 0, 0), (1, 0, 0)])


def ell(x, z):
    """Standing on its long leg's end, with the short leg at the top."""
    return Placed.at(PIECES["blue-ell"], [(x, 0, z), (x, 0, z + 1), (x, 0, z + 2), (x + 1, 0, z + 2)])


def corner(x, z):
    return Placed.at(PIECES["green-corner"], [(x, 0, z), (x + 1, 0, z), (x, 0, z + 1)])


def begun(**how):
    turn = Turn(EMPTY, Record(90), **how)
    turn.play(Move.put(DOMINO))
    return turn


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (Move.put(DOMINO.moved(dz=1)), "not one of this player's spare pieces"),
        (Move.put(replace(corner(0, 1), density=9)), "not one of this player's spare pieces"),
        (Move.put(corner(0, 0.5)), "inside the table or another piece"),
        (Move.put(corner(5, -0.5)), "inside the table"),
        (Move.put(corner(99, 0)), "cubes from the board"),
        (Move.put("red-domino"), "not a placed piece"),
        (Move.take(1), "no piece has the index 1"),
        (Move.take(-1), "no piece has the index"),
        (Move.take(0, 0), "each of them once"),
        (Move.take(), "one or more"),
        (Move.let_go(), "holds nothing"),
        (Move.lift(), "holds nothing"),
        (Move.nudge(0, 2, 0), "at most 1 cube"),
        (Move.nudge(0, math.nan, 0), "at most 1 cube"),
        ("done", "not a move"),
    ],
)
def test_an_illegal_move_is_refused_with_its_reason(move, reason):
    turn = begun()
    with pytest.raises(IllegalMove, match=reason):
        turn.play(move)
    assert turn.scene.pieces == (DOMINO,)


def test_no_hand_reaches_into_a_sealed_box_or_takes_what_is_in_it():
    walls = [block((1, 1, 1), at) for at in ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0))]
    box, inside = Scene([*walls, block((3, 3, 1), (-1, -1, 1))]), block((1, 1, 1))
    turn = SandboxTurn(box)
    turn.copies = True
    assert "no hand can" in turn.refusal(Move.put(inside))
    turn.reset(box.adding(inside))
    assert "hold piece 6 in" in turn.refusal(Move.take(5))
    assert turn.refusal(Move.take(4, 5)) is None


def test_a_tower_that_falls_at_stop_is_measured_once_it_rests():
    turn = begun()
    turn.advance(89.99)
    turn.play(Move.put(ell(1.6, 1)))
    turn.advance(0.02)
    assert (turn.state, turn.clock, turn.judgement.height) == ("stopping", 90, 4)
    turn.advance(10)
    assert turn.state == "over" and turn.judgement.height < 3


def test_taking_or_laying_a_piece_leaves_a_falling_one_its_speed():
    def height_after(*moves):
        turn = SandboxTurn(Scene([block((1, 1, 1), (0, 0, 30)), block((1, 1, 1), (9, 0, 0))]))
        turn.copies = True
        turn.reset(turn.scene, let_go=True)
        turn.advance(0.15)
        for move in moves:
            turn.play(move)
        turn.advance(0.15)
        return turn.shown.pieces[0].bottom

    free_fall = 30 - 490.5 * 0.3**2 / 2
    assert height_after() == pytest.approx(free_fall, abs=0.3)
    assert height_after(Move.take(1), Move.put(block((1, 1, 1), (5, 0, 0)))) == pytest.approx(
        free_fall, abs=0.3
    )


def test_a_held_piece_can_test_the_tower_and_be_lifted_again():
    turn = begun()
    turn.play(Move.hold(corner(0, 1.3)))
    turn.advance(2)
    assert turn.at_rest and turn.held.bottom == pytest.approx(1.3, abs=0.01)
    assert PIECES["green-corner"] not in turn.spares
    assert "hand is full" in turn.refusal(Move.take(0))
    turn.play(Move.hold(corner(0, -5)))
    turn.advance(2)
    assert turn.held.bottom == pytest.approx(1, abs=0.02), "the hand is too weak to push through"
    turn.play(Move.lift())
    turn.advance(2)
    assert (turn.held, turn.scene.pieces) == (None, (DOMINO,))


def test_the_tower_answers_a_held_piece_that_presses_on_its_overhang():
    plank = block((4, 1, 1), (-0.2, 0, 1))
    turn = SandboxTurn(Scene([block((2, 1, 1)), plank]))
    turn.play(Move.hold(corner(2.8, 2.2)))
    turn.play(Move.hold(corner(2.8, 1.85)))
    turn.advance(1)
    assert turn.shown.pieces[1].lie.lean > 3
    turn.play(Move.lift())
    turn.advance(3)
    assert turn.at_rest and turn.scene.pieces[1].top == pytest.approx(2)


def test_a_held_piece_turns_and_stays_where_it_is_let_go():
    turn = begun(at_once=True)
    askew = corner(0, 2).turned(matrix_of((0, math.sin(0.3), 0, math.cos(0.3))))
    for pose in (askew, corner(0, 2), corner(0, 0.98)):
        turn.play(Move.hold(pose))
    turn.play(Move.let_go())
    assert turn.scene.pieces[1].centres == pytest.approx(corner(0, 1).centres, abs=0.02)


def test_a_piece_in_the_hand_at_stop_does_not_count():
    turn = begun()
    turn.play(Move.hold(corner(0, 1)))
    turn.advance(100)
    assert (turn.state, turn.judgement.height) == ("over", 1)


@pytest.mark.parametrize("index", [1, 2])
def test_a_nudge_slides_a_piece_with_what_it_carries(index):
    tower = [block((2, 2, 1)), block((1, 1, 3), (0.5, 0.5, 1)), block((1, 1, 3), (0.5, 0.5, 4))]
    tower.append(block((3, 1, 1), (-0.4, 0.5, 7)))
    turn = SandboxTurn(Scene(tower))
    for _ in range(2):
        turn.play(Move.nudge(index, -0.1, 0))
    turn.advance(5)
    shifts = [now.position[0] - was.position[0] for was, now in zip(tower, turn.scene.pieces, strict=True)]
    assert turn.at_rest and shifts == pytest.approx([0] * index + [-0.2] * (4 - index), abs=0.03)


def test_a_nudge_over_the_edge_brings_the_piece_down():
    turn = SandboxTurn(Scene([block((1, 1, 2)), block((1, 1, 2), (0, 0, 2))]))
    turn.play(Move.nudge(1, 0.7, 0))
    turn.advance(6)
    assert turn.judgement.height == pytest.approx(2, abs=0.3)


def test_what_slides_off_a_tilted_table_is_gone_and_a_shake_sways_it():
    turn = SandboxTurn(Scene([block((2, 2, 1))]))
    turn.shake(Shake(0.1, 2, seconds=0.5))
    turn.advance(0.125)
    assert turn.sway == pytest.approx((0.1 * 490.5 / (4 * math.pi) ** 2, 0), abs=1e-3)
    turn.tilt(45)
    for _ in range(30):
        turn.advance(0.05)
    assert turn.at_rest and not turn.scene.pieces


def test_every_offered_placement_is_legal_and_keeps_the_base_right():
    turn = Turn(EMPTY, at_once=True)
    assert len(list(turn.placements("red-domino"))) == 3  # lying on both squares, or standing on either
    turn.play(Move.put(DOMINO))
    offered = list(turn.placements())
    assert {round(placed.bottom, 9) for placed in offered} == {1} and len(offered) > 300
    assert all(turn.refusal(Move.put(placed)) is None for placed in offered)
